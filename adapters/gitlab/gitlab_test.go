package gitlab_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/feed"
	. "daybook/adapters/feed/feedtest"
	"daybook/adapters/gitlab"
	"daybook/bot/work"
	"daybook/e2e/fakegitlab"
)

var mei, li = work.Identity{Emails: []string{"mei@example.com"}}, work.Identity{Accounts: map[string]string{"gitlab": "li"}}

func start(t *testing.T) (*Clock, *fakegitlab.Server, *feed.Instance) {
	clock := &Clock{}
	fake := fakegitlab.New(clock.Now)
	fake.Publish("mei", "mei@example.com")
	service, err := gitlab.New(clock.Serve(t, fake, fakegitlab.Token))
	require.NoError(t, err)
	return clock, fake, feed.New(service, feed.Options{Now: clock.Now, Tickets: []string{"PAY"}})
}

func TestARequestsLife(t *testing.T) {
	clock, fake, site := start(t)
	project, source := fake.Project("shop/pay/api.v2"), site.Source("shop/pay/api.v2")
	issue := project.Issue("li", "Refunds fail", "mei", true)
	clock.Pass(time.Hour)
	request := project.Request("mei", "PAY-7 重试退款", "Closes #1", "retry", "aaa")
	first := Read(t, source, clock.Query(mei, 0))
	require.Equal(t, []string{"09:00 open_work #1 open", "10:00 request_opened !1", "10:00 open_work !1 open"}, Lines(first))
	assert.Equal(t, "#1", first[0].Title, "the issue is confidential")

	clock.Pass(Day)
	request.Annotate("li", "Back off first").Log("mei", "added 1 commit").Comment("project_7_bot_1f", "Passed")
	clock.Pass(time.Hour)
	request.Annotate("mei", "Done")
	issue.Comment("li", "The customer is angry")
	request.Whisper("li", "Do not ship on Friday")
	clock.Pass(time.Hour)
	request.Log("li", "approved this merge request").Merge("li", "bbb", "ccc")
	issue.Close("li")

	hers := Read(t, source, clock.Query(mei, 0))
	require.Equal(t, []string{"11:00 comment !1", "12:00 issue_closed #1 closed", "12:00 request_merged !1 merged"}, Lines(hers))
	assert.Equal(t, []string{"request:api.v2#1", "commit:aaa", "commit:bbb", "commit:ccc", "ticket:PAY-7", "ticket:api.v2#1"}, hers[2].Ties)
	assert.Equal(t, []string{"retry", "api.v2", "mei@example.com"}, []string{hers[2].Branch, hers[2].Project, hers[2].Person})
	his := Read(t, source, clock.Query(li, 0))
	require.Equal(t, []string{"10:00 review !1 commented", "11:00 comment #1", "11:00 comment !1", "12:00 review !1 approved"}, Lines(his))
	assert.Contains(t, his[0].URL, "/shop/pay/api.v2/-/merge_requests/1#note_")
	assert.Empty(t, his[1].Detail+his[2].Detail, "one is on a confidential issue, the other internal")
	assert.Empty(t, source.Unmatched(t.Context(), []work.Identity{mei, li}), "bots are nobody")
}

func TestANoteThatLeavesNoMarkIsFound(t *testing.T) {
	clock, fake, site := start(t)
	request, source := fake.Project("shop/api").Request("mei", "One", "", "one"), site.Source("shop")
	clock.Pass(20 * time.Second)
	assert.Empty(t, Read(t, source, clock.Query(li, 0)))
	clock.Pass(20 * time.Second)
	request.Log("li", "approved this merge request")
	clock.Pass(3 * time.Hour)
	assert.Equal(t, []string{"09:00 review !1 approved"}, Lines(Read(t, source, clock.Query(li, 0))))
}

func TestGroupsAndLongLists(t *testing.T) {
	clock, fake, site := start(t)
	deep, other := fake.Project("shop/pay/core/api"), fake.Project("shop/web")
	other.DisableIssues()
	long := other.Request("mei", "Long", "", "long")
	for i := range 120 {
		deep.Issue("li", fmt.Sprint("Issue ", i), "mei", false)
		long.Comment("li", fmt.Sprint("Comment ", i))
	}
	assert.Len(t, Read(t, site.Source("shop"), clock.Query(li, 0)), 240)
	assert.Len(t, Read(t, site.Source("shop/pay"), clock.Query(li, 0)), 120)
	assert.Len(t, Read(t, site.Source("shop/web"), clock.Query(work.Identity{Emails: []string{"12-li@users.noreply.127.0.0.1"}}, 0)), 120)
	assert.Equal(t, "it was not found", site.Source("shop/typo").Check(t.Context())[0].Problem)
}

func TestFailuresKeepWhatWasRead(t *testing.T) {
	clock, fake, site := start(t)
	fake.Project("shop/api").Issue("li", "Kept", "mei", false)
	source := site.Source("shop")
	before := Read(t, source, clock.Query(li, 0))
	fake.Throttle(3 * time.Minute)
	fake.Revoke()
	for _, want := range []string{"its rate limit is used up for 1 min", "the token has expired or was revoked"} {
		clock.Pass(2 * time.Minute)
		after, err := source.Evidence(t.Context(), clock.Query(li, 0))
		assert.EqualError(t, err, want)
		assert.Equal(t, before, after)
	}
}
