// Package phrase reads days, times and schedules as people type them, in English and Chinese.
// A phrase is understood whole or refused with a reason.
package phrase

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxLength is the longest phrase read, in characters.
const maxLength = 500

// token is a word or number, in no particular language.
type token struct {
	kind   string // see lexicon.txt; a number is num, and an ordinal is ord
	n      int
	digits int    // how many were typed; 0 for a number in words
	rest   string // the phrase from this token on, to quote in a refusal
}

func (t token) english() bool { return isLetter(t.rest[0]) }

// The traditional characters of the lexicon, and their simplified forms.
var (
	traditional = []rune("個週禮點時鐘從開號兩後間來這當過現兒與還於為隻準執運請僅數單雙節發餘裡裏壹")
	simplified  = []rune("个周礼点时钟从开号两后间来这当过现儿与还于为只准执运请仅数单双节发余里里一")
)

// normalize folds width, case, script and spacing, and drops what cannot be seen.
func normalize(text string) (string, error) {
	if utf8.RuneCountInString(text) > maxLength {
		return "", &Refusal{Why: TooLong}
	}
	text = strings.Map(func(r rune) rune {
		switch i := slices.Index(traditional, r); {
		case i >= 0:
			return simplified[i]
		case !unicode.IsGraphic(r) && !unicode.IsSpace(r):
			return -1
		default:
			return unicode.ToLower(r)
		}
	}, norm.NFKC.String(text))
	text = strings.Trim(strings.Join(strings.Fields(text), " "), " .。!\"'`“”「」")
	if text == "" {
		return "", &Refusal{Why: Empty}
	}
	return text, nil
}

// lex turns normalized text into tokens. A word that it does not know is of kind unknown.
func lex(text string) []token {
	var tokens []token
	for text != "" {
		found, size := scan(text)
		for _, t := range found {
			t.rest = text
			tokens = push(tokens, t)
		}
		text = strings.TrimLeft(text[size:], " ")
	}
	for len(tokens) > 0 && tokens[len(tokens)-1].is("comma|stop") {
		tokens = tokens[:len(tokens)-1]
	}
	return tokens
}

// push appends a token, joining a number with the mark that says what it counts.
func push(tokens []token, t token) []token {
	last := &token{}
	if len(tokens) > 0 {
		last = &tokens[len(tokens)-1]
	}
	switch {
	case t.kind == "monthmark" && last.kind == "num":
		last.kind = "monthname"
	case t.kind == "monthmark":
		t.kind = "month"
		return append(tokens, t)
	case t.kind == "num" && last.kind == "ordmark":
		last.kind, last.n = "ord", t.n
	case t.kind == "num" && last.kind == "backmark":
		last.kind, last.n = "ord", -t.n
	case t.kind == "stop" && last.kind == "comma":
		*last = t
	default:
		return append(tokens, t)
	}
	return tokens
}

// scan reads what text starts with, and says how many bytes that took.
func scan(text string) ([]token, int) {
	for _, scanner := range []func(string) ([]token, int){scanDigits, scanChineseWeekdays, scanWord, scanChineseNumber} {
		if tokens, size := scanner(text); size > 0 {
			return tokens, size
		}
	}
	_, size := utf8.DecodeRuneInString(text)
	for insideWord(text, size) {
		size++
	}
	return []token{{kind: "unknown"}}, size
}

func scanDigits(text string) ([]token, int) {
	size := len(text) - len(strings.TrimLeft(text, "0123456789"))
	if size == 0 {
		return nil, 0
	}
	if size > len("20060102") {
		return []token{{kind: "unknown"}}, size
	}
	n, _ := strconv.Atoi(text[:size])
	for _, suffix := range []string{"st", "nd", "rd", "th"} {
		if strings.HasPrefix(text[size:], suffix) && !insideWord(text, size+2) {
			return []token{{kind: "ord", n: n}}, size + 2
		}
	}
	return []token{{kind: "num", n: n, digits: size}}, size
}

func scanWord(text string) ([]token, int) {
	for size := min(len(text), longestSpelling); size > 0; size-- {
		if tokens, ok := lexicon()[text[:size]]; ok && !insideWord(text, size) {
			if after := text[size:]; isLetter(text[size-1]) && strings.HasPrefix(after, ".") && !strings.HasPrefix(after, "..") {
				size++ // an abbreviation's full stop
			}
			return tokens, size
		}
	}
	return nil, 0
}

// insideWord reports whether cutting text at i would split an English word or a number.
func insideWord(text string, i int) bool {
	return i < len(text) && (isLetter(text[i-1]) && isLetter(text[i]) || isDigit(text[i-1]) && isDigit(text[i]))
}

func isLetter(b byte) bool { return 'a' <= b && b <= 'z' }
func isDigit(b byte) bool  { return '0' <= b && b <= '9' }
