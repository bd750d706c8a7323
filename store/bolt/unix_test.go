//go:build unix

package bolt

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/store"
	"daybook/store/atomicfile"
	"daybook/store/bolt/bolttest"
)

func TestFolderAndFileArePrivate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "data")
	path := filepath.Join(dir, FileName)
	modesAfterOpen := func() (modes []fs.FileMode) {
		require.NoError(t, open(t, dir).Close())
		for name, loose := range map[string]fs.FileMode{dir: 0o755, path: 0o644} {
			info, err := os.Stat(name)
			require.NoError(t, err)
			modes = append(modes, info.Mode().Perm())
			require.NoError(t, os.Chmod(name, loose))
		}
		return modes
	}
	assert.ElementsMatch(t, []fs.FileMode{0o700, 0o600}, modesAfterOpen(), "created")
	assert.ElementsMatch(t, []fs.FileMode{0o700, 0o600}, modesAfterOpen(), "tightened")
	require.NoError(t, os.WriteFile(filepath.Join(dir, "index.html"), nil, 0o600))
	assert.ElementsMatch(t, []fs.FileMode{0o755, 0o600}, modesAfterOpen(), "a shared folder stays shared")
}

func TestAFullDiskRefusesWritesAndWorkResumesAfterwards(t *testing.T) {
	if bolttest.RanAlone(t) {
		return
	}
	synctest.Test(t, func(t *testing.T) {
		s := open(t, t.TempDir())
		mustUpdate(t, s, func(tx store.Tx) { tx.Enqueue(store.Job{ID: "send", Queue: "q"}) })
		ran := make(chan int, 2)
		write := func(size int) error {
			return s.Update(t.Context(), "mei", func(tx store.Tx) error { put("lost", strings.Repeat("x", size))(tx); return nil })
		}

		free := bolttest.LimitFiles(t, 0)
		small, growing := write(1), write(4<<20)
		go func() {
			_ = s.Work(t.Context(), "q", 1, func(_ context.Context, c store.Claim) error { ran <- c.Attempt; return nil })
		}()
		time.Sleep(5 * retryPause / 2)
		ranEarly := len(ran)
		free()

		assert.ErrorIs(t, small, ErrFull)
		assert.ErrorIs(t, growing, ErrFull)
		assert.Zero(t, ranEarly)
		assert.Equal(t, 1, <-ran)
		mustUpdate(t, s, put("kept", "x"))
		assert.Equal(t, []string{"kept"}, notes(t, s))
	})
}

func TestWithNoRoomForACopyTheScrubWaits(t *testing.T) {
	if bolttest.RanAlone(t) {
		return
	}
	dir := t.TempDir()
	s := open(t, dir)
	mustUpdate(t, s, func(tx store.Tx) { put("kept", "x")(tx); tx.Scrub() })
	require.NoError(t, s.Close())

	free := bolttest.LimitFiles(t, 512<<10)
	_, _, err := Compact(dir)
	assert.ErrorIs(t, err, ErrFull)
	s = open(t, dir)
	mustUpdate(t, s, put("new", "x"))
	assert.True(t, wantsScrub(s.db))
	assert.NoFileExists(t, filepath.Join(dir, FileName+".new"))
	require.NoError(t, s.Close())

	free()
	s = open(t, dir)
	assert.False(t, wantsScrub(s.db))
	assert.Equal(t, []string{"kept", "new"}, notes(t, s))
}

func TestNothingIsCommittedToAFileThatTheNextStartWouldNotFind(t *testing.T) {
	for name, lose := range map[string]func(dir string, earlier []byte) error{
		"deleted": func(dir string, _ []byte) error { return os.RemoveAll(dir) },
		"replaced": func(dir string, earlier []byte) error {
			return atomicfile.WriteBytes(filepath.Join(dir, FileName), earlier)
		},
		"overwritten": func(dir string, earlier []byte) error {
			return os.WriteFile(filepath.Join(dir, FileName), earlier, 0o600)
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			s := open(t, dir)
			earlier := content(t, dir)
			mustUpdate(t, s, put("a", "x"))
			require.NoError(t, lose(dir, earlier))
			assert.ErrorIs(t, s.Update(t.Context(), "mei", func(tx store.Tx) error { put("b", "x")(tx); return nil }), ErrGone)
		})
	}
}

func TestWorkResumesWhenTheFolderIsPutBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "data")
		s := open(t, dir)
		mustUpdate(t, s, func(tx store.Tx) { tx.Enqueue(store.Job{ID: "send", Queue: "q"}) })
		require.NoError(t, os.Rename(dir, dir+".moved"))
		ran := make(chan int, 1)
		go func() {
			_ = s.Work(t.Context(), "q", 1, func(_ context.Context, c store.Claim) error { ran <- c.Attempt; return nil })
		}()
		time.Sleep(5 * retryPause / 2)
		assert.Empty(t, ran)
		require.NoError(t, os.Rename(dir+".moved", dir))
		assert.Equal(t, 1, <-ran)
	})
}
