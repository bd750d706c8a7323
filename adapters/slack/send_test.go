package slack_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/chat"
	"daybook/e2e/fakeslack"
	"daybook/store/retry"
)

func TestSendUpdateDelete(t *testing.T) {
	b, ctx := newBot(t, fakeslack.Options{}), t.Context()
	id := chat.MessageID(b.show(chat.Text("one")).ID)
	assert.Equal(t, map[string]int{"chat.postMessage": 1}, b.slack.Calls(), "a DM takes one call")

	require.NoError(t, b.Update(ctx, id, chat.Text(hostile)))
	assert.Equal(t, hostile, b.slack.Messages("mei")[0].Text)
	require.NoError(t, b.slack.MakeTooOld(string(id)))
	assert.ErrorIs(t, b.Update(ctx, id, chat.Text("late")), chat.ErrTooOld)

	require.NoError(t, b.Delete(ctx, id))
	assert.Empty(t, b.slack.Messages("mei"))
	assert.NoError(t, b.Delete(ctx, id))
	assert.ErrorIs(t, b.Update(ctx, id, chat.Text("gone")), chat.ErrTooOld)
	assert.Equal(t, retry.KindPermanent, retry.AdviceOf(b.Update(ctx, "nonsense", chat.Text("x"))).Kind)
}

func TestAnUnknownOutcomeIsNotRepeated(t *testing.T) {
	faults := map[string]fakeslack.Fault{
		"cut after": {Cut: true, TakesEffect: true}, "fatal after": {Error: "fatal_error", TakesEffect: true}, "503 before": {Status: 503},
	}
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			b, ctx := newBot(t, fakeslack.Options{PageSize: 1}), t.Context()
			thread, err := b.Send(ctx, chat.Outgoing{Key: "day", Channel: b.team, Card: chat.Text("Monday")})
			require.NoError(t, err)
			for i, m := range []chat.Outgoing{
				{Person: b.mei, Card: chat.Text("same")},
				{Channel: b.team, Card: chat.Text("same")},
				{Channel: b.team, Thread: thread, Card: chat.Text("same")},
				{Channel: b.team, Thread: thread + "9", Card: chat.Text("its thread is gone")},
				{Person: b.mei, File: &chat.File{Name: "日报.csv", Content: []byte("a,b")}},
			} {
				shown := func() int { return len(b.slack.Messages("mei")) + len(b.slack.Messages("team")) }
				m.Key = fmt.Sprint("twin", i)
				_, err := b.Send(ctx, m)
				require.NoError(t, err)
				before, method := shown(), "chat.postMessage"
				if m.File != nil {
					method = "files.completeUploadExternal"
				}
				b.slack.Fail(method, fault)
				m.Key = fmt.Sprint("key", i)
				_, err = b.Send(ctx, m)
				require.Error(t, err)
				assert.Equal(t, retry.KindTransient, retry.AdviceOf(err).Kind)

				m.Tried = time.Now()
				id, err := platform(t, b.slack.Config()).Send(ctx, m) // as after a restart
				require.NoError(t, err)
				assert.Equal(t, before+1, shown(), m)
				require.NoError(t, b.Delete(ctx, id))
				assert.Equal(t, before, shown(), m)
			}
		})
	}
}

func TestATimeoutAfterSuccessIsFound(t *testing.T) {
	b := newBot(t, fakeslack.Options{})
	b.slack.Fail("chat.postMessage", fakeslack.Fault{Hang: true, TakesEffect: true})
	ctx, cancel := context.WithCancel(t.Context())
	m, failed := chat.Outgoing{Key: "k", Person: b.mei, Card: chat.Text("once")}, make(chan error)
	go func() { _, err := b.Send(ctx, m); failed <- err }()
	eventually(t, func() bool { return len(b.slack.Messages("mei")) == 1 })
	cancel()
	require.Error(t, <-failed)
	m.Tried = time.Now()
	id, err := b.Send(t.Context(), m)
	require.NoError(t, err)
	assert.EqualValues(t, b.slack.Messages("mei")[0].ID, id)
	assert.Equal(t, 1, b.slack.Calls()["chat.postMessage"])
}

func TestExtraCopiesAreRemoved(t *testing.T) {
	b := newBot(t, fakeslack.Options{})
	first := b.show(chat.Text("once"))
	b.show(chat.Text("once"))
	id, err := b.Send(t.Context(), chat.Outgoing{Key: "shown", Person: b.mei, Card: chat.Text("once"), Tried: time.Now()})
	require.NoError(t, err)
	assert.EqualValues(t, first.ID, id)
	assert.Len(t, b.slack.Messages("mei"), 1)
}

