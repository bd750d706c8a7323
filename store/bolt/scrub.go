package bolt

import (
	"cmp"
	"os"
	"runtime"

	"go.etcd.io/bbolt"
)

// copyStep bounds the memory that copying a file takes.
const copyStep = 8 << 20

func wantsScrub(db *bbolt.DB) (wanted bool) {
	_ = db.View(func(file *bbolt.Tx) error { // fails only once closed
		wanted = file.Bucket([]byte(bucket)).Get([]byte(scrubKey)) != nil
		return nil
	})
	return wanted
}

// scrub closes db and replaces its file with a copy of the live entries, since
// freed pages keep their bytes. A crash leaves the old file, still marked.
func scrub(db *bbolt.DB) error {
	path, copyPath := db.Path(), db.Path()+".new"
	if err := os.RemoveAll(copyPath); err != nil {
		return err
	}
	if err := copyLive(db, copyPath); err != nil {
		os.Remove(copyPath)
		return err
	}
	if runtime.GOOS == "windows" { // it replaces no open file; elsewhere the lock must last until the rename
		db.Close()
	}
	return cmp.Or(os.Rename(copyPath, path), db.Close())
}

func copyLive(db *bbolt.DB, path string) error {
	fresh, err := openFile(path)
	if err != nil {
		return err
	}
	defer fresh.Close()
	if err := guard(func() error { return bbolt.Compact(fresh, db, copyStep) }); err != nil {
		return err
	}
	return fresh.Update(func(file *bbolt.Tx) error { return file.Bucket([]byte(bucket)).Delete([]byte(scrubKey)) })
}
