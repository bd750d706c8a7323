// Package textutil compares and shortens the text that people write.
package textutil

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Fold returns text in lower case and in its usual width, for comparing: "ＰＲ" becomes "pr".
func Fold(text string) string { return strings.Map(FoldRune, text) }

// FoldRune is Fold for one character.
func FoldRune(r rune) rune {
	if r > unicode.MaxASCII {
		r = cmp.Or(width.LookupRune(r).Folded(), r)
	}
	return unicode.ToLower(r)
}

// Clip shortens text to limit characters, the last of which is then an ellipsis.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return text
}

// HasWords reports whether text holds a letter of any script.
func HasWords(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// HasHan reports whether text holds a Chinese character.
func HasHan(text string) bool { return strings.ContainsFunc(text, isHan) }

func isHan(r rune) bool { return r > unicode.MaxLatin1 && unicode.Is(unicode.Han, r) }

// OneLine puts text on a single line with single spaces.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}
