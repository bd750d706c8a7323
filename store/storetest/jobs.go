package storetest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/store"
	"daybook/store/retry"
)

func jobRules() map[string]func(*rig) {
	return map[string]func(*rig){
		"a job is queued, running, then done":      jobPassesThroughItsStates,
		"timers wait and run earliest first":       timersRunInOrder,
		"enqueue replaces a waiting or ended job":  enqueueReplaces,
		"enqueue runs a running job again":         enqueueRunsAgain,
		"a timer re-arms itself":                   timerRearms,
		"an id has one attempt at a time":          oneAttemptAtATime,
		"settle waits for a chain of jobs":         settleWaitsForAChain,
		"ended jobs are pruned":                    endedJobsArePruned,
		"a stuck queue does not hold up the other": queuesAreSeparate,
	}
}

func (r *rig) jobIDs(states ...store.JobState) (ids []string) {
	r.view(func(rd store.Reader) {
		for job := range rd.Jobs(states...) {
			ids = append(ids, job.ID)
		}
	})
	slices.Sort(ids)
	return ids
}

func jobPassesThroughItsStates(r *rig) {
	sent := store.Job{ID: "草稿/1", Queue: queue, Kind: "draft", Key: "sam", Timeout: time.Hour, Args: []byte(`{"n":1}`), Trace: "t1"}
	isNow := func(state store.JobState) {
		assert.Equal(r, []string{sent.ID}, r.jobIDs(state))
		assert.Equal(r, []string{sent.ID}, r.jobIDs())
		assert.Equal(r, state, r.job(sent.ID).State)
		assert.Equal(r, r.now(), r.job(sent.ID).Changed.UTC())
		r.elapsed.Add(int64(time.Minute))
	}
	r.enqueue(sent)
	sent.At = r.now()
	r.restart()
	isNow(store.Queued)
	calls := r.hold(1)
	c := receive(r, calls)
	c.At = c.At.UTC()
	assert.Equal(r, sent, c.Job)
	assert.Equal(r, 1, c.Attempt)
	isNow(store.Running)
	c.answer <- nil
	r.settle()
	isNow(store.Done)
	assert.Empty(r, r.jobIDs(store.Queued, store.Running, store.Failed))
}

func timersRunInOrder(r *rig) {
	r.enqueue(r.timer("a", "third", time.Hour+time.Millisecond), r.timer("b", "second", time.Hour), r.timer("", "first", time.Minute),
		r.timer("c", "last", 24*time.Hour), r.timer("cancelled", "never", time.Minute))
	r.update(mei, func(tx store.Tx) { tx.Cancel("cancelled") })
	ran := r.record(succeed)
	r.after(time.Minute - time.Millisecond)
	assert.Empty(r, ran())
	r.after(2 * time.Hour)
	assert.Equal(r, []string{"first", "second", "third"}, kinds(ran()))
}

func enqueueReplaces(r *rig) {
	ran := r.record(succeed)
	r.enqueue(r.timer("a", "old", time.Minute))
	r.enqueue(r.timer("a", "new", time.Hour))
	r.after(time.Minute)
	assert.Empty(r, ran())
	r.after(time.Hour)
	r.enqueue(job("a", "again"))
	r.settle()
	claims := ran()
	require.Equal(r, []string{"new", "again"}, kinds(claims))
	assert.Equal(r, 1, claims[1].Attempt)
}

func enqueueRunsAgain(r *rig) {
	calls := r.hold(2)
	for _, outcome := range []error{nil, errors.New("passing"), retry.Permanent(errors.New("permanent"))} {
		r.enqueue(job("a", "first"))
		first := receive(r, calls)
		r.enqueue(job("a", "replaced"), job("a", "second"))
		r.update(mei, func(tx store.Tx) { tx.Hold(first.Claim) })
		first.answer <- outcome
		second := receive(r, calls)
		assert.Equal(r, "second", second.Kind)
		assert.Equal(r, 1, second.Attempt)
		second.answer <- nil
		r.settle()
	}
}

