package phrase

import (
	"slices"

	"daybook/bot/workday"
)

// Direction is which way to look for a date that recurs, such as "Friday" or 3月10日. Today counts either way.
type Direction int

// The directions.
const (
	Past   Direction = -1
	Future Direction = 1
)

// Days reads a date or a run of dates. Weeks run Monday to Sunday.
func Days(text string, today workday.Date, direction Direction) (workday.Days, error) {
	return read(text, today, "days", func(p *parser) workday.Days { return p.days(direction) })
}

// days reads all the remaining tokens.
func (p *parser) days(direction Direction) workday.Days {
	p.accept("on|at|for")
	var m []token
	switch {
	case p.match(&m, "recent|past num|a? day|week") || p.match(&m, "last num day|week"):
		return p.dayRange(p.today.Add(1-length(m[1], m[2])), p.today)
	case p.match(&m, "num|a day|week starting from|on?"):
		return p.lasting(p.single(direction), length(m[0], m[1]))
	case p.accept("rest of?") || p.takeLast("rest") != nil:
		period := p.single(direction)
		p.require(period.Contains(p.today), Backwards)
		return p.dayRange(p.today, period.Last)
	case p.accept("week of|starting") || p.takeLast("thatweek") != nil:
		day := p.single(direction)
		p.require(day.Single(), Unread)
		return day.First.Week()
	case p.accept("since") || p.takeLast("onwards") != nil:
		p.accept("from")
		return p.dayRange(p.single(Past).First, p.today)
	case p.accept("to"):
		return p.dayRange(p.today, p.single(Future).Last)
	}
	m = p.takeLast("starting|for num|a day|week")
	if m != nil {
		p.takeLast("starting")
		p.accept("from|starting")
		return p.lasting(p.single(direction), length(m[1], m[2]))
	}
	return p.singleOrRange(direction)
}

// takeLast is take at the end of the phrase, for a pattern with no optional parts.
func (p *parser) takeLast(pattern string) []token {
	for i := range p.tokens {
		tail := p.sub(p.tokens[i:])
		if m := tail.take(pattern); m != nil && tail.finish() {
			p.tokens = p.tokens[:i]
			return m
		}
	}
	return nil
}

// length is a count of days or weeks, in days. An absent count, or "a", is one.
func length(count, unit token) int {
	if count.kind != "num" {
		count.n = 1
	}
	if unit.kind == "week" {
		count.n *= 7
	}
	return min(count.n, 10_000_000)
}

func (p *parser) lasting(start workday.Days, days int) workday.Days {
	return p.dayRange(start.First, start.First.Add(days-1))
}

func (p *parser) dayRange(first, last workday.Date) workday.Days {
	p.require(plausible(first) && plausible(last), NoSuchDate)
	p.require(first <= last, Backwards)
	return workday.Days{First: first, Last: last}
}

func plausible(d workday.Date) bool { return len(d) == len("2006-01-02") && "1900" < d && d < "2200" }

// single reads the remaining tokens as one date or named period.
func (p *parser) single(direction Direction) workday.Days {
	s := p.dateSpec()
	if !p.finish() {
		return workday.Days{}
	}
	p.require(!s.bare, Unread)
	days := p.find(s, p.today, direction)
	if s.nearer != "" {
		p.refuseWith(twoDates(s.nearer, days.First))
	}
	return p.dayRange(days.First, days.Last)
}

func twoDates(a, b workday.Date) *Refusal {
	return &Refusal{Why: TwoDates, Readings: [2]workday.Date{min(a, b), max(a, b)}}
}

// singleOrRange tries the tokens whole, then split at each word that could join two ends.
// Dashes and commas also stand inside dates, so no split can be told in advance.
func (p *parser) singleOrRange(direction Direction) workday.Days {
	between := p.has("between")
	ranged := between || p.has("to|dash")
	tokens := slices.DeleteFunc(slices.Clone(p.tokens), func(t token) bool { return t.is("from|starting|between") && ranged })
	p.tokens = nil
	whole := p.sub(tokens)
	days := whole.single(direction)
	refusal := whole.refusal
	for i := 1; refusal != nil && i < len(tokens)-1; i++ {
		if !tokens[i].is("to|dash|and") {
			continue
		}
		left, right := p.sub(tokens[:i]), p.sub(tokens[i+1:])
		dashed := left.has("dash") || right.has("dash")
		first, last := left.dateSpec(), right.dateSpec()
		// A bare number needs a full date beside it; and 03-15-26 has a two-digit year, not a second day.
		if (first.bare || last.bare) && (first.bare == last.bare || first.day == 0 || last.day == 0 || dashed && tokens[i].kind == "dash") {
			continue
		}
		left.finish()
		right.finish()
		if left.refusal == nil && right.refusal == nil {
			days = left.span(first, last, direction)
			left.require(tokens[i].kind != "and" || between || days.Len() == 2, Unread)
		}
		left.refuseWith(right.refusal)
		if left.refusal == nil || left.refusal.Why != Unread {
			refusal = left.refusal
		}
	}
	p.refuseWith(refusal)
	return days
}

func (p *parser) has(kinds string) bool {
	return slices.ContainsFunc(p.tokens, func(t token) bool { return t.is(kinds) })
}

// span joins two ends. The one that says more is placed first, and the other is the nearest that fits.
func (p *parser) span(first, last dateSpec, direction Direction) workday.Days {
	place := func(p *parser, direction Direction) workday.Days {
		if last.cycle() > first.cycle() {
			end := p.find(last, p.today, direction)
			return p.dayRange(p.find(first, end.Last, Past).First, end.Last)
		}
		start := p.find(first, p.today, direction).First
		from := start
		if first.cycle() == weekly { // Friday to Friday is eight days
			from = start.Add(1)
		}
		return p.dayRange(start, p.find(last, from, Future).Last)
	}
	days := place(p, direction)
	// On the 5th, "the 1st to the 10th" is under way, whichever way one looks.
	if other := p.sub(nil); max(first.cycle(), last.cycle()) > weekly {
		if current := place(other, -direction); other.refusal == nil && current.Contains(p.today) {
			days = current
		}
	}
	// "The 28th to the 3rd" crosses into a new month, but "the 10th to the 5th" is a slip.
	switch min(first.cycle(), last.cycle()) {
	case monthly:
		p.require(days.First.Month() == days.Last.Month() || days.Len() <= 21, Backwards)
	case yearly:
		p.require(days.First.Midnight().Year() == days.Last.Midnight().Year() || days.Len() <= 270, Backwards)
	}
	// "Next Friday" stays in doubt if its nearer reading also makes a range, unless both ends are in one week.
	oneWeek := days.First.Week() == days.Last.Week()
	if first.nearer != "" && (last.cycle() != once || last.nearer != "" || first.nearer <= days.Last && !oneWeek) {
		p.refuseWith(twoDates(first.nearer, days.First))
	}
	if last.nearer >= days.First && !oneWeek {
		p.refuseWith(twoDates(last.nearer, days.Last))
	}
	return days
}
