package openapi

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

const longestBlock = 2 * time.Second

// pacer keeps sliding windows, since a token bucket lets twice its burst through in one span.
// A call counts from when it ends, which is the latest that Feishu can have seen it.
type pacer struct {
	mu      sync.Mutex
	windows map[Limit][]*time.Time // when the latest calls ended; zero while one is under way
	swept   time.Time
}

// wait returns once a call may start. The caller calls done when it has ended.
func (p *pacer) wait(ctx context.Context, limits ...Limit) (done func(), err error) {
	ended := new(time.Time)
	for giveUp := time.Now().Add(longestBlock); ; {
		wait := p.take(ended, limits)
		if wait <= 0 {
			return func() {
				p.mu.Lock()
				defer p.mu.Unlock()
				*ended = time.Now()
			}, nil
		}
		if time.Until(giveUp) < wait {
			return nil, retry.Snooze(errors.New("feishu: keeping to the rate limit"), wait)
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// take counts a call against every limit, or against none and says how long to wait.
func (p *pacer) take(call *time.Time, limits []Limit) (wait time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.windows == nil {
		p.windows = map[Limit][]*time.Time{}
	}
	if time.Since(p.swept) > time.Minute {
		p.swept = time.Now()
		maps.DeleteFunc(p.windows, func(limit Limit, calls []*time.Time) bool {
			return !slices.ContainsFunc(calls, func(ended *time.Time) bool { return limit.remains(*ended) > 0 })
		})
	}
	for _, limit := range limits {
		if calls := p.windows[limit]; limit.Calls > 0 && len(calls) == limit.Calls {
			wait = max(wait, limit.remains(*calls[0]))
		}
	}
	for _, limit := range limits {
		if wait == 0 && limit.Calls > 0 {
			calls := append(p.windows[limit], call)
			p.windows[limit] = calls[max(len(calls)-limit.Calls, 0):]
		}
	}
	return wait
}

// remains is how much longer a call counts, at the least.
func (l Limit) remains(ended time.Time) time.Duration {
	if ended.IsZero() {
		return l.Per
	}
	return l.Per - time.Since(ended)
}
