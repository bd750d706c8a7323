package flows

import (
	"time"

	"daybook/bot/workday"
	"daybook/flows/phrase"
	"daybook/flows/words"
	"daybook/store"
)

// spans holds each day's span from when it was first used, so that a change
// of zone or hours never moves work from one day to another.
var spans = store.Declare[workday.Span]("spans", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

const (
	// lateDays is how long late evidence is offered, and how far back days off and plans are carried.
	lateDays = 14
	// maxDays bounds a typed range.
	maxDays = 366
)

// span is a day's stored span, or else its usual one fitted between its stored neighbours.
func (r *reading) span(d workday.Date) workday.Span {
	zone := r.me.Settings.Zone
	if stored, found := spans.Get(r, r.key, string(d)); found {
		return stored.In(zone)
	}
	span := r.me.Settings.Hours.Day(d, zone)
	if before, found := spans.Get(r, r.key, string(d.Add(-1))); found {
		span.From = before.To
	}
	if after, found := spans.Get(r, r.key, string(d.Add(1))); found {
		span.To = after.From
	}
	return workday.Span{From: span.From, To: latest(span.From, span.To)}.In(zone)
}

func (r *reading) spanOf(days workday.Days) workday.Span {
	return workday.Span{From: r.span(days.First).From, To: r.span(days.Last).To}
}

func (t *turn) fixSpan(d workday.Date) {
	if !spans.Has(t, t.key, string(d)) {
		spans.Put(t.step, string(d), t.span(d))
	}
}

// dayOf is the one day that an instant belongs to.
func (r *reading) dayOf(at time.Time) workday.Date {
	d := r.me.Settings.DateOf(at)
	span := r.span(d)
	for at.Before(span.From) {
		d = d.Add(-1)
		span = r.span(d)
	}
	for !at.Before(span.To) {
		d = d.Add(1)
		span = r.span(d)
	}
	return d
}

func (r *reading) today() workday.Date { return r.dayOf(r.now) }

// covered is the days whose work a day's report holds: the day itself and,
// on a working day, the days off just before it.
func (r *reading) covered(d workday.Date) workday.Days {
	days := workday.Only(d)
	for r.me.Works(d) && !r.me.Works(days.First.Add(-1)) && days.Len() <= lateDays {
		days.First = days.First.Add(-1)
	}
	return days
}

// nextAtWork is at itself if the person is working then, and else when they next start.
func (r *reading) nextAtWork(at time.Time) time.Time {
	settings := r.me.Settings
	d := settings.DateOf(at)
	if !at.Before(settings.Hours.Shift(d, settings.Zone).To) {
		d = d.Add(1)
	}
	return latest(at, settings.Hours.Shift(r.me.NextWorkday(d, 1), settings.Zone).From)
}

func (r *reading) atWork(at time.Time) bool { return r.nextAtWork(at).Equal(at) }

// readDays reads typed days, with today for nothing, and explains a refusal.
func (t *turn) readDays(text string, look phrase.Direction) (workday.Days, bool) {
	if text == "" {
		return workday.Only(t.today()), true
	}
	days, err := phrase.Days(text, t.today(), look)
	switch {
	case err != nil:
		t.step.Tell(phrase.Explain(err, t.Localizer))
	case days.Len() > maxDays:
		t.tell("input.too_many_days", words.Arg("Limit", maxDays))
	default:
		return days, true
	}
	return days, false
}

// within selects the rows whose ids start with one of the days.
func within(days workday.Days) store.Range {
	return store.Range{From: string(days.First), To: string(days.Last.Add(1))}
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
