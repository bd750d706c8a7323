package bolt

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"go.etcd.io/bbolt"

	"daybook/store"
	"daybook/store/atomicfile"
	"daybook/store/internal/pack"
)

// copyStep bounds the memory that copying a file takes.
const copyStep = 2 << 20

// Compact rewrites the store in dir, which no process may have open, and returns the sizes of its file.
func Compact(dir string) (before, after int64, err error) {
	path := filepath.Join(dir, FileName)
	if _, err := os.Stat(path); err != nil {
		return 0, 0, err
	}
	f, err := openFolder(dir, true)
	if err != nil {
		return 0, 0, err
	}
	defer f.Close()
	if f.format < store.Format {
		return 0, 0, store.ErrOlderFormat
	}
	if err := rewrite(f); err != nil {
		return 0, 0, fmt.Errorf("rewrite %s: %w", path, err)
	}
	rewritten, err := os.Stat(path)
	if err != nil {
		return 0, 0, err
	}
	return f.opened.Size(), rewritten.Size(), nil
}

func wantsScrub(f *file) (wanted bool) {
	_ = f.View(func(t *bbolt.Tx) error { // fails only once closed
		wanted = t.Bucket([]byte(bucket)).Get([]byte(scrubKey)) != nil
		return nil
	})
	return wanted
}

// rewrite replaces the file with a copy of its live entries, since freed pages keep their bytes, and closes it.
// If the copy fails or the process dies, the old file stays as it was, open and still marked for scrubbing.
func rewrite(f *file) error {
	fresh, err := copyLive(context.Background(), f)
	if err != nil {
		return err
	}
	fresh.Close()
	if runtime.GOOS == "windows" { // Windows cannot replace an open file; elsewhere, keep the lock until the rename
		f.Close()
	}
	return cmp.Or(atomicfile.Rename(fresh.path, f.path), f.Close())
}

// copyLive writes a snapshot of f to a new file beside it, which it leaves open.
func copyLive(ctx context.Context, f *file) (*file, error) {
	path := f.path + ".new"
	if err := os.RemoveAll(path); err != nil {
		return nil, err
	}
	fresh, err := openFile(path)
	if err != nil {
		os.Remove(path)
		return nil, err
	}
	err = guard(func() error {
		return f.View(func(old *bbolt.Tx) (err error) {
			from := old.Bucket([]byte(bucket))
			entries, repacker := from.Cursor(), pack.NewRepacker()
			var next entry
			next.key, next.value = entries.First()
			for next.key != nil && err == nil {
				err = commit(fresh.DB, func(t *bbolt.Tx) (err error) {
					next, err = copySome(t, entries, next, repacker)
					return cmp.Or(err, ctx.Err(), t.Bucket([]byte(bucket)).SetSequence(from.Sequence()))
				})
			}
			return err
		})
	})
	if err := cmp.Or(err, keepOwner(path, f.opened)); err != nil {
		fresh.discard()
		return nil, err
	}
	return fresh, nil
}

func (f *file) discard() {
	f.Close()
	os.Remove(f.path)
}

// copySome copies up to copyStep bytes of entries, from next on, and returns where to go on.
func copySome(t *bbolt.Tx, entries *bbolt.Cursor, next entry, repacker pack.Repacker) (entry, error) {
	to, err := t.CreateBucketIfNotExists([]byte(bucket))
	if err != nil {
		return next, err
	}
	to.FillPercent = 1
	for size := 0; next.key != nil && size < copyStep; next.key, next.value = entries.Next() {
		if string(next.key) == scrubKey {
			continue
		}
		value, err := repacker.Repack(next.value)
		if err != nil {
			return next, damaged(err)
		}
		if err := to.Put(next.key, value); err != nil {
			return next, err
		}
		size += len(next.key) + len(value)
	}
	return next, nil
}
