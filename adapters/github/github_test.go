package github_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/feed"
	. "daybook/adapters/feed/feedtest"
	"daybook/adapters/github"
	"daybook/bot/work"
	"daybook/e2e/fakegithub"
	"daybook/store"
	"daybook/store/bolt"
)

var mei, li = work.Identity{Accounts: map[string]string{"github": "mei"}}, work.Identity{Accounts: map[string]string{"github": "@Li"}}

type rig struct {
	Clock
	t      testing.TB
	fake   *fakegithub.Server
	front  http.HandlerFunc // stands before the fake, if set
	access feed.Access
	opts   feed.Options
}

func newRig(t testing.TB) *rig {
	r := &rig{t: t}
	r.fake = fakegithub.New(r.Now)
	r.front = r.fake.ServeHTTP
	r.access = r.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) { r.front(w, req) }), fakegithub.Token)
	db, err := bolt.Open(t.TempDir(), r.Now)
	require.NoError(t, err)
	t.Cleanup(func() { db.Close() })
	r.opts = feed.Options{Now: r.Now, Store: db, Tickets: []string{"PAY"}}
	return r
}

// start is a new process on the same store.
func (r *rig) start(name string) *feed.Source {
	service, err := github.New(r.access)
	require.NoError(r.t, err)
	return feed.New(service, r.opts).Source(name)
}

func (r *rig) stored() string {
	var all strings.Builder
	require.NoError(r.t, r.opts.Store.View(r.t.Context(), func(reader store.Reader) error {
		for _, table := range reader.Tables() {
			for row := range reader.Scan(table, "", store.Range{}) {
				all.Write(row.Value)
			}
		}
		return nil
	}))
	return all.String()
}

func TestARequestsLife(t *testing.T) {
	r := newRig(t)
	repo, source := r.fake.Repo("acme/api"), r.start("acme/api")
	own, squash := strings.Repeat("3f2a9c1d", 5), strings.Repeat("b7e04a66", 5)
	issue := repo.Issue("li", "Refunds fail", "mei")
	r.Pass(time.Hour)
	pull := repo.Pull("mei", "Retry refunds in UTF-8", "<!-- Fixes #99 -->Fixes #1. Unlike PAY-9.", "mei/pay-7-retry-2", own)
	assert.Equal(t, []string{"09:00 open_work #1 open", "10:00 request_opened #2", "10:00 open_work #2 open"}, Lines(Read(t, source, r.Query(mei, 0))))

	r.Pass(Day)
	pull.Review("li", "changes_requested", "Back off first").Review("li", "pending", "unsent").Comment("ci[bot]", "Passed")
	r.Pass(time.Hour)
	pull.Review("mei", "commented", "> Back off first\nDone")
	r.Pass(time.Hour)
	pull.Merge("li", squash)
	issue.Close("li")

	hers := Read(t, source, r.Query(mei, 0))
	require.Equal(t, []string{"11:00 comment #2", "12:00 issue_closed #1 closed", "12:00 request_merged #2 merged"}, Lines(hers))
	assert.Equal(t, "Done", hers[0].Detail)
	assert.Equal(t, []string{"ticket:api#1"}, hers[1].Ties)
	assert.Equal(t, work.Evidence{
		ID: "github:2:merged", Source: "GitHub acme/api", Kind: work.RequestMerged, Person: "mei", At: r.Now(), Title: "Retry refunds in UTF-8",
		Detail: "Fixes #1. Unlike PAY-9.", URL: r.access.URL + "/acme/api/pull/2", Ref: "#2", Project: "api", Branch: "mei/pay-7-retry-2", Status: "merged",
		Ties: []string{"request:api#2", "commit:" + own, "commit:" + squash, "ticket:PAY-7", "ticket:api#1"},
	}, hers[2])
	his := Read(t, source, r.Query(li, 0))
	require.Equal(t, []string{"10:00 review #2 changes requested"}, Lines(his), "pressing Merge is not doing the work")
	assert.Equal(t, []string{"request:api#2"}, his[0].Ties)
	assert.Equal(t, []string{"10:00 request_opened #2"}, Lines(Read(t, source, r.Query(mei, 1))))

	everyone := r.Query(work.Identity{}, 0)
	assert.Empty(t, Read(t, source, everyone))
	everyone.Everyone = true
	assert.Len(t, Read(t, source, everyone), 4, "bots are nobody")
}

func TestADeclinedIssueIsNotFinishedWork(t *testing.T) {
	r := newRig(t)
	r.fake.Repo("acme/api").Issue("li", "Rewrite it all", "mei").Decline("mei")
	assert.Equal(t, []string{"09:00 transition #1 not planned"}, Lines(Read(t, r.start("acme"), r.Query(mei, 0))))
}

func TestAReleaseTiesNothingTogether(t *testing.T) {
	r := newRig(t)
	r.fake.Repo("acme/api").Pull("mei", "Release", "Fixes #4, fixes PAY-7", "develop", "aaa", "bbb").Merge("mei", "ccc")
	assert.Equal(t, []string{"request:api#1", "commit:ccc"}, Read(t, r.start("acme"), r.Query(mei, 0))[0].Ties)
}

