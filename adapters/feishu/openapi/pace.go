package openapi

import (
	"context"
	"errors"
	"maps"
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

const (
	longestBlock = 2 * time.Second
	// transit allows for calls that leave evenly and arrive in a bunch.
	transit = 100 * time.Millisecond
)

// pacer keeps sliding windows, since a token bucket lets twice its burst through in one span.
type pacer struct {
	mu      sync.Mutex
	windows map[Limit][]time.Time // when each recent call stops counting, soonest first
	swept   time.Time
}

func (p *pacer) wait(ctx context.Context, limits ...Limit) error {
	for giveUp := time.Now().Add(longestBlock); ; {
		now := time.Now()
		wait := p.take(now, limits)
		if wait <= 0 {
			return nil
		}
		if now.Add(wait).After(giveUp) {
			return retry.Snooze(errors.New("feishu: keeping to the rate limit"), wait)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// take counts a call against every limit, or against none and says how long to wait.
func (p *pacer) take(now time.Time, limits []Limit) (wait time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.windows == nil {
		p.windows = map[Limit][]time.Time{}
	}
	if now.Sub(p.swept) > time.Minute {
		p.swept = now
		maps.DeleteFunc(p.windows, func(_ Limit, ends []time.Time) bool { return now.After(ends[len(ends)-1]) })
	}
	for _, limit := range limits {
		if ends := p.windows[limit]; limit.Calls > 0 && len(ends) == limit.Calls {
			wait = max(wait, ends[0].Sub(now))
		}
	}
	for _, limit := range limits {
		if wait == 0 && limit.Calls > 0 {
			ends := append(p.windows[limit], now.Add(limit.Per+transit))
			p.windows[limit] = ends[max(len(ends)-limit.Calls, 0):]
		}
	}
	return wait
}
