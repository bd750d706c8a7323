package feishu_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/e2e/fakefeishu"
	"daybook/e2e/screen"
	"daybook/store/retry"
)

func TestAMessageOfUnknownFateShowsOnce(t *testing.T) {
	file := &chat.File{Name: "三月.csv", Content: []byte("a,b\n")}
	for name, c := range map[string]struct {
		m                            chat.Outgoing
		firstEver, thread, noThreads bool
	}{
		"DM":             {m: chat.Outgoing{Person: mei}},
		"first DM":       {m: chat.Outgoing{Person: mei}, firstEver: true},
		"file":           {m: chat.Outgoing{Person: mei, File: file}},
		"group":          {m: chat.Outgoing{Channel: team}},
		"thread":         {m: chat.Outgoing{Channel: team}, thread: true},
		"reply in group": {m: chat.Outgoing{Channel: team}, thread: true, noThreads: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, fakefeishu.Options{NoThreads: c.noThreads})
			where := map[bool]string{true: "mei", false: "team"}[c.m.Person != ""]
			if !c.firstEver {
				if earlier := r.send(chat.Outgoing{Person: c.m.Person, Channel: c.m.Channel, Card: draft()}); c.thread {
					c.m.Thread = earlier
				}
			}
			for _, outage := range []time.Duration{2 * time.Hour, time.Minute} {
				for _, mishap := range []fakefeishu.Mishap{fakefeishu.TimedOut, fakefeishu.ServerError} {
					r.advance(time.Hour)
					m, before := c.m, len(r.Messages(where))
					m.Key, m.Card = r.key(), draft()
					replies := r.Calls(fakefeishu.ReplyRoute)
					r.Disrupt(func(route string) fakefeishu.Mishap {
						refusedThread := c.noThreads && r.Calls(route) == replies+1
						if route == fakefeishu.SendRoute || route == fakefeishu.ReplyRoute && !refusedThread {
							return mishap
						}
						return fakefeishu.None
					})
					_, err := r.bot.Send(t.Context(), m)
					require.Error(t, err)
					require.Equal(t, retry.KindTransient, retry.AdviceOf(err).Kind)
					r.Disrupt(nil)

					m.Tried, r.bot = r.now(), r.another()
					r.advance(outage)
					looks := r.Calls(fakefeishu.HistoryRoute)
					id := r.send(m)
					require.Len(t, r.Messages(where), before+1)
					assert.Contains(t, string(id), r.newest(where).ID)
					assert.Equal(t, c.thread, r.newest(where).Thread != "")
					assert.Equal(t, outage > time.Hour, r.Calls(fakefeishu.HistoryRoute) > looks)
				}
			}
		})
	}
}

func TestHistoryIsSearchedPastItsFirstPage(t *testing.T) {
	r := newRig(t, fakefeishu.Options{})
	m := chat.Outgoing{Key: "digest", Channel: team, Card: draft(), Tried: r.now()}
	id := r.send(m)
	r.advance(3 * time.Hour)
	for range 120 {
		_, err := r.Post("team", "li", "", "chatter")
		require.NoError(t, err)
	}
	assert.Equal(t, id, r.send(m))
}

func TestHistoryFindsACardThatTapsHaveChanged(t *testing.T) {
	r := newRig(t, fakefeishu.Options{}).run()
	m := chat.Outgoing{Key: "draft", Person: mei, Card: draft(), Tried: r.now()}
	id := r.send(m)
	r.reply(chat.Reply{Form: editor()})
	r.tap("mei", "Edit")
	r.reply(chat.Reply{Card: new(chat.Text("Saved"))})
	r.tap("mei", "Save")
	r.advance(2 * time.Hour)
	assert.Equal(t, id, r.send(m))
}

func TestWithoutHistoryAMessageIsStillSent(t *testing.T) {
	r := newRig(t, fakefeishu.Options{Withheld: []string{"im:message.group_msg"}})
	r.send(chat.Outgoing{Channel: team, Card: draft(), Tried: r.now().Add(-2 * time.Hour)})
	assert.Len(t, r.Messages("team"), 1)
}

func TestAHungCallEndsWithItsContext(t *testing.T) {
	r := newRig(t, fakefeishu.Options{})
	ctx, cancel := context.WithCancel(t.Context())
	r.Disrupt(func(route string) fakefeishu.Mishap {
		if route != fakefeishu.SendRoute {
			return fakefeishu.None
		}
		cancel()
		return fakefeishu.Hung
	})
	_, err := r.bot.Send(ctx, chat.Outgoing{Key: "k", Person: mei, Card: draft()})
	assert.ErrorIs(t, err, context.Canceled)
}

func TestFiles(t *testing.T) {
	r := newRig(t, fakefeishu.Options{})
	r.send(chat.Outgoing{Person: mei, File: &chat.File{Name: `三月 "a".csv`, Content: []byte("a,b")}})
	assert.Equal(t, &screen.File{Name: `三月 "a".csv`, Content: []byte("a,b")}, r.newest("mei").File)
	r.send(chat.Outgoing{Person: mei, File: &chat.File{Name: "empty.md"}})
	assert.Equal(t, "empty.md", r.newest("mei").File.Name)

	_, err := r.bot.Send(t.Context(), chat.Outgoing{Key: "k", Person: mei, File: &chat.File{Name: "huge", Content: make([]byte, 30<<20+1)}})
	assert.ErrorContains(t, err, "30 MB")
	assert.Equal(t, retry.KindPermanent, retry.AdviceOf(err).Kind)
}

