package phrase

import (
	"math"
	"strings"
)

// duration reads "2h", "1.5 hours", "1h 30m", "half an hour" or 一个半小时, in minutes.
func (p *parser) duration() (minutes int, ok bool) {
	var m []token
	switch {
	case p.accept("a? half dash|a? hour"):
		return 30, true
	case p.accept("a? quarter of? a? hour"):
		return 15, true
	case p.match(&m, "num quarterhour"):
		return 15 * m[0].n, true
	case p.match(&m, "num and? a? half hour"):
		return 60*m[0].n + 30, true
	case p.match(&m, "num dot num hour"):
		return 60*m[0].n + int(math.Round(60*float64(m[2].n)/math.Pow10(m[2].digits))), true
	case p.match(&m, "num hour and? num minute"):
		return 60*m[0].n + m[3].n, true
	case p.match(&m, "num hour"):
		return 60 * m[0].n, true
	case p.match(&m, "num minute"):
		return m[0].n, true
	}
	return 0, false
}

const (
	noteBreak = `\s\p{Zs},，;；:：、`
	amount    = `(?:[\d０-９]+(?:[.．][\d０-９]+)?|[一二两兩三四五六七八九十]+)`
	minutes   = amount + ` ?(?:minutes?|mins?|分钟|分鐘)`
	hours     = `(?:` + amount + `[个個]?半? ?|半[个個]?|half an )(?:hours?|hrs?|[hｈ]|小时|小時)(?: ?` + amount + ` ?(?:minutes?|mins?|m|分钟|分鐘|分))?`
	spent     = `(?:took |spent |用时|用時|耗时|耗時|花了)`
)

var (
	trailingMinutes = lazyPattern(`(?is)^(.*?)(?:[(（` + noteBreak + `]+(?:- |for |` + spent + `)?|用时|耗时|花了) ?(` + hours + `|` + minutes + `)[)）.。]?$`)
	leadingMinutes  = lazyPattern(`(?is)^[(（]?` + spent + `? ?(` + hours + `|` + minutes + `)[)）` + noteBreak + `]+(?:- |on |of )?(.*)$`)
	// A duration beside one of these words is part of the sentence: "cut the build to 5 min", "2h ago".
	boundBefore = lazyPattern(`(?i)(?:\b(?:to|from|by|in|at|of|is|was|now|every|after|within|under|over|than|about|last|next|and|or|timeout|ttl|takes|interval|delay|limit)|[到至为為成是了每隔约約过過于于=<>~→-]|\s\d+|超时|延迟|间隔|缩短|减少|增加|还需|预计)$`)
	boundAfter  = lazyPattern(`(?i)^(?:(?:ago|later|before|after|left|to|from|until|is|was|or|timeout|ttl|delay|limit|late|faster|slower)\b|[后後前内內的\d]|[以之][后後前内內]|超时)`)
)

// CutMinutes takes the time spent off the end or start of a note: "fixed login 2h", "半小时 评审".
// When in doubt it leaves the note whole, and minutes is 0.
func CutMinutes(text string) (rest string, minutes int) {
	var spec string
	note := strings.TrimSpace(text)
	if m := trailingMinutes().FindStringSubmatch(note); m != nil && !boundBefore().MatchString(m[1]) {
		rest, spec = m[1], m[2]
	} else if m := leadingMinutes().FindStringSubmatch(note); m != nil && !boundAfter().MatchString(m[2]) {
		spec, rest = m[1], m[2]
	} else {
		return text, 0
	}
	minutes, err := read(spec, "", "", func(p *parser) int {
		n, _ := p.duration()
		return n
	})
	if err != nil || rest == "" || minutes <= 0 || minutes >= int(wholeDay) || unclosed(rest) != unclosed(note) {
		return text, 0
	}
	return strings.TrimRight(rest, " ,，;；"), minutes
}

// unclosed counts the brackets that text leaves open.
func unclosed(text string) int {
	return strings.Count(text, "(") + strings.Count(text, "（") - strings.Count(text, ")") - strings.Count(text, "）")
}
