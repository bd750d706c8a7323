// Package storetest is the conformance suite that every store passes. It holds
// the promises of package store, and assumes no single writer: an update may be
// rerun, and updates of different keys may overlap.
package storetest

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/store"
)

// Opener opens the store known by place, an empty folder of the test's own.
// Opening a place again finds the same data.
type Opener func(place string, now func() time.Time) (store.Store, error)

const (
	queue store.Queue = "work"
	mei   store.Key   = "mei"
	// timeout only turns a hang into a failure.
	timeout = 2 * time.Minute
)

// Run tests a store against every rule.
func Run(t *testing.T, open Opener) {
	for _, rules := range []map[string]func(*rig){transactionRules(), scanRules(), jobRules(), retryRules(), attemptRules()} {
		for name, rule := range rules {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				ctx, cancel := context.WithTimeout(t.Context(), timeout)
				defer cancel()
				r := &rig{T: t, ctx: ctx, opener: open, place: t.TempDir()}
				r.open()
				rule(r)
			})
		}
	}
}

// rig is one rule's store and clock.
type rig struct {
	*testing.T
	store.Store
	ctx     context.Context
	opener  Opener
	place   string
	elapsed atomic.Int64
}

func (r *rig) now() time.Time {
	return time.Date(2026, 7, 14, 9, 0, 0, 0, time.UTC).Add(time.Duration(r.elapsed.Load()))
}

func (r *rig) open() {
	s, err := r.opener(r.place, r.now)
	require.NoError(r, err)
	r.Store = s
	r.Cleanup(func() { assert.NoError(r, s.Close()) })
}

func (r *rig) restart() {
	require.NoError(r, r.Close())
	r.open()
}

func (r *rig) try(key store.Key, fn func(store.Tx)) error {
	return r.Update(r.ctx, key, func(tx store.Tx) error { fn(tx); return nil })
}

func (r *rig) update(key store.Key, fn func(store.Tx)) {
	r.Helper()
	assert.NoError(r, r.try(key, fn))
}

func (r *rig) view(fn func(store.Reader)) {
	r.Helper()
	assert.NoError(r, r.View(r.ctx, func(rd store.Reader) error { fn(rd); return nil }))
}

func (r *rig) enqueue(jobs ...store.Job) {
	r.update(mei, func(tx store.Tx) {
		for _, job := range jobs {
			tx.Enqueue(job)
		}
	})
}

// job is the zero record if there is none.
func (r *rig) job(id string) (job store.JobRecord) {
	r.view(func(rd store.Reader) { job, _ = rd.Job(id) })
	return job
}

// after moves the clock on and waits for the jobs that fall due.
func (r *rig) after(d time.Duration) {
	r.Helper()
	r.elapsed.Add(int64(d))
	require.NoError(r, r.Settle(r.ctx))
}

func (r *rig) settle() { r.Helper(); r.after(0) }

// work serves the queue until the test ends.
func (r *rig) work(workers int, handle store.Handler) {
	ctx, cancel := context.WithCancel(context.Background())
	s, stopped := r.Store, make(chan struct{})
	go func() {
		defer close(stopped)
		_ = s.Work(ctx, queue, workers, handle) // it fails when a rule closes the store under it
	}()
	r.Cleanup(func() { cancel(); <-stopped })
}

// record serves the queue with one worker that answers at once, and returns a way to collect its claims.
func (r *rig) record(answer func(store.Claim) error) (since func() []store.Claim) {
	claims := make(chan store.Claim, 1000)
	r.work(1, func(_ context.Context, c store.Claim) error { claims <- c; return answer(c) })
	return func() (all []store.Claim) {
		for len(claims) > 0 {
			all = append(all, <-claims)
		}
		return all
	}
}

func succeed(store.Claim) error { return nil }

// call is a handler held until the rule answers it. It ignores its context.
type call struct {
	store.Claim
	ctx    context.Context
	answer chan<- error
}

// hold serves the queue, and hands each attempt to the rule.
func (r *rig) hold(workers int) <-chan call {
	started := make(chan call, 100)
	r.work(workers, func(ctx context.Context, c store.Claim) error {
		answer := make(chan error, 1)
		started <- call{c, ctx, answer}
		select {
		case err := <-answer:
			return err
		case <-r.ctx.Done():
			return r.ctx.Err()
		}
	})
	return started
}

func receive[T any](r *rig, from <-chan T) (value T) {
	r.Helper()
	select {
	case value = <-from:
	case <-r.ctx.Done():
		r.Fatal("waited in vain")
	}
	return value
}

func job(id, kind string) store.Job { return store.Job{ID: id, Queue: queue, Kind: kind, Key: mei} }

func (r *rig) timer(id, kind string, in time.Duration) store.Job {
	timer := job(id, kind)
	timer.At = r.now().Add(in)
	return timer
}

func kinds(claims []store.Claim) (kinds []string) {
	for _, c := range claims {
		kinds = append(kinds, c.Kind)
	}
	return kinds
}
