package phrase

import (
	"slices"

	"daybook/bot/workday"
)

// pick is one choice of days: some weekdays, the working days, or positions among either.
type pick struct {
	weekdays weekdays
	working  bool
	nth      []int
}

// dayPart reads how often the days come round, or which they are. added says that "and" came before.
func (p *parser) dayPart(c *clause, added bool) bool {
	if _, ok := p.sub(p.tokens).interval(); ok {
		return false
	}
	var m []token
	switch {
	case p.match(&m, "every other week?"):
		set(p, &c.weeks, 2)
	case p.match(&m, "apart num week"): // 每隔一周 skips one week; people disagree about 每隔两周
		p.require(m[1].n == 1, WhichWeeks)
		set(p, &c.weeks, 2)
	case p.match(&m, "every num week") || p.peek("num week num times") && p.match(&m, "every? num week"):
		set(p, &c.weeks, m[1].n)
	case p.peek("every ord week") && p.tokens[1].n > 1:
		set(p, &c.weeks, p.take("every ord week")[1].n)
	case p.peek("every num day|month|workday") && p.tokens[1].n == 1:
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
	case p.peek("from|between? weekday|weekend"):
		between := p.take("from|between?")[0].kind == "between"
		p.require(!between || !p.peek("weekday and"), Unread)
		c.choose(pick{weekdays: p.weekdays("slash")}, added)
	case !p.sub(p.tokens).startsTime() && p.match(&m, "in|at? part"):
		set(p, &c.part, m[1].n)
	default:
		return false
	}
	return true
}

func (p *parser) startsTime() bool {
	_, ok := p.timeSpec()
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
		if n := len(c.picks) - 1; n >= 0 && c.picks[n].nth != nil && c.picks[n].weekdays == choice.weekdays && c.picks[n].working == choice.working {
			choice.nth, c.picks = slices.Concat(c.picks[n].nth, nth), slices.Clone(c.picks[:n]) // 1号和15号 is one list
		}
		c.picks = append(c.picks, choice)
		return true
	})
}

// positionList reads the numbers; bare says that one was not an ordinal.
func (p *parser) positionList() (nth []int, bare bool) {
	for link := "and?"; !p.peek(link + " num colon|oclock|part"); link = "comma|and|slash and?" {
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
		p.require(first.n*last.n > 0 && -31 <= first.n && first.n <= last.n && last.n <= 31, NoSuchDate)
		nth = append(nth, first.n)
		for n := max(first.n, 0) + 1; n <= min(last.n, 31); n++ {
			nth = append(nth, n)
		}
		bare = bare || first.kind == "num"
	}
	return nth, bare
}
