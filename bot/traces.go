package bot

import (
	"slices"
	"time"

	"daybook/bot/trace"
	"daybook/store"
)

// Traces holds each step's entries under its key, in order of time.
var Traces = store.Declare[Traced]("traces", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

// Traced is what one step added to a trace.
type Traced struct {
	ID      string        `json:"id"`
	Entries []trace.Entry `json:"entries"`
}

// traceAt gives a timer a trace of its own. Each run of a routine sets the next, and they would else share one for ever.
func (s *Step) traceAt(due time.Time) string {
	if due.Sub(s.Now) > time.Minute {
		return trace.NewID()
	}
	return s.TraceID
}

func (s *Step) keepTrace(earlier []trace.Entry) {
	if len(earlier)+len(s.entries) > 0 {
		Traces.Put(s, s.NextID(string(Traces), s.Now), Traced{s.TraceID, slices.Concat(earlier, s.entries)})
	}
}

// NextID is an unused id in a table of the step's key that sorts at t, after
// any rows already made for t.
func (s *Step) NextID(table string, t time.Time) string {
	for ; ; t = t.Add(time.Nanosecond) {
		if _, taken := s.Get(table, s.Key(), store.Stamp(t)); !taken {
			return store.Stamp(t)
		}
	}
}
