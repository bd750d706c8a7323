// Package trace follows one event through every job, record and log line that it causes.
package trace

import (
	"context"
	"crypto/rand"
	"strings"
	"sync"
	"time"
)

// Stage is the part of a run that an entry describes.
type Stage string

// The stages.
const (
	Trigger  Stage = "trigger"
	Job      Stage = "job"
	Source   Stage = "source"
	Input    Stage = "input" // what drafting was given, as JSON, for replay
	Prompt   Stage = "prompt"
	Model    Stage = "model" // one call: its tokens, time and kind of error
	Reply    Stage = "reply"
	Verdict  Stage = "verdict"
	Tool     Stage = "tool"
	State    Stage = "state"
	Drafted  Stage = "drafted"  // its Outcome is the mode
	Archived Stage = "archived" // its Outcome is edited or unedited
	Delivery Stage = "delivery"
)

// Entry is one line of a run's timeline. Only Text may hold what a person or a model wrote.
type Entry struct {
	At        time.Time     `json:"at"`
	Stage     Stage         `json:"stage"`
	Name      string        `json:"name,omitempty"`
	Outcome   string        `json:"outcome,omitempty"`
	Error     string        `json:"error,omitempty"`
	Count     int           `json:"count,omitempty"`
	Attempt   int           `json:"attempt,omitempty"`
	Took      time.Duration `json:"took,omitempty"`
	Waited    time.Duration `json:"waited,omitempty"` // in the queue
	TokensIn  int           `json:"tokens_in,omitempty"`
	TokensOut int           `json:"tokens_out,omitempty"`
	Text      string        `json:"text,omitempty"` // masked
}

// Run gathers the entries of one event or job attempt until they are stored.
type Run struct {
	ID  string
	now func() time.Time

	mu      sync.Mutex
	entries []Entry
}

type runKey struct{}

// NewID returns a trace id that is short enough to read out.
func NewID() string { return strings.ToLower(rand.Text()[:12]) }

// Start returns a context whose entries go to a new Run.
func Start(ctx context.Context, id string, now func() time.Time) (context.Context, *Run) {
	run := &Run{ID: id, now: now}
	return context.WithValue(ctx, runKey{}, run), run
}

// ID is the context's trace id, if it has one.
func ID(ctx context.Context) string {
	if run, ok := ctx.Value(runKey{}).(*Run); ok {
		return run.ID
	}
	return ""
}

// Add records an entry, if the context is traced.
func Add(ctx context.Context, entry Entry) {
	if run, ok := ctx.Value(runKey{}).(*Run); ok {
		entry.At = run.now()
		run.mu.Lock()
		defer run.mu.Unlock()
		run.entries = append(run.entries, entry)
	}
}

// Take removes and returns the entries so far.
func (r *Run) Take() []Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	entries := r.entries
	r.entries = nil
	return entries
}

// Restore puts back entries that were taken but could not be stored.
func (r *Run) Restore(entries []Entry) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.entries = append(entries, r.entries...)
}
