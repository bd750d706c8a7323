package bot

import (
	"slices"
	"time"

	"daybook/bot/textutil"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/store"
)

// KeepTraces is how long traces last.
var KeepTraces = store.Retention{Setting: "trace_days"}

// maxTraceText is far above a day's prompt, and keeps a team's yearly roll-up from becoming one huge row.
const maxTraceText = 128 << 10

// Traces holds each step's entries under its key, in order of time.
var Traces = store.Declare[Traced]("traces", store.Policy{
	Owner: store.Any, Keep: KeepTraces, Age: store.StampID, Erase: store.Deleted,
	Redact: blankIfAbout,
})

// Traced is what one step added to a trace.
type Traced struct {
	ID      string        `json:"id"`
	Entries []trace.Entry `json:"entries"`
	// About is the other people whose work the texts may hold.
	About []work.PersonID `json:"about,omitempty"`
}

// traceAt returns the trace id for a job due at a time. A timer gets a new one,
// or a routine's runs, each of which sets the next, would share one for ever.
func (s *Step) traceAt(due time.Time) string {
	if due.Sub(s.Now) > time.Minute {
		return trace.NewID()
	}
	return s.TraceID
}

func (s *Step) keepTrace(earlier []trace.Entry) {
	traced := Traced{ID: s.TraceID, Entries: slices.Concat(earlier, s.entries)}
	for i, entry := range traced.Entries {
		if entry.Text != "" {
			traced.Entries[i].Text, traced.About = textutil.Clip(entry.Text, maxTraceText), s.about
		}
	}
	if len(traced.Entries) > 0 {
		Traces.Put(s, s.NextID(string(Traces), s.Now), traced)
	}
}

// Blank takes the texts out, and reports whether there were any.
func (t *Traced) Blank() (changed bool) {
	for i, entry := range t.Entries {
		t.Entries[i].Text, changed = "", changed || entry.Text != ""
	}
	t.About = nil
	return changed
}

var blankIfAbout = store.RedactIf(func(person store.Key, t *Traced) bool {
	return slices.Contains(t.About, work.PersonID(person)) && t.Blank()
})
