package bolt

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"daybook/store"
	"daybook/store/internal/engine"
	"daybook/store/retry"
)

const (
	// longestSleep bounds how late a job is when the machine was suspended or its clock set.
	longestSleep = time.Minute
	// retryPause is the wait between tries to write to a full disk or a missing file.
	retryPause = time.Second
	// pruneStep is how many ended jobs a round of claims may remove beyond its own number.
	// Each may dirty a page, and events wait for the commit.
	pruneStep = 32
)

// pool is one call of Work.
type pool struct {
	*Store
	queue  store.Queue
	handle store.Handler

	idle     atomic.Int64
	running  sync.WaitGroup
	claiming context.Context // ends when the pool is to claim no more
	stop     context.CancelCauseFunc
	handling context.Context // ends when its handlers are to be interrupted
}

// Work implements store.Store. It waits out a full disk or a missing file, and returns any other failure of the store.
func (s *Store) Work(ctx context.Context, queue store.Queue, workers int, handle store.Handler) error {
	if workers < 1 {
		return fmt.Errorf("queue %s needs at least one worker, not %d", queue, workers)
	}
	p := &pool{Store: s, queue: queue, handle: handle}
	p.idle.Store(int64(workers))
	p.claiming, p.stop = context.WithCancelCause(ctx)
	handling, interrupt := context.WithCancelCause(context.WithoutCancel(ctx))
	p.handling = handling
	defer interrupt(nil)
	defer context.AfterFunc(s.open, func() {
		p.stop(ErrClosed)
		interrupt(engine.ErrShutdown)
	})()

	for p.claiming.Err() == nil {
		p.dispatch()
	}
	defer time.AfterFunc(engine.DrainTime, func() { interrupt(engine.ErrShutdown) }).Stop()
	p.running.Wait()
	if ctx.Err() != nil {
		return nil
	}
	return fmt.Errorf("queue %s: %w", queue, context.Cause(p.claiming))
}

// dispatch starts the jobs that are due, or sleeps until some may be.
func (p *pool) dispatch() {
	woken := p.wake.Next()
	var alarm <-chan time.Time
	if p.idle.Load() > 0 {
		wait, found := p.untilNextJob()
		if found && wait <= 0 {
			p.startDue()
			return
		}
		if found {
			alarm = time.After(min(wait, longestSleep))
		}
	}
	select {
	case <-woken:
	case <-alarm:
	case <-p.claiming.Done():
	}
}

func (p *pool) untilNextJob() (wait time.Duration, found bool) {
	if err := p.read(func(r *reader) error {
		for id, at := range r.jobIndex(store.Queued, p.queue) {
			if p.live.find(id) == nil {
				wait, found = at.Sub(p.now()), true
				break
			}
		}
		return nil
	}); err != nil {
		p.stop(err)
	}
	return wait, found
}

// startDue claims a job for each idle worker, earliest first, in one update.
func (p *pool) startDue() {
	var claimed []*attempt
	err := p.submit(p.claiming, "", func(t *tx) error {
		now, idle := p.now(), int(p.idle.Load())
		for id, at := range t.jobIndex(store.Queued, p.queue) {
			if len(claimed) == idle || at.After(now) {
				break
			}
			if p.live.find(id) == nil {
				// Known before the commit, so that no Cancel can miss it.
				claimed = append(claimed, p.live.add(p.handling, t.claim(id)))
			}
		}
		t.prune(len(claimed) + pruneStep)
		return nil
	})
	if err != nil {
		for _, a := range claimed {
			p.release(a)
		}
		p.waitOut(err)
		return
	}
	for _, a := range claimed {
		p.idle.Add(-1)
		p.running.Go(func() { p.work(a) })
	}
}

func (p *pool) work(a *attempt) {
	defer p.release(a)
	outcome := engine.Run(a.ctx, a.Claim, p.handle)
	// The worker is free now, so its next claim can share a commit with this outcome.
	p.idle.Add(1)
	p.wake.Send()
	for !a.completed.Load() {
		err := p.change(func(t *tx) error {
			t.finish(a.Claim, outcome)
			return nil
		})
		if err == nil || !p.waitOut(err) {
			return
		}
	}
}

func (p *pool) release(a *attempt) {
	p.live.remove(a)
	p.jobsMoved()
}

// waitOut reports whether to try a failed write again. It waits for a full disk, and for a missing
// file, since a bot that exited would be restarted on an empty folder. Any other failure stops the pool.
func (p *pool) waitOut(err error) bool {
	if !errors.Is(err, ErrFull) && !errors.Is(err, ErrGone) {
		p.stop(err)
	}
	return retry.Sleep(p.claiming, retryPause)
}
