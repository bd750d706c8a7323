// Package mask takes secrets and personal numbers out of text before it is stored, logged or shown to a model.
package mask

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Mark stands where something was taken out.
const Mark = "[masked]"

// span is a range of bytes.
type span struct{ start, end int }

// Text replaces each secret and personal number with Mark. Masking its result changes nothing.
func Text(text string) (masked string, changed bool) {
	// Taking one thing out can uncover its neighbour. Text built to do so without end is masked whole.
	const maxPasses = 8
	masked = text
	for range maxPasses {
		next := replace(masked, find(narrow(masked)))
		if next == masked {
			return masked, masked != text
		}
		masked = next
	}
	return Mark, true
}

func find(text string) []span {
	lower := lowerASCII(text)
	return slices.Concat(labelled(text, lower), shaped(text, lower), leaks(text, lower), numbers(text, lower))
}

// narrowRune narrows a full-width form, and is negative for an invisible character.
// Unlike textutil.FoldRune it keeps the case, by which keys are recognised.
func narrowRune(r rune) rune {
	switch {
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	case r == '\u3000' || r == '\u00a0':
		return ' '
	case r >= '\u200b' && r <= '\u200f' || r >= '\u202a' && r <= '\u202e' || r == '\u2060' || r == '\ufeff':
		return -1
	}
	return r
}

func narrow(text string) string { return strings.Map(narrowRune, text) }

// lowerASCII keeps every byte in its place, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if isUpper(c) {
			lower[i] = c + 'a' - 'A'
		}
	}
	return string(lower)
}

// replace marks spans, which are positions in the narrowed text.
func replace(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	position, marking := 0, false
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		for len(spans) > 0 && spans[0].end <= position {
			spans = spans[1:]
		}
		inside := len(spans) > 0 && spans[0].start <= position
		if !inside {
			out.WriteString(text[:size])
		} else if !marking {
			out.WriteString(Mark)
		}
		marking, text = inside, text[size:]
		position += max(utf8.RuneLen(narrowRune(r)), 0)
	}
	return out.String()
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool { return isUpper(c) || isLower(c) }
func isAlnum(c byte) bool  { return isDigit(c) || isLetter(c) }

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
