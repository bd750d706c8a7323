package git_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/git"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/e2e/gitrepo"
)

type (
	commit = gitrepo.Commit
	files  = map[string]string
)

const li = "li@example.com"

func march(day, hour int) time.Time { return time.Date(2026, 3, day, hour, 0, 0, 0, time.UTC) }

func tenth(emails ...string) work.Query {
	return work.Query{Span: workday.Span{From: march(10, 0), To: march(11, 0)}, Who: work.Identity{Emails: emails}, Everyone: len(emails) == 0}
}

// started is a repository with one old commit by someone else.
func started(t *testing.T) *gitrepo.Repo {
	r := gitrepo.New(t)
	r.Commit(commit{Email: "mei@example.com", At: march(-30, 9), Message: "Start", Files: files{"list.txt": "a\nb\nc\nd\n"}})
	return r
}

func open(location string) *git.Repo { return git.New(location, git.Options{}) }

func ask(t *testing.T, source *git.Repo, q work.Query) []work.Evidence {
	t.Helper()
	found, err := source.Evidence(t.Context(), q)
	require.NoError(t, err)
	return found
}

// summary is each piece's title, with its branch and whether it is joint.
func summary(found []work.Evidence) (lines []string) {
	for _, e := range found {
		if e.Branch != "" {
			e.Title += " @" + e.Branch
		}
		if e.Joint {
			e.Title += " (joint)"
		}
		lines = append(lines, e.Title)
	}
	return lines
}

func write(t *testing.T, path, content string) {
	t.Helper()
	require.NoError(t, os.WriteFile(path, []byte(content), 0o700))
}

