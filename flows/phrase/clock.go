package phrase

import "daybook/bot/workday"

const (
	halfDay  workday.Clock = 12 * 60
	wholeDay workday.Clock = 24 * 60
	// longestShift still ends within its own day, which begins four hours before it.
	longestShift workday.Clock = 20 * 60
)

// dayParts are the first and last hour that each part of the day can mean, by its
// number in the lexicon. Night runs past midnight: 周五晚上12点 is the end of Friday.
var dayParts = [...]struct{ first, last int }{
	1: {0, 11}, 2: {12, 23}, // am, pm
	3: {0, 7}, 4: {1, 11}, 5: {1, 12}, // 凌晨, morning, 上午
	6: {10, 14}, 7: {12, 23}, // noon, afternoon
	8: {15, 24}, 9: {17, 28}, 10: {0, 2}, // evening, night, midnight
}

// timeSpec is a time as it was typed. The times beside it may still decide which half of the day it means.
type timeSpec struct {
	hour, minute int  // minute is negative in "a quarter to"
	part         int  // of the day; 0 if none was said
	partFollows  bool // as in "5pm", which reaches back over "3 and 5pm"
	padded       bool // 09:00 is on the 24-hour clock
	nextDay      bool
}

// Time reads a time of day. With no word such as "pm" or 下午 it is on the 24-hour clock.
func Time(text string) (workday.Clock, error) {
	return read(text, "", "time", func(p *parser) workday.Clock {
		p.accept("at")
		spec, ok := p.timeSpec()
		p.require(ok && !spec.nextDay, Unread)
		return p.clock(spec) % wholeDay
	})
}

// Hours reads working hours, which may cross midnight.
func Hours(text string) (workday.Hours, error) {
	return read(text, "", "hours", func(p *parser) workday.Hours {
		spec := p.windowSpec()
		if spec == nil { // 早九晚六 needs no word between its ends
			spec = p.timeSpecs()
			if len(spec) != 2 || spec[0].part == 0 || spec[1].part == 0 {
				p.refuse(Unread)
				return workday.Hours{}
			}
		}
		from, to := p.window(spec)
		p.require(to-from <= longestShift, LongShift)
		return workday.Hours{Open: from % wholeDay, Close: to % wholeDay}
	})
}

// timeSpec reads a time with the words around it.
func (p *parser) timeSpec() (spec timeSpec, ok bool) {
	ok = p.attempt(func() bool {
		spec.nextDay = p.accept("nextday")
		var m []token
		if p.match(&m, "in|at? part comma? at?") || p.peek("noon|midnight num oclock") && p.match(&m, "at? noon|midnight") {
			spec.part = m[1].n
		}
		if !p.clockFace(&spec) {
			return false
		}
		// In 9点下午5点 and 9:00 下午5:00 the part of the day opens the next time.
		for (!p.peek("part num") || p.tokens[0].english()) && (p.match(&m, "in|at? part") || p.match(&m, "in? noon|midnight")) {
			p.addPart(&spec, m[1].n)
			spec.partFollows = true
		}
		if p.peek("nextday") && p.tokens[0].english() {
			spec.nextDay = p.accept("nextday")
		}
		return true
	})
	return spec, ok
}

// addPart refuses a second part of the day that disagrees with the first, as in "mornings at 5pm".
func (p *parser) addPart(spec *timeSpec, part int) {
	before := *spec
	spec.part = part
	if before.part != 0 {
		earlier := p.clock(before)
		p.require(earlier%wholeDay == p.clock(*spec)%wholeDay, NoSuchTime)
		if earlier >= wholeDay {
			spec.part = before.part
		}
	}
}

// clockFace reads the hour and minute.
func (p *parser) clockFace(spec *timeSpec) bool {
	offset := p.minutesBeforeHour()
	var m []token
	switch {
	case p.match(&m, "noon|midnight"):
		spec.hour = 12
		p.addPart(spec, m[0].n)
		spec.minute = offset
		return true
	case p.match(&m, "num colon|dot|hour num"):
		p.require(m[2].digits == 2, NoSuchTime)
		spec.hour, spec.minute = m[0].n, m[2].n
		if seconds := p.take("colon num"); seconds != nil {
			p.require(seconds[1].n == 0, NoSuchTime)
		}
		p.accept("oclock|minute")
	case p.match(&m, "num oclock"):
		spec.hour, spec.minute = m[0].n, p.minutesAfterHour()
	case p.peek("num minute|day|week|month|year|times|daymark") || !p.match(&m, "num"):
		return false
	case m[0].digits == 4 || m[0].digits == 3 && p.peek("part"): // 1830, 630pm
		spec.hour, spec.minute, spec.padded = m[0].n/100, m[0].n%100, m[0].digits == 4
	default:
		spec.hour = m[0].n
		// "eight forty" and "8 40 pm" are one time, but "9 17" may be two.
		if p.peek("num") && (m[0].digits == 0 || p.peek("num part")) && (p.tokens[0].n >= 10 || p.tokens[0].digits == 2) {
			spec.minute = p.take("num")[0].n
		}
		p.require(!p.peek("num") || p.peek("num times"), Unread)
	}
	p.require(spec.minute < 60 && (offset == 0 || spec.minute == 0), NoSuchTime)
	spec.minute += offset
	spec.padded = spec.padded || m[0].digits == 2 && m[0].n < 10
	return true
}

// minutesBeforeHour reads "half past", "a quarter to", "ten past" or 差一刻.
func (p *parser) minutesBeforeHour() int {
	var m []token
	switch {
	case p.accept("half past"):
		return 30
	case p.accept("a? quarter past|after"):
		return 15
	case p.accept("a? quarter to|before"):
		return -15
	case p.match(&m, "num minute? past|after"):
		p.require(m[0].n < 60, NoSuchTime)
		return m[0].n
	case p.match(&m, "num minute to|before"):
		p.require(m[0].n < 60, NoSuchTime)
		return -m[0].n
	case p.peek("short"):
		return p.minutesAfterHour()
	}
	return 0
}

// minutesAfterHour reads what follows 点: 半, 一刻, 20分, 差5分.
func (p *parser) minutesAfterHour() (minutes int) {
	var m []token
	switch {
	case p.peek("half hour") || p.peek("num oclock|colon|times|hour"):
		return 0
	case p.accept("half"):
		return 30
	case p.match(&m, "short|past? num quarterhour"):
		minutes = 15 * m[1].n
	case p.match(&m, "short|past? num minute?"):
		minutes = m[1].n
	default:
		return 0
	}
	p.require(minutes < 60, NoSuchTime)
	if m[0].kind == "short" {
		return -minutes
	}
	return minutes
}

// clock is what a time means by itself.
func (p *parser) clock(spec timeSpec) workday.Clock {
	hour := spec.hour
	if spec.part != 0 {
		part, step := dayParts[spec.part], 24
		if 1 <= hour && hour <= 12 {
			hour, step = hour%12, 12
		}
		for hour < part.first {
			hour += step
		}
		p.require(hour <= part.last && (spec.hour <= 12 || hour == spec.hour), NoSuchTime)
	}
	p.require(spec.hour < 24 || spec.hour == 24 && spec.minute <= 0, NoSuchTime)
	clock := workday.ClockAt(hour, spec.minute)
	if clock < 0 || spec.nextDay && clock < wholeDay {
		clock += wholeDay
	}
	return clock
}
