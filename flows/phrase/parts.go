package phrase

import "daybook/bot/workday"

// qualifier reads what narrows a clause: exceptions, a count, a first date.
func (p *parser) qualifier(c *clause) bool {
	var m []token
	switch {
	case p.accept("except for|on?"):
		except := p.weekdays("comma|slash")
		holidays := p.accept("and? holiday")
		if p.accept("and") {
			except |= p.weekdays("comma|slash")
		}
		p.accept("excepted")
		p.require(except != 0 || holidays, Unread)
		c.except, c.workOnly = c.except|except, c.workOnly || holidays
	case p.match(&m, "num times"):
		set(p, &c.count, m[0].n)
	default:
		return p.firstDate(c) || p.attempt(func() bool {
			except, holidays := p.weekdays("slash"), p.accept("and? holiday")
			if except == 0 && !holidays || !p.accept("excepted") {
				return false
			}
			c.except, c.workOnly = c.except|except, c.workOnly || holidays
			return true
		})
	}
	return true
}

// firstDate reads "starting 6 March" or 从下周五起, taking the longest date that it can.
func (p *parser) firstDate(c *clause) bool {
	return p.attempt(func() bool {
		opened := p.accept("starting from|on?")
		if !opened && !p.accept("from") {
			return false
		}
		for end := min(len(p.tokens), longestDate); end > 0; end-- {
			date, rest := p.on(p.tokens[:end]), p.on(p.tokens[end:])
			closed := rest.accept("starting")
			if days := date.single(Future); (opened || closed) && (date.refusal == nil || date.refusal.Why == TwoDates) {
				set(p, &c.start, days.First)
				p.refuseWith(date.refusal)
				p.tokens = rest.tokens
				return true
			}
		}
		return false
	})
}

// longestDate is the most tokens that a first date may take.
const longestDate = 10

// timePart reads an interval, a window or times.
func (p *parser) timePart(c *clause, _ bool) bool {
	if minutes, ok := p.interval(); ok {
		p.require(c.interval == 0 || c.interval == minutes, Conflict)
		p.require(minutes > 0, BadInterval)
		c.interval = minutes
		return true
	}
	if p.on(p.tokens).dayPart(&clause{}, false) { // the 1 of 1、15号 is no time
		return false
	}
	if window := p.spokenWindow(); window != nil {
		p.require(c.window == nil, Conflict)
		c.window = window
		return true
	}
	times := p.spokenTimes()
	c.times = append(c.times, times...)
	return times != nil
}

// interval reads "every 5 minutes", "once an hour" or 两小时一次.
func (p *parser) interval() (minutes int, ok bool) {
	p.attempt(func() bool {
		every := p.accept("every|apart every?")
		switch {
		case every && p.accept("other hour"):
			minutes, ok = 120, true
		case every && p.accept("hour"), p.accept("a hour"):
			minutes, ok = 60, true
		case every && p.accept("minute"), p.accept("a minute"):
			minutes, ok = 1, true
		default:
			minutes, ok = p.duration()
			ok = ok && (every || p.sees("num times"))
		}
		return ok
	})
	return minutes, ok
}

// pick is one choice of days: some weekdays, the working days, or positions among either.
type pick struct {
	weekdays weekdays
	working  bool
	nth      []int
}

// dayPart reads how often the days come round, or which they are. added says that "and" came before.
func (p *parser) dayPart(c *clause, added bool) bool {
	if _, ok := p.on(p.tokens).interval(); ok {
		return false
	}
	var m []token
	switch {
	case p.match(&m, "every other week?"):
		set(p, &c.weeks, 2)
	case p.match(&m, "apart num week"): // 每隔一周 skips one week; people disagree about 每隔两周
		p.require(m[1].n == 1, WhichWeeks)
		set(p, &c.weeks, 2)
	case p.match(&m, "every num week") || p.sees("num week num times") && p.match(&m, "every? num week"):
		set(p, &c.weeks, m[1].n)
	case p.sees("every ord week") && p.tokens[1].n > 1:
		set(p, &c.weeks, p.take("every ord week")[1].n)
	case p.sees("every num day|month|workday") && p.tokens[1].n == 1:
		c.every = p.accept("every num")
	case p.accept("every"):
		c.every = true
	case p.positions(c):
	case p.accept("a? day"):
		c.daily = true
	case p.match(&m, "a? week|month"):
		c.of = workday.Period(m[1].kind)
	case p.accept("workday"):
		c.choose(pick{working: true}, added)
	case p.sees("from|between? weekday|weekend"):
		between := p.take("from|between?")[0].kind == "between"
		p.require(!between || !p.sees("weekday and"), Unread)
		c.choose(pick{weekdays: p.weekdays("slash")}, added)
	case !p.on(p.tokens).startsTime() && p.match(&m, "in|at? part"):
		set(p, &c.part, m[1].n)
	default:
		return false
	}
	return true
}

func (p *parser) startsTime() bool {
	_, ok := p.spokenTime()
	return ok
}

// choose adds a pick. Weekdays join one list. "Workdays and Saturday" is both; "workdays, Mon-Thu" is their overlap.
func (c *clause) choose(next pick, added bool) {
	if n := len(c.picks); n > 0 && c.picks[n-1].nth == nil {
		if last := &c.picks[n-1]; !added || last.working == next.working {
			last.weekdays, last.working = last.weekdays|next.weekdays, last.working || next.working
			return
		}
	}
	c.picks = append(c.picks, next)
}

// positions reads "the 1st and 15th", "day 2", 1到5号, "last workday" or 第一个周一.
func (p *parser) positions(c *clause) bool {
	return p.attempt(func() bool {
		numbered := c.of == workday.OfMonth && p.accept("day") // "every month on day 2"
		nth, bare := p.positionList()
		if nth == nil {
			return false
		}
		choice := pick{nth: nth}
		var m []token
		switch {
		case p.accept("daymark") || numbered:
		case bare:
			return false
		case p.accept("workday"):
			choice.working = true
		case p.match(&m, "weekday"):
			choice.weekdays = 1 << m[0].n
		default:
			p.accept("day")
		}
		// In "the 15th and last workday" the noun may or may not be the 15th's too.
		for _, n := range nth {
			p.require(!choice.working || len(nth) == 1 || n <= 5, Conflict)
		}
		c.picks = append(c.picks, choice)
		return true
	})
}

// positionList reads the numbers; bare says that one was not an ordinal.
func (p *parser) positionList() (nth []int, bare bool) {
	for link := "and?"; !p.sees(link + " num colon|oclock|part"); link = "comma|and|slash and?" {
		m := p.take(link + " ord|last|num")
		if m == nil {
			break
		}
		first := m[len(m)-1]
		last := first
		switch {
		case first.kind == "ord" && first.n > 0 && p.accept("dash? to? dash? last"): // "second to last"
			first.n, last.n = -first.n, -first.n
		case p.match(&m, "daymark? to|dash ord|num"):
			last = m[2]
		}
		p.require(first.n != 0 && -31 <= first.n && first.n <= last.n && last.n <= 31, NoSuchDate)
		for n := first.n; n <= min(last.n, 31) && n >= -31; n++ {
			nth = append(nth, n)
		}
		bare = bare || first.kind == "num"
	}
	return nth, bare
}
