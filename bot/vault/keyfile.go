package vault

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"daybook/store/atomicfile"
)

// KeyFile is the key's file in a store's folder.
const KeyFile = "secret.key"

// KeyIn returns the key kept in a folder, making it the first time.
func KeyIn(folder string) (string, error) {
	path := filepath.Join(folder, KeyFile)
	key, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = makeKey(path)
		if err == nil || errors.Is(err, fs.ErrExist) {
			key, err = os.ReadFile(path)
		}
	}
	if err != nil {
		return "", fmt.Errorf("the key for saved credentials: %w", err)
	}
	if len(key) < shortestKey {
		return "", fmt.Errorf("%s holds no key: restore it, or delete it and have people connect again", path)
	}
	return string(key), nil
}

// makeKey links a finished file into place. Unlike a rename, that never replaces a key that another process has just made.
func makeKey(path string) error {
	draft := path + "." + rand.Text()
	defer os.Remove(draft)
	if err := atomicfile.WriteBytes(draft, []byte(rand.Text()+rand.Text()+"\n")); err != nil {
		return err
	}
	return os.Link(draft, path)
}
