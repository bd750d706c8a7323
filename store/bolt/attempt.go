package bolt

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"daybook/store"
	"daybook/store/retry"
)

// returnGrace is how long a handler has to return once its context has ended.
const returnGrace = time.Second

// attempt is a claim in the hands of this process.
type attempt struct {
	store.Claim
	ctx    context.Context
	cancel context.CancelCauseFunc
}

// run calls the handler, and abandons it if it outlasts its context.
func (a *attempt) run(handle store.Handler) error {
	ctx, stop := context.WithTimeout(a.ctx, cmp.Or(a.Timeout, store.DefaultTimeout))
	defer stop()
	answer := make(chan error, 1)
	go func() {
		err := retry.Never(errors.New("the handler ended its goroutine"))
		defer func() {
			if cause := recover(); cause != nil {
				err = retry.Never(panicked(cause))
			}
			answer <- err
		}()
		err = handle(ctx, a.Claim)
	}()

	var err error
	select {
	case err = <-answer:
	case <-ctx.Done():
		select {
		case err = <-answer:
		case <-time.After(returnGrace):
			err = errOverran
		}
	}
	if err != nil && errors.Is(context.Cause(ctx), errShutdown) {
		return retry.Snooze(errShutdown, 0)
	}
	return err
}

// attempts knows which handlers are at work. The file cannot say:
// a handler runs on after it completes its job, or the job is cancelled.
type attempts struct {
	mu    sync.Mutex
	byID  map[string]*attempt // those that keep their id from being claimed
	count atomic.Int64        // those, and the cancelled ones
}

func (l *attempts) add(ctx context.Context, claim store.Claim) *attempt {
	a := &attempt{Claim: claim}
	a.ctx, a.cancel = context.WithCancelCause(ctx)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byID == nil {
		l.byID = map[string]*attempt{}
	}
	l.byID[claim.ID] = a
	l.count.Add(1)
	return a
}

// interrupt ends an attempt's context, and frees its id for a fresh one.
func (l *attempts) interrupt(a *attempt) {
	a.cancel(store.ErrStale)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byID[a.ID] == a {
		delete(l.byID, a.ID)
	}
}

func (l *attempts) remove(a *attempt) {
	l.interrupt(a)
	l.count.Add(-1)
}

func (l *attempts) find(id string) *attempt {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.byID[id]
}