func TestAccountsMatchByAddressOrConfiguration(t *testing.T) {
	r := newRig(t)
	r.fake.AddUser(fakegithub.User{Login: "Mei", CommitEmail: "Mei@example.com"})
	r.fake.AddUser(fakegithub.User{Login: "li", PublicEmail: "li@example.com"})
	r.fake.AddUser(fakegithub.User{Login: "stranger", Name: "Sam Roe"})
	repo := r.fake.Repo("acme/api")
	repo.Pull("Mei", "One", "", "one").Merge("li", "aaa")
	for _, login := range []string{"li", "shy", "stranger"} {
		repo.Issue(login, "By "+login, "")
	}
	source := r.start("acme")
	people := map[string]work.Identity{
		"One":    {Emails: []string{"mei@EXAMPLE.com"}},
		"By li":  {Emails: []string{"other@example.com", "li@example.com"}},
		"By shy": {Emails: []string{"77+shy@users.noreply." + strings.TrimPrefix(r.access.URL, "http://")}},
	}
	var all []work.Identity
	for title, who := range people {
		found := Read(t, source, r.Query(who, 0))
		require.NotEmpty(t, found, title)
		assert.Equal(t, []string{title, who.Emails[0]}, []string{found[0].Title, found[0].Person})
		all = append(all, who)
	}
	assert.Empty(t, Read(t, source, r.Query(work.Identity{Name: "stranger", Emails: []string{"stranger@example.com"}}, 0)), "a likeness is no match")
	assert.Empty(t, Read(t, source, r.Query(work.Identity{Accounts: map[string]string{"github": "other"}, Emails: []string{"li@example.com"}}, 0)), "configuration wins")
	assert.Equal(t, []work.Check{{Subject: "GitHub acme"}}, source.Check(t.Context()))
	assert.Equal(t, "these accounts match nobody: stranger (Sam Roe)", source.Unmatched(t.Context(), all)[0].Problem)
}

func TestPagingIsCompleteAndALostCursorRepeatsNothing(t *testing.T) {
	r := newRig(t)
	repo := r.fake.Repo("acme/api")
	long := repo.Pull("li", "Long", "", "long")
	for i := range 205 {
		repo.Issue("mei", fmt.Sprint("Issue ", i), "")
		long.Comment("mei", fmt.Sprint("Comment ", i))
	}
	r.Pass(time.Minute)
	first := Read(t, r.start("acme"), r.Query(mei, 0))
	assert.Len(t, first, 410)

	_, before := r.fake.Calls()
	assert.Equal(t, first, Read(t, r.start("acme"), r.Query(mei, 0)))
	_, after := r.fake.Calls()
	assert.Equal(t, before, after, "a restart costs no quota")

	key := store.Key("source:github:" + strings.TrimPrefix(r.access.URL, "http://") + "/acme/api")
	require.NoError(t, r.opts.Store.Update(t.Context(), key, func(tx store.Tx) error {
		_, found := tx.Get("feed_progress", key, "")
		assert.True(t, found)
		tx.Delete("feed_progress", "")
		return nil
	}))
	assert.Equal(t, first, Read(t, r.start("acme"), r.Query(mei, 0)))
}

func TestAChangeInTheSecondOfASyncIsNotMissed(t *testing.T) {
	r := newRig(t)
	pull, source := r.fake.Repo("acme/api").Pull("mei", "One", "", "one"), r.start("acme")
	assert.Empty(t, Read(t, source, r.Query(li, 0)))
	pull.Review("li", "approved", "")
	r.Pass(time.Minute)
	assert.Equal(t, []string{"09:00 review #1 approved"}, Lines(Read(t, source, r.Query(li, 0))))
}

func TestEarlierDaysAreReadOnDemandAndOldOnesGo(t *testing.T) {
	r := newRig(t)
	repo := r.fake.Repo("acme/api")
	repo.Pull("mei", "Ancient", "", "old").Review("li", "approved", "")
	doomed := repo.Issue("li", "Doomed", "mei")
	r.Pass(10 * Day)
	source := r.start("acme")
	assert.Equal(t, []string{"09:00 open_work #1 open", "09:00 open_work #2 open"}, Lines(Read(t, source, r.Query(mei, 0))))
	assert.Equal(t, []string{"09:00 request_opened #1"}, Lines(Read(t, source, r.Query(mei, 10))), "a past day has no plan")
	assert.Equal(t, []string{"09:00 review #1 approved", "09:00 issue_opened #2"}, Lines(Read(t, source, r.Query(li, 10))))

	doomed.Delete()
	r.Pass(Day)
	assert.Equal(t, []string{"09:00 open_work #1 open"}, Lines(Read(t, source, r.Query(mei, 0))))
	r.Pass(35 * Day)
	assert.Empty(t, Read(t, source, r.Query(mei, 0)))
	assert.NotContains(t, r.stored(), "Ancient")
	_, err := source.Evidence(t.Context(), r.Query(mei, 46))
	assert.EqualError(t, err, "requests, issues and tickets go back only 45 days")
}

func TestSecretsNeverReachTheStore(t *testing.T) {
	r := newRig(t)
	secret := "ghp_" + strings.Repeat("aB3dE6gH9", 4)
	r.fake.Repo("acme/api").Pull("mei", "Rotate "+secret, strings.Repeat("长", 585)+" "+secret, "fix/"+secret).Comment("mei", "\x1b[2Juse "+secret)
	for _, e := range Read(t, r.start("acme"), r.Query(mei, 0)) {
		assert.True(t, e.Masked)
		assert.NotContains(t, e.Detail, "\x1b")
	}
	assert.Contains(t, r.stored(), "Rotate")
	assert.NotContains(t, r.stored(), secret[:8])
}

func TestAddresses(t *testing.T) {
	for address, host := range map[string]string{
		"": "github.com", "https://api.github.com/": "github.com", "GitHub.com": "github.com", "https://acme.ghe.com": "acme.ghe.com",
		"https://git.example.com/api/v3/": "git.example.com", "ftp://example.com": "", "https://mei:secret@example.com": "",
	} {
		service, err := github.New(feed.Access{URL: address, Token: "token"})
		if host == "" {
			assert.ErrorContains(t, err, "url: ")
			assert.NotContains(t, err.Error(), "secret")
		} else if assert.NoError(t, err) {
			assert.Equal(t, host, service.Host())
		}
	}
}
