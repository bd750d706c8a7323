package engine

import (
	"time"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/phrase"
	"daybook/flows/words"
	"daybook/store"
)

// spans holds each day's span from when it was first used, so that a change
// of zone or hours never moves work from one day to another.
var spans = store.Declare[workday.Span]("spans", store.Policy{Owner: store.Person, Keep: work.KeepReports, Age: store.DateID, Erase: store.Deleted})

const (
	// LateDays is how long late evidence is offered, and how far back days off and plans are carried.
	LateDays = 14
	// MaxDays bounds a typed range.
	MaxDays = 366
)

// KeepRecent is the retention of working state. It is longer than LateDays in every zone.
var KeepRecent = store.Days(LateDays + 2)

// Span is a day's stored span, or else its usual one fitted between its stored neighbours.
func (v *View) Span(d workday.Date) workday.Span {
	zone := v.Me.Settings.Zone
	if v.isFixed(d) {
		return v.fixed.span.In(zone)
	}
	span := v.Me.Settings.Hours.Day(d, zone)
	if before, found := spans.Get(v, v.Key, string(d.Add(-1))); found {
		span.From = before.To
	}
	if after, found := spans.Get(v, v.Key, string(d.Add(1))); found {
		span.To = after.From
	}
	return workday.Span{From: span.From, To: Latest(span.From, span.To)}.In(zone)
}

// isFixed reports whether a day's span is stored, and if so holds it in v.fixed. A stored span never changes.
func (v *View) isFixed(d workday.Date) bool {
	if d != "" && v.fixed.day == d {
		return true
	}
	span, found := spans.Get(v, v.Key, string(d))
	if found {
		v.fixed = daySpan{d, span}
	}
	return found
}

type daySpan struct {
	day  workday.Date
	span workday.Span
}

// SpanOf is the time from the start of the first day to the end of the last.
func (v *View) SpanOf(days workday.Days) workday.Span {
	if days.Single() {
		return v.Span(days.First)
	}
	return workday.Span{From: v.Span(days.First).From, To: v.Span(days.Last).To}
}

// FixSpan stores a day's span, so that later changes of zone or hours leave it alone.
func (t *Tx) FixSpan(d workday.Date) {
	if !t.isFixed(d) {
		spans.Put(t.Step, string(d), t.Span(d))
	}
}

// DayOf is the one day that an instant belongs to.
func (v *View) DayOf(at time.Time) workday.Date {
	d := v.Me.Settings.DateOf(at)
	span := v.Span(d)
	for at.Before(span.From) {
		d = d.Add(-1)
		span = v.Span(d)
	}
	for !at.Before(span.To) {
		d = d.Add(1)
		span = v.Span(d)
	}
	return d
}

// Today is the person's current day, which need not be the calendar date.
func (v *View) Today() workday.Date { return v.DayOf(v.Now) }

// Covered is the days whose work a day's report holds: the day itself and,
// on a working day, the days off just before it.
func (v *View) Covered(d workday.Date) workday.Days {
	days := workday.Only(d)
	for v.Me.Works(d) && !v.Me.Works(days.First.Add(-1)) && days.Len() <= LateDays {
		days.First = days.First.Add(-1)
	}
	return days
}

// ReadDays parses typed days; empty text means today. If it cannot, it tells the person why and returns false.
func (t *Tx) ReadDays(text string, direction phrase.Direction) (workday.Days, bool) {
	if text == "" {
		return workday.Only(t.Today()), true
	}
	days, err := phrase.Days(text, t.Today(), direction)
	switch {
	case err != nil:
		t.Step.Tell(phrase.Explain(err, t.Localizer))
	case days.Len() > MaxDays:
		t.Tell("input.too_many_days", words.Arg("Limit", MaxDays))
	default:
		return days, true
	}
	return days, false
}

// Within selects the rows whose ids start with one of the days.
func Within(days workday.Days) store.Range {
	return store.Range{From: string(days.First), To: string(days.Last.Add(1))}
}

// Latest returns the later of two times.
func Latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// SpanOfDays is the time that a person's days cover.
func (e *Engine) SpanOfDays(r store.Reader, person work.PersonID, days workday.Days) workday.Span {
	return e.ViewOf(r, person, e.Bot.Now()).SpanOf(days)
}
