package engine

import (
	"slices"
	"time"

	"daybook/bot/work"
	"daybook/bot/workday"
)

// OnTime is how late a scheduled run may be and still go ahead as usual.
const OnTime = time.Hour

// NextAtWork is at itself if the person is working then, and else when they next start.
func (v *View) NextAtWork(at time.Time) time.Time {
	settings := v.Me.Settings
	d := settings.DateOf(at)
	if !at.Before(settings.Hours.Shift(d, settings.Zone).To) {
		d = d.Add(1)
	}
	return Latest(at, settings.Hours.Shift(v.Me.NextWorkday(d, 1), settings.Zone).From)
}

// AtWork reports whether a time falls in the person's hours on a working day.
func (v *View) AtWork(at time.Time) bool { return v.NextAtWork(at).Equal(at) }

// LastWorkday is the person's last working day before a date.
func (v *View) LastWorkday(before workday.Date) workday.Days {
	return workday.Only(v.Me.NextWorkday(before.Add(-1), -1))
}

// GoAway records leave for some days, and drops leave that ended over MaxDays ago.
func (t *Tx) GoAway(days workday.Days) {
	forgotten := t.Today().Add(-MaxDays)
	t.ChangePerson(func(p *work.Person) {
		p.Away = append(slices.DeleteFunc(p.Away, func(d workday.Days) bool { return d.Last < forgotten || d == days }), days)
	})
}

// OnLeave reports whether a calendar or an approval has the person out for the whole of a day's hours.
func (v *View) OnLeave(day workday.Date, evidence []work.Evidence) bool {
	shift := v.Me.Settings.Hours.Shift(day, v.Me.Settings.Zone)
	return slices.ContainsFunc(evidence, func(e work.Evidence) bool {
		if e.AllDay {
			return e.Kind == work.Leave && workday.DateOf(e.At) <= day && day < workday.DateOf(e.End.In(e.At.Location()))
		}
		return e.Kind == work.Leave && !e.At.After(shift.From) && !e.End.Before(shift.To)
	})
}

// ChangeCheckIn edits the person's check-in record for a day.
func (t *Tx) ChangeCheckIn(day workday.Date, edit func(*work.CheckIn)) {
	t.FixSpan(day)
	c, _ := work.CheckIns.Get(t, t.Key, string(day))
	edit(&c)
	work.CheckIns.Put(t.Step, string(day), c)
}
