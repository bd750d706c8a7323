package postgres

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/store"
)

func TestReplicasShareKeysAndJobs(t *testing.T) {
	address := server.Database(t)
	var running sync.Map
	var askers sync.WaitGroup
	replicas := []*Store{replica(t, address), replica(t, address), replica(t, address)}
	for r, s := range replicas {
		work(t, s, 4, func(ctx context.Context, c store.Claim) error {
			_, twice := running.LoadOrStore(c.ID, true)
			assert.False(t, twice, "two attempts at %s", c.ID)
			defer running.Delete(c.ID)
			return s.Update(ctx, "log", func(tx store.Tx) error { increment(tx, c.Kind); tx.Complete(c); return nil })
		})
		for _, key := range []store.Key{"mei", "sam"} {
			askers.Go(func() {
				for n := range 15 {
					update(t, s, key, func(tx store.Tx) {
						increment(tx, "")
						tx.Enqueue(store.Job{ID: fmt.Sprint(key, r, "/", n), Queue: "q", Kind: "own"})
						tx.Enqueue(store.Job{ID: fmt.Sprint(n), Queue: "q", Kind: "shared"})
					})
				}
			})
		}
	}
	askers.Wait()
	s := replicas[0]
	require.NoError(t, s.Settle(t.Context()))
	assert.Equal(t, []int{45, 45, 90}, []int{count(t, s, "mei", ""), count(t, s, "sam", ""), count(t, s, "log", "own")})
	assert.GreaterOrEqual(t, count(t, s, "log", "shared"), 15)
}

func TestCancelReachesAnotherReplica(t *testing.T) {
	address := server.Database(t)
	worker, command := replica(t, address), replica(t, address)
	calls := hold(t, worker)
	enqueue(t, command, "a")
	c := receive(t, calls)
	update(t, command, "mei", func(tx store.Tx) { tx.Cancel("a") })
	receive(t, c.ctx.Done())
	assert.ErrorIs(t, context.Cause(c.ctx), store.ErrStale)
	assert.Equal(t, 1, worker.Replicas(), "a store that works no jobs is no replica")
}

func TestAFrozenReplicaIsTakenOverAndFenced(t *testing.T) {
	t.Parallel()
	address := server.Database(t)
	link := newLink(t, address)
	unbounded := brisk
	unbounded.idle = time.Hour // so that only the other replica can free its locks
	frozen, other := replicaWith(t, link.address, unbounded), replicaWith(t, address, brisk)
	oldCalls := hold(t, frozen)
	enqueue(t, other, "a")
	old := receive(t, oldCalls)
	calls := hold(t, other)
	eventually(t, func() bool { return frozen.Replicas() == 2 && other.Replicas() == 2 })

	// It freezes with the key and the job locked.
	var once sync.Once
	locked, outcome := make(chan struct{}), make(chan error, 1)
	go func() {
		outcome <- frozen.Update(t.Context(), "mei", func(tx store.Tx) error {
			increment(tx, "")
			tx.Complete(old.Claim)
			once.Do(func() { link.freeze(); close(locked) })
			tx.Get("any", "", "")
			return nil
		})
	}()
	receive(t, locked)
	fresh := receive(t, calls)
	assert.Equal(t, 2, fresh.Attempt)
	update(t, other, "mei", func(tx store.Tx) { increment(tx, ""); tx.Hold(fresh.Claim) })
	eventually(t, func() bool { return other.Replicas() == 1 })

	link.thaw()
	assert.ErrorIs(t, receive(t, outcome), store.ErrStale)
	receive(t, old.ctx.Done())
	assert.Equal(t, 1, count(t, other, "mei", ""))
	eventually(t, func() bool { return other.Replicas() == 2 })
	assert.NoError(t, fresh.ctx.Err())
}

func TestAStalledUpdateLosesItsKeyAndIsRerun(t *testing.T) {
	t.Parallel()
	address := server.Database(t)
	stalled, other := replicaWith(t, address, brisk), replica(t, address)
	var once sync.Once
	update(t, stalled, "mei", func(tx store.Tx) {
		increment(tx, "")
		once.Do(func() { update(t, other, "mei", func(tx store.Tx) { increment(tx, "") }) })
		tx.Get("any", "", "")
	})
	assert.Equal(t, 2, count(t, other, "mei", ""))
}