func TestEachKeyShowsOnceUnderChaos(t *testing.T) {
	b, random := newBot(t, fakeslack.Options{}), rand.New(rand.NewPCG(1, 2))
	faults := []fakeslack.Fault{{}, {}, {}, {Status: 429}, {Status: 500, TakesEffect: true}, {Cut: true}, {Cut: true, TakesEffect: true}, {Status: 200}}
	b.slack.Chaos(func(string) fakeslack.Fault { return faults[random.IntN(len(faults))] })
	var want, got []string
	for i := range 40 {
		want = append(want, fmt.Sprint(i))
		m := chat.Outgoing{Key: want[i], Person: b.mei, Card: chat.Text(want[i])}
		for _, err := b.Send(t.Context(), m); err != nil; _, err = b.Send(t.Context(), m) {
			m.Tried = time.Now()
		}
	}
	for _, m := range b.slack.Messages("mei") {
		got = append(got, m.Text)
	}
	assert.Equal(t, want, got)
}

func TestALockedThreadFallsBackToTheChannel(t *testing.T) {
	b := newBot(t, fakeslack.Options{})
	thread, err := b.Send(t.Context(), chat.Outgoing{Key: "a", Channel: b.team, Card: chat.Text("Monday")})
	require.NoError(t, err)
	b.slack.Fail("chat.postMessage", fakeslack.Fault{Error: "restricted_action_thread_locked"})
	for _, key := range []string{"b", "c"} {
		_, err = b.Send(t.Context(), chat.Outgoing{Key: key, Channel: b.team, Thread: thread, Card: chat.Text(key)})
		require.NoError(t, err)
	}
	shown := b.slack.Messages("team")
	assert.Equal(t, []string{"", string(thread)}, []string{shown[1].Thread, shown[2].Thread})
}

func TestFilesArriveWhole(t *testing.T) {
	b := newBot(t, fakeslack.Options{})
	for i, content := range []string{"day,done\n", ""} {
		_, err := b.Send(t.Context(), chat.Outgoing{Key: fmt.Sprint(i), Person: b.mei, File: &chat.File{Name: "a.csv", Content: []byte(content)}})
		require.NoError(t, err)
	}
	shown := b.slack.Messages("mei")
	assert.Equal(t, []string{"a.csv", "day,done\n", "\n"}, []string{shown[0].File.Name, string(shown[0].File.Content), string(shown[1].File.Content)})
}

func TestErrorsCarryAdvice(t *testing.T) {
	b := newBot(t, fakeslack.Options{})
	send := func() error {
		_, err := b.Send(t.Context(), chat.Outgoing{Key: "k", Person: b.mei, Card: chat.Text("hi")})
		require.Error(t, err)
		assert.NotContains(t, err.Error(), fakeslack.BotToken)
		return err
	}
	for fault, verdict := range map[fakeslack.Fault]retry.Kind{
		{Status: 429}: retry.KindSnooze, {Error: "ratelimited"}: retry.KindSnooze,
		{Status: 502}: retry.KindTransient, {Status: 200}: retry.KindTransient, {Cut: true}: retry.KindTransient, {Error: "service_unavailable"}: retry.KindTransient,
		{Error: "token_revoked"}: retry.KindNeedsOperator, {Error: "missing_scope"}: retry.KindNeedsOperator, {Error: "messages_tab_disabled"}: retry.KindNeedsOperator,
		{Error: "invalid_blocks"}: retry.KindPermanent, {Error: "restricted_action_read_only_channel"}: retry.KindPermanent,
	} {
		b.slack.Fail("chat.postMessage", fault)
		assert.Equal(t, verdict, retry.AdviceOf(send()).Kind, fault)
	}
	b.slack.Block("mei")
	assert.ErrorIs(t, send(), chat.ErrUnreachable)
	require.NoError(t, b.slack.Leave("team", fakeslack.BotUser))
	_, err := b.Send(t.Context(), chat.Outgoing{Key: "k", Channel: b.team, Card: chat.Text("hi")})
	assert.ErrorIs(t, err, chat.ErrUnreachable)
}

func TestPacingKeepsWithinSlacksRates(t *testing.T) {
	b := newBot(t, fakeslack.Options{RateLimits: true})
	id, err := b.Send(t.Context(), chat.Outgoing{Key: "0", Channel: b.team, Card: chat.Text("0")})
	require.NoError(t, err)
	for range 50 {
		require.NoError(t, b.Update(t.Context(), id, chat.Text("1")))
	}
	assert.Equal(t, retry.KindSnooze, retry.AdviceOf(b.Update(t.Context(), id, chat.Text("2"))).Kind)
	assert.Equal(t, 50, b.slack.Calls()["chat.update"])

	b.slack.Fail("chat.postMessage", fakeslack.Fault{Status: 429, RetryAfter: time.Hour})
	_, err = b.Send(t.Context(), chat.Outgoing{Key: "a", Channel: b.team, Card: chat.Text("a")})
	assert.Equal(t, time.Hour, retry.AdviceOf(err).Wait)
	_, err = b.Send(t.Context(), chat.Outgoing{Key: "b", Person: b.mei, Card: chat.Text("b")})
	assert.Equal(t, retry.KindSnooze, retry.AdviceOf(err).Kind)
	assert.Equal(t, 2, b.slack.Calls()["chat.postMessage"], "a 429 pauses the method for everyone")
	assert.NoError(t, b.Delete(t.Context(), id), "but no other method")
}

func eventually(t *testing.T, done func() bool) {
	t.Helper()
	require.Eventually(t, done, 20*time.Second, time.Millisecond)
}
