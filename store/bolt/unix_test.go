//go:build unix

package bolt

import (
	"context"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/store"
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

// reranAlone runs the test in a process of its own, since a limit on files would also stop go test's log.
func reranAlone(t *testing.T) bool {
	if os.Getenv("DAYBOOK_TEST_ALONE") != "" {
		return false
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "DAYBOOK_TEST_ALONE=1")
	output, err := child.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return true
}

// fillDisk makes the kernel refuse this process's writes to files, until free is called.
func fillDisk(t *testing.T) (free func()) {
	var limit syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 0, Max: limit.Max}))
	return func() { require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit)) }
}

func TestAFullDiskRefusesWritesAndWorkResumesAfterwards(t *testing.T) {
	if reranAlone(t) {
		return
	}
	synctest.Test(t, func(t *testing.T) {
		s := open(t, t.TempDir())
		mustUpdate(t, s, func(tx store.Tx) { tx.Enqueue(store.Job{ID: "send", Queue: "q"}) })
		ran := make(chan int, 2)
		write := func(size int) error {
			return s.Update(t.Context(), "mei", func(tx store.Tx) error { put("lost", strings.Repeat("x", size))(tx); return nil })
		}

		free := fillDisk(t)
		small, growing := write(1), write(4<<20)
		go func() {
			_ = s.Work(t.Context(), "q", 1, func(_ context.Context, c store.Claim) error { ran <- c.Attempt; return nil })
		}()
		time.Sleep(5 * fullDiskPause / 2)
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
