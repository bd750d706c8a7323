package phrase

import "daybook/bot/workday"

// dateSpec is one date or named period, with only the parts that were typed. Its parts may come in any order.
type dateSpec struct {
	year          int
	month, months int          // the first month, and how many: 1, 3 or 6
	week          int          // by ISO number
	fixed         workday.Days // "yesterday", "next week"

	day         int // of the month; -1 is the last
	first, last int // weekdays, Monday being 1: one, or a weekend or working week
	nth         int // which of that weekday in the month

	side   int          // English "next" or "last" before a weekday
	nearer workday.Date // the other day that those words could mean
	bare   bool         // only a number, as in "March 10-12"
}

// dateSpec reads parts until none applies.
func (p *parser) dateSpec() dateSpec {
	var s dateSpec
	s.bare = len(p.tokens) == 1 && p.peek("num") && p.tokens[0].digits <= 2
	if p.offset(&s) {
		return s
	}
	p.skip("on|in|comma")
	for p.numericDate(&s) || p.period(&s) || p.dayWithin(&s) {
		p.attempt(func() bool { // "Friday -" is unfinished
			p.skip("of|in|on|comma|slash|dot|dash")
			return len(p.tokens) > 0
		})
		p.skip("comma")
	}
	p.complete(&s)
	return s
}

// set fills a part, which may be said only once.
func set[T comparable](p *parser, part *T, value T) {
	var unset T
	p.require(*part == unset, Unread)
	p.require(value != unset, NoSuchDate)
	*part = value
}

// offset reads a date counted from another: "in two days", 3天前, "the day after tomorrow".
func (p *parser) offset(s *dateSpec) bool {
	var m []token
	from, sign := p.today, 1
	switch {
	case p.match(&m, "in num|a day|week"):
		m = m[1:]
	case p.match(&m, "num|a day|week later"):
	case p.match(&m, "num|a day|week ago"):
		sign = -1
	case p.match(&m, "num|a? day|week from|after|before"):
		base := p.dateSpec()
		p.require(base.cycle() == once && base.nearer == "", Unread)
		days := p.find(base, p.today, Future)
		p.require(days.Single(), Unread)
		// "3 days from Monday" may be the three days that start then.
		p.require(m[2].kind != "from" || m[1].kind == "week" || days.First <= p.today.Add(1), Unread)
		from = days.First
		if m[2].kind == "before" {
			sign = -1
		}
	default:
		return false
	}
	s.fixed = workday.Only(from.Add(sign * length(m[0], m[1])))
	return true
}

// numericDate reads a date in figures. With no year the month comes first, unless it cannot.
func (p *parser) numericDate(s *dateSpec) bool {
	if p.peek("num") && p.tokens[0].digits == len("20060102") {
		n := p.take("num")[0].n
		p.setDate(s, n/10000, n/100%100, n%100)
		return true
	}
	return p.attempt(func() bool {
		var m []token
		if s.month != 0 || !p.match(&m, "num slash|dash|dot num") {
			return false
		}
		a, b, c := m[0], m[2], token{}
		if third := p.take(m[1].kind + " num"); third != nil {
			c = third[1]
		}
		switch {
		case a.digits == 4 && c.kind != "":
			p.setDate(s, a.n, b.n, c.n)
		case a.digits == 4 && b.digits <= 2:
			set(p, &s.year, a.n)
			p.setMonths(s, b.n, 1)
		case b.digits == 4 && c.kind == "":
			set(p, &s.year, b.n)
			p.setMonths(s, a.n, 1)
		case c.kind != "" && c.digits != 4 || b.digits > 2:
			return false
		case a.n > 12:
			p.setDate(s, c.n, b.n, a.n)
		default:
			p.setDate(s, c.n, a.n, b.n)
			if c.kind != "" && a.n != b.n && b.n <= 12 {
				p.refuseWith(twoDates(date(c.n, a.n, b.n), date(c.n, b.n, a.n)))
			}
		}
		p.accept("daymark")
		return !p.peek("of? monthname") && !p.peek("of? rel|next|last? month") // "10-12 March" is a range
	})
}

