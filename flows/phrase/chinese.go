package phrase

import (
	"regexp"
	"strings"
	"sync"
)

// Chinese runs its numerals together, so these patterns say where one ends.
var (
	chineseNumber = lazyPattern(`^(?:[一二][零〇九][零〇一二三四五六七八九]{2}|(?:[一二三四五六七八九]?十|廿)[一二三四五六七八九]?|[零〇][一二三四五六七八九]|[零〇一二两三四五六七八九])`)
	firstWeekday  = lazyPattern(`^(?:周|星期|礼拜)(?: ?([一二三四五六日天])|([1-7]))`)
	nextWeekday   = lazyPattern(`^ ?([、,/和及到至~-]?) ?([一二三四五六日天1-7])`)
	counted       = lazyPattern(`^ ?(?:[点时:遍号月天个分]|次(?:$|[^日])|小时|[ap]m)`)
)

func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func chineseDigit(r rune) int {
	if r == '两' {
		return 2
	}
	return (strings.IndexRune("一二三四五六七八九", r) + 3) / 3
}

func scanChineseNumber(text string) ([]token, int) {
	numeral := chineseNumber().FindString(text)
	number := token{kind: "num"}
	if tens, units, ok := strings.Cut(strings.Replace(numeral, "廿", "二十", 1), "十"); ok {
		number.n = 10*max(1, digitByDigit(tens)) + digitByDigit(units)
	} else {
		number.n, number.digits = digitByDigit(numeral), len(numeral)/3
	}
	return []token{number}, len(numeral)
}

func digitByDigit(numeral string) (n int) {
	for _, r := range numeral {
		n = 10*n + chineseDigit(r)
	}
	return n
}

// scanChineseWeekdays reads 周五, and lists that say 周 only once: 周一三五, 周二、四, 周一至五.
// A numeral that counts something else is left alone, as in 每周一次 and 周一三点.
func scanChineseWeekdays(text string) ([]token, int) {
	first := firstWeekday().FindStringSubmatch(text)
	if first == nil || countsSomething(first[1]+first[2], text[len(first[0]):]) {
		return nil, 0
	}
	tokens, size := []token{weekdayToken(first[1] + first[2])}, len(first[0])
	for {
		next := nextWeekday().FindStringSubmatch(text[size:])
		if next == nil || isDigit(next[2][0]) != (first[2] != "") {
			return tokens, size
		}
		link, day, after := next[1], weekdayToken(next[2]), text[size+len(next[0]):]
		if countsSomething(next[2], after) || link == "" && (day.n <= tokens[len(tokens)-1].n || isDigit(next[2][0])) {
			return tokens, size
		}
		if link == "" && day.n == 2 && strings.HasPrefix(after, "十") {
			return []token{{kind: "unknown"}}, size // 周一二十点: Monday at 20, or two days at 10
		}
		joint := token{kind: "and"}
		if link != "" && strings.Contains("到至~-", link) {
			joint.kind = "to"
		}
		tokens, size = append(tokens, joint, day), size+len(next[0])
	}
}

func countsSomething(numeral, after string) bool {
	if numeral == "日" || numeral == "天" {
		return false
	}
	return counted().MatchString(after) && !strings.HasPrefix(strings.TrimSpace(after), "天天") ||
		isDigit(numeral[0]) && after != "" && isDigit(after[0])
}

func weekdayToken(numeral string) token {
	n := digitByDigit(numeral)
	if isDigit(numeral[0]) {
		n = int(numeral[0] - '0')
	} else if n == 0 {
		n = 7
	}
	return token{kind: "weekday", n: n}
}
