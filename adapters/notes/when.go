package notes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"daybook/bot/workday"
)

// A when is what a note says of its date and time.
type when struct {
	date workday.Date
	// candidates lists what an unclear date could mean: "2026-03-04", or "-03-04" in any year.
	candidates []string
	written    string

	timed       bool
	open, close workday.Clock
	zone        *time.Location // nil is the reader's
}

// readWhen reads a date and the time after it. A bare midnight is how tools write a date.
func readWhen(text string, year int) when {
	w, _, after := readDate(text, year)
	for _, layout := range []string{time.RFC3339, "2006-01-02 15:04:05 -0700", "2006-01-02 15:04:05Z07:00", "2006-01-02T15:04Z07:00"} {
		if t, err := time.Parse(layout, text); err == nil {
			_, offset := t.Zone()
			w.zone, after = time.FixedZone("", offset), t.Format("15:04")
		}
	}
	w.readTime(after)
	if w.open == 0 && w.close == 0 {
		w.timed, w.zone = false, nil
	}
	return w
}

func (w when) found() bool     { return w.written != "" }
func (w when) ambiguous() bool { return len(w.candidates) > 0 }

func (w when) ambiguityError() error {
	return fmt.Errorf("the date %q could mean more than one day: write it like 2026-03-10", w.written)
}

func (w when) mayBeIn(span workday.Span) bool {
	for date := range (workday.Days{First: workday.DateOf(span.From), Last: workday.DateOf(span.To)}).Each() {
		if date == w.date || slices.ContainsFunc(w.candidates, func(maybe string) bool { return strings.HasSuffix(string(date), maybe) }) {
			if span.Contains((when{date: date}).place(span.From).From) {
				return true
			}
		}
	}
	return false
}

// place puts a note in time, for a reader whose days begin at the time of day that dayStart
// shows. A note with no time goes at the start of their day of that date, so it is in no other.
func (w when) place(dayStart time.Time) workday.Span {
	reader := dayStart.Location()
	if w.timed {
		zone := cmp.Or(w.zone, reader)
		return workday.Span{From: w.date.At(w.open, zone), To: w.date.At(w.close, zone)}.In(reader)
	}
	// The day of someone who starts work just after midnight begins the evening before.
	date, clock := w.date, workday.ClockOf(dayStart)
	if clock >= workday.ClockAt(20, 0) {
		date = date.Add(-1)
	}
	at := date.At(clock, reader).Add(dayStart.Sub(dayStart.Truncate(time.Minute)))
	return workday.Span{From: at, To: at}
}
