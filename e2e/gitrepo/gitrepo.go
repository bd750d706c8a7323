// Package gitrepo builds real git repositories for tests, quickly.
package gitrepo

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Repo is a repository whose default branch is main. Commits move its branches and
// leave its working tree alone; Git("reset", "--hard") brings that up to date.
type Repo struct {
	Dir   string
	t     testing.TB
	count int
}

// Commit describes a commit. Only At is needed.
type Commit struct {
	Name      string // by default, the address up to its @
	Email     string // by default, li@example.com
	At        time.Time
	Committed time.Time // by default, At
	Message   string
	Branch    string            // by default, main; a new branch starts at the tip of main
	Merge     string            // a branch to record as second parent; its files are not brought in
	Files     map[string]string // contents by path; if nil, one new file
}

// New makes an empty repository called shop.
func New(t testing.TB) *Repo { return Named(t, "shop") }

// Named makes an empty repository in a folder of that name.
func Named(t testing.TB, name string) *Repo {
	t.Helper()
	r := &Repo{Dir: filepath.Join(t.TempDir(), name), t: t}
	require.NoError(t, os.Mkdir(r.Dir, 0o700))
	r.Git("init", "--quiet", "--template=", "--initial-branch=main")
	return r
}

// Commit adds one commit and returns its hash.
func (r *Repo) Commit(c Commit) string {
	r.t.Helper()
	return r.Commits(c)[0]
}

// Commits adds any number of commits in one go, in order, and returns their hashes.
func (r *Repo) Commits(commits ...Commit) []string {
	r.t.Helper()
	tips := map[string]string{}
	for line := range strings.Lines(r.Git("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads")) {
		branch, hash, _ := strings.Cut(strings.TrimSpace(line), " ")
		tips[branch] = hash
	}
	var script strings.Builder
	for _, c := range commits {
		r.count++
		mark, branch := fmt.Sprintf(":%d", r.count), cmp.Or(c.Branch, "main")
		email := cmp.Or(c.Email, "li@example.com")
		user, _, _ := strings.Cut(email, "@")
		who := fmt.Sprintf("%s <%s>", cmp.Or(c.Name, user), email)
		fmt.Fprintf(&script, "commit refs/heads/%s\nmark %s\n", branch, mark)
		fmt.Fprintf(&script, "author %s %s\ncommitter %s %s\n", who, date(c.At), who, date(cmp.Or(c.Committed, c.At)))
		script.WriteString(data(cmp.Or(c.Message, fmt.Sprintf("Change %d", r.count))))
		if parent := cmp.Or(tips[branch], tips["main"]); parent != "" {
			fmt.Fprintf(&script, "from %s\n", parent)
		}
		if c.Merge != "" {
			fmt.Fprintf(&script, "merge %s\n", cmp.Or(tips[c.Merge], c.Merge))
		} else if c.Files == nil {
			c.Files = map[string]string{fmt.Sprintf("change-%d.txt", r.count): mark}
		}
		for _, path := range slices.Sorted(maps.Keys(c.Files)) {
			fmt.Fprintf(&script, "M 100644 inline %s\n%s", path, data(c.Files[path]))
		}
		fmt.Fprintf(&script, "\nget-mark %s\n", mark)
		tips[branch] = mark
	}
	return strings.Fields(r.run(script.String(), nil, "-c", "fastimport.unpackLimit=0", "fast-import", "--quiet"))
}

// Git runs a git command in the repository as li@example.com and returns its trimmed output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	return r.run("", nil, args...)
}

// GitAt is Git with the clock set to at.
func (r *Repo) GitAt(at time.Time, args ...string) string {
	r.t.Helper()
	return r.run("", []string{"GIT_AUTHOR_DATE=" + date(at), "GIT_COMMITTER_DATE=" + date(at)}, args...)
}

func (r *Repo) run(input string, env []string, args ...string) string {
	r.t.Helper()
	var complaint strings.Builder
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stdin, cmd.Stderr = r.Dir, strings.NewReader(input), &complaint
	cmd.Env = append(env, "PATH="+os.Getenv("PATH"), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=li", "GIT_AUTHOR_EMAIL=li@example.com", "GIT_COMMITTER_NAME=li", "GIT_COMMITTER_EMAIL=li@example.com")
	out, err := cmd.Output()
	require.NoError(r.t, err, "git %v: %s", args, &complaint)
	return strings.TrimSpace(string(out))
}

func date(t time.Time) string { return fmt.Sprintf("%d %s", t.Unix(), t.Format("-0700")) }

func data(text string) string { return fmt.Sprintf("data %d\n%s\n", len(text), text) }
