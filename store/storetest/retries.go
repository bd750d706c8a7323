package storetest

import (
	"errors"
	"fmt"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/store"
	"daybook/store/retry"
)

func retryRules() map[string]func(*rig) {
	return map[string]func(*rig){
		"a passing error backs off, a bounded number of times": backoffIsBounded,
		"retry-after is honoured, and a snooze is free":        waitsAreHonoured,
		"other outcomes are not retried":                       othersAreFinal,
		"a timer that re-armed and failed does both runs":      retryKeepsTheNextRun,
	}
}

func backoffIsBounded(r *rig) {
	ran := r.record(func(store.Claim) error { return errors.New("unreachable") })
	asked := r.now()
	r.enqueue(job("a", ""))
	var wait time.Duration
	for attempt := 1; attempt <= store.MaxAttempts; attempt++ {
		r.after(wait)
		claims := ran()
		require.Len(r, claims, 1)
		assert.Equal(r, attempt, claims[0].Attempt)
		assert.Equal(r, asked, claims[0].At.UTC(), "a retry still knows when it was due")
		if next := r.job("a").At.Sub(r.now()); attempt < store.MaxAttempts {
			assert.Greater(r, next, wait)
			wait = next
		}
	}
	r.after(24 * time.Hour)
	assert.Empty(r, ran())
	assert.Equal(r, store.Failed, r.job("a").State)
	assert.Equal(r, "unreachable", r.job("a").Error)
}

func waitsAreHonoured(r *rig) {
	ran := r.record(func(c store.Claim) error {
		if c.ID == "paced" {
			return retry.Snooze(errors.New("pacing"), time.Hour)
		}
		return retry.Transient(errors.New("429"), time.Hour)
	})
	r.enqueue(job("paced", ""), job("limited", ""))
	r.settle()
	assert.Len(r, ran(), 2)
	r.after(time.Hour - time.Second)
	assert.Empty(r, ran())
	for range store.MaxAttempts + 1 {
		r.after(time.Hour)
	}
	assert.Equal(r, store.Failed, r.job("limited").State)
	assert.Equal(r, store.Queued, r.job("paced").State)
	assert.Zero(r, r.job("paced").Attempt)
}

func othersAreFinal(r *rig) {
	ran := r.record(func(c store.Claim) error {
		if c.ID == "panic" {
			panic("boom")
		}
		return map[string]error{
			"permanent": fmt.Errorf("send: %w", retry.Permanent(errors.New("no such channel"))),
			"revoked":   retry.NeedsOperator(errors.New("token revoked")),
			"stale":     fmt.Errorf("save: %w", store.ErrStale),
		}[c.ID]
	})
	r.enqueue(job("panic", ""), job("permanent", ""), job("revoked", ""), job("stale", ""), job("well", ""))
	r.settle()
	r.after(30 * time.Minute)
	assert.Len(r, ran(), 5)
	assert.Equal(r, []string{"panic", "permanent"}, r.jobIDs(store.Failed))
	assert.Equal(r, []string{"revoked"}, r.jobIDs(store.NeedsOperator))
	assert.Equal(r, []string{"stale", "well"}, r.jobIDs(store.Done))
	assert.Contains(r, r.job("panic").Error, "boom")
}

func retryKeepsTheNextRun(r *rig) {
	ran := r.record(func(c store.Claim) error {
		if c.Kind == "today" && c.Attempt == 1 {
			r.enqueue(r.timer(c.ID, "tomorrow", 24*time.Hour))
			return errors.New("unreachable")
		}
		return nil
	})
	r.enqueue(job("a", "today"))
	r.settle()
	r.after(time.Minute)
	r.after(24 * time.Hour)
	assert.Equal(r, []string{"today", "today", "tomorrow"}, kinds(ran()))
}
