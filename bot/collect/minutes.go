package collect

import (
	"slices"
	"time"

	"daybook/bot/work"
)

// earlyStart is how long before its event a recording may begin.
const earlyStart = 15 * time.Minute

// joinMinutes makes an event and its minutes one meeting, with the event's time and the minutes' link.
// Minutes bear their event's title, so a private one's are dropped, with the action items that link to them.
func joinMinutes(evidence []work.Evidence) []work.Evidence {
	var events []*work.Evidence
	for i, e := range evidence {
		if e.Kind == work.Meeting && !e.AllDay && !isMinutes(e) {
			events = append(events, &evidence[i])
		}
	}
	gone, hiddenLinks := map[string]bool{}, map[string]bool{}
	for _, m := range evidence {
		if !isMinutes(m) {
			continue
		}
		during := func(e *work.Evidence) bool { return m.At.After(e.At.Add(-earlyStart)) && m.At.Before(e.End) }
		tied := func(e *work.Evidence) bool { return len(m.Ties) > 0 && slices.Contains(e.Ties, m.Ties[0]) }
		own := slices.IndexFunc(events, func(e *work.Evidence) bool { return !e.Private && (tied(e) || during(e) && e.Title == m.Title) })
		switch {
		case own >= 0:
			gone[m.ID] = true
			if events[own].URL == "" {
				events[own].URL = m.URL
			}
		case slices.ContainsFunc(events, func(e *work.Evidence) bool { return e.Private && during(e) }):
			gone[m.ID], hiddenLinks[m.URL] = true, true
		}
	}
	return slices.DeleteFunc(evidence, func(e work.Evidence) bool { return gone[e.ID] || e.Kind == work.OpenWork && hiddenLinks[e.URL] })
}

// isMinutes reports whether a meeting is a recording, which leaves its length for its event to count.
func isMinutes(e work.Evidence) bool {
	return e.Kind == work.Meeting && !e.AllDay && !e.Private && e.Minutes == 0 && !e.End.IsZero() && e.URL != ""
}
