package bolt

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/bits"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"daybook/store"

	"go.etcd.io/bbolt"
	berrors "go.etcd.io/bbolt/errors"
)

// file is an open and locked bbolt file.
type file struct {
	*bbolt.DB
	path    string
	opened  fs.FileInfo
	readers sync.WaitGroup
	// format is the newest that may be found in it, or 0 if it is blank. Older releases refuse the file by it.
	format int
	lastTx int // the number of the writer's latest commit
}

func openFile(path string) (_ *file, err error) {
	var handle *os.File
	options := &bbolt.Options{
		Timeout:      time.Millisecond,
		NoStatistics: true,
		OpenFile: func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
			handle, err = os.OpenFile(name, flag, mode)
			return handle, err
		},
	}
	// Outgrowing the map makes writes wait for every reader, such as a backup.
	// It costs only address space, except on Windows, which allocates it.
	if runtime.GOOS != "windows" && bits.UintSize == 64 {
		options.InitialMmapSize = min(16<<30, math.MaxInt)
	}
	f := &file{path: path}
	err = guard(func() (err error) {
		f.DB, err = bbolt.Open(path, 0o600, options)
		return err
	})
	if err != nil {
		handle.Close() // bbolt leaves it open if it panics
		return nil, explainOpen(err)
	}
	f.AllocSize = 1 << 20
	f.opened, err = handle.Stat()
	if err == nil {
		err = guard(func() error { return f.View(f.inspect) })
	}
	if err := cmp.Or(err, tighten(path, 0o600)); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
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

// inspect reads the format of a file that was just opened, and refuses one that cannot be used.
func (f *file) inspect(t *bbolt.Tx) error {
	if f.checkInPlace(t) != nil {
		return ErrInUse // another process rewrote it before we had the lock
	}
	if f.opened.Size() < t.Size() {
		return damaged("the file is cut short")
	}
	if name, _ := t.Cursor().First(); name == nil {
		return nil
	}
	if data := t.Bucket([]byte(bucket)); data != nil {
		f.format, _ = strconv.Atoi(string(data.Get([]byte(formatKey))))
	}
	if f.format < 1 {
		return damaged("it names no format, and may belong to another program")
	}
	return store.RefuseNewer(f.format)
}

// stamp readies the file for the present format. Package migrate then changes the rows.
func (f *file) stamp() error {
	f.format = store.Format
	return commit(f.DB, func(t *bbolt.Tx) error {
		data, err := t.CreateBucketIfNotExists([]byte(bucket))
		if err != nil {
			return err
		}
		return data.Put([]byte(formatKey), []byte(strconv.Itoa(f.format)))
	})
}

// checkInPlace fails if the next start would not find what t writes: the file
// was deleted, moved or replaced, or an older copy was written over it.
func (f *file) checkInPlace(t *bbolt.Tx) error {
	named, err := os.Stat(f.path)
	if err != nil || !os.SameFile(f.opened, named) || t.Writable() && t.ID() <= f.lastTx {
		return fmt.Errorf("%s: %w", f.path, ErrGone)
	}
	return nil
}