func TestADeadlockIsRerun(t *testing.T) {
	t.Parallel()
	s := replica(t, server.Database(t)+"&deadlock_timeout=20")
	enqueue(t, s, "a")
	enqueue(t, s, "b")
	var runs atomic.Int64
	var halfway, both sync.WaitGroup
	halfway.Add(2)
	for first, second := range map[string]string{"a": "b", "b": "a"} {
		both.Go(func() {
			update(t, s, store.Key(first), func(tx store.Tx) {
				tx.Job(first)
				if runs.Add(1) <= 2 {
					halfway.Done()
					halfway.Wait()
				}
				tx.Job(second)
				increment(tx, "")
			})
		})
	}
	both.Wait()
	assert.Greater(t, runs.Load(), int64(2))
	assert.Equal(t, []int{1, 1}, []int{count(t, s, "a", ""), count(t, s, "b", "")})
}

func TestADroppedConnectionRerunsOnlyWhatIsSafe(t *testing.T) {
	address := server.Database(t)
	link := newLink(t, address)
	s, direct := replica(t, link.address), replica(t, address)
	var once sync.Once
	update(t, s, "mei", func(tx store.Tx) { increment(tx, ""); once.Do(link.cut); tx.Get("any", "", "") })
	link.cut()
	assert.Equal(t, 1, count(t, s, "mei", ""))

	views := 0
	assert.Error(t, s.View(t.Context(), func(r store.Reader) error {
		views++
		r.Tables()
		link.cut()
		r.Tables()
		return nil
	}))
	assert.Equal(t, 1, views)

	// The commit arrives, and its answer does not.
	update(t, s, "sam", func(tx store.Tx) { increment(tx, "") })
	outcome := make(chan error, 1)
	go func() {
		outcome <- s.Update(t.Context(), "mei", func(tx store.Tx) error { increment(tx, ""); link.down.Lock(); return nil })
	}()
	eventually(t, func() bool { return count(t, direct, "mei", "") == 2 })
	link.cut()
	link.down.Unlock()
	assert.ErrorContains(t, receive(t, outcome), "may have taken effect")
	assert.Equal(t, 2, count(t, direct, "mei", ""))
}

func TestWorkSurvivesADatabaseCrash(t *testing.T) {
	address := server.Database(t)
	a, b := replicaWith(t, address, brisk), replica(t, address)
	calls := hold(t, a)
	enqueue(t, b, "before")
	before := receive(t, calls)

	require.NoError(t, server.Crash())
	before.answer <- nil
	var during sync.WaitGroup
	during.Go(func() { enqueue(t, b, "during") })
	require.NoError(t, server.Start())
	during.Wait()

	next := receive(t, calls)
	assert.Equal(t, "during", next.ID)
	update(t, b, "mei", func(tx store.Tx) { tx.Cancel("during") })
	receive(t, next.ctx.Done())
	require.NoError(t, a.Settle(t.Context()))
	update(t, b, "mei", func(tx store.Tx) {
		job, _ := tx.Job("before")
		assert.Equal(t, store.Done, job.State)
		assert.Equal(t, 1, job.Attempt)
	})
}

func TestALostTicketIsReplaced(t *testing.T) {
	t.Parallel()
	s := replicaWith(t, server.Database(t), brisk)
	enqueue(t, s, "a")
	issue(t, s)
	execute(t, s, `UPDATE river_job SET state = 'running', attempt = 1, attempted_at = now() - interval '2s'`)
	assert.Equal(t, 1, receive(t, hold(t, s)).Attempt)
}

func TestARescuedTicketFencesItsAttempt(t *testing.T) {
	t.Parallel()
	address := server.Database(t)
	s := replica(t, address)
	enqueue(t, s, "a")
	issue(t, s)
	var lost *store.Claim
	require.NoError(t, s.change(t.Context(), func(tx *tx) error {
		lost = tx.claim(tx.job("a").ticket, s.name)
		return nil
	}))
	assert.Equal(t, 2, receive(t, hold(t, s)).Attempt)
	assert.ErrorIs(t, s.Update(t.Context(), "mei", func(tx store.Tx) error { tx.Hold(*lost); return nil }), store.ErrStale)
}
