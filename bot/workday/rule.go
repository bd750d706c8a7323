package workday

import (
	"slices"
	"time"
)

// Rule is some days with either times or an interval; or else a cron expression.
// A time of 24:00 or later falls on the following date.
type Rule struct {
	On    DayRule  `json:"on,omitzero"`
	At    []Clock  `json:"at,omitempty"`
	Every Interval `json:"every,omitzero"`
	Cron  string   `json:"cron,omitempty"`
}

// Interval repeats from From up to and including To, afresh each day.
type Interval struct {
	Minutes int   `json:"minutes"`
	From    Clock `json:"from"`
	To      Clock `json:"to"`
}

// AllDay is the interval that counts from midnight.
func AllDay(minutes int) Interval { return Interval{minutes, 0, wholeDay - 1} }

// Period is the run of days that DayRule.Nth counts in.
type Period string

// The periods.
const (
	OfWeek  Period = "week"
	OfMonth Period = "month"
)

// DayRule picks days. Each field that is set narrows the choice, so the zero value is every day.
type DayRule struct {
	Weekdays []time.Weekday `json:"weekdays,omitempty"`
	Working  bool           `json:"working,omitempty"` // only the calendar's working days
	// Nth keeps these positions among such days in each period: 1 is the first, -1 the last.
	Nth []int  `json:"nth,omitempty"`
	Of  Period `json:"of,omitempty"`
	// Weeks keeps one week in so many, counted from the week of Start, and nothing before Start.
	Weeks int  `json:"weeks,omitempty"`
	Start Date `json:"start,omitempty"`
}

// clocks are the rule's times, counted from the midnight of the day that they belong to.
func (r Rule) clocks(cal Calendar) []Clock {
	clocks := slices.Clone(r.At)
	for clock := r.Every.From; r.Every.Minutes > 0 && clock <= r.Every.To; clock += Clock(r.Every.Minutes) {
		clocks = append(clocks, clock)
	}
	for i, clock := range clocks {
		switch {
		case !r.On.Working || clock >= wholeDay:
		case clock < cal.DayStart:
			clocks[i] += wholeDay
		case clock >= cal.DayStart+wholeDay:
			clocks[i] -= wholeDay
		}
	}
	return clocks
}

// timesOn is the times that fall on a date, in order: its own, and those that spill over from its neighbours.
func (r DayRule) timesOn(date Date, clocks []Clock, cal Calendar) []Clock {
	var times []Clock
	for shift := -1; shift <= 1; shift++ {
		before := len(times)
		for _, clock := range clocks {
			clock += Clock(shift) * wholeDay
			if 0 <= clock && clock < wholeDay {
				times = append(times, clock)
			}
		}
		if len(times) > before && !r.Picks(date.Add(shift), cal) {
			times = times[:before]
		}
	}
	slices.Sort(times)
	return times
}

// Picks reports whether d is one of the rule's days.
func (r DayRule) Picks(d Date, cal Calendar) bool {
	if !r.counts(d, cal) {
		return false
	}
	if r.Weeks > 1 && (d < r.Start || d.Since(r.Start.Week().First)/7%r.Weeks != 0) {
		return false
	}
	if len(r.Nth) == 0 {
		return true
	}
	period := d.Month()
	if r.Of == OfWeek {
		period = d.Week()
	}
	return slices.ContainsFunc(r.Nth, func(n int) bool { return r.isNth(d, n, period, cal) })
}

// isNth counts from d towards the end of the period that n is counted from.
func (r DayRule) isNth(d Date, n int, period Days, cal Calendar) bool {
	step, others, room := -1, n-1, d.Since(period.First)
	if n < 0 {
		step, others, room = 1, -n-1, period.Last.Since(d)
	}
	for distance := 1; distance <= room && others >= 0; distance++ {
		if r.counts(d.Add(step*distance), cal) {
			others--
		}
	}
	return others == 0
}

func (r DayRule) counts(d Date, cal Calendar) bool {
	return (len(r.Weekdays) == 0 || slices.Contains(r.Weekdays, d.Weekday())) && (!r.Working || cal.Works(d))
}