func (p *parser) setDate(s *dateSpec, year, month, day int) {
	if year != 0 {
		set(p, &s.year, year)
	}
	p.setMonths(s, month, 1)
	set(p, &s.day, day)
}

// setMonths names the nth run of so many months in a year.
func (p *parser) setMonths(s *dateSpec, nth, months int) {
	p.require(1 <= nth && nth <= 12/months, NoSuchDate)
	set(p, &s.month, (nth-1)*months+1)
	s.months = months
}

// period reads a year, a part of one, or a period counted from today.
func (p *parser) period(s *dateSpec) bool {
	var m []token
	now := p.today.Midnight()
	switch {
	case p.peek("num") && p.tokens[0].digits == 4:
		set(p, &s.year, p.take("num year?")[0].n)
	case p.match(&m, "rel|next|last? year"):
		set(p, &s.year, now.Year()+m[0].n)
	case p.match(&m, "rel|next|last? monthname"):
		p.setMonths(s, m[1].n, 1)
		// "This May" is this year's; "last May" and "next May" are the nearest others.
		if side := m[0].n; m[0].kind != "" {
			if (m[1].n-int(now.Month()))*side > 0 {
				side = 0
			}
			set(p, &s.year, now.Year()+side)
		}
	case p.match(&m, "halfyear"):
		p.setMonths(s, m[0].n, 6)
	case p.match(&m, "q num"):
		p.setMonths(s, m[1].n, 3)
	case p.match(&m, "ord|num quarter"):
		p.setMonths(s, m[0].n, 3)
	case p.match(&m, "week num"):
		set(p, &s.week, m[1].n)
	case p.match(&m, "ord week"):
		p.require(!m[0].english() || p.has("num|year"), Unread) // "the first week" of what?
		set(p, &s.week, m[0].n)
	case p.match(&m, "rel day"):
		set(p, &s.fixed, workday.Only(p.today.Add(m[0].n)))
	case p.match(&m, "rel|next|last? week"):
		set(p, &s.fixed, p.today.Add(7*m[0].n).Week())
	case p.match(&m, "rel|next|last? month"):
		set(p, &s.fixed, monthsFrom(now.Year(), int(now.Month())+m[0].n, 1))
	case p.match(&m, "rel|next|last? quarter"):
		set(p, &s.fixed, monthsFrom(now.Year(), (int(now.Month())-1)/3*3+1+3*m[0].n, 3))
	default:
		return false
	}
	return true
}

// dayWithin reads a day of the month or of the week.
func (p *parser) dayWithin(s *dateSpec) bool {
	var m []token
	switch {
	case s.month != 0 && s.day == 0 && p.peek("ord weekday") && p.tokens[0].n > 5: // "March 10th Tuesday"
		s.day = p.take("ord")[0].n
	case p.match(&m, "ord weekday"):
		set(p, &s.nth, m[0].n)
		set(p, &s.first, m[1].n)
		s.last = s.first
	case p.match(&m, "rel|next|last? weekday|weekend|workweek"):
		days := weekdayBounds(m[1])
		set(p, &s.first, days[0])
		s.last = days[1]
		if m[0].is("next|last") && m[1].kind == "weekday" {
			s.side = m[0].n
		} else if m[0].kind != "" && (m[0].n != 0 || !p.has("monthname|ord")) {
			set(p, &s.fixed, p.today.Add(7*m[0].n).Week())
		}
	case p.match(&m, "last day") || p.match(&m, "ord day?") || !p.peek("num day") && p.match(&m, "num daymark?"):
		set(p, &s.day, m[0].n)
	default:
		return false
	}
	return true
}

func weekdayBounds(t token) [2]int {
	switch t.kind {
	case "weekend":
		return [2]int{6, 7}
	case "workweek", "workday":
		return [2]int{1, 5}
	default:
		return [2]int{t.n, t.n}
	}
}
