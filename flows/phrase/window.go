package phrase

import "daybook/bot/workday"

// ambiguous reports whether the time could be in either half of the day.
func (s timeSpec) ambiguous() bool {
	return s.part == 0 && !s.padded && !s.nextDay && 1 <= s.hour && s.hour <= 12
}

// timeSpecs reads a list of times.
func (p *parser) timeSpecs() (list []timeSpec) {
	for p.attempt(func() bool {
		p.accept("comma|slash? and? at?")
		spec, ok := p.timeSpec()
		if ok {
			list = append(list, spec)
		}
		return ok
	}) {
	}
	return list
}

// windowSpec reads two times that bound a span, or returns nil.
func (p *parser) windowSpec() (ends []timeSpec) {
	p.attempt(func() bool {
		link := "starting? to|dash"
		if p.accept("between") {
			link = "and|to|dash"
		}
		p.accept("from")
		from, ok := p.timeSpec()
		if !ok || !p.accept(link) {
			return false
		}
		if to, ok := p.timeSpec(); ok {
			ends = []timeSpec{from, to}
		}
		return ends != nil
	})
	return ends
}

// clocks reads times that were said together. They run forwards, so one with no half of
// the day takes it from a neighbour: 下午3点和5点, "3 and 5pm", "9 and 5pm".
func (p *parser) clocks(list []timeSpec) []workday.Clock {
	clocks, settled := make([]workday.Clock, len(list)), make([]bool, len(list))
	for i, spec := range list {
		clocks[i], settled[i] = p.clock(spec), spec.part != 0
		if i > 0 && spec.ambiguous() && settled[i-1] {
			later := clocks[i] % halfDay
			for later <= clocks[i-1] {
				later += halfDay
			}
			if later <= wholeDay {
				clocks[i], settled[i] = later, true
			}
		}
	}
	for i, reach := len(list)-2, false; i >= 0; i-- {
		reach = (reach || list[i+1].partFollows) && list[i].ambiguous() && !settled[i]
		if evening := clocks[i]%halfDay + halfDay; reach && evening < clocks[i+1] && clocks[i+1] < wholeDay {
			clocks[i] = evening
		}
	}
	return clocks
}

// window gives a span's ends; the second is later, past 24:00 if need be.
func (p *parser) window(ends []timeSpec) (from, to workday.Clock) {
	clocks := p.clocks(ends)
	from, to = clocks[0], clocks[1]
	repeated := ends[1].ambiguous() && ends[0].hour == ends[1].hour && ends[0].minute == ends[1].minute
	p.require(from != to && !repeated, EmptyWindow)
	if to < from && ends[1].ambiguous() && from < halfDay+60 && to+halfDay > from { // "9 to 5"
		to += halfDay
	}
	if to <= from {
		to += wholeDay
	}
	p.require(from < to && to-from <= wholeDay && to < 2*wholeDay, EmptyWindow)
	return from, to
}