func TestWhoseWorkOnWhichDay(t *testing.T) {
	plain := commit{At: march(10, 9), Message: "Work"}
	onBranch := commit{At: march(10, 9), Message: "Work", Branch: "pay"}
	moveMain := commit{Email: "mei@example.com", At: march(10, 10)}
	second := commit{At: march(10, 10), Message: "More", Branch: "pay"}
	squash := func(r *gitrepo.Repo) {
		r.Git("reset", "--hard")
		r.Git("merge", "--squash", "pay")
		r.GitAt(march(10, 15), "commit", "-m", "Pay by card")
	}
	rebase := func(at time.Time) func(*gitrepo.Repo) {
		return func(r *gitrepo.Repo) { r.Git("reset", "--hard"); r.GitAt(at, "rebase", "main", "pay") }
	}
	elsewhere := func(args ...string) func(*gitrepo.Repo) {
		return func(r *gitrepo.Repo) { r.Git(append(args, "../other")...); r.Dir = filepath.Join(r.Dir, "../other") }
	}
	for name, c := range map[string]struct {
		commits []commit
		then    func(*gitrepo.Repo)
		want    []string
	}{
		"plain":           {[]commit{plain}, nil, []string{"Work"}},
		"unmerged branch": {[]commit{onBranch}, nil, []string{"Work @pay"}},
		"merged":          {[]commit{onBranch, {At: march(10, 11), Merge: "pay", Message: "Merge branch 'pay'"}}, nil, []string{"Work @pay"}},
		"chinese name":    {[]commit{{Name: "张伟", Email: "Li@Example.COM", At: march(10, 9), Message: "修复支付"}}, nil, []string{"修复支付"}},
		"mailmap": {[]commit{{Email: "li@home.example.com", At: march(10, 9), Message: "Work",
			Files: files{".mailmap": "\uFEFF# people\r\nLi <li@example.com> <LI@home.example.com>\r\n"}}}, nil, []string{"Work"}},
		"written earlier, rebased today": {[]commit{{At: march(-10, 9), Branch: "pay"}, moveMain}, rebase(march(10, 12)), nil},
		"written today, rebased later":   {[]commit{onBranch, moveMain}, rebase(march(12, 12)), []string{"Work @pay"}},
		"cherry-pick": {[]commit{onBranch, moveMain}, func(r *gitrepo.Repo) {
			r.Git("reset", "--hard")
			r.GitAt(march(10, 12), "cherry-pick", "-x", "pay")
		}, []string{"Work"}},
		"squash": {[]commit{onBranch, second}, squash, []string{"Work @pay", "More @pay"}},
		"squash after main changed the same file": {[]commit{
			{At: march(10, 9), Message: "Work", Branch: "pay", Files: files{"list.txt": "a\nb\nc\nd\ne\n"}}, second,
			{Email: "mei@example.com", At: march(10, 11), Files: files{"list.txt": "z\na\nb\nc\nd\n"}},
		}, squash, []string{"Work @pay", "More @pay"}},
		"other work on the same file is no squash": {[]commit{
			{At: march(10, 9), Message: "Work", Branch: "pay", Files: files{"list.txt": "x\n", "logo": "\x00a"}},
			{At: march(10, 10), Message: "Other", Files: files{"list.txt": "x\n", "logo": "\x00b"}},
		}, nil, []string{"Work @pay", "Other"}},
		"stash": {nil, func(r *gitrepo.Repo) {
			r.GitAt(march(10, 9), "stash")
			r.GitAt(march(10, 9), "notes", "add", "-m", "A note")
		}, nil},
		"longer address": {[]commit{{Email: "ali@example.com", At: march(10, 9)}}, nil, nil},
		"co-author": {[]commit{{Email: "mei@example.com", At: march(10, 9), Message: "Work\n\nco-authored-by: Li <LI@example.com>"}},
			nil, []string{"Work (joint)"}},
		"own co-author":   {[]commit{{At: march(10, 9), Message: "Work\n\nCo-authored-by: Li <li@example.com>"}}, nil, []string{"Work"}},
		"linked worktree": {[]commit{plain}, elsewhere("worktree", "add"), []string{"Work"}},
		"bare mirror":     {[]commit{onBranch}, elsewhere("clone", "--mirror", "."), []string{"Work @pay"}},
		"clone":           {[]commit{onBranch}, elsewhere("clone", "."), []string{"Work @pay"}},
		"shallow clone":   {[]commit{plain}, elsewhere("clone", "--no-local", "--depth=1", "."), []string{"Work"}},
		"submodule": {[]commit{plain}, func(r *gitrepo.Repo) {
			r.Git("init", "../outer")
			r.Git("-C", "../outer", "-c", "protocol.file.allow=always", "submodule", "add", r.Dir, "inner")
			r.Dir = filepath.Join(r.Dir, "../outer/inner")
		}, []string{"Work"}},
		"behind an old clock": {[]commit{plain, {Email: "mei@example.com", At: march(-3000, 0)}}, nil, []string{"Work"}},
		"detached": {nil, func(r *gitrepo.Repo) {
			r.Git("checkout", "--detach")
			r.GitAt(march(10, 9), "commit", "--allow-empty", "-m", "Work")
		}, []string{"Work"}},
		"only a tag reaches it": {[]commit{onBranch}, func(r *gitrepo.Repo) {
			r.Git("tag", "-m", "One", "v1", "pay")
			r.Git("tag", "tree", "pay^{tree}")
			r.Git("branch", "-D", "pay")
		}, []string{"Work"}},
		"edges of the day": {[]commit{{At: march(10, 0), Message: "First"}, {At: march(11, 0), Message: "Next"}}, nil, []string{"First"}},
		"one second, one subject": {[]commit{
			{At: march(10, 9), Message: "wip", Files: files{"a": "1"}}, {At: march(10, 9), Message: "wip", Files: files{"a": "2"}},
			{At: march(10, 9), Message: "wip", Files: files{"a": "3"}},
		}, nil, []string{"wip", "wip", "wip"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := started(t)
			r.Commits(c.commits...)
			if c.then != nil {
				c.then(r)
			}
			found := ask(t, open(r.Dir), tenth(li))
			assert.Equal(t, c.want, summary(found))
			ids := map[string]bool{}
			for _, e := range found {
				assert.Equal(t, li, e.Person)
				ids[e.ID] = true
			}
			assert.Len(t, ids, len(found))
		})
	}
}
