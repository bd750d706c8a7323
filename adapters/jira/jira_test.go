package jira_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/feed"
	. "daybook/adapters/feed/feedtest"
	"daybook/adapters/jira"
	"daybook/bot/work"
	"daybook/e2e/fakejira"
)

var (
	meiUser = fakejira.User{ID: "712020:a1", Name: "Mei Lin", Email: "mei@example.com"}
	liUser  = fakejira.User{ID: "712020:b2", Name: "Li Wei", Email: "li@example.com"}
	mei, li = work.Identity{Emails: []string{"Mei@example.com"}}, work.Identity{Accounts: map[string]string{"jira": liUser.ID}}
)

func inBothEditions(t *testing.T, test func(*testing.T, *Clock, *fakejira.Server, *feed.Source)) {
	for name, email := range map[string]string{"cloud": fakejira.Email, "data center": ""} {
		t.Run(name, func(t *testing.T) {
			clock := &Clock{}
			fake := fakejira.New(clock.Now, email != "", "PAY", "OPS")
			service, err := jira.New(clock.Serve(t, fake, fakejira.Token), email)
			require.NoError(t, err)
			test(t, clock, fake, feed.New(service, feed.Options{Now: clock.Now}).Source("pay"))
		})
	}
}

func TestATicketsLife(t *testing.T) {
	inBothEditions(t, func(t *testing.T, clock *Clock, fake *fakejira.Server, source *feed.Source) {
		ticket := fake.Create("PAY-7", "重试退款", liUser, meiUser).Move(meiUser, "进行中")
		fake.Create("PAY-8", "Unstarted", liUser, meiUser)
		fake.Create("PAY-9", "Unowned", liUser, fakejira.User{}).Move(liUser, "In Progress")
		clock.Pass(60 * Day)
		fake.Create("OPS-1", "Elsewhere", meiUser, meiUser)
		assert.Equal(t, []string{"09:00 open_work PAY-7 进行中"}, Lines(Read(t, source, clock.Query(mei, 0))))

		clock.Pass(time.Hour)
		ticket.Comment(meiUser, "Found the cause", "").Comment(liUser, "The customer is angry", "Managers")
		clock.Pass(time.Hour)
		ticket.Move(meiUser, "In Review")
		clock.Pass(time.Hour)
		ticket.Move(liUser, "Done")
		hers, his := Read(t, source, clock.Query(mei, 0)), Read(t, source, clock.Query(li, 0))
		require.Equal(t, []string{"10:00 comment PAY-7", "11:00 transition PAY-7 In Review"}, Lines(hers))
		require.Equal(t, []string{"10:00 comment PAY-7", "12:00 transition PAY-7 Done"}, Lines(his))
		assert.Equal(t, []string{"Found the cause", ""}, []string{hers[0].Detail, his[0].Detail})
		assert.Equal(t, []string{"ticket:PAY-7"}, hers[1].Ties)
		assert.Regexp(t, `^http://.*/browse/PAY-7$`, hers[1].URL)
		assert.Equal(t, "these accounts match nobody: 712020:b2 (Li Wei)", source.Unmatched(t.Context(), []work.Identity{mei})[0].Problem)
		assert.Equal(t, Lines(his), Lines(Read(t, source, clock.Query(work.Identity{Accounts: map[string]string{"jira": "li@example.com"}}, 0))))
	})
}

func TestPagingIsComplete(t *testing.T) {
	inBothEditions(t, func(t *testing.T, clock *Clock, fake *fakejira.Server, source *feed.Source) {
		long := fake.Create("PAY-1", "Long", liUser, liUser)
		for i := range 85 {
			fake.Create(fmt.Sprint("PAY-", i+2), "Short", meiUser, liUser)
			long.Move(meiUser, fmt.Sprint("Stage ", i)).Comment(meiUser, "Moved", "")
		}
		assert.Len(t, Read(t, source, clock.Query(mei, 0)), 3*85)
	})
}

func TestAnExpiredTokenIsNoEmptyDay(t *testing.T) {
	inBothEditions(t, func(t *testing.T, clock *Clock, fake *fakejira.Server, source *feed.Source) {
		fake.Create("PAY-7", "Kept", meiUser, meiUser)
		before := Read(t, source, clock.Query(mei, 0))
		fake.Throttle(3 * time.Minute)
		fake.Expire()
		for _, want := range []string{"its rate limit is used up for 1 min", "the token has expired or was revoked"} {
			clock.Pass(2 * time.Minute)
			after, err := source.Evidence(t.Context(), clock.Query(mei, 0))
			assert.EqualError(t, err, want)
			assert.Equal(t, before, after)
		}
	})
}

func TestCloudNeedsAnAddress(t *testing.T) {
	_, err := jira.New(feed.Access{URL: "acme.atlassian.net", Token: "token"}, "")
	assert.ErrorContains(t, err, "email: ")
}
