package outline

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"daybook/flows/drafting/terms"
)

var verbEnding = terms.Pattern(`^[a-z]{3,}(ed|ly|ize|ify|ate|[^j]ing)$|^don['’]t$`)

// midSentence takes the capital off a common opening word. Any other word may be a name.
func midSentence(text string) string {
	first, _, _ := strings.Cut(text, " ")
	word := strings.ToLower(first)
	if word != first && capitalised(word) == first && (len(terms.Specific(word)) == 0 || verbEnding().MatchString(word)) {
		return word + text[len(first):]
	}
	return text
}

// capitalised starts a sentence, unless its first word is an identifier such as gRPC or user_id.
func capitalised(text string) string {
	first, _, _ := strings.Cut(text, " ")
	if first == "" ||
		strings.ContainsFunc(strings.TrimRight(first, ",;"), func(r rune) bool { return !unicode.IsLower(r) && r != '-' && r != '\'' }) {
		return text
	}
	r, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(r)) + text[size:]
}

// spaced sets Latin words apart from the Chinese around them.
func spaced(text string) string {
	var out strings.Builder
	var before rune
	for _, r := range text {
		if isLatin(r) && terms.HasHan(string(before)) || isLatin(before) && terms.HasHan(string(r)) {
			out.WriteByte(' ')
		}
		out.WriteRune(r)
		before = r
	}
	return out.String()
}

func isLatin(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }

func isForeignLetter(r rune) bool { return r >= utf8.RuneSelf && unicode.IsLetter(r) }
