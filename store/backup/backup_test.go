package backup_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/store"
	"daybook/store/backup"
	"daybook/store/bolt"
	"daybook/store/migrate"
	"daybook/store/postgres"
	"daybook/store/postgres/pgtest"
)

var noon = time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)

func open(t *testing.T) store.Store {
	db, err := bolt.Open(t.TempDir(), time.Now)
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	return db
}

func filled(t *testing.T) store.Store {
	db := open(t)
	for _, key := range []store.Key{"mei", "李"} {
		require.NoError(t, db.Update(t.Context(), key, func(tx store.Tx) error {
			store.Table[string]("notes").Put(tx, "", "修复 <script> & \u2028")
			tx.Put("notes", "\xff\x00", []byte("not JSON"))
			tx.Put("marks", "empty", nil)
			tx.Enqueue(store.Job{ID: "timer/" + string(key), Queue: "steps", Kind: "timer", Key: key, At: noon, Timeout: time.Minute, Args: []byte(`{"a":1}`)})
			return nil
		}))
	}
	return db
}

func dump(t *testing.T, db store.Store) []byte {
	var file bytes.Buffer
	_, err := backup.Write(t.Context(), db, &file, noon)
	require.NoError(t, err)
	return file.Bytes()
}

func contents(t *testing.T, db store.Store) (all []string) {
	require.NoError(t, db.View(t.Context(), func(r store.Reader) error {
		for _, table := range r.Tables() {
			for row := range r.Scan(table, "", store.Range{}) {
				all = append(all, fmt.Sprintf("%q %q %q %q", table, row.Key, row.ID, row.Value))
			}
		}
		for j := range r.Jobs() {
			all = append(all, fmt.Sprint(j.ID, j.Queue, j.Kind, j.Key, j.At.UTC(), j.Timeout, string(j.Args), j.State))
		}
		return nil
	}))
	slices.Sort(all)
	return all
}

func asItIs() error { return nil }

func TestAnInstallationMovesToPostgreSQLAndBack(t *testing.T) {
	var server pgtest.Server
	defer server.Stop()
	remote, err := postgres.Open(t.Context(), server.Database(t), time.Now)
	require.NoError(t, err)
	defer remote.Close()
	first, last := filled(t), open(t)
	require.NoError(t, backup.Restore(t.Context(), remote, bytes.NewReader(dump(t, first)), false, asItIs))
	require.NoError(t, backup.Restore(t.Context(), remote, bytes.NewReader(dump(t, first)), true, asItIs))
	require.NoError(t, backup.Restore(t.Context(), last, bytes.NewReader(dump(t, remote)), false, asItIs))
	require.Len(t, contents(t, first), 8)
	assert.Equal(t, contents(t, first), contents(t, remote))
	assert.Equal(t, contents(t, first), contents(t, last))
}

func TestRestoreReplacesOnlyWhenAsked(t *testing.T) {
	source, target := filled(t), open(t)
	require.NoError(t, target.Update(t.Context(), "sam", func(tx store.Tx) error {
		tx.Put("other", "", []byte("1"))
		tx.Enqueue(store.Job{ID: "old", Queue: "steps", Key: "sam"})
		return nil
	}))
	before := contents(t, target)
	require.ErrorIs(t, backup.Restore(t.Context(), target, bytes.NewReader(dump(t, source)), false, asItIs), backup.ErrNotEmpty)
	assert.Equal(t, before, contents(t, target))
	require.NoError(t, backup.Restore(t.Context(), target, bytes.NewReader(dump(t, source)), true, asItIs))
	assert.Equal(t, contents(t, source), contents(t, target))
}

func TestAnInterruptedRestoreIsUnusableUntilRepeated(t *testing.T) {
	source, target := filled(t), open(t)
	require.Error(t, backup.Restore(t.Context(), target, bytes.NewReader(dump(t, source)), false, func() error { return errors.New("power cut") }))
	require.ErrorIs(t, target.View(t.Context(), backup.Whole), backup.ErrUnfinished)
	_, err := backup.Write(t.Context(), target, io.Discard, noon)
	require.ErrorIs(t, err, backup.ErrUnfinished)
	require.NoError(t, backup.Restore(t.Context(), target, bytes.NewReader(dump(t, source)), false, asItIs))
	assert.Equal(t, contents(t, source), contents(t, target))
}

