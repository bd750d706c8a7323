package bolt

import (
	"bytes"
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
	"daybook/store/bolt/bolttest"
)

func TestAFileInUseIsRefused(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	_, err := Open(dir, time.Now)
	assert.ErrorIs(t, err, ErrInUse)
	assert.ErrorContains(t, err, dir)
	mustUpdate(t, s, put("a", "x"))
}

func TestAnOlderFileChangesOnlyForABotAndANewerOneIsRefused(t *testing.T) {
	dir := t.TempDir()
	label := func(format int) []byte {
		s := open(t, dir)
		mustUpdate(t, s, put("a", "x"))
		mustUpdate(t, s, func(tx store.Tx) { tx.Scrub() })
		require.NoError(t, s.db.Update(func(file *bbolt.Tx) error {
			return file.Bucket([]byte(bucket)).Put([]byte(formatKey), fmt.Append(nil, format))
		}))
		require.NoError(t, s.Close())
		return content(t, dir)
	}
	before := label(1)
	s, err := OpenAsIs(dir, time.Now)
	require.NoError(t, err)
	assert.Equal(t, []string{"a"}, notes(t, s))
	assert.ErrorIs(t, s.Update(t.Context(), "mei", func(store.Tx) error { return nil }), store.ErrOlderFormat)
	require.NoError(t, s.Close())
	assert.True(t, bytes.Equal(before, content(t, dir)))

	s = open(t, dir)
	require.NoError(t, s.Close())
	s, err = OpenAsIs(dir, time.Now)
	require.NoError(t, err)
	assert.Equal(t, store.Format, s.db.format)
	require.NoError(t, s.Close())

	label(store.Format + 1)
	for _, open := range []func(string, func() time.Time) (*Store, error){Open, OpenAsIs, Open} { // a refusal keeps no lock
		_, err := open(dir, time.Now)
		assert.ErrorIs(t, err, store.ErrNewerFormat)
	}
}

func content(t *testing.T, dir string) []byte {
	file, err := os.ReadFile(filepath.Join(dir, FileName))
	require.NoError(t, err)
	return file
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
	leaf := bytes.Index(whole, rowKey("notes", "mei", "501")) / page * page

	for name, file := range map[string][]byte{
		"nothing":         {},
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
				assert.ErrorIs(t, s.Update(t.Context(), "mei", func(tx store.Tx) error { put("501", "x")(tx); return nil }), ErrDamaged)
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
	holdsSecret := func() bool { return strings.Contains(bolttest.FileText(t, path), "secret") }
	s := open(t, dir)
	mustUpdate(t, s, put("kept", "x"))
	mustUpdate(t, s, put("secret id", strings.Repeat("secret ", 9000)))
	var token uint64
	require.NoError(t, s.change(func(t *tx) (err error) { t.Put("other", "", nil); token, err = t.data.NextSequence(); return err }))
	mustUpdate(t, s, func(tx store.Tx) { tx.Delete("notes", "secret id"); tx.Scrub() })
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

func TestFileTextFindsCompressedTextOnLiveAndFreedPages(t *testing.T) {
	for _, others := range []int{0, 500} { // a small bucket has no page of its own
		dir := t.TempDir()
		path, s := filepath.Join(dir, FileName), open(t, dir)
		secret := strings.Repeat("marmalade ", 60)
		mustUpdate(t, s, func(tx store.Tx) {
			put("secret", secret)(tx)
			for n := range others {
				put(fmt.Sprint(n), "x")(tx)
			}
		})
		require.False(t, bytes.Contains(content(t, dir), []byte(secret)))
		assert.True(t, strings.Contains(bolttest.FileText(t, path), secret), "live")
		mustUpdate(t, s, func(tx store.Tx) { tx.Delete("notes", "secret") })
		assert.True(t, strings.Contains(bolttest.FileText(t, path), secret), "freed")
	}
}

func TestCompactCompressesPlainValuesAndKeepsEveryRow(t *testing.T) {
	dir, value := t.TempDir(), bytes.Repeat([]byte("plain text "), 100)
	s := open(t, dir)
	rows := 2 * copyStep / len(value)
	require.NoError(t, s.change(func(t *tx) error {
		for n := range rows {
			t.set(rowKey("notes", "mei", fmt.Sprintf("%06d", n)), value)
		}
		return nil
	}))
	_, _, err := Compact(dir)
	require.ErrorIs(t, err, ErrInUse)
	require.NoError(t, s.Close())
	before, after, err := Compact(dir)
	require.NoError(t, err)
	assert.Less(t, after, before/4)
	require.NoError(t, open(t, dir).View(t.Context(), func(r store.Reader) error {
		for row := range r.Scan("notes", "mei", store.Range{}) {
			require.Equal(t, value, row.Value)
			rows--
		}
		return nil
	}))
	assert.Zero(t, rows)
}
