package bolt

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"

	"daybook/store"
	"daybook/store/atomicfile"
)

// FileName is the store's file within its folder.
const FileName = "daybook.db"

// openFolder returns the folder's file, which it creates if need be. Unless asIs, it stamps and scrubs it.
func openFolder(dir string, asIs bool) (f *file, err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	path := filepath.Join(dir, FileName)
	err = guard(func() (err error) {
		if err := makePrivate(dir); err != nil {
			return err
		}
		if err := ensureFile(path); err != nil {
			return err
		}
		f, err = openFile(path)
		switch {
		case err != nil, asIs && f.format > 0:
			return err
		case f.format < store.Format:
			return f.stamp()
		case !wantsScrub(f):
			return nil
		}
		err = rewrite(f)
		if errors.Is(err, ErrFull) {
			return nil // the mark stays, for a start with more room
		}
		if err != nil {
			return fmt.Errorf("remove erased data: %w", err)
		}
		f, err = openFile(path)
		return err
	})
	if err != nil {
		if f != nil {
			f.Close()
		}
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return f, nil
}

// ensureFile creates a missing file under another name first. So an empty file is never a new store, but a lost one.
func ensureFile(path string) error {
	info, err := os.Stat(path)
	if err == nil && info.Size() == 0 {
		return damaged("the file is empty")
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	draft := path + "." + rand.Text() + atomicfile.Partial
	defer os.Remove(draft)
	f, err := openFile(draft)
	if err != nil {
		return err
	}
	if err := cmp.Or(f.stamp(), f.Close()); err != nil {
		return err
	}
	if _, err := os.Stat(path); err == nil {
		return nil // another process was quicker
	}
	return atomicfile.Rename(draft, path)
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
