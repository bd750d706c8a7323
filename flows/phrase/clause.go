package phrase

import "daybook/bot/workday"

// clause is some days and their times, as they were said. Its parts may come in any order.
type clause struct {
	picks    []pick
	every    bool // the word itself was said
	daily    bool
	of       workday.Period
	weeks    int
	start    workday.Date
	except   weekdays
	workOnly bool // "except holidays"
	count    int  // "twice"

	times    []timeSpec
	window   []timeSpec
	part     int // a part of the day said apart from its time: "at 9 every morning"
	interval int
}

// clauses reads up to a semicolon. Days and times alternate, so "Mon 9am and Fri 5pm" is two
// clauses; but in "weekly at 9am on Monday" the third run has no fourth, and joins the first two.
func (p *parser) clauses() []clause {
	readers := [2]func(*clause) bool{p.dayParts, p.timeParts}
	if !p.sub(p.tokens).dayParts(&clause{}) {
		readers = [2]func(*clause) bool{p.timeParts, p.dayParts}
	}
	var clauses []clause
	for len(p.tokens) > 0 && !p.peek("stop") {
		var next clause
		added := p.peek("comma? and")
		if p.attempt(func() bool { return readers[0](&next) && readers[1](&next) }) {
			clauses = append(clauses, next)
			continue
		}
		if len(clauses) == 0 {
			clauses = append(clauses, clause{})
		}
		last := &clauses[len(clauses)-1]
		p.require(!added, Conflict) // "daily at 9 and Friday"
		if !readers[0](last) {
			break
		}
	}
	p.require(len(clauses) > 0, Unread)
	return clauses
}

// parts reads a run of parts of one sort, with the little words between them, and reports whether there was any.
// Parts of neither sort may stand anywhere.
func (p *parser) parts(c *clause, part func(c *clause, added bool) bool) (found bool) {
	for p.attempt(func() bool {
		added := p.peek("comma? and")
		for !p.peek("in|at part") && p.accept("comma|and|on|at|of|in") {
		}
		if p.qualifier(c) {
			return true
		}
		ok := part(c, added)
		found = found || ok
		return ok
	}) {
	}
	return found
}

func (p *parser) dayParts(c *clause) bool  { return p.parts(c, p.dayPart) }
func (p *parser) timeParts(c *clause) bool { return p.parts(c, p.timePart) }

// qualifier reads what narrows a clause: a count, a first date or an exception.
func (p *parser) qualifier(c *clause) bool {
	if m := p.take("num times"); m != nil {
		set(p, &c.count, m[0].n)
		return true
	}
	return p.firstDate(c) || p.exception(c)
}

// exception reads "except weekends and holidays" or 周末除外. In the second form a comma ends
// the list, or 周一到周五，周三除外 would leave out the whole week.
func (p *parser) exception(c *clause) bool {
	return p.attempt(func() bool {
		links, opened := "slash", p.accept("except for|on?")
		if opened {
			links = "comma|slash"
		}
		days := p.weekdays(links)
		holidays := p.accept("and? holiday")
		if p.peek("and weekday|weekend") {
			p.accept("and")
			days |= p.weekdays(links)
		}
		if closed := p.accept("excepted"); !opened && !closed || days == 0 && !holidays {
			return false
		}
		c.except, c.workOnly = c.except|days, c.workOnly || holidays
		return true
	})
}

// firstDate reads "starting 6 March" or 从下周五起, taking the longest date that it can.
func (p *parser) firstDate(c *clause) bool {
	return p.attempt(func() bool {
		opened := p.accept("starting from|on?")
		if !opened && !p.accept("from") {
			return false
		}
		for end := min(len(p.tokens), longestDate); end > 0; end-- {
			date, rest := p.sub(p.tokens[:end]), p.sub(p.tokens[end:])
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
	if p.sub(p.tokens).dayPart(&clause{}, false) { // the 1 of 1、15号 is no time
		return false
	}
	if window := p.windowSpec(); window != nil {
		p.require(c.window == nil, Conflict)
		c.window = window
		return true
	}
	times := p.timeSpecs()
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
			ok = ok && (every || p.peek("num times"))
		}
		return ok
	})
	return minutes, ok
}