func TestVerifyRefusesWhatIsNotWhole(t *testing.T) {
	file := dump(t, filled(t))
	summary, err := backup.Verify(t.Context(), bytes.NewReader(file))
	require.NoError(t, err)
	assert.Equal(t, []any{noon, 6, 2}, []any{summary.Taken, summary.Rows, summary.Jobs})
	for cut := range file {
		_, err := backup.Verify(t.Context(), bytes.NewReader(file[:cut]))
		require.Error(t, err, "cut at %d", cut)
	}
	for _, c := range []struct {
		old, new string
		want     error
	}{
		{"修复", "修改", backup.ErrDamaged},
		{`"daybook_backup":1`, `"daybook_backup":3`, store.ErrNewerFormat},
		{"daybook_backup", "other", backup.ErrNotBackup},
	} {
		unpacked, _ := gzip.NewReader(bytes.NewReader(file))
		text, _ := io.ReadAll(unpacked)
		var edited bytes.Buffer
		packed := gzip.NewWriter(&edited)
		_, _ = packed.Write(bytes.Replace(text, []byte(c.old), []byte(c.new), 1))
		packed.Close()
		_, err := backup.Verify(t.Context(), &edited)
		assert.ErrorIs(t, err, c.want)
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestUpdatesGoOnAndStayOutOfABackupUnderWay(t *testing.T) {
	db, restored := filled(t), open(t)
	before := contents(t, db)
	var file bytes.Buffer
	_, err := backup.Write(t.Context(), db, writerFunc(func(p []byte) (int, error) {
		require.NoError(t, db.Update(t.Context(), "mei", func(tx store.Tx) error { tx.Delete("notes", ""); return nil }))
		return file.Write(p)
	}), noon)
	require.NoError(t, err)
	require.NoError(t, backup.Restore(t.Context(), restored, &file, false, asItIs))
	assert.Equal(t, before, contents(t, restored))
}

func TestRotateKeepsTheNewestAndOthersFiles(t *testing.T) {
	db, folder := filled(t), t.TempDir()
	for _, name := range []string{"mine.backup", "daybook-20200101T000000Z.backup.1.partial", "daybook-20200101T000000Z.backup.gpg"} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), nil, 0o600))
	}
	for day := range 4 {
		assert.Zero(t, rotate(t, db, folder, day))
	}
	var names []string
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		info, _ := entry.Info()
		assert.Equal(t, os.FileMode(0o600), info.Mode())
		names = append(names, entry.Name())
	}
	assert.Equal(t, []string{"daybook-20200101T000000Z.backup.gpg", "daybook-20260312T120000Z.backup", "daybook-20260313T120000Z.backup", "mine.backup"}, names)
}

func rotate(t *testing.T, db store.Store, folder string, day int) (others int) {
	others, err := backup.Rotate(t.Context(), db, folder, 2, noon.AddDate(0, 0, day))
	require.NoError(t, err)
	return others
}

func upgrade(t *testing.T, db store.Store) error {
	return migrate.Run(t.Context(), db, []migrate.Step{{To: 2, Run: func(*migrate.Migration) error { return nil }}})
}

func TestRotateRemovesOnlyItsOwnStoresBackups(t *testing.T) {
	original, blank, moved, folder := filled(t), open(t), open(t), t.TempDir()
	days := func() (days []string) {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			days = append(days, entry.Name()[len("daybook-202603"):][:2])
		}
		return days
	}
	rotate(t, original, folder, 0)
	require.NoError(t, errors.Join(upgrade(t, original), upgrade(t, blank)))
	for day := 1; day <= 3; day++ {
		assert.Zero(t, rotate(t, original, folder, day), "its own from before the upgrade is no cause for alarm")
	}
	assert.Equal(t, []string{"10", "12", "13"}, days())

	_, err := backup.Rotate(t.Context(), blank, folder, 2, noon.AddDate(0, 0, 3))
	require.ErrorIs(t, err, fs.ErrExist)
	for day := 4; day <= 10; day++ {
		assert.Equal(t, 3, rotate(t, blank, folder, day))
	}
	assert.Equal(t, []string{"10", "12", "13", "19", "20"}, days())

	require.NoError(t, upgrade(t, moved))
	require.NoError(t, backup.Restore(t.Context(), moved, bytes.NewReader(dump(t, original)), false, func() error { return upgrade(t, moved) }))
	assert.Equal(t, 2, rotate(t, moved, folder, 11))
	assert.Equal(t, []string{"10", "13", "19", "20", "21"}, days())
}
