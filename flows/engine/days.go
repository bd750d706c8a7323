package engine

import (
	"slices"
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

// KeepRecent outlasts LateDays in every zone.
var KeepRecent = store.Days(LateDays + 2)

// Span is a day's stored span, or else its usual one fitted between its stored neighbours.
func (r *View) Span(d workday.Date) workday.Span {
	zone := r.Me.Settings.Zone
	if stored, found := spans.Get(r, r.Key, string(d)); found {
		return stored.In(zone)
	}
	span := r.Me.Settings.Hours.Day(d, zone)
	if before, found := spans.Get(r, r.Key, string(d.Add(-1))); found {
		span.From = before.To
	}
	if after, found := spans.Get(r, r.Key, string(d.Add(1))); found {
		span.To = after.From
	}
	return workday.Span{From: span.From, To: Latest(span.From, span.To)}.In(zone)
}

func (r *View) SpanOf(days workday.Days) workday.Span {
	return workday.Span{From: r.Span(days.First).From, To: r.Span(days.Last).To}
}

func (t *Tx) FixSpan(d workday.Date) {
	if !spans.Has(t, t.Key, string(d)) {
		spans.Put(t.Step, string(d), t.Span(d))
	}
}

// DayOf is the one day that an instant belongs to.
func (r *View) DayOf(at time.Time) workday.Date {
	d := r.Me.Settings.DateOf(at)
	span := r.Span(d)
	for at.Before(span.From) {
		d = d.Add(-1)
		span = r.Span(d)
	}
	for !at.Before(span.To) {
		d = d.Add(1)
		span = r.Span(d)
	}
	return d
}

func (r *View) Today() workday.Date { return r.DayOf(r.Now) }

// Covered is the days whose work a day's report holds: the day itself and,
// on a working day, the days off just before it.
func (r *View) Covered(d workday.Date) workday.Days {
	days := workday.Only(d)
	for r.Me.Works(d) && !r.Me.Works(days.First.Add(-1)) && days.Len() <= LateDays {
		days.First = days.First.Add(-1)
	}
	return days
}

// NextAtWork is at itself if the person is working then, and else when they next start.
func (r *View) NextAtWork(at time.Time) time.Time {
	settings := r.Me.Settings
	d := settings.DateOf(at)
	if !at.Before(settings.Hours.Shift(d, settings.Zone).To) {
		d = d.Add(1)
	}
	return Latest(at, settings.Hours.Shift(r.Me.NextWorkday(d, 1), settings.Zone).From)
}

func (r *View) AtWork(at time.Time) bool { return r.NextAtWork(at).Equal(at) }

// ReadDays reads typed days, with today for nothing, and explains a refusal.
func (t *Tx) ReadDays(text string, look phrase.Direction) (workday.Days, bool) {
	if text == "" {
		return workday.Only(t.Today()), true
	}
	days, err := phrase.Days(text, t.Today(), look)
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

func Latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func (t *Tx) GoAway(days workday.Days) {
	forgotten := t.Today().Add(-MaxDays)
	t.ChangePerson(func(p *work.Person) {
		p.Away = append(slices.DeleteFunc(p.Away, func(d workday.Days) bool { return d.Last < forgotten || d == days }), days)
	})
}

// OnLeave reports whether a calendar or an approval has the person out for the whole of a day's hours.
func (r *View) OnLeave(day workday.Date, evidence []work.Evidence) bool {
	shift := r.Me.Settings.Hours.Shift(day, r.Me.Settings.Zone)
	return slices.ContainsFunc(evidence, func(e work.Evidence) bool {
		if e.AllDay {
			return e.Kind == work.Leave && workday.DateOf(e.At) <= day && day < workday.DateOf(e.End.In(e.At.Location()))
		}
		return e.Kind == work.Leave && !e.At.After(shift.From) && !e.End.Before(shift.To)
	})
}

func (r *View) LastWorkday(before workday.Date) workday.Days {
	return workday.Only(r.Me.NextWorkday(before.Add(-1), -1))
}

// OnTime is how late a run may be and still go out as if nothing had happened.
const OnTime = time.Hour

// ChangeCheckIn edits the person's check-in record for a day.
func (t *Tx) ChangeCheckIn(day workday.Date, edit func(*work.CheckIn)) {
	t.FixSpan(day)
	c, _ := work.CheckIns.Get(t, t.Key, string(day))
	edit(&c)
	work.CheckIns.Put(t.Step, string(day), c)
}
