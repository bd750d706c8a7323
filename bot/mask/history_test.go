package mask

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// TestHistory lists what would be masked in a repository's commit messages, for a person to read.
func TestHistory(t *testing.T) {
	repository := os.Getenv("DAYBOOK_MASK_REPO")
	if repository == "" {
		t.Skip("set DAYBOOK_MASK_REPO to a git repository")
	}
	log, err := exec.Command("git", "-C", repository, "log", "--all", "-z", "--format=%B").Output()
	require.NoError(t, err)
	messages, hits := strings.Split(strings.TrimSuffix(string(log), "\x00"), "\x00"), 0
	for _, message := range messages {
		masked, changed := Text(message)
		if !changed {
			continue
		}
		hits++
		_, changed = Text(masked)
		require.False(t, changed, masked)
		for line := range strings.Lines(masked) {
			if strings.Contains(line, Mark) {
				t.Logf("%.200s", strings.TrimSpace(line))
			}
		}
	}
	t.Logf("%d of %d messages were masked", hits, len(messages))
}
