// Package command reads the names of typed commands, whatever their case or width.
package command

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"daybook/bot/textutil"
)

// The two slash commands, each with its aliases, separated by spaces.
const (
	ReportNames  = "report 日报 日報"
	CheckInNames = "checkin check-in 打卡 签到"
)

// CutSlash takes a leading slash, of either width, off text.
func CutSlash(text string) (rest string, slashed bool) {
	first, size := utf8.DecodeRuneInString(text)
	if first == '/' || first == '／' {
		return text[size:], true
	}
	return text, false
}

// CutName takes the longest of the names off the front of text, ignoring case
// and width. A Chinese name needs no space after it.
func CutName(text string, names []string) (rest string, found bool) {
	rest = text
	for _, name := range names {
		after, ok := cutFolded(text, name)
		next, _ := utf8.DecodeRuneInString(after)
		if ok && (after == "" || unicode.IsSpace(next) || name[0] >= utf8.RuneSelf) && len(after) < len(rest) {
			rest, found = after, true
		}
	}
	return strings.TrimSpace(rest), found
}

func cutFolded(text, prefix string) (string, bool) {
	for _, want := range prefix {
		got, size := utf8.DecodeRuneInString(text)
		if size == 0 || got != want && textutil.FoldRune(got) != textutil.FoldRune(want) {
			return "", false
		}
		text = text[size:]
	}
	return text, true
}

// IsOneOf reports whether text is exactly one of the space-separated words.
func IsOneOf(text, words string) bool {
	rest, found := CutName(text, strings.Fields(words))
	return found && rest == ""
}

// IsCommand reports whether text is `/report NAME` for one of the names, or the name alone.
func IsCommand(text, names string) bool {
	text, _ = CutSlash(strings.TrimSpace(text))
	text, _ = CutName(text, strings.Fields(ReportNames))
	return IsOneOf(text, names)
}

// IsCheckOut reports whether the argument of /checkin asks to check out.
func IsCheckOut(text string) bool { return IsOneOf(text, "out 下班 签退") }

// FirstWord returns text up to its first space, ignoring leading spaces.
func FirstWord(text string) string {
	for word := range strings.FieldsSeq(text) {
		return word
	}
	return ""
}

// Nearest returns the name closest to typed, and whether typed is near enough to be a misspelling of it.
func Nearest(typed string, names []string) (string, bool) {
	typed = textutil.Fold(textutil.Clip(typed, 40))
	distance := func(name string) int { return levenshtein.ComputeDistance(typed, name) }
	name := slices.MinFunc(names, func(a, b string) int { return distance(a) - distance(b) })
	return name, distance(name) <= min(2, utf8.RuneCountInString(name)/2)
}
