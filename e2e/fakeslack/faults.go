package fakeslack

import (
	"net/http"
	"net/url"
	"time"
)

// Fault is what goes wrong with one Web API call. The zero Fault is nothing.
type Fault struct {
	Status     int // such as 429 or 503
	RetryAfter time.Duration
	Error      string // such as fatal_error
	Cut        bool   // the connection closes without an answer
	Hang       bool   // no answer comes until the caller gives up
	// TakesEffect carries the call out before it fails.
	TakesEffect bool
}

type traffic struct {
	calls  map[string]int
	recent map[string][]time.Time
	queued map[string][]Fault
	chaos  func(method string) Fault
}

// Fail makes a method's next calls fail, one fault each.
func (w *Workspace) Fail(method string, faults ...Fault) {
	defer w.lock()()
	w.traffic.queued[method] = append(w.traffic.queued[method], faults...)
}

// Chaos asks choose about every other call; nil ends it. choose runs under the
// workspace's lock, so it may use a seeded generator but not the workspace.
func (w *Workspace) Chaos(choose func(method string) Fault) {
	defer w.lock()()
	w.traffic.chaos = choose
}

// MakeTooOld closes the edit window of one of the bot's messages.
func (w *Workspace) MakeTooOld(messageID string) error {
	defer w.lock()()
	_, m, err := w.find(messageID)
	if err == nil {
		m.tooOld = true
	}
	return err
}

func (w *Workspace) nextFault(name string, args url.Values) Fault {
	defer w.lock()()
	t := &w.traffic
	t.calls[name]++
	if queue := t.queued[name]; len(queue) > 0 {
		t.queued[name] = queue[1:]
		return queue[0]
	}
	if wait := w.overRate(name, args); wait > 0 {
		w.fault("%s: over the rate limit", name)
		return Fault{Status: http.StatusTooManyRequests, RetryAfter: wait}
	}
	if t.chaos != nil {
		return t.chaos(name)
	}
	return Fault{}
}

// overRate counts a call, or says how early it is.
func (w *Workspace) overRate(name string, args url.Values) time.Duration {
	m, known := w.methods[name]
	if !w.options.RateLimits || !known {
		return 0
	}
	if name == "chat.postMessage" {
		// Slack tolerates a short burst: here, a second message in a channel, but not a third.
		if wait := w.traffic.count(w.conversation(args.Get("channel")), 2, time.Second); wait > 0 {
			return wait
		}
	}
	return w.traffic.count(name, m.perMinute, time.Minute)
}

func (t *traffic) count(key string, limit int, span time.Duration) time.Duration {
	recent := t.recent[key]
	if len(recent) == limit {
		if wait := span - time.Since(recent[0]); wait > 0 {
			return wait
		}
		recent = recent[1:]
	}
	t.recent[key] = append(recent, time.Now())
	return 0
}
