package git_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/git"
	"daybook/bot/work"
	"daybook/e2e/gitrepo"
)

func TestACommitAsEvidence(t *testing.T) {
	t.Parallel()
	r := started(t)
	r.Git("remote", "add", "origin", "https://li:hunter2@github.com/acme/store.git")
	hash := r.Commits(
		commit{At: march(10, 9), Branch: "pay", Files: files{"src/billing/a.go": "", "src/billing/b.go": "", "docs/a.md": "", "go.mod": ""},
			Message: "Pay by card\r\n\r\nRetries once.\r\nFixes PAY-7\r\n\r\nSigned-off-by: Li <li@example.com>\r\nCo-authored-by: 梅 <mei@example.com>\r\n"},
		commit{Email: "mei@example.com", At: march(12, 9), Merge: "pay", Message: "Merge pull request #12 from li/feature/pay"},
	)[0]
	q := tenth()
	q.Span = q.Span.In(time.FixedZone("", 8*3600))
	found := ask(t, open(r.Dir), q)
	require.Len(t, found, 2)
	assert.Equal(t, work.Evidence{
		ID: found[0].ID, Source: "shop", Kind: work.Commit, Person: li, At: march(10, 9).In(q.Span.From.Location()),
		Title: "Pay by card", Detail: "Retries once. Fixes PAY-7", Ref: hash[:7], Project: "store", Branch: "feature/pay",
		URL: "https://github.com/acme/store/commit/" + hash, Ties: []string{"commit:" + hash, "request:store#12"}, Tags: []string{"billing"},
		Paths: []string{"docs/a.md", "go.mod", "src/billing/a.go", "src/billing/b.go"}, Size: work.Size{Files: 4},
		Request: work.Request{Ref: "#12", URL: "https://github.com/acme/store/pull/12", Branch: "feature/pay"},
	}, found[0])
	assert.Equal(t, "mei@example.com", found[1].Person)
	assert.True(t, found[1].Joint)
	assert.NotEqual(t, found[0].ID, found[1].ID)
	assert.Equal(t, found[1].ID, ask(t, open(r.Dir), tenth("mei@example.com"))[0].ID)
	assert.Len(t, ask(t, open(r.Dir), tenth(li, "mei@example.com")), 1, "one person with both addresses")
}

func TestRequestsNamedByMessages(t *testing.T) {
	t.Parallel()
	want := map[string]string{
		"Merge branch 'a' into 'main'\n\nPay\n\nSee merge request acme/shop!1": "a request:shop#1",
		"Merge pull request 'Pay' (#2) from b into main":                       "b request:shop#2",
		"Merged in c (pull request #3)":                                        "c request:shop#3",
		"Merge pull request #4 in ACME/shop from d to main":                    "d request:shop#4",
		"Merge pull request #5 from li/main":                                   " request:shop#5",
		"Merge branch 'main' of example.com:acme/shop":                         " ",
		"Merge remote-tracking branch 'origin/fix/e'":                          "fix/e ",
	}
	var commits []commit
	var merges []string
	for merge := range want {
		branch := strings.Repeat("x", len(commits)+1)
		commits = append(commits, commit{At: march(10, len(merges)), Branch: branch}, commit{At: march(11, 9), Merge: branch, Message: merge})
		merges = append(merges, merge)
	}
	r := started(t)
	r.Commits(append(commits, commit{At: march(10, 23), Message: "Squashed (#9)"})...)
	found := ask(t, open(r.Dir), tenth(li))
	require.Len(t, found, len(merges)+1)
	for i, merge := range merges {
		assert.Equal(t, want[merge], found[i].Branch+" "+strings.Join(found[i].Ties[1:], " "), merge)
	}
	assert.Contains(t, found[len(merges)].Ties, "request:shop#9")
}

func TestStackedBranchesKeepTheirOwnCommits(t *testing.T) {
	t.Parallel()
	r := started(t)
	r.Commit(commit{At: march(10, 9), Branch: "z-base", Message: "Base"})
	r.Git("branch", "a-top", "z-base")
	r.Commit(commit{At: march(10, 10), Branch: "a-top", Message: "Top"})
	assert.Equal(t, []string{"Base @z-base", "Top @a-top"}, summary(ask(t, open(r.Dir), tenth(li))))
}

