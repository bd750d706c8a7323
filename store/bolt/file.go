package bolt

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/bits"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"daybook/store"

	"go.etcd.io/bbolt"
	berrors "go.etcd.io/bbolt/errors"
)

// FileName is the store's file within its folder.
const FileName = "daybook.db"

// openFolder returns the folder's file and its format. Unless asIs, it first stamps and scrubs the file.
func openFolder(dir string, asIs bool) (db *bbolt.DB, format int, err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	path := filepath.Join(dir, FileName)
	err = guard(func() (err error) {
		if err = makePrivate(dir); err != nil {
			return err
		}
		if db, err = openFile(path); err != nil {
			return err
		}
		if format, err = formatOf(db); err != nil || asIs && format > 0 {
			return err
		}
		if format < store.Format {
			format = store.Format
			return stamp(db)
		}
		if !wantsScrub(db) {
			return nil
		}
		if err = scrub(db); err != nil {
			return fmt.Errorf("remove erased data: %w", explainWrite(err))
		}
		db, err = openFile(path)
		return err
	})
	if err != nil {
		if db != nil {
			db.Close()
		}
		return nil, 0, fmt.Errorf("open %s: %w", path, err)
	}
	return db, format, nil
}

// makePrivate creates dir, or tightens it. A folder that holds other things,
// such as a home or /tmp, keeps its mode, and the file's own mode protects the data.
func makePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return explainWrite(err)
	}
	entries, err := os.ReadDir(dir)
	foreign := func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), "daybook.") }
	if err != nil || slices.ContainsFunc(entries, foreign) {
		return err
	}
	return tighten(dir, 0o700)
}

// tighten leaves alone what belongs to another user, such as a mounted volume.
func tighten(path string, mode fs.FileMode) error {
	if err := os.Chmod(path, mode); !errors.Is(err, fs.ErrPermission) {
		return err
	}
	return nil
}

// openFile opens and locks one bbolt file.
func openFile(path string) (db *bbolt.DB, err error) {
	var file *os.File
	options := &bbolt.Options{
		Timeout:      time.Millisecond,
		NoStatistics: true,
		OpenFile: func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
			file, err = os.OpenFile(name, flag, mode)
			return file, err
		},
	}
	// Outgrowing the map makes writes wait for every reader, such as a backup.
	// It costs only address space, except on Windows, which allocates it.
	if runtime.GOOS != "windows" && bits.UintSize == 64 {
		options.InitialMmapSize = min(16<<30, math.MaxInt)
	}
	err = guard(func() (err error) {
		db, err = bbolt.Open(path, 0o600, options)
		return err
	})
	if err != nil {
		file.Close() // bbolt leaves it open if it panics
		return nil, explainOpen(err)
	}
	db.AllocSize = 1 << 20
	if err := cmp.Or(checkFile(db, file), tighten(path, 0o600), syncFolder(path)); err != nil {
		db.Close()
		return nil, err
	}
	return db, nil
}

func explainOpen(err error) error {
	switch {
	case errors.Is(err, berrors.ErrTimeout):
		return ErrInUse
	case errors.Is(err, berrors.ErrInvalid), errors.Is(err, berrors.ErrChecksum),
		errors.Is(err, berrors.ErrVersionMismatch), strings.Contains(err.Error(), "file size too small"):
		return damaged(err)
	}
	return explainWrite(err)
}

// checkFile refuses a file that was cut short, or that another process replaced before we had the lock.
func checkFile(db *bbolt.DB, file *os.File) error {
	opened, err := file.Stat()
	if err != nil {
		return err
	}
	if named, err := os.Stat(db.Path()); err != nil || !os.SameFile(opened, named) {
		return cmp.Or(err, ErrInUse)
	}
	return guard(func() error {
		return db.View(func(t *bbolt.Tx) error {
			if opened.Size() < t.Size() {
				return damaged("the file is cut short")
			}
			return nil
		})
	})
}

// syncFolder makes the name of a new or replaced file survive a power cut.
func syncFolder(path string) error {
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	_ = folder.Sync() // Windows and some mounts cannot
	return folder.Close()
}
