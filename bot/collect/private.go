package collect

import (
	"slices"
	"time"

	"daybook/bot/work"
)

// earlyStart is how long before its event a recording may begin.
const earlyStart = 15 * time.Minute

// withoutPrivateMinutes drops the minutes of private events, which bear their titles, and the
// action items that link to them. Minutes that are tied to an open event are that event's.
func withoutPrivateMinutes(evidence []work.Evidence) []work.Evidence {
	var private []work.Evidence
	open := map[string]bool{}
	for _, e := range evidence {
		switch {
		case e.Kind != work.Meeting || e.AllDay || isMinutes(e):
		case e.Private:
			private = append(private, e)
		default:
			for _, tie := range e.Ties {
				open[tie] = true
			}
		}
	}
	hidden := map[string]bool{}
	for _, e := range evidence {
		during := func(event work.Evidence) bool { return e.At.After(event.At.Add(-earlyStart)) && e.At.Before(event.End) }
		if isMinutes(e) && slices.ContainsFunc(private, during) && !slices.ContainsFunc(e.Ties, func(tie string) bool { return open[tie] }) {
			hidden[e.ID], hidden[e.URL] = true, e.URL != ""
		}
	}
	return slices.DeleteFunc(evidence, func(e work.Evidence) bool { return hidden[e.ID] || e.Kind == work.OpenWork && hidden[e.URL] })
}

// isMinutes reports whether a meeting is a recording, which leaves its length for its event to count.
func isMinutes(e work.Evidence) bool {
	return e.Kind == work.Meeting && !e.AllDay && !e.Private && e.Minutes == 0 && !e.End.IsZero() && e.URL != ""
}
