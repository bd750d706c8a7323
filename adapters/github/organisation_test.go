package github_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "daybook/adapters/feed/feedtest"
	"daybook/bot/work"
	"daybook/e2e/fakegithub"
)

// clone stands for a repository with one commit.
type clone string

func (c clone) Name() string { return string(c) }
func (c clone) Evidence(context.Context, work.Query) ([]work.Evidence, error) {
	return []work.Evidence{{ID: string(c), Kind: work.Commit}}, nil
}

func (c clone) Authors(context.Context) ([]work.Author, error) {
	return []work.Author{{Emails: []string{"mei@example.com", string(c)}}}, nil
}

func TestRepositoriesAreDiscoveredDailyWithTheirCommits(t *testing.T) {
	r := newRig(t)
	r.opts.Commits = func(address string) work.Source { return clone(strings.TrimPrefix(address, r.access.URL)) }
	r.fake.Repo("acme/api")
	r.fake.Repo("acme/attic").Archive()
	r.fake.Repo("rival/api")
	source := r.start("acme")
	only := []work.Evidence{{ID: "/acme/api.git", Kind: work.Commit}}
	assert.Equal(t, only, Read(t, source, r.Query(mei, 0)))
	r.fake.Repo("acme/web")
	r.Pass(Day)
	assert.Equal(t, append(only, work.Evidence{ID: "/acme/web.git", Kind: work.Commit}), Read(t, source, r.Query(mei, 0)))
	authors, err := source.Authors(t.Context())
	assert.NoError(t, err)
	assert.Equal(t, []work.Author{{Emails: []string{"mei@example.com", "/acme/api.git", "/acme/web.git"}}}, authors)

	r.front = func(w http.ResponseWriter, req *http.Request) {
		req.URL.Path = strings.Replace(req.URL.Path, "/web/", "/gone/", 1)
		r.fake.ServeHTTP(w, req)
	}
	r.Pass(time.Minute)
	_, err = source.Evidence(t.Context(), r.Query(mei, 0))
	assert.EqualError(t, err, "acme/web: it was not found")
}

// company has four people to a repository, known by their addresses alone.
type company struct {
	*rig
	repos  []*fakegithub.Repo
	people []work.Identity
}

func newCompany(t testing.TB, people int) *company {
	c := &company{rig: newRig(t)}
	for i := range people {
		if i%4 == 0 {
			c.repos = append(c.repos, c.fake.Repo(fmt.Sprint("acme/repo", i/4)))
		}
		email := fmt.Sprintf("dev%d@example.com", i)
		c.fake.AddUser(fakegithub.User{Login: fmt.Sprint("dev", i), CommitEmail: email})
		c.people = append(c.people, work.Identity{Emails: []string{email}})
	}
	return c
}

// work has everyone land a request that a colleague reviews, and every other person discuss an issue.
func (c *company) work() {
	for i := range c.people {
		author, reviewer, repo := fmt.Sprint("dev", i), fmt.Sprint("dev", i^1), c.repos[i/4]
		repo.Pull(author, "Retry refunds", "Backs off and tries again when the gateway is busy.", "retry", fmt.Sprintf("%040x", i)).
			Review(reviewer, "approved", "Looks right").Merge(reviewer, fmt.Sprintf("f%039x", i))
		if i%2 == 0 {
			repo.Issue(author, "Refunds fail", "").Comment(reviewer, "Seen it too")
		}
	}
	c.Pass(time.Minute)
}

func TestTwoHundredPeopleStayUnderATenthOfTheQuota(t *testing.T) {
	c := newCompany(t, 200)
	source, spent := c.start("acme"), 0
	for _, day := range []string{"first", "second"} {
		c.work()
		for i, who := range c.people {
			assert.Len(t, Read(t, source, c.Query(who, 0)), 4)
			if i%20 == 0 {
				c.Pass(5 * time.Minute)
			}
		}
		all, billed := c.fake.Calls()
		t.Logf("%s day: %d calls against the quota; %d requests so far", day, billed-spent, all)
		assert.Less(t, billed-spent, fakegithub.HourlyQuota/10)
		spent = billed
		c.Pass(Day)
	}
}

// BenchmarkCompany reads one person's day: with an empty store, after a restart, and when fresh.
func BenchmarkCompany(b *testing.B) {
	for _, people := range []int{200, 2000} {
		b.Run(fmt.Sprint("first/", people), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				c := newCompany(b, people)
				c.work()
				b.StartTimer()
				Read(b, c.start("acme"), c.Query(c.people[0], 0))
			}
		})
		c := newCompany(b, people)
		c.work()
		source, q := c.start("acme"), c.Query(c.people[0], 0)
		Read(b, source, q)
		b.Run(fmt.Sprint("restart/", people), func(b *testing.B) {
			for b.Loop() {
				Read(b, c.start("acme"), q)
			}
		})
		b.Run(fmt.Sprint("fresh/", people), func(b *testing.B) {
			for b.Loop() {
				Read(b, source, q)
			}
		})
	}
}
