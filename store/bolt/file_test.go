package bolt

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.etcd.io/bbolt"

	"daybook/store"
)

func TestAFileInUseIsRefused(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	_, err := Open(dir, time.Now)
	assert.ErrorIs(t, err, ErrInUse)
	assert.ErrorContains(t, err, dir)
	mustUpdate(t, s, put("a", "x"))
}

func TestMigrationRunsOnceAndWhollyAndIsRefusedByOlderVersions(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	mustUpdate(t, s, put("a", "x"))
	runs := 0
	add := func(file *bbolt.Tx) error {
		runs++
		return file.Bucket([]byte(bucket)).Put(rowKey("notes", "mei", "b"), []byte("x"))
	}
	broken := func(*bbolt.Tx) error { return errors.New("no") }

	require.ErrorContains(t, upgrade(s.db, append(migrations(), add, broken)), "migrate to format")
	require.NoError(t, s.Close())
	s = open(t, dir)
	assert.Equal(t, []string{"a"}, notes(t, s))

	runs = 0
	for range 2 {
		require.NoError(t, upgrade(s.db, append(migrations(), add)))
	}
	assert.Equal(t, 1, runs)
	assert.Equal(t, []string{"a", "b"}, notes(t, s))
	require.NoError(t, s.Close())
	for range 2 { // a refusal keeps no lock
		_, err := Open(dir, time.Now)
		assert.ErrorIs(t, err, ErrNewerFormat)
	}
}

func TestAnotherProgramsFileIsRefused(t *testing.T) {
	dir := t.TempDir()
	db, err := bbolt.Open(filepath.Join(dir, FileName), 0o600, nil)
	require.NoError(t, err)
	require.NoError(t, db.Update(func(tx *bbolt.Tx) error { _, err := tx.CreateBucket([]byte("theirs")); return err }))
	require.NoError(t, db.Close())
	_, err = Open(dir, time.Now)
	assert.ErrorIs(t, err, ErrDamaged)
}

func TestDamageIsAnErrorAndNoPanic(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	mustUpdate(t, s, func(tx store.Tx) {
		for n := range 2000 {
			put(fmt.Sprint(n), fmt.Sprintf("note %d %100s", n, ""))(tx)
		}
	})
	require.NoError(t, s.Close())
	whole, err := os.ReadFile(filepath.Join(dir, FileName))
	require.NoError(t, err)
	page := os.Getpagesize()
	zeroed := func(from, to int) []byte {
		file := bytes.Clone(whole)
		clear(file[from:to])
		return file
	}
	leaf := bytes.Index(whole, []byte("note 500 ")) / page * page

	for name, file := range map[string][]byte{
		"a line of text":  []byte("hello"),
		"pages of text":   bytes.Repeat([]byte("hello\n"), 9000),
		"one page left":   whole[:page],
		"cut short":       whole[:8*page],
		"no header":       zeroed(0, 2*page),
		"only the header": zeroed(2*page, len(whole)),
		"one page lost":   zeroed(leaf, leaf+page),
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), FileName)
			require.NoError(t, os.WriteFile(path, file, 0o600))
			s, err := Open(filepath.Dir(path), time.Now)
			if err == nil {
				assert.ErrorIs(t, s.Update(t.Context(), "mei", func(tx store.Tx) error { put("500", "x")(tx); return nil }), ErrDamaged)
				err = s.View(t.Context(), func(r store.Reader) error {
					for range r.Scan("notes", "", store.Range{}) {
					}
					return nil
				})
				assert.NoError(t, s.Close())
			}
			assert.ErrorIs(t, err, ErrDamaged)
			after, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.True(t, bytes.Equal(file, after), "a damaged file is left as found")
		})
	}
}

func TestScrubRemovesErasedBytes(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, FileName)
	holdsSecret := func() bool {
		file, err := os.ReadFile(path)
		require.NoError(t, err)
		return bytes.Contains(file, []byte("secret"))
	}
	s := open(t, dir)
	mustUpdate(t, s, put("kept", "x"))
	mustUpdate(t, s, put("secret id", strings.Repeat("secret ", 9000)))
	mustUpdate(t, s, func(tx store.Tx) { tx.Delete("notes", "secret id"); tx.Scrub() })
	var token uint64
	require.NoError(t, s.change(func(t *tx) (err error) { t.Put("other", "", nil); token, err = t.data.NextSequence(); return err }))
	require.NoError(t, s.Close())
	require.True(t, holdsSecret())
	require.NoError(t, os.WriteFile(path+".new", []byte("left by a crash"), 0o600))

	s = open(t, dir)
	assert.Equal(t, []string{"kept"}, notes(t, s))
	assert.False(t, wantsScrub(s.db))
	require.NoError(t, s.read(func(r *reader) error { assert.Equal(t, token, r.data.Sequence()); return nil }))
	require.NoError(t, s.Close())
	assert.False(t, holdsSecret())
	assert.NoFileExists(t, path+".new")
}
