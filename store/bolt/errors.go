package bolt

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"syscall"

	berrors "go.etcd.io/bbolt/errors"
)

// What can be wrong with a store. Match them with errors.Is.
var (
	ErrInUse   = errors.New("the store is in use by another Daybook; stop it, or choose another folder")
	ErrDamaged = errors.New("the store is damaged; load a backup with daybook restore --replace FILE")
	ErrFull    = errors.New("the store's disk is full; free some space")
	ErrGone    = errors.New("the store's file was deleted or replaced while in use; put it back, or stop the bot and run daybook restore")
	ErrClosed  = errors.New("the store is closed")
)

// guard runs fn and names its failure. bbolt panics when it meets a damaged page.
func guard(fn func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged(cause)
		}
	}()
	err = fn()
	if errors.Is(err, berrors.ErrDatabaseNotOpen) {
		return ErrClosed
	}
	return err
}

func damaged(cause any) error { return fmt.Errorf("%w (%v)", ErrDamaged, cause) }

// explainWrite recognises a full disk or quota. It goes by the text, which is all that bbolt keeps of some errors.
func explainWrite(err error) error {
	full := []syscall.Errno{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG}
	if runtime.GOOS == "windows" {
		full = []syscall.Errno{39, 112} // ERROR_HANDLE_DISK_FULL, ERROR_DISK_FULL
	}
	for _, errno := range full {
		if err != nil && strings.Contains(err.Error(), errno.Error()) {
			return fmt.Errorf("%w (%w)", ErrFull, err)
		}
	}
	return err
}
