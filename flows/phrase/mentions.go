package phrase

import "daybook/bot/workday"

// mentions are the pieces that the grammar can find in a phrase that it cannot read whole.
// A model's answer must be made of them, and must leave none of the clear ones out.
type mentions struct {
	times            []mentionedTime
	spans            bool
	impossible       bool // 25点, or 7点到7点
	intervals        []int
	positions, weeks []int
	named, except    weekdays
	workdays         bool
	everyDay         bool
	oneOff           bool
	unsupported      bool     // a zone, an end date or a cycle that no schedule can hold
	unknown          []string // the phrase from each unknown word on
}

type mentionedTime struct {
	clock     workday.Clock
	ambiguous bool // it may be in either half of the day
	certain   bool // it is plainly a time, not just a number
}

func (t mentionedTime) is(clock workday.Clock) bool {
	return (clock-t.clock)%wholeDay == 0 || t.ambiguous && (clock-t.clock)%halfDay == 0
}

func mentionsIn(text string, today workday.Date) (found mentions) {
	text, _ = normalize(text) // the grammar has accepted its length
	p := &parser{tokens: lex(text), today: today}
	for len(p.tokens) > 0 {
		p.refusal = nil
		if !found.days(p) && !found.clocks(p) {
			if p.peek("unknown") {
				found.unknown = append(found.unknown, p.tokens[0].rest)
			}
			p.tokens = p.tokens[1:]
		}
	}
	return found
}

func (m *mentions) days(p *parser) bool {
	var c clause
	// 一下 and 下班 lex as a number and as "next", so only whole expressions count.
	m.oneOff = m.oneOff || p.peek("rel|next day|weekday")
	m.unsupported = m.unsupported || p.peek("zone|seconds") || p.peek("every|apart other? quarter|year") || p.peek("every other day|month") ||
		p.peek("every|apart num day|month") && p.tokens[1].n > 1 || p.peek("to rel|next? monthname|month|year") || p.peek("for num day|week|month")
	m.everyDay = m.everyDay || p.peek("every day")
	if !p.attempt(func() bool { return (p.exception(&c) || p.dayPart(&c, false)) && p.refusal == nil }) {
		return false
	}
	m.except |= c.except
	if c.weeks > 1 {
		m.weeks = append(m.weeks, c.weeks)
	}
	for _, choice := range c.picks {
		m.named, m.workdays = m.named|choice.weekdays, m.workdays || choice.working
		m.positions = append(m.positions, choice.nth...)
	}
	return true
}

func (m *mentions) clocks(p *parser) bool {
	if minutes, ok := p.interval(); ok {
		m.intervals = append(m.intervals, minutes)
		return true
	}
	start := p.tokens
	spec := p.windowSpec()
	if spec != nil {
		p.window(spec)
		m.spans = true
	} else {
		spec = p.timeSpecs()
	}
	certain := p.sub(start[:len(start)-len(p.tokens)]).has("colon|oclock|part|noon|midnight|at")
	for i, clock := range p.clocks(spec) {
		m.times = append(m.times, mentionedTime{clock, spec[i].ambiguous(), certain})
	}
	m.impossible = m.impossible || certain && p.refusal != nil
	return spec != nil
}
