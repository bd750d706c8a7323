package git_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/git"
	"daybook/e2e/gitrepo"
)

// age backdates a repository's files, as if nothing had touched it for an hour.
func age(t *testing.T, dir string) {
	require.NoError(t, filepath.WalkDir(dir, func(path string, _ os.DirEntry, _ error) error {
		return os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour))
	}))
}

func TestARunningSourceAgreesWithAFreshOne(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	r := started(t)
	running := open(r.Dir)
	branches := []string{"main", "pay", "li/fix/a", "li/fix/b"}
	hashes := []string{r.Git("rev-parse", "main")}
	for step := range 30 {
		if step%2 == 0 {
			age(t, r.Dir)
			ask(t, running, tenth())
		}
		branch, old := branches[random.IntN(len(branches))], hashes[random.IntN(len(hashes))]
		c := commit{At: march(10, random.IntN(24)), Committed: march(random.IntN(900)-450, 0), Branch: branch}
		switch random.IntN(7) {
		case 0:
			r.Git("update-ref", "refs/heads/"+branch, old)
		case 1:
			r.Git("update-ref", "-d", "refs/heads/"+branches[1+random.IntN(3)])
		case 2:
			r.Git("pack-refs", "--all")
		case 3:
			c.Merge, c.Message = old, fmt.Sprintf("Merge pull request #%d from li/x", step)
			fallthrough
		default:
			hashes = append(hashes, r.Commit(c))
		}
		require.Equal(t, ask(t, open(r.Dir), tenth()), ask(t, running, tenth()), "step %d", step)
	}
}

func TestPrunedHistoryIsForgotten(t *testing.T) {
	t.Parallel()
	r := started(t)
	r.Commit(commit{At: march(10, 9), Branch: "pay", Message: "Dropped"})
	source := open(r.Dir)
	require.Len(t, ask(t, source, tenth(li)), 1)
	r.Git("update-ref", "-d", "refs/heads/pay")
	r.Git("gc", "--quiet", "--prune=now")
	r.Commit(commit{At: march(10, 10), Message: "Kept"})
	assert.Equal(t, []string{"Kept"}, summary(ask(t, source, tenth(li))))
}

func TestDeepeningAShallowClone(t *testing.T) {
	t.Parallel()
	r := started(t)
	r.Commits(commit{At: march(10, 9)}, commit{At: march(10, 10)})
	r.Git("clone", "--no-local", "--depth=1", ".", "../thin")
	source := open(filepath.Join(r.Dir, "../thin"))
	assert.Len(t, ask(t, source, tenth(li)), 1)
	assert.Contains(t, source.Check(t.Context())[0].Problem, "shallow")
	r.Git("-C", "../thin", "fetch", "--unshallow")
	assert.Len(t, ask(t, source, tenth(li)), 2)
	assert.Empty(t, source.Check(t.Context())[0].Problem)
}

func TestAWarmQueryNeedsNoGit(t *testing.T) {
	r := started(t)
	r.Commit(commit{At: march(10, 9), Files: files{"pay/a": ""}})
	age(t, r.Dir)
	source := open(r.Dir)
	first := ask(t, source, tenth(li))
	first[0].Tags[0], first[0].Ties[0] = "changed", "changed"
	t.Setenv("PATH", "")
	again := ask(t, source, tenth(li))
	assert.Equal(t, []string{"pay"}, again[0].Tags, "the caller owns its result")
	assert.NotContains(t, again[0].Ties, "changed")
	_, err := open(r.Dir).Evidence(t.Context(), tenth(li))
	assert.EqualError(t, err, "git is not installed")
}

func TestAThousandPeopleAtOnce(t *testing.T) {
	t.Parallel()
	commits := make([]commit, 1000)
	for i := range commits {
		email := fmt.Sprintf("p%d@example.com", i)
		commits[i] = commit{Email: email, At: march(10, 9), Message: email, Files: files{"a": email}}
	}
	r := gitrepo.New(t)
	r.Commits(commits...)
	source := open(r.Dir)
	var people sync.WaitGroup
	for _, c := range commits {
		people.Go(func() {
			impatient, cancel := context.WithTimeout(t.Context(), time.Millisecond)
			defer cancel()
			_, _ = source.Evidence(impatient, tenth(c.Email))
			found, err := source.Evidence(t.Context(), tenth(c.Email))
			assert.NoError(t, err)
			assert.Equal(t, []string{c.Email}, summary(found))
		})
	}
	people.Wait()
}

func TestALongHistoryIsOutlinedOnDisk(t *testing.T) {
	t.Parallel()
	commits := make([]commit, 2100)
	for i := range commits {
		commits[i] = commit{Email: "mei@example.com", At: march(1, 9), Message: "Private words", Files: files{}}
	}
	r := gitrepo.New(t)
	r.Commits(append(commits, commit{At: march(10, 9), Branch: "pay", Message: "Dropped"}, commit{At: march(10, 10), Message: "Kept"})...)
	opts := git.Options{Cache: t.TempDir()}
	first := ask(t, git.New(r.Dir, opts), tenth(li))
	assert.Equal(t, first, ask(t, git.New(r.Dir, opts), tenth(li)))
	saved, _ := filepath.Glob(filepath.Join(opts.Cache, "*"))
	require.Len(t, saved, 1)
	content, err := os.ReadFile(saved[0])
	require.NoError(t, err)
	assert.NotContains(t, string(content), "Private")

	r.Git("branch", "-D", "pay")
	r.Commit(commit{At: march(10, 11), Message: "New"})
	for _, state := range []string{string(content), string(content[:len(content)/2]), strings.ReplaceAll(string(content), li, "bo@example.com")} {
		write(t, saved[0], state)
		assert.Equal(t, []string{"Kept", "New"}, summary(ask(t, git.New(r.Dir, opts), tenth(li))))
	}
}

func TestSHA256(t *testing.T) {
	t.Parallel()
	r := gitrepo.New(t)
	require.NoError(t, os.RemoveAll(filepath.Join(r.Dir, ".git")))
	r.Git("init", "--object-format=sha256", "--initial-branch=main")
	hash := r.Commit(commit{At: march(10, 9)})
	assert.Equal(t, []string{"commit:" + hash}, ask(t, open(r.Dir), tenth(li))[0].Ties)
}
