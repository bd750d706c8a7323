package pool

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/trace"
	"daybook/prompts"
	"daybook/store/bolt"
	"daybook/store/retry"
)

// scripted answers with its name after a delay, or fails with err.
type scripted struct {
	name  string
	delay time.Duration
	err   error
	calls atomic.Int64
}

func (s *scripted) Complete(ctx context.Context, _ prompts.Request) (prompts.Reply, error) {
	s.calls.Add(1)
	select {
	case <-time.After(s.delay):
	case <-ctx.Done():
		return prompts.Reply{}, ctx.Err()
	}
	if s.err != nil {
		return prompts.Reply{}, s.err
	}
	return prompts.Reply{Model: s.name, TokensIn: 30, TokensOut: 10}, nil
}

func members(models ...*scripted) (all []Member) {
	for _, model := range models {
		all = append(all, Member{model.name, model, model.name == "strong"})
	}
	return all
}

func askWithin(t *testing.T, pool *Pool, limit time.Duration) error {
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	defer cancel()
	_, err := pool.Complete(ctx, prompts.Request{})
	return err
}

func TestPoolChoosesAndFailsOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cheap, strong := &scripted{name: "cheap"}, &scripted{name: "strong", delay: time.Second}
		pool := New(Config{Members: members(strong, cheap)})
		for hard, want := range map[bool]string{false: "cheap", true: "strong"} {
			reply, err := pool.Complete(t.Context(), prompts.Request{Hard: hard})
			require.NoError(t, err)
			assert.Equal(t, want, reply.Model)
		}

		cheap.delay = time.Hour
		ctx, run := trace.Start(t.Context(), "id", func() time.Time { return time.Time{} })
		ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
		defer cancel()
		_, err := pool.Complete(ctx, prompts.Request{})
		require.NoError(t, err)
		assert.Equal(t, []trace.Entry{
			{Stage: trace.Model, Name: "cheap", Outcome: "failed", Error: "timeout", Attempt: 1, Took: 20 * time.Second},
			{Stage: trace.Model, Name: "strong", Outcome: "answered", Attempt: 2, Took: time.Second, TokensIn: 30, TokensOut: 10},
		}, run.Take())
	})
}

func TestBreakerTripsTriesOnceAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model := &scripted{delay: time.Hour}
		var news []error
		pool := New(Config{Members: members(model), OnOutage: func(_ context.Context, cause error) { news = append(news, cause) }})
		for i := range 10 {
			err := askWithin(t, pool, time.Second)
			assert.Equal(t, i >= failuresToTrip-1, errors.Is(err, prompts.ErrOutage))
		}
		assert.EqualValues(t, failuresToTrip, model.calls.Load())

		time.Sleep(cooldown)
		var callers sync.WaitGroup
		for range 5 {
			callers.Go(func() { _ = askWithin(t, pool, time.Second) })
		}
		callers.Wait()
		assert.EqualValues(t, failuresToTrip+1, model.calls.Load())

		model.delay = 0
		time.Sleep(cooldown)
		err := askWithin(t, pool, time.Second)
		require.NoError(t, err)
		assert.Equal(t, []error{context.DeadlineExceeded, nil}, news)
	})
}

func TestWhichErrorsRestAModel(t *testing.T) {
	for _, c := range []struct {
		err   error
		calls int // that five requests make
	}{
		{retry.NeedsOperator(prompts.ErrNoCredit), 1},
		{retry.Transient(prompts.ErrBusy, time.Minute), 1},
		{retry.Transient(prompts.ErrBusy, time.Second), 2 * failuresToTrip},
		{errors.New("HTTP 503"), failuresToTrip},
		{retry.Permanent(prompts.ErrFiltered), 5},
		{retry.Permanent(prompts.ErrTooLong), 5},
	} {
		synctest.Test(t, func(t *testing.T) {
			model := &scripted{err: c.err}
			pool := New(Config{Members: members(model)})
			for range 5 {
				_, err := pool.Complete(t.Context(), prompts.Request{})
				assert.ErrorIs(t, err, c.err)
			}
			assert.EqualValues(t, c.calls, model.calls.Load(), c.err)
		})
	}
}

func TestALongQueueIsNoOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		model := &scripted{delay: 4 * time.Second}
		pool := New(Config{Members: members(model), Concurrency: 4})
		var callers sync.WaitGroup
		var answered atomic.Int64
		for range 40 {
			callers.Go(func() {
				if err := askWithin(t, pool, 9*time.Second); err == nil {
					answered.Add(1)
				}
			})
		}
		callers.Wait()
		assert.EqualValues(t, 8, answered.Load())
		err := askWithin(t, pool, 9*time.Second)
		assert.NoError(t, err)
	})
}

func TestBudgetHoldsAcrossReplicasAndRestarts(t *testing.T) {
	dir, now := t.TempDir(), time.Date(2026, 3, 10, 15, 0, 0, 0, time.UTC)
	model, request := &scripted{}, prompts.Request{MaxTokens: 100}
	open := func() Config {
		db, err := bolt.Open(dir, time.Now)
		require.NoError(t, err)
		return Config{Members: members(model), Store: db, DailyTokens: 400, Zone: time.FixedZone("", 8*3600), Now: func() time.Time { return now }}
	}
	config := open()
	var replicas sync.WaitGroup
	for range 3 {
		replicas.Go(func() {
			for pool := New(config); ; {
				if _, err := pool.Complete(t.Context(), request); err != nil {
					assert.ErrorIs(t, err, prompts.ErrBudget)
					return
				}
			}
		})
	}
	replicas.Wait()
	assert.EqualValues(t, 8, model.calls.Load(), "calls cost 40 each and need 100 free")
	require.NoError(t, config.Store.Close())

	config = open()
	defer config.Store.Close()
	_, err := New(config).Complete(t.Context(), request)
	assert.ErrorIs(t, err, prompts.ErrBudget)
	now = now.Add(time.Hour)
	_, err = New(config).Complete(t.Context(), request)
	assert.NoError(t, err)
}
