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

// spoken is a time as it was said. Its neighbours may yet decide which half of the day it means.
type spoken struct {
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
		said, ok := p.spokenTime()
		p.require(ok && !said.nextDay, Unread)
		return p.clock(said) % wholeDay
	})
}

// Hours reads working hours, which may cross midnight.
func Hours(text string) (workday.Hours, error) {
	return read(text, "", "hours", func(p *parser) workday.Hours {
		said := p.spokenWindow()
		if said == nil { // 早九晚六 needs no word between its ends
			if said = p.spokenTimes(); len(said) != 2 || said[0].part == 0 || said[1].part == 0 {
				p.refuse(Unread)
				return workday.Hours{}
			}
		}
		from, to := p.window(said)
		p.require(to-from <= longestShift, LongShift)
		return workday.Hours{Open: from % wholeDay, Close: to % wholeDay}
	})
}

// spokenTime reads a time with the words around it.
func (p *parser) spokenTime() (said spoken, ok bool) {
	ok = p.attempt(func() bool {
		said.nextDay = p.accept("nextday")
		var m []token
		if p.match(&m, "in|at? part comma? at?") || p.sees("noon|midnight num oclock") && p.match(&m, "at? noon|midnight") {
			said.part = m[1].n
		}
		if !p.clockFace(&said) {
			return false
		}
		// In 9点下午5点 and 9:00 下午5:00 the part of the day opens the next time.
		for (!p.sees("part num") || p.tokens[0].english()) && (p.match(&m, "in|at? part") || p.match(&m, "in? noon|midnight")) {
			p.addPart(&said, m[1].n)
			said.partFollows = true
		}
		if p.sees("nextday") && p.tokens[0].english() {
			said.nextDay = p.accept("nextday")
		}
		return true
	})
	return said, ok
}

// addPart refuses a second part of the day that disagrees with the first, as in "mornings at 5pm".
func (p *parser) addPart(said *spoken, part int) {
	before := *said
	said.part = part
	if before.part != 0 {
		earlier := p.clock(before)
		p.require(earlier%wholeDay == p.clock(*said)%wholeDay, NoSuchTime)
		if earlier >= wholeDay {
			said.part = before.part
		}
	}
}

// clockFace reads the hour and minute.
func (p *parser) clockFace(said *spoken) bool {
	offset := p.minutesBeforeHour()
	var m []token
	switch {
	case p.match(&m, "noon|midnight"):
		said.hour = 12
		p.addPart(said, m[0].n)
		said.minute = offset
		return true
	case p.match(&m, "num colon|dot|hour num"):
		p.require(m[2].digits == 2, NoSuchTime)
		said.hour, said.minute = m[0].n, m[2].n
		if seconds := p.take("colon num"); seconds != nil {
			p.require(seconds[1].n == 0, NoSuchTime)
		}
		p.accept("oclock|minute")
	case p.match(&m, "num oclock"):
		said.hour, said.minute = m[0].n, p.minutesAfterHour()
	case p.sees("num minute|day|week|month|year|times|daymark") || !p.match(&m, "num"):
		return false
	case m[0].digits == 4 || m[0].digits == 3 && p.sees("part"): // 1830, 630pm
		said.hour, said.minute, said.padded = m[0].n/100, m[0].n%100, m[0].digits == 4
	default:
		said.hour = m[0].n
		// "eight forty" and "8 40 pm" are one time, but "9 17" may be two.
		if p.sees("num") && (m[0].digits == 0 || p.sees("num part")) && (p.tokens[0].n >= 10 || p.tokens[0].digits == 2) {
			said.minute = p.take("num")[0].n
		}
		p.require(!p.sees("num") || p.sees("num times"), Unread)
	}
	p.require(said.minute < 60 && (offset == 0 || said.minute == 0), NoSuchTime)
	said.minute += offset
	said.padded = said.padded || m[0].digits == 2 && m[0].n < 10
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
	case p.sees("short"):
		return p.minutesAfterHour()
	}
	return 0
}

// minutesAfterHour reads what follows 点: 半, 一刻, 20分, 差5分.
func (p *parser) minutesAfterHour() (minutes int) {
	var m []token
	switch {
	case p.sees("half hour") || p.sees("num oclock|colon|times|hour"):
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
func (p *parser) clock(said spoken) workday.Clock {
	hour := said.hour
	if said.part != 0 {
		part, step := dayParts[said.part], 24
		if 1 <= hour && hour <= 12 {
			hour, step = hour%12, 12
		}
		for hour < part.first {
			hour += step
		}
		p.require(hour <= part.last && (said.hour <= 12 || hour == said.hour), NoSuchTime)
	}
	p.require(said.hour < 24 || said.hour == 24 && said.minute <= 0, NoSuchTime)
	clock := workday.ClockAt(hour, said.minute)
	if clock < 0 || said.nextDay && clock < wholeDay {
		clock += wholeDay
	}
	return clock
}
