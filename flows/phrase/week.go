package phrase

import (
	"slices"
	"time"

	"daybook/bot/workday"
)

// weekdays is a set, with a bit for each day from Monday (1) to Sunday (7).
type weekdays uint8

const (
	mondayToFriday weekdays = 0b0011_1110
	saturday       weekdays = 0b0100_0000
	allWeek        weekdays = 0b1111_1110
)

// list is the days from Monday on.
func (w weekdays) list() (days []time.Weekday) {
	for day := 1; day <= 7; day++ {
		if w&(1<<day) != 0 {
			days = append(days, time.Weekday(day%7))
		}
	}
	return days
}

// weekdays reads days of the week and runs of them, joined by the kinds in links. Sunday to Thursday wraps.
func (p *parser) weekdays(links string) (set weekdays) {
	for pattern := "weekday|weekend"; ; pattern = links + "? and? weekday|weekend" {
		m := p.take(pattern)
		if m == nil {
			return set
		}
		run := weekdayBounds(m[len(m)-1])
		// Mon-Wed-Fri is a list, not two runs.
		if p.peek("dash weekday dash weekday") {
			for p.match(&m, "dash weekday") {
				set |= 1 << m[1].n
			}
		} else if p.match(&m, "to|dash weekday") {
			p.require(m[1].n != run[0], Conflict)
			run[1] = m[1].n
		}
		for day := run[0]; day != run[1]; day = day%7 + 1 {
			set |= 1 << day
		}
		set |= 1 << run[1]
	}
}

// Week reads the days that someone works. Alternate Saturdays need one that is worked, or one that is not.
func Week(text string, today workday.Date) (workday.Week, error) {
	return read(text, today, "week", func(p *parser) workday.Week {
		if !p.peek("every other") {
			p.accept("every? week? from|on?")
		}
		var days weekdays
		switch {
		case p.accept("day"):
			days = allWeek
		case p.accept("workday|fivedays"):
			days = mondayToFriday
		case p.accept("sixdays"):
			days = mondayToFriday | saturday
		}
		p.accept("and")
		days |= p.weekdays("comma|slash")
		if p.accept("comma? except") {
			days &^= p.weekdays("comma|slash")
		}
		p.accept("worked")
		var week workday.Week
		if p.accept("comma? and? alternating") || p.attempt(func() bool {
			m := p.take("comma? and? every other weekday")
			return m != nil && m[len(m)-1].n == 6
		}) {
			days &^= saturday
			if days == 0 {
				days = mondayToFriday
			}
			week.AlternateSaturday = p.workedSaturday()
		}
		p.require(days != 0, Unread)
		week.Days = days.list()
		return week
	})
}

// workedSaturday reads "starting 7 March", 本周六上班 or 下周双休.
func (p *parser) workedSaturday() workday.Date {
	p.skip("comma|from|starting|on")
	off := p.has("off|fivedays")
	p.tokens = slices.DeleteFunc(slices.Clone(p.tokens), func(t token) bool { return t.is("worked|sixdays|off|fivedays|starting") })
	p.require(len(p.tokens) > 0, WhichSaturday)
	days := p.single(Future)
	day := days.Last.Week().First.Add(5)
	p.require(days.Contains(day) && days.Len() <= 7, WhichSaturday)
	if off {
		return day.Add(7)
	}
	return day
}
