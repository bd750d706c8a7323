package terminal

import (
	"net/url"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Inert keeps text from acting on the terminal: a control character shows as
// its picture (␛) or as U+FFFD, and so does one that reorders what follows.
func Inert(text string) string {
	return strings.Map(func(r rune) rune {
		const pictures = '\u2400'
		switch {
		case r == '\n':
			return r
		case r == '\t':
			return ' '
		case r < ' ':
			return pictures + r
		case unicode.IsControl(r), '\u202a' <= r && r <= '\u202e', '\u2066' <= r && r <= '\u2069':
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}

// oneLine is inert text without line breaks.
func oneLine(text string) string { return strings.ReplaceAll(Inert(text), "\n", " ") }

// normalizeLabel is a label without its case, width, spaces or the brackets that it is shown in.
func normalizeLabel(label string) string {
	label = strings.Join(strings.Fields(norm.NFKC.String(label)), "")
	return strings.ToLower(strings.Trim(label, "\ufeff[]【】.。"))
}

// webURL is address if it is a well-formed http or https URL, and empty otherwise.
func webURL(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || Inert(address) != address {
		return ""
	}
	return address
}
