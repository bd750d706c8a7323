package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFailedWriteLeavesTheOldFileAndNothingElse(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, WriteBytes(path, []byte("old")))
	require.ErrorContains(t, Write(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<17))
		return errors.New("cut short")
	}), "cut short")
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "old", string(content))
	files, _ := filepath.Glob(path + "*")
	assert.Equal(t, []string{path}, files)
}
