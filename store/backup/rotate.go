package backup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"daybook/store"
	"daybook/store/atomicfile"
	"daybook/store/migrate"
)

const rotatedName = "daybook-20060102T150405Z.backup"

// Rotate adds a backup to a folder, and only then removes all but the newest keep of this store's.
// It counts the backups of other stores, which it leaves: they may be all that remains of the real one.
// Those in format 1 name no store. They stay too, and count unless this store began in that format.
func Rotate(ctx context.Context, db store.Store, folder string, keep int, now time.Time) (others int, err error) {
	info, err := migrate.Inspect(ctx, db)
	if err != nil {
		return 0, err
	}
	newest := now.UTC().Format(rotatedName)
	if err := add(ctx, db, info, filepath.Join(folder, newest), now); err != nil {
		return 0, err
	}
	entries, err := os.ReadDir(folder)
	kept := 1
	for _, entry := range slices.Backward(entries) {
		name, path := entry.Name(), filepath.Join(folder, entry.Name())
		stem := name[:min(len(name), len(rotatedName))]
		finished, partial := name == stem, strings.HasSuffix(name, atomicfile.Partial)
		if _, notOurName := time.Parse(rotatedName, stem); notOurName != nil || name == newest || !finished && !partial {
			continue
		}
		head, unreadable := headerOf(path)
		ours := unreadable == nil && head.Store == info.ID
		switch {
		case partial && (ours || unreadable != nil), ours && kept >= keep:
			err = errors.Join(err, os.Remove(path))
		case ours:
			kept++
		case finished && unreadable == nil && (head.Store != "" || info.Origin != 1):
			others++
		}
	}
	return others, err
}

func add(ctx context.Context, db store.Store, info store.Info, path string, now time.Time) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if head, err := headerOf(path); err == nil && head.Store != info.ID {
		return fmt.Errorf("%s: %w, as another store's backup", path, fs.ErrExist)
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := Write(ctx, db, w, now)
		return err
	})
}

func headerOf(path string) (header, error) {
	file, err := os.Open(path)
	if err != nil {
		return header{}, err
	}
	defer file.Close()
	head, _, err := readHeader(file)
	return head, err
}