func TestOldAndVanishedMessages(t *testing.T) {
	r := newRig(t, fakefeishu.Options{})
	gone := r.send(chat.Outgoing{Channel: team, Card: draft()})
	require.NoError(t, r.bot.Delete(t.Context(), gone))
	require.NoError(t, r.bot.Delete(t.Context(), gone))
	assert.ErrorIs(t, r.bot.Update(t.Context(), gone, draft()), chat.ErrTooOld)

	id := r.send(chat.Outgoing{Channel: team, Thread: gone, Card: draft()})
	assert.Empty(t, r.newest("team").Thread)
	r.advance(48 * time.Hour)
	require.NoError(t, r.bot.Delete(t.Context(), id))
	assert.Equal(t, "—", r.newest("team").Text, "too late to recall, so it is emptied")
	r.advance(14 * 24 * time.Hour)
	assert.ErrorIs(t, r.bot.Update(t.Context(), id, draft()), chat.ErrTooOld)
}

func TestFailuresSayWhatToDo(t *testing.T) {
	r := newRig(t, fakefeishu.Options{})
	for mishap, verdict := range map[fakefeishu.Mishap]retry.Kind{
		fakefeishu.RateLimited: retry.KindSnooze, fakefeishu.ChatLimited: retry.KindSnooze, fakefeishu.QuotaSpent: retry.KindNeedsOperator,
	} {
		r.FailNext(fakefeishu.SendRoute, mishap)
		_, err := r.bot.Send(t.Context(), chat.Outgoing{Key: r.key(), Person: mei, Card: draft()})
		assert.Equal(t, verdict, retry.AdviceOf(err).Kind)
	}
	r.FailNext(fakefeishu.SendRoute, fakefeishu.TokenRevoked)
	r.send(chat.Outgoing{Person: mei, Card: draft()})
	assert.Equal(t, 2, r.Calls(fakefeishu.TokenRoute))

	r.Block("mei")
	for _, m := range []chat.Outgoing{{Person: mei}, {Channel: "feishu:oc_gone"}} {
		_, err := r.bot.Send(t.Context(), m)
		assert.ErrorIs(t, err, chat.ErrUnreachable)
	}
}

func TestSendsAndUpdatesKeepToTheRates(t *testing.T) {
	t.Parallel()
	r := newRig(t, fakefeishu.Options{RateLimits: true})
	id := r.send(chat.Outgoing{Channel: team, Card: draft()})
	for range 6 {
		r.send(chat.Outgoing{Person: mei, Card: draft()})
		r.send(chat.Outgoing{Channel: team, Thread: id, Card: draft()})
		require.NoError(t, r.bot.Update(t.Context(), id, draft()))
	}
	assert.Len(t, r.Messages("mei"), 6)
}

func TestMembersCostFewCalls(t *testing.T) {
	r := newRig(t, fakefeishu.Options{})
	r.AddUser(screen.User{Handle: "guest", Name: "Guest", Email: "guest@example.com", Outsider: true})
	handles := []string{"mei", "guest"}
	for i := range 200 {
		handles = append(handles, fmt.Sprint("u", i))
		r.AddUser(screen.User{Handle: fmt.Sprint("u", i), Email: fmt.Sprint(i, "@example.com")})
	}
	profiles, err := r.bot.Members(t.Context(), r.AddChannel("all", handles...))
	require.NoError(t, err)
	require.Len(t, profiles, 202)
	assert.Equal(t, []chat.Profile{{ID: mei, Name: "Mei", Email: "mei@example.com"}, {ID: "feishu:ou_guest", Name: "Guest", Outsider: true}}, profiles[:2])
	assert.Equal(t, "199@example.com", profiles[201].Email)
	used, _ := r.bot.Usage(t.Context())
	assert.Equal(t, 4, used)
	assert.Equal(t, 4, r.Billed())

	found, err := r.bot.Profiles(t.Context(), []work.PersonID{mei, "feishu:ou_guest"})
	require.NoError(t, err)
	assert.Equal(t, profiles[:1], found, "the directory says nothing of a guest")
}

func TestMembersWithoutTheDirectoryStillHaveNames(t *testing.T) {
	for _, options := range []fakefeishu.Options{{NoEmail: true}, {Withheld: []string{"contact:contact.base:readonly"}}} {
		profiles, err := newRig(t, options).bot.Members(t.Context(), team)
		require.NoError(t, err)
		assert.Equal(t, []chat.Profile{{ID: mei, Name: "Mei"}, {ID: "feishu:ou_li", Name: "李雷"}}, profiles)
	}
	r := newRig(t, fakefeishu.Options{Zones: true})
	r.AddUser(screen.User{Handle: "mei", Zone: "Asia/Tokyo"})
	profiles, err := r.bot.Members(t.Context(), team)
	require.NoError(t, err)
	assert.Equal(t, "Asia/Tokyo", profiles[0].Zone)
}
