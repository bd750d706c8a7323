package prompts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"daybook/store/retry"
)

const (
	failuresToTrip = 3
	restAfterTrip  = 30 * time.Second
)

// breaker rests a model that keeps failing. After each rest one call tries it again.
type breaker struct {
	failures  int // in a row
	restUntil time.Time
}

func (b breaker) tripped() bool { return b.failures >= failuresToTrip }

// breakers are those of a pool's members. Each replica has its own.
type breakers struct {
	now  func() time.Time
	tell func(context.Context, error)

	telling sync.Mutex // keeps news in order without holding up callers; taken before mu
	told    bool

	mu    sync.Mutex
	each  []breaker
	cause error // the latest failure
}

func (b *breakers) ready(member int) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return !b.now().Before(b.each[member].restUntil)
}

// admit is ready, and claims the one trial of a tripped member by starting its next rest.
func (b *breakers) admit(member int) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	own, now := &b.each[member], b.now()
	if now.Before(own.restUntil) {
		return false
	}
	if own.tripped() {
		own.restUntil = now.Add(restAfterTrip)
	}
	return true
}

func (b *breakers) record(ctx context.Context, member int, err error) {
	if b.update(member, err) && b.tell != nil {
		b.announce(context.WithoutCancel(ctx))
	}
}

// update reports whether the member tripped or recovered.
func (b *breakers) update(member int, err error) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	own, advice := &b.each[member], retry.AdviceOf(err)
	was := own.tripped()
	switch {
	case err == nil || errors.Is(err, ErrFiltered):
		*own = breaker{}
		return was
	case advice.Kind == retry.KindPermanent: // the fault is this request's
		return false
	case advice.Kind == retry.KindNeedsOperator:
		own.failures = failuresToTrip
	default:
		own.failures++
	}
	b.cause = err
	if own.tripped() {
		own.restUntil = b.now().Add(max(advice.Wait, restAfterTrip))
	} else if advice.Wait > shortWait {
		own.restUntil = b.now().Add(advice.Wait)
	}
	return own.tripped() != was
}

func (b *breakers) announce(ctx context.Context) {
	b.telling.Lock()
	defer b.telling.Unlock()
	b.mu.Lock()
	down, cause := !slices.ContainsFunc(b.each, func(own breaker) bool { return !own.tripped() }), b.cause
	b.mu.Unlock()
	if down == b.told {
		return
	}
	if b.told = down; !down {
		cause = nil
	}
	b.tell(ctx, cause)
}

// outage is the error while no member is ready, with the time until the first may be tried.
func (b *breakers) outage(cause error) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.each) == 0 {
		return retry.Permanent(fmt.Errorf("%w: none is configured", ErrOutage))
	}
	first := slices.MinFunc(b.each, func(x, y breaker) int { return x.restUntil.Compare(y.restUntil) })
	return retry.Transient(fmt.Errorf("%w: %w", ErrOutage, cmp.Or(cause, b.cause)), max(first.restUntil.Sub(b.now()), 0))
}
