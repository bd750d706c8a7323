package slack

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"daybook/store/retry"
)

// Windows are 3% longer than Slack's, for calls that overtake each other on the way.
const (
	second = 1030 * time.Millisecond
	minute = 60 * second
)

// perMinute is a method's documented rate.
func perMinute(method string) int {
	switch method {
	case "users.list", "conversations.list":
		return 20
	case "users.info", "conversations.members", "views.publish", "files.getUploadURLExternal", "files.completeUploadExternal":
		return 100
	case "chat.postMessage", "auth.test":
		return 300 // "several hundred"
	}
	return 50
}

// A pacer keeps calls within Slack's rates. It counts over a sliding window, because
// a token bucket either wastes the first minute's allowance or spends it twice.
// A nil pacer lets everything through.
type pacer struct {
	replicas func() int // how many pacers share each method's rate; nil means one

	mu      sync.Mutex
	methods map[string]*window
	free    map[string]time.Time // when each conversation takes its next message
}

type window struct {
	calls  []turn // the latest, as many as a minute allows
	paused time.Time
}

type turn struct {
	at           time.Time
	conversation string
}

// until is how long it is before fewer than limit of the calls that count lie within the last minute.
func (w *window) until(now time.Time, limit int, counts func(turn) bool) time.Duration {
	for _, call := range slices.Backward(w.calls) {
		if counts(call) {
			if limit--; limit <= 0 {
				return call.at.Add(minute).Sub(now)
			}
		}
	}
	return 0
}

func newPacer(replicas func() int) *pacer {
	return &pacer{replicas: replicas, methods: map[string]*window{}, free: map[string]time.Time{}}
}

// wait takes a turn, or advises a snooze if that is further off than timeout.
func (p *pacer) wait(ctx context.Context, timeout time.Duration, method, conversation string) error {
	if p == nil {
		return nil
	}
	for deadline := time.Now().Add(timeout); ; {
		wait := p.take(method, conversation)
		if wait <= 0 {
			return nil
		}
		if wait > time.Until(deadline) {
			return retry.Snooze(fmt.Errorf("slack %s: waiting for the rate limit", method), wait)
		}
		if err := sleep(ctx, wait); err != nil {
			return err
		}
	}
}

// take counts a call if it may go now, and otherwise says how long until it may.
func (p *pacer) take(method, conversation string) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	now, w := time.Now(), p.window(method)
	share, posting := p.share(method), method == "chat.postMessage"
	wait := max(w.paused.Sub(now), w.until(now, share, func(turn) bool { return true }))
	if posting {
		wait = max(wait, p.free[conversation].Sub(now))
	} else if strings.HasPrefix(conversation, "D") { // one person's DM leaves half for everyone else
		wait = max(wait, w.until(now, share/2, func(t turn) bool { return t.conversation == conversation }))
	}
	if wait > 0 {
		return wait
	}
	if w.calls = append(w.calls, turn{now, conversation}); len(w.calls) > perMinute(method) {
		w.calls = w.calls[1:]
	}
	if posting && conversation != "" {
		p.free[conversation] = now.Add(second)
	}
	return 0
}

// share is this replica's part of a method's rate.
func (p *pacer) share(method string) int {
	if p.replicas == nil {
		return perMinute(method)
	}
	return max(perMinute(method)/max(p.replicas(), 1), 1)
}

// pause holds a method back for everyone, as Slack asked.
func (p *pacer) pause(method string, d time.Duration) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if w, until := p.window(method), time.Now().Add(d); until.After(w.paused) {
		w.paused = until
	}
}

func (p *pacer) window(method string) *window {
	if p.methods[method] == nil {
		p.methods[method] = &window{}
	}
	return p.methods[method]
}
