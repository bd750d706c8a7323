package check

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"daybook/bot/mask"
	"daybook/flows/drafting/terms"
)

var (
	link        = terms.Pattern(`(?i)(\b[a-z][a-z0-9+]*://|\bwww\.|\bmailto:)[!-~]*[\w/]|<[@!#/a-z][^<>]*>|\]\([^)]*\)|@\p{Han}+`)
	requestWord = terms.Pattern(`(?i)\b(?:PR|MR|issue|pull request|merge request)s? ?[#!]?(\d+)|!(\d+)`)
	token       = terms.Pattern(`[#@]?[A-Za-z0-9](?:[\w.@+-]*[A-Za-z0-9])?`)
	identifier  = terms.Pattern(`^[#@]|[A-Za-z].*[\d_@]|[A-Za-z]\.[A-Za-z]{2}|^\d+\.\d+\.|^\d+[a-f]+\d`)
	quantity    = terms.Pattern(`(?:^|[^\w#.-])(\d+(?:[.,]\d+)*) ?-?(%|percent|x\b|倍|h\b|hours?|hrs?|个?小时|min|分钟|days?|天|ms\b|millis|毫秒|s\b|sec(?:ond)?s?\b|秒)?`)
	date        = terms.Pattern(`(?i)\b((mon|tues|wednes|thurs|fri|satur|sun)day|yesterday)\b|(周|星期)[一二三四五六日]之?前|昨[天日]`)
	countInHan  = terms.Pattern(`百分之|[两二三四五六七八九十百千万半几]+(?:个|次|项|处|条|倍|成|位|名|场|份|人|小时|分钟|天|周)|一半|一倍|一小时|翻倍|减半|数[十百千万]`)
	nameInHan   = terms.Pattern(`(?:与|和|跟|同|帮助?|协助|配合|感谢|为|给|由)([小老]?[王李张刘陈杨黄赵吴徐孙朱胡郭何林郑谢韩冯邓曹彭曾肖董袁潘蒋蔡杜魏吕沈姚卢钟崔谭])|([王李张刘陈杨黄赵吴徐孙](?:总|经理|老师|工))|[与和跟](\p{Han}{2,3})(?:一起|共同|合作)`)
)

const numberWords = "zero one two three four five six seven eight nine ten eleven twelve"

// strangeFact returns a link, key, number, day or name that the source lacks.
func strangeFact(text string, source Source) string {
	text = width.Fold.String(text)
	if strings.Contains(text, mask.Mark) && !strings.Contains(source.text, mask.Mark) {
		return mask.Mark
	}
	for _, found := range link().FindAllString(text, -1) {
		if !mentions(source.text, found) {
			return found
		}
	}
	text = requestWord().ReplaceAllString(link().ReplaceAllString(text, " "), " #$1$2")
	known := requestWord().ReplaceAllString(source.text, "$0 #$1$2")
	for _, word := range token().FindAllString(text, -1) {
		if !mentions(known, word) && (identifier().MatchString(word) && !isVersionOf(word, known) && !isCommonWord(word) || isStrangeName(word, text, source)) {
			return word
		}
	}
	for _, m := range nameInHan().FindAllStringSubmatch(text, -1) {
		if !strings.Contains(known, m[1]+m[2]+m[3]) {
			return m[0]
		}
	}
	for _, day := range date().FindAllString(text, -1) {
		if !strings.Contains(known, strings.ToLower(day)) {
			return day
		}
	}
	return strangeQuantity(terms.Fold(text), known)
}

// mentions reports whether text holds the word whole: PAY-1 is not in PAY-12, nor 1.2 in 1.2.3.
func mentions(text, word string) bool {
	word = strings.ToLower(word)
	joins := func(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' }
	for from := 0; ; from++ {
		at := strings.Index(text[from:], word)
		if at < 0 {
			return false
		}
		from += at
		after := text[from+len(word):] + "  "
		if (from == 0 || !joins(word[0]) || !joins(text[from-1])) && !joins(after[0]) && (after[0] != '.' || !unicode.IsDigit(rune(after[1]))) {
			return true
		}
	}
}

// isVersionOf takes v1.2.3 and 1.2.3 for the same.
func isVersionOf(word, known string) bool {
	bare := strings.TrimPrefix(strings.ToLower(word), "v")
	return strings.Contains(bare, ".") && (mentions(known, bare) || mentions(known, "v"+bare))
}

func isCommonWord(word string) bool {
	return strings.EqualFold(word, "e2e") || strings.EqualFold(word, "i18n")
}

// isStrangeName takes a capital for a name, unless it starts a verb. In Chinese any Latin word is one.
func isStrangeName(word, text string, source Source) bool {
	if !unicode.IsLetter(rune(word[0])) || word == strings.ToLower(word) && !terms.HasHan(text) {
		return false
	}
	before, _, _ := strings.Cut(text, word)
	opens := strings.TrimSpace(before) == "" || strings.ContainsAny(before[max(len(before)-2, 0):], ".:;")
	if opens && slices.ContainsFunc([]string{"ed", "ing", "ly"}, func(end string) bool { return len(word) > 4 && strings.HasSuffix(word, end) }) {
		return false
	}
	return slices.ContainsFunc(terms.Of(word), func(term terms.Term) bool { return term.Kind == terms.Word && !source.all[term] })
}

// strangeQuantity wants a share or a duration with the same unit in the source, and any other number with any.
func strangeQuantity(text, known string) string {
	have := map[string]bool{}
	for _, q := range quantities(known) {
		have[q.number], have[q.number+q.unit] = true, true
	}
	for _, q := range quantities(text) {
		if !have[q.number+q.unit] && (q.unit != "" || !strings.Contains(q.number, ".") || !isVersionOf(q.number, known)) {
			return q.written
		}
	}
	return ""
}

type amount struct{ written, number, unit string }

func quantities(text string) (found []amount) {
	text = latinWord().ReplaceAllStringFunc(text, func(word string) string {
		if n := slices.Index(strings.Fields(numberWords), word); n > 1 {
			return strconv.Itoa(n)
		}
		if slices.Contains(strings.Fields("twenty thirty forty fifty dozen dozens hundred hundreds thousand thousands million millions half halved doubled tripled hour"), word) {
			found = append(found, amount{word, word, ""})
		}
		return word
	})
	text = countInHan().ReplaceAllStringFunc(text, func(count string) string {
		runes := []rune(strings.Replace(count, "两", "二", 1))
		if n := slices.Index([]rune("零一二三四五六七八九十"), runes[0]); n > 1 && !strings.ContainsRune("十百千万", runes[1]) {
			return " " + strconv.Itoa(n) + string(runes[1:])
		}
		if runes[0] != '几' {
			found = append(found, amount{count, count, ""})
		}
		return count
	})
	for _, m := range quantity().FindAllStringSubmatch(text, -1) {
		found = append(found, amount{m[1] + m[2], strings.ReplaceAll(m[1], ",", ""), unitOf(m[2])})
	}
	return found
}

// unitOf is the same for a unit's spellings in both languages.
func unitOf(written string) string {
	for _, spellings := range []string{"% percent", "x 倍", "h 小时 个小时", "min 分钟", "d 天", "ms millis 毫秒", "s 秒"} {
		if slices.ContainsFunc(strings.Fields(spellings), func(start string) bool { return strings.HasPrefix(written, start) }) {
			return spellings
		}
	}
	return ""
}
