package bolt

import (
	"context"
	"sync"
	"sync/atomic"

	"daybook/store"
)

// attempt is a claim that this process is running.
type attempt struct {
	store.Claim
	ctx    context.Context
	cancel context.CancelCauseFunc
	// completed is set once its handler has ended the job, which leaves no outcome to record.
	completed atomic.Bool
}

// attempts knows which handlers are at work. The file cannot say:
// a handler runs on after it completes its job, or the job is cancelled.
type attempts struct {
	mu    sync.Mutex
	byID  map[string]*attempt // a job listed here cannot be claimed again
	count atomic.Int64        // of all handlers, including cancelled ones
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
