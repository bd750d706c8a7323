package backup

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"daybook/store"
	"daybook/store/atomicfile"
)

const rotatedName = "daybook-20060102T150405Z.backup"

// Rotate adds a backup to a folder, and only then removes all but the newest keep.
// It touches no file but those that it names itself.
func Rotate(ctx context.Context, db store.Store, folder string, keep int, now time.Time) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	newest := now.UTC().Format(rotatedName)
	err := atomicfile.Write(filepath.Join(folder, newest), func(w io.Writer) error {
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
		case name == stem, strings.HasSuffix(name, atomicfile.Partial):
			err = errors.Join(err, os.Remove(filepath.Join(folder, name)))
		}
	}
	return err
}