func TestASquashUnderAnotherAddress(t *testing.T) {
	t.Parallel()
	const forgeAddress = "7+li@users.example.com"
	r := started(t)
	squash := r.Commits(
		commit{At: march(10, 9), Branch: "pay", Message: "Work", Files: files{"a": "1"}},
		commit{At: march(10, 10), Branch: "pay", Message: "More", Files: files{"b": "2"}},
		commit{At: march(10, 11), Email: forgeAddress, Message: "Pay (#4)\n\nCo-authored-by: Li <li@example.com>", Files: files{"a": "1", "b": "2"}},
	)[2]
	source := open(r.Dir)
	for _, q := range []work.Query{tenth(li), tenth(li, forgeAddress)} {
		found := ask(t, source, q)
		require.Equal(t, []string{"Work @pay", "More @pay"}, summary(found))
		assert.Equal(t, []string{"commit:" + squash, "request:shop#4"}, found[0].Ties[1:])
	}
	assert.Equal(t, []string{"Pay (#4)"}, summary(ask(t, source, tenth(forgeAddress))))
	assert.Equal(t, []string{"Work @pay", "More @pay", "Pay (#4)"}, summary(ask(t, source, tenth())))
}

func TestIDsFollowTheWork(t *testing.T) {
	t.Parallel()
	r := started(t)
	original := commit{At: march(10, 9), Branch: "pay", Message: "Work", Files: files{"pay.go": "1"}}
	first := r.Commits(original, commit{Email: "mei@example.com", At: march(10, 10)})[0]
	source := open(r.Dir)
	id := ask(t, source, tenth(li))[0].ID
	same := func(source *git.Repo) work.Evidence {
		t.Helper()
		found := ask(t, source, tenth(li))
		require.Len(t, found, 1)
		assert.Equal(t, id, found[0].ID)
		return found[0]
	}
	r.Git("reset", "--hard")
	r.GitAt(march(11, 9), "cherry-pick", "pay")
	assert.Equal(t, []string{"commit:" + r.Git("rev-parse", "main"), "commit:" + first}, same(source).Ties)
	r.Git("branch", "-D", "pay")
	r.GitAt(march(12, 9), "commit", "--amend", "--no-edit")
	same(source)
	r.Git("clone", ".", "../copy")
	same(open(filepath.Join(r.Dir, "../copy")))

	other := gitrepo.New(t)
	other.Commits(commit{At: march(1, 9)}, original)
	assert.NotEqual(t, id, ask(t, open(other.Dir), tenth(li))[0].ID, "a script's commit in another repository")
}

func TestOddMessagesBecomeCleanText(t *testing.T) {
	t.Parallel()
	r := started(t)
	r.Commits(
		commit{At: march(10, 1), Message: "Red \x1b[31m\u202etext\xff\x07\n\n" + strings.Repeat("word ", 20_000)},
		commit{At: march(10, 2), Message: strings.Repeat("长", 50_000)},
		commit{At: march(10, 3), Message: strings.Repeat("x ", 145) + "token-that-would-be-cut-in-half"},
		commit{At: march(10, 4), Message: "\n", Files: files{":odd/a b": ""}},
	)
	r.GitAt(march(10, 5), "-c", "i18n.commitEncoding=GBK", "commit", "-m", "\xd0\xde\xb8\xb4")
	found := ask(t, open(r.Dir), tenth(li))
	require.Len(t, found, 5)
	for _, e := range found {
		assert.True(t, utf8.ValidString(e.Title) && !strings.ContainsFunc(e.Title+e.Detail, unicode.IsControl), e.Title)
		assert.LessOrEqual(t, utf8.RuneCountInString(e.Title), 300)
		assert.LessOrEqual(t, utf8.RuneCountInString(e.Detail), 1500)
	}
	assert.Equal(t, "Red [31mtext\uFFFD", found[0].Title)
	assert.NotContains(t, found[2].Title, "token")
	assert.Equal(t, found[3].Ref, found[3].Title)
	assert.Equal(t, []string{":odd"}, found[3].Tags)
	assert.Equal(t, "修复", found[4].Title)
}

