package phrase

import (
	"time"

	"daybook/bot/workday"
)

// cycle is how often a dateSpec recurs. A later cycle is more specific.
type cycle int

const (
	weekly cycle = iota
	monthly
	yearly
	once
)

func (s dateSpec) cycle() cycle {
	switch {
	case s.year != 0 || s.fixed.First != "":
		return once
	case s.month != 0 || s.week != 0:
		return yearly
	case s.day != 0:
		return monthly
	default:
		return weekly
	}
}

// complete reads "next" and "last" now that the rest is known, and refuses parts that do not fit together.
func (p *parser) complete(s *dateSpec) {
	fixed := s.fixed.First != ""
	inMonth := s.months == 1 || fixed && s.fixed == s.fixed.First.Month()
	switch {
	case s.side == 0 || s.day != 0:
	case inMonth && s.side < 0: // the last Friday of March
		s.nth = -1
	default:
		p.require(!fixed, Unread)
		s.fixed, fixed = p.today.Add(7*s.side).Week(), true
		if day := p.today.Week().First.Add(s.first - 1); day.Since(p.today)*s.side > 0 {
			s.nearer = day
		}
	}
	framed := s.cycle() > monthly
	inWeek := s.week != 0 || fixed && s.fixed.Len() <= 7
	p.require(framed || s.day > 0 || s.first != 0, Unread)
	p.require((!fixed || s.year+s.month+s.week == 0) && (s.month == 0 || s.week == 0), Unread)
	switch {
	case s.nth != 0:
		p.require(inMonth && s.day == 0, Unread)
	case s.day != 0:
		p.require((inMonth || !framed) && s.first == s.last, Unread)
	case s.first != 0:
		p.require(inWeek || !framed, Unread)
	}
}

// find is the spec's nearest occurrence from a date, looking one way.
func (p *parser) find(s dateSpec, from workday.Date, direction Direction) workday.Days {
	days, ok := s.nearest(from, direction)
	p.require(ok, NoSuchDate)
	other, _ := s.nearest(from, -direction)
	fits := func(days workday.Days) bool { return s.first == 0 || days.First.Weekday() == time.Weekday(s.first%7) }
	switch {
	case !fits(days): // "Friday the 22nd" is whichever 22nd is a Friday
		p.require(fits(other), WrongWeekday)
		return other
	case s.week != 0 && from == p.today && days.First.Since(from)*int(direction) > 90 && other.Last.Midnight().Year() == from.Midnight().Year():
		return other // a week number means this year's, except around New Year
	}
	return days
}

func (s dateSpec) nearest(from workday.Date, direction Direction) (workday.Days, bool) {
	if s.cycle() == once {
		return s.around(from)
	}
	year, month, _ := from.Midnight().Date()
	for i := -1; i <= 8; i++ { // 29 February can be eight years away
		step := i * int(direction)
		frames := [...]workday.Date{weekly: from.Add(7 * step), monthly: date(year, int(month)+step, 1), yearly: date(year+step, 1, 1)}
		if days, ok := s.around(frames[s.cycle()]); ok && (direction == Past && days.First <= from || direction == Future && days.Last >= from) {
			return days, true
		}
	}
	return workday.Days{}, false
}

// around is the spec's occurrence in the week, month or year of frame, if it has one there.
func (s dateSpec) around(frame workday.Date) (days workday.Days, ok bool) {
	year := s.year
	if year == 0 {
		year = frame.Midnight().Year()
	}
	switch {
	case s.fixed.First != "":
		days = s.fixed
	case s.month != 0:
		days = monthsFrom(year, s.month, s.months)
	case s.week != 0:
		days = date(year, 1, 4+7*(s.week-1)).Week()
		if isoYear, _ := days.First.Midnight().ISOWeek(); isoYear != year {
			return days, false
		}
	case s.year != 0:
		days = monthsFrom(year, 1, 12)
	case s.day != 0:
		days = frame.Month()
	default:
		days = frame.Week()
	}
	rule := workday.DayRule{Nth: []int{s.day}}
	switch {
	case s.nth != 0:
		rule = workday.DayRule{Nth: []int{s.nth}, Weekdays: []time.Weekday{time.Weekday(s.first % 7)}}
	case s.day > 0:
		day := days.First.Add(min(s.day, 32) - 1)
		return workday.Only(day), days.Contains(day)
	case s.day == 0 && s.first != 0 && !days.Single():
		return workday.Days{First: days.First.Add(s.first - 1), Last: days.First.Add(s.last - 1)}, true
	case s.day == 0:
		return days, true
	}
	day, ok := firstPick(rule, days)
	return workday.Only(day), ok
}

func firstPick(rule workday.DayRule, days workday.Days) (workday.Date, bool) {
	for day := range days.Each() {
		if rule.Picks(day, workday.Calendar{}) {
			return day, true
		}
	}
	return "", false
}

func date(year, month, day int) workday.Date {
	return workday.DateOf(time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC))
}

func monthsFrom(year, month, count int) workday.Days {
	return workday.Days{First: date(year, month, 1), Last: date(year, month+count, 0)}
}
