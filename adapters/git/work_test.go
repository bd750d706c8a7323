package git_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/git"
	"daybook/bot/work"
	"daybook/e2e/gitrepo"
)

func TestToolsCommitsAreNotWork(t *testing.T) {
	t.Parallel()
	r := started(t)
	var commits []commit
	for _, c := range [][2]string{
		{"entire/9c41d07-e3b0c4", "just make it pass, I am tired"},
		{"entire/checkpoints/v1", "Initialize metadata branch"},
		{"rescued", "why is this red again\n\nEntire-Session: 2026-03-10-1"},
		{"git-annex", "update"},
		{"gh-pages", "Updates"},
		{"gh-pages", "Deploy docs for 77c01ab"},
		{"site", "Deployed 77c01ab with MkDocs version: 1.6.1"},
		{"main", "Site updated: 2026-03-10 09:12:44"},
		{"gitbutler/workspace", "GitButler Workspace Commit"},

		{"main", "Fix checkpoint restore\n\nEntire-Checkpoint: 0a1b2c3d4e5f"},
		{"main", "Deploy the worker to 77c01ab"},
		{"entire/rewrite", "Checkpoint: parser half done"},
		{"gh-pages", "Build a page for pricing"},
	} {
		commits = append(commits, commit{At: march(10, len(commits)), Branch: c[0], Message: c[1]})
	}
	r.Commits(commits...)
	assert.Equal(t, []string{
		"Fix checkpoint restore", "Deploy the worker to 77c01ab", "Checkpoint: parser half done @entire/rewrite", "Build a page for pricing @gh-pages",
	}, summary(ask(t, open(r.Dir), tenth(li))))
}

func TestAnAgentsCommitGoesToWhoeverAsked(t *testing.T) {
	t.Parallel()
	const copilot, with = "198982749+Copilot@users.noreply.github.com", "\nCo-authored-by: X "
	r := started(t)
	r.Commits(
		commit{At: march(10, 1), Email: copilot, Message: "Initial plan\n" + with + "<li@example.com>"},
		commit{At: march(10, 2), Email: copilot, Message: "Asked\n" + with + "<" + copilot + ">" + with + "<1+ci[bot]@users.noreply.github.com>" + with + "<li@example.com>" + with + "<mei@example.com>"},
		commit{At: march(10, 3), Email: "cursoragent@cursor.com", Message: "Nobody asked"},
		commit{At: march(10, 4), Message: "Helped\n" + with + "<noreply@anthropic.com>"},
		commit{At: march(10, 5), Name: "Claude", Email: "claude@anthropic.com", Message: "A person\n" + with + "<li@example.com>"},
		commit{At: march(10, 6), Email: copilot, Message: "By login\n" + with + "<7+BoW@users.noreply.github.com>"},
	)
	source := open(r.Dir)
	var credited []string
	for _, e := range ask(t, source, tenth()) {
		credited = append(credited, summary([]work.Evidence{e})[0]+": "+e.Person)
	}
	assert.Equal(t, []string{
		"Asked: li@example.com", "Asked (joint): mei@example.com", "Helped: li@example.com",
		"A person: claude@anthropic.com", "A person (joint): li@example.com", "By login: 7+bow@users.noreply.github.com",
	}, credited)
	bo := tenth("bo@example.com")
	bo.Who.Accounts = map[string]string{"github": "bow"}
	assert.Equal(t, []string{"By login"}, summary(ask(t, source, bo)))
	authors, err := source.Authors(t.Context())
	require.NoError(t, err)
	assert.Len(t, authors, 3, "no agent is proposed as a member")
}

func TestTrackerNoiseAndTrailersLeaveTheText(t *testing.T) {
	t.Parallel()
	r := started(t)
	r.Commits(
		commit{At: march(10, 1), Message: "fix: --bug=1004211 --user=李娜 修复退款金额 https://www.tapd.cn/2001/s/3007"},
		commit{At: march(10, 2), Message: "导出对账单\n\n按月汇总。\n--story=1004212 --user=li"},
		commit{At: march(10, 3), Message: "Accept --user=root and --task=1"},
		commit{At: march(10, 4), Message: "Retry\n\nContent-Type: was wrong.\n\nGenerated with [Tool](https://example.com)\n\nBREAKING-CHANGE: slower\nTool-Session-Url: x"},
		commit{At: march(10, 5), Message: "--author:li--date:20260310--for:支持批量导入"},
	)
	var got []string
	for _, e := range ask(t, open(r.Dir), tenth(li)) {
		got = append(got, e.Title+"|"+e.Detail+"|"+strings.Join(e.Ties[1:], " "))
	}
	assert.Equal(t, []string{
		"fix: 修复退款金额||ticket:TAPD-1004211", "导出对账单|按月汇总。|ticket:TAPD-1004212",
		"Accept --user=root and --task=1||", "Retry|Content-Type: was wrong. BREAKING-CHANGE: slower|", "支持批量导入||",
	}, got)
}

