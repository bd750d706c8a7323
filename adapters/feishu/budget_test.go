package feishu_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/feishu"
	"daybook/bot/chat"
	"daybook/e2e/fakefeishu"
)

func TestTheBudgetWarnsOnceAndShedsInOrder(t *testing.T) {
	r := newRig(t, fakefeishu.Options{})
	r.config.MonthlyCalls = 20
	r.run()
	try := func(priority chat.Priority) error {
		_, err := r.bot.Send(t.Context(), chat.Outgoing{Key: r.key(), Person: mei, Card: chat.Card{Title: "Hello", Priority: priority}})
		return err
	}
	spendTo := func(calls int, priority chat.Priority) {
		for r.Billed() < calls {
			require.NoError(t, try(priority))
		}
	}
	spendTo(13, chat.Optional)
	assert.Empty(t, r.heard())
	spendTo(16, chat.Optional)
	assert.ErrorIs(t, try(chat.Optional), chat.ErrShed)
	_, err := r.bot.Posts(t.Context(), team, r.now())
	assert.ErrorIs(t, err, chat.ErrShed)

	r.run()
	spendTo(19, chat.Routine)
	assert.ErrorIs(t, try(chat.Routine), chat.ErrShed)
	spendTo(25, chat.Essential)
	assert.Equal(t, []chat.Event{{ID: "feishu:budget:2026-03", Kind: chat.PlatformError, Problem: chat.Problem{Platform: "feishu", Used: 14, Budget: 20}}}, r.heard())

	r.advance(time.Date(2026, 3, 31, 16, 0, 0, 0, time.UTC).Sub(r.now()))
	require.NoError(t, try(chat.Optional))
	used, budget := r.bot.Usage(t.Context())
	assert.Equal(t, []int{1, 20}, []int{used, budget})
}

func TestReplicasCountEveryBilledCall(t *testing.T) {
	r := newRig(t, fakefeishu.Options{})
	r.FailNext(fakefeishu.SendRoute, fakefeishu.ServerError)
	var senders sync.WaitGroup
	for _, bot := range []*feishu.Platform{r.bot, r.another()} {
		for range 20 {
			senders.Go(func() { _, _ = bot.Send(t.Context(), chat.Outgoing{Key: r.key(), Channel: team, Card: draft()}) })
		}
	}
	senders.Wait()
	used, budget := r.another().Usage(t.Context())
	assert.Equal(t, []int{39, 39, 10_000}, []int{r.Billed(), used, budget})
}