func timerRearms(r *rig) {
	ran := r.record(func(c store.Claim) error {
		return r.try(mei, func(tx store.Tx) {
			if c.Kind == "complete first" {
				tx.Complete(c)
			}
			tx.Enqueue(r.timer(c.ID, c.Kind, time.Hour))
			if c.Kind == "complete last" {
				tx.Complete(c)
			}
		})
	})
	ways := []string{"complete first", "complete last", "return"}
	for _, way := range ways {
		r.enqueue(r.timer(way, way, time.Hour))
	}
	for range 3 {
		r.after(time.Hour)
		assert.ElementsMatch(r, ways, kinds(ran()))
		assert.Equal(r, ways, r.jobIDs(store.Queued))
	}
}

// oneAttemptAtATime has two pools share a few ids, which are enqueued over and over.
func oneAttemptAtATime(r *rig) {
	var running sync.Map
	for range 2 {
		var busy atomic.Int64
		r.work(2, func(_ context.Context, c store.Claim) error {
			assert.LessOrEqual(r, busy.Add(1), int64(2))
			defer busy.Add(-1)
			_, twice := running.LoadOrStore(c.ID, true)
			assert.False(r, twice, "two attempts at %s", c.ID)
			defer running.Delete(c.ID)
			r.update(c.Key, func(tx store.Tx) {
				asked, _ := counts.Get(tx, c.Key, "asked")
				counts.Put(tx, "served", asked)
				tx.Complete(c)
			})
			return r.try(c.Key, func(tx store.Tx) { increment(tx, "lingering") })
		})
	}
	var askers sync.WaitGroup
	for n := range 6 {
		key := store.Key(fmt.Sprint(n))
		askers.Go(func() {
			for range 40 {
				r.update(key, func(tx store.Tx) {
					increment(tx, "asked")
					tx.Enqueue(store.Job{ID: string(key), Queue: queue, Key: key})
				})
			}
		})
	}
	askers.Wait()
	r.settle()
	r.view(func(rd store.Reader) {
		for n := range 6 {
			served, _ := counts.Get(rd, store.Key(fmt.Sprint(n)), "served")
			assert.Equal(r, 40, served, "the last enqueue is never lost")
		}
	})
}

func settleWaitsForAChain(r *rig) {
	r.enqueue(job("x", ""))
	soon, cancel := context.WithTimeout(r.ctx, 10*time.Millisecond)
	defer cancel()
	assert.ErrorIs(r, r.Settle(soon), context.DeadlineExceeded, "a job is due, though nobody works yet")
	ran := r.record(func(c store.Claim) error {
		if len(c.ID) < 20 {
			r.enqueue(job(c.ID+"x", ""))
		}
		return nil
	})
	r.settle()
	assert.Len(r, ran(), 20)
}

func endedJobsArePruned(r *rig) {
	r.record(func(c store.Claim) error {
		return map[string]error{"failed": retry.Permanent(errors.New("no")), "stuck": retry.NeedsOperator(errors.New("no"))}[c.ID]
	})
	keptAfter := func(d time.Duration) []string { // a store may prune only while it has work
		r.after(d)
		r.enqueue(job("tick", ""))
		r.settle()
		return r.jobIDs()
	}
	r.enqueue(job("done", ""), job("failed", ""), job("stuck", ""))
	r.settle()
	assert.Equal(r, []string{"done", "failed", "stuck", "tick"}, keptAfter(store.KeepDone-time.Minute))
	assert.Equal(r, []string{"failed", "stuck", "tick"}, keptAfter(time.Hour))
	assert.Equal(r, []string{"stuck", "tick"}, keptAfter(store.KeepFailed))
}

func queuesAreSeparate(r *rig) {
	calls := r.hold(1)
	r.enqueue(job("stuck", ""))
	receive(r, calls)
	r.enqueue(job("behind", ""), store.Job{ID: "click", Queue: queue + "2"})
	ctx, stop := context.WithCancel(r.ctx)
	defer stop()
	assert.NoError(r, r.Work(ctx, queue+"2", 5, func(context.Context, store.Claim) error { stop(); return nil }))
	assert.Equal(r, []string{"click"}, r.jobIDs(store.Done))
	assert.Equal(r, []string{"behind"}, r.jobIDs(store.Queued))
}