func TestTheRequestOfACommit(t *testing.T) {
	t.Parallel()
	const hub, lab, own = "https://github.com/acme/shop", "https://gitlab.com/acme/shop", "https://code.example.com/acme/shop"
	for _, c := range []struct {
		origin, subject, merge string
		want                   work.Request
	}{
		{hub, "Pay (#4)", "", work.Request{Ref: "#4", URL: hub + "/pull/4", Title: "Pay"}},
		{own, "Pay (#4)", "", work.Request{Ref: "#4", Title: "Pay"}},
		{"https://gitee.com/acme/shop", "Pay (#4)", "", work.Request{Ref: "#4", Title: "Pay"}},
		{lab, "Close an issue (#4)", "", work.Request{}},
		{hub, "a", "Merge pull request #5 from acme/pay\n\nPay by card", work.Request{Ref: "#5", URL: hub + "/pull/5", Title: "Pay by card", Branch: "pay"}},
		{hub, "a", "Merge pull request #5 from li/dev\n\nFrom a fork", work.Request{Ref: "#5", URL: hub + "/pull/5", Title: "From a fork"}},
		{hub, "a", "Merge pull request #6 from acme/uat\n\nRelease", work.Request{}},
		{hub, "Pay (#4)", "Merge pull request #6 from acme/develop\n\nRelease", work.Request{Ref: "#4", URL: hub + "/pull/4", Title: "Pay"}},
		{own, "a", "Merge branch 'pay' into 'main'\n\nPay\n\nSee merge request acme/shop!7", work.Request{Ref: "!7", URL: own + "/-/merge_requests/7", Title: "Pay", Branch: "pay"}},
		{own, "a", "Merge pull request 'Pay' (#8) from pay into main", work.Request{Ref: "#8", URL: own + "/pulls/8", Title: "Pay", Branch: "pay"}},
	} {
		r := started(t)
		r.Git("remote", "add", "origin", c.origin)
		commits := []commit{{At: march(10, 9), Branch: "qa", Message: c.subject}}
		if c.merge != "" {
			commits = append(commits, commit{At: march(11, 9), Merge: "qa", Message: c.merge})
		}
		r.Commits(commits...)
		found := ask(t, open(r.Dir), tenth(li))[0]
		assert.Equal(t, c.want, found.Request, c)
		assert.Equal(t, c.want.Branch, found.Branch, "a trunk is no branch: %v", c)
	}
}

func TestAFolderOfRepositories(t *testing.T) {
	t.Parallel()
	home := gitrepo.Named(t, "home")
	home.Commit(commit{At: march(10, 8), Message: "Dotfiles", Files: files{"dev/.envrc": "", "bin/tool": ""}})
	home.Git("reset", "--hard")
	for i, place := range []string{"dev/web", "dev/acme/api", "dev/.cache/copy", "bin/plugin"} {
		r := gitrepo.New(t)
		r.Commit(commit{At: march(10, 9+i), Message: place})
		home.Git("clone", r.Dir, place)
	}
	home.Git("-C", "dev/web", "worktree", "add", "../web-fix")
	dev := filepath.Join(home.Dir, "dev")
	source := open(dev)
	found := ask(t, source, tenth(li))
	require.Equal(t, []string{"dev/web", "dev/acme/api"}, summary(found))
	assert.Equal(t, []string{"web", "api"}, []string{found[0].Source, found[1].Source})
	assert.Equal(t, []work.Check{{Subject: "git api"}, {Subject: "git web"}}, source.Check(t.Context()))
	authors, err := source.Authors(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []work.Author{{Name: "li", Emails: []string{li}, Last: march(10, 10)}}, authors)

	roots, err := git.Roots(t.Context(), filepath.Join(home.Dir, "bin"))
	require.NoError(t, err)
	assert.Equal(t, []string{home.Dir}, roots, "a folder of a repository's own code")

	require.NoError(t, os.WriteFile(filepath.Join(dev, "acme/api/.git/packed-refs"), []byte("broken\n"), 0o600))
	found, err = open(dev).Evidence(t.Context(), tenth(li))
	assert.ErrorContains(t, err, "api: git:")
	assert.Equal(t, []string{"dev/web"}, summary(found))
}
