package storetest

import (
	"context"
	"errors"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/store"
)

func attemptRules() map[string]func(*rig) {
	return map[string]func(*rig){
		"complete ends the job with its writes":                   completeIsAtomic,
		"cancel interrupts and fences the attempt":                cancelFences,
		"an attempt that overruns is claimed again":               overrunIsClaimedAgain,
		"a dead process's jobs resume, a bounded number of times": deadJobsResume,
		"shutdown drains, then requeues":                          shutdownDrains,
	}
}

// isStale checks that nothing can be written under a claim.
func (r *rig) isStale(c store.Claim) {
	r.Helper()
	for _, fence := range []func(store.Tx, store.Claim){store.Tx.Hold, store.Tx.Complete} {
		assert.ErrorIs(r, r.try(mei, func(tx store.Tx) { notes.Put(tx, "late", "x"); fence(tx, c) }), store.ErrStale)
	}
	assert.Empty(r, r.note(mei, "late"))
}

func completeIsAtomic(r *rig) {
	calls := r.hold(1)
	r.enqueue(job("a", ""))
	c := receive(r, calls)
	assert.Error(r, r.try(mei, func(tx store.Tx) { tx.Complete(c.Claim); panic("boom") }))
	assert.Equal(r, store.Running, r.job("a").State)
	r.update(mei, func(tx store.Tx) { tx.Complete(c.Claim); notes.Put(tx, "result", "x") })
	assert.Equal(r, store.Done, r.job("a").State)
	assert.Equal(r, "x", r.note(mei, "result"))
	assert.NoError(r, c.ctx.Err())
	r.isStale(c.Claim)
	c.answer <- errors.New("too late to matter")
	r.settle()
	assert.Equal(r, store.Done, r.job("a").State)
}

func cancelFences(r *rig) {
	calls := r.hold(2)
	r.enqueue(job("a", "old"))
	old := receive(r, calls)
	assert.Error(r, r.try(mei, func(tx store.Tx) { tx.Cancel("a"); panic("boom") }))
	assert.NoError(r, old.ctx.Err(), "a cancel counts only once committed")

	r.update(mei, func(tx store.Tx) { tx.Cancel("a"); tx.Enqueue(job("a", "fresh")) })
	receive(r, old.ctx.Done())
	fresh := receive(r, calls)
	assert.Equal(r, "fresh", fresh.Kind)
	assert.Equal(r, 1, fresh.Attempt)
	r.isStale(old.Claim)
	old.answer <- nil
	r.update(mei, func(tx store.Tx) { tx.Hold(fresh.Claim) })
	assert.NoError(r, fresh.ctx.Err())

	r.enqueue(job("a", "cancelled too"))
	r.update(mei, func(tx store.Tx) { tx.Cancel("a") })
	receive(r, fresh.ctx.Done())
	fresh.answer <- fresh.ctx.Err()
	r.after(time.Hour)
	assert.Empty(r, r.jobIDs())
}

func overrunIsClaimedAgain(r *rig) {
	calls := r.hold(1)
	slow := job("a", "")
	slow.Timeout = 20 * time.Millisecond
	r.enqueue(slow)
	first, second := receive(r, calls), receive(r, calls)
	assert.ErrorIs(r, first.ctx.Err(), context.DeadlineExceeded)
	assert.Equal(r, 2, second.Attempt)
	r.isStale(first.Claim)
}

func deadJobsResume(r *rig) {
	r.enqueue(job("a", ""))
	var earlier store.Claim
	for attempt := 1; attempt <= store.MaxAttempts+2; attempt++ {
		calls := r.hold(1)
		c := receive(r, calls)
		require.Equal(r, attempt, c.Attempt)
		if attempt > 1 {
			r.isStale(earlier)
		}
		earlier = c.Claim
		r.restart()
	}
	r.record(succeed)
	r.settle()
	assert.Equal(r, store.Done, r.job("a").State, "only the handler may give the job up")
}

func shutdownDrains(r *rig) {
	r.enqueue(job("quick", ""), job("slow", ""), r.timer("waiting", "", time.Second))
	ctx, shutDown := context.WithCancel(r.ctx)
	defer shutDown()
	started, stopped := make(chan string, 3), make(chan error, 1)
	go func() {
		stopped <- r.Work(ctx, queue, 2, func(attempt context.Context, c store.Claim) error {
			started <- c.ID
			if <-ctx.Done(); c.ID == "slow" {
				<-attempt.Done()
			}
			return attempt.Err()
		})
	}()
	receive(r, started)
	receive(r, started)
	r.elapsed.Add(int64(time.Second))
	shutDown()
	assert.NoError(r, receive(r, stopped))
	assert.Equal(r, []string{"quick"}, r.jobIDs(store.Done))
	assert.Equal(r, []string{"slow", "waiting"}, r.jobIDs(store.Queued))

	ran := r.record(succeed)
	r.settle()
	claims := ran()
	require.Len(r, claims, 2)
	assert.Equal(r, []int{1, 1}, []int{claims[0].Attempt, claims[1].Attempt})
}
