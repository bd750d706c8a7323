package vault

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// KeyFile is the key's file in a store's folder.
const KeyFile = "secret.key"

// KeyIn returns the key kept in a folder, making it the first time.
func KeyIn(folder string) (string, error) {
	path := filepath.Join(folder, KeyFile)
	key, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = makeKey(path); err == nil || errors.Is(err, fs.ErrExist) {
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

// makeKey links a finished file into place, so that no one reads half a key or replaces a whole one.
func makeKey(path string) error {
	file, err := os.CreateTemp(filepath.Dir(path), KeyFile+".*") // only its owner may read it
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = fmt.Fprintln(file, rand.Text()+rand.Text())
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Link(file.Name(), path)
}
