// Package ratelimit keeps calls within limits of the form "so many in any minute".
//
// It counts over sliding windows. A token bucket, such as golang.org/x/time/rate,
// either leaves the first minute's allowance unused or lets it through twice.
package ratelimit

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"daybook/store/retry"
)

// Limit allows Calls to Subject in any span of Per. The zero Limit allows everything.
type Limit struct {
	Subject string
	Calls   int
	Per     time.Duration
}

// Share is one replica's part of the calls that all replicas may make together. A nil replicas means one.
func Share(calls int, replicas func() int) int {
	if replicas == nil {
		return calls
	}
	return max(calls/max(replicas(), 1), 1)
}

// Limiter is safe for concurrent use. The zero Limiter is ready.
type Limiter struct {
	mu     sync.Mutex
	calls  map[window][]*call // oldest first
	paused map[string]time.Time
	swept  time.Time
}

// window leaves out Limit.Calls, so that past calls still count when a replica's share changes.
type window struct {
	subject string
	per     time.Duration
}

type call struct {
	ended time.Time // zero while it is under way
}

// remaining is how much longer the call counts in a window, at the least.
func (c *call) remaining(per time.Duration) time.Duration {
	if c.ended.IsZero() {
		return per
	}
	return per - time.Since(c.ended)
}

// Wait returns once a call may start, or advises a snooze if that is further off than timeout.
// The call leaves each window one Per after done is called.
func (l *Limiter) Wait(ctx context.Context, timeout time.Duration, limits ...Limit) (done func(), err error) {
	c, deadline := &call{}, time.Now().Add(timeout)
	for {
		wait := l.take(c, limits)
		if wait == 0 {
			return func() { l.end(c) }, nil
		}
		if wait > time.Until(deadline) {
			return nil, retry.Snooze(errors.New("waiting for the rate limit"), wait)
		}
		if !retry.Sleep(ctx, wait) {
			return nil, ctx.Err()
		}
	}
}

// Pause holds back every call to a subject, as after a Retry-After.
func (l *Limiter) Pause(subject string, d time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.paused == nil {
		l.paused = map[string]time.Time{}
	}
	if until := time.Now().Add(d); until.After(l.paused[subject]) {
		l.paused[subject] = until
	}
}

// take counts a call against every limit, or against none and says how long to wait.
func (l *Limiter) take(c *call, limits []Limit) (wait time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.sweep()
	for _, limit := range limits {
		wait = max(wait, time.Until(l.paused[limit.Subject]))
		calls := l.calls[window{limit.Subject, limit.Per}]
		if limit.Calls > 0 && len(calls) >= limit.Calls {
			wait = max(wait, calls[len(calls)-limit.Calls].remaining(limit.Per))
		}
	}
	if wait > 0 {
		return wait
	}
	if l.calls == nil {
		l.calls = map[window][]*call{}
	}
	for _, limit := range limits {
		w := window{limit.Subject, limit.Per}
		calls := l.calls[w]
		for len(calls) > 0 && calls[0].remaining(w.per) <= 0 {
			calls = calls[1:]
		}
		l.calls[w] = append(calls, c)
	}
	return 0
}

func (l *Limiter) end(c *call) {
	l.mu.Lock()
	defer l.mu.Unlock()
	c.ended = time.Now()
}

// sweep forgets idle windows, at most once a minute.
func (l *Limiter) sweep() {
	if time.Since(l.swept) < time.Minute {
		return
	}
	l.swept = time.Now()
	maps.DeleteFunc(l.calls, func(w window, calls []*call) bool {
		return !slices.ContainsFunc(calls, func(c *call) bool { return c.remaining(w.per) > 0 })
	})
}
