package pool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"daybook/prompts"
	"daybook/store/retry"
)

const (
	failuresToTrip = 3
	cooldown       = 30 * time.Second
)

// breaker is a circuit breaker: it skips a model that keeps failing. After each cooldown one call tries it again.
type breaker struct {
	failures int // in a row
	retryAt  time.Time
}

func (b breaker) tripped() bool { return b.failures >= failuresToTrip }

// breakers are those of a pool's members. Each replica has its own.
type breakers struct {
	now      func() time.Time
	onOutage func(context.Context, error)

	notifyMu sync.Mutex // orders calls of onOutage without blocking requests; taken before mu
	down     bool       // what onOutage was last told

	mu    sync.Mutex
	each  []breaker
	cause error // the latest failure
}

func (b *breakers) ready(member int) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return !b.now().Before(b.each[member].retryAt)
}

// admit reports whether a member may be called. A tripped member gets one trial call, which starts its next cooldown.
func (b *breakers) admit(member int) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	state, now := &b.each[member], b.now()
	if now.Before(state.retryAt) {
		return false
	}
	if state.tripped() {
		state.retryAt = now.Add(cooldown)
	}
	return true
}

func (b *breakers) record(ctx context.Context, member int, err error) {
	if b.update(member, err) && b.onOutage != nil {
		b.notify(context.WithoutCancel(ctx))
	}
}

// update reports whether the member tripped or recovered.
func (b *breakers) update(member int, err error) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	state, advice := &b.each[member], retry.AdviceOf(err)
	was := state.tripped()
	switch {
	case err == nil || errors.Is(err, prompts.ErrFiltered):
		*state = breaker{}
		return was
	case advice.Kind == retry.KindPermanent: // the fault is this request's
		return false
	case advice.Kind == retry.KindNeedsOperator:
		state.failures = failuresToTrip
	default:
		state.failures++
	}
	b.cause = err
	if state.tripped() {
		state.retryAt = b.now().Add(max(advice.Wait, cooldown))
	} else if advice.Wait > shortWait {
		state.retryAt = b.now().Add(advice.Wait)
	}
	return state.tripped() != was
}

func (b *breakers) notify(ctx context.Context) {
	b.notifyMu.Lock()
	defer b.notifyMu.Unlock()
	b.mu.Lock()
	down, cause := !slices.ContainsFunc(b.each, func(state breaker) bool { return !state.tripped() }), b.cause
	b.mu.Unlock()
	if down == b.down {
		return
	}
	b.down = down
	if !down {
		cause = nil
	}
	b.onOutage(ctx, cause)
}

// outage is the error while no member is ready, with the time until the first may be tried.
func (b *breakers) outage(cause error) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.each) == 0 {
		return retry.Permanent(fmt.Errorf("%w: none is configured", prompts.ErrOutage))
	}
	first := slices.MinFunc(b.each, func(x, y breaker) int { return x.retryAt.Compare(y.retryAt) })
	return retry.Transient(fmt.Errorf("%w: %w", prompts.ErrOutage, cmp.Or(cause, b.cause)), max(first.retryAt.Sub(b.now()), 0))
}