func TestConfigurationChangesNothing(t *testing.T) {
	r := started(t)
	hashes := r.Commits(
		commit{At: march(10, 9), Message: "修复", Branch: "pay", Files: files{"支付/a": "1", ".gitattributes": "* diff=odd"}},
		commit{At: march(10, 10), Message: "Squash", Files: files{"支付/a": "1", ".gitattributes": "* diff=odd"}},
		commit{At: march(10, 11), Message: "Last"},
	)
	r.Git("reset", "--hard")
	want := ask(t, open(r.Dir), tenth(li))
	require.Equal(t, []string{"修复 @pay", "Last"}, summary(want))

	dir := t.TempDir()
	program, mailmap, config := filepath.Join(dir, "program"), filepath.Join(dir, "mailmap"), filepath.Join(dir, "config")
	write(t, program, "#!/bin/sh\ntouch "+dir+"/ran\n")
	write(t, mailmap, "<other@example.com> <li@example.com>\n")
	write(t, config, strings.NewReplacer("PROGRAM", program, "MAILMAP", mailmap).Replace(`
[core]
fsmonitor = PROGRAM
pager = PROGRAM
abbrev = 20
useReplaceRefs = true
[log]
showSignature = true
showRoot = false
excludeDecoration = refs/*
[mailmap]
file = MAILMAP
[i18n]
logOutputEncoding = GBK
[diff]
external = PROGRAM
orderFile = /missing
noprefix = true
[diff "odd"]
textconv = PROGRAM
[color]
ui = always
[format]
pretty = oneline
[notes]
displayRef = refs/notes/*
`))
	r.Git("notes", "add", "-m", "Co-authored-by: <other@example.com>")
	r.Git("replace", hashes[0], hashes[2])
	require.NoError(t, os.MkdirAll(filepath.Join(r.Dir, ".git/info"), 0o700))
	write(t, filepath.Join(r.Dir, ".git/info/grafts"), hashes[2]+"\n")
	r.Git("config", "include.path", config)
	t.Setenv("GIT_CONFIG_GLOBAL", config)
	t.Setenv("GIT_DIR", dir)
	t.Setenv("GIT_OBJECT_DIRECTORY", dir)
	t.Setenv("GIT_NAMESPACE", "other")
	if os.Getuid() == 0 {
		require.NoError(t, os.Chown(r.Dir, 12345, 12345))
		require.NoError(t, os.Chown(filepath.Join(r.Dir, ".git"), 12345, 12345))
	}
	assert.Equal(t, want, ask(t, open(r.Dir), tenth(li)))
	assert.NoFileExists(t, filepath.Join(dir, "ran"))
}

func TestAuthorsAndTheirAddresses(t *testing.T) {
	t.Parallel()
	r := started(t)
	r.Commits(commit{At: march(9, 9)}, commit{Email: "old@example.com", At: march(10, 9)},
		commit{Name: "Bo", Email: "root@example.com", At: march(10, 8)},
		commit{Email: "mei@example.com", At: march(10, 7), Message: "Pair\n\nCo-authored-by: L <old@example.com>"})
	write(t, filepath.Join(r.Dir, ".mailmap"), "Li Na <li@example.com> <old@example.com>\n<bo@example.com> bo <root@example.com>\n")
	source := open(r.Dir)
	authors, err := source.Authors(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []work.Author{
		{Name: "Li Na", Emails: []string{li, "old@example.com"}, Last: march(10, 9)},
		{Name: "Bo", Emails: []string{"bo@example.com", "root@example.com"}, Last: march(10, 8)},
		{Name: "mei", Emails: []string{"mei@example.com"}, Last: march(10, 7)},
	}, authors)
	assert.Len(t, ask(t, source, tenth(li)), 2)
	assert.Equal(t, ask(t, source, tenth(li)), ask(t, source, tenth("OLD@example.com")))
	assert.Empty(t, ask(t, source, tenth("")))
}

func TestFolders(t *testing.T) {
	r := gitrepo.New(t)
	inside, outside := filepath.Join(r.Dir, "a", "b"), t.TempDir()
	require.NoError(t, os.MkdirAll(inside, 0o700))
	root, err := git.Root(t.Context(), inside)
	require.NoError(t, err)
	assert.Equal(t, r.Dir, root)
	_, err = git.Root(t.Context(), outside)
	assert.EqualError(t, err, outside+" is not in a git repository")

	global := filepath.Join(outside, "config")
	t.Setenv("GIT_CONFIG_GLOBAL", global)
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	_, err = git.UserEmail(t.Context(), inside)
	assert.EqualError(t, err, "git has no user.email")
	write(t, global, "[user]\nemail = home@example.com\n")
	r.Git("config", "user.email", "Li@example.com")
	for dir, want := range map[string]string{inside: li, outside: "home@example.com"} {
		email, err := git.UserEmail(t.Context(), dir)
		require.NoError(t, err)
		assert.Equal(t, want, email)
	}

	assert.Empty(t, ask(t, open(r.Dir), tenth()))
	assert.Equal(t, []work.Check{{Subject: "git shop", Problem: "it has no commits yet", Fix: "Check that this is the repository you meant.", Warning: true}},
		open(r.Dir).Check(t.Context()))
	missing := open(filepath.Join(outside, "api")).Check(t.Context())[0]
	assert.Equal(t, outside+"/api does not exist", missing.Problem)
	assert.False(t, missing.Warning)
}
