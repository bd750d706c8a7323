package backup

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"daybook/store"
)

const (
	rotatedName = "daybook-20060102T150405Z.backup"
	unfinished  = ".partial"
)

// Save makes a file that only its owner can read. It appears whole or not at all.
func Save(path string, write func(io.Writer) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*"+unfinished)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	buffered := bufio.NewWriterSize(file, 1<<16)
	if err = write(buffered); err == nil {
		err = errors.Join(buffered.Flush(), file.Sync())
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// Rotate adds a backup to a folder, and only then removes all but the newest keep.
// It touches no file but those that it names itself.
func Rotate(ctx context.Context, db store.Store, folder string, keep int, now time.Time) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	newest := now.UTC().Format(rotatedName)
	err := Save(filepath.Join(folder, newest), func(w io.Writer) error {
		_, err := Write(ctx, db, w, now)
		return err
	})
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(folder)
	kept := 1
	for _, entry := range slices.Backward(entries) {
		name := entry.Name()
		stem := name[:min(len(name), len(rotatedName))]
		switch _, foreign := time.Parse(rotatedName, stem); {
		case foreign != nil, name == newest:
		case name == stem && kept < keep:
			kept++
		case name == stem, strings.HasSuffix(name, unfinished):
			err = errors.Join(err, os.Remove(filepath.Join(folder, name)))
		}
	}
	return err
}
