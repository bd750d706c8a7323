package terms

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

var (
	ticketKey = Pattern(`\b[A-Z][A-Z0-9]{1,9}-\d+\b`)
	standards = []string{"UTF", "SHA", "ISO", "RFC", "AES", "RSA", "HTTP", "TLS", "GPT", "CVE", "IEEE", "PEP", "CRC", "BASE", "X86", "GB"}
)

// Tickets returns the ticket keys in text. UTF-8 and its like are not tickets.
func Tickets(text string) []string {
	if !strings.Contains(text, "-") {
		return nil
	}
	return slices.DeleteFunc(ticketKey().FindAllString(text, -1), func(key string) bool {
		project, _, _ := strings.Cut(key, "-")
		return slices.Contains(standards, project)
	})
}

// OneLine puts text on a single line with single spaces.
func OneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

// Clip shortens text to at most that many bytes, never inside a word or number if it can help it.
func Clip(text string, size int) string {
	const ellipsis = "…"
	if len(text) <= size {
		return text
	}
	end := max(size-len(ellipsis), 0)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	kept := text[:end]
	if whole := strings.TrimRightFunc(kept, func(r rune) bool { return r != ' ' && r < utf8.RuneSelf }); len(whole) > end/2 {
		kept = whole
	}
	return strings.TrimRight(kept, " ,;:，；：、") + ellipsis
}

// Pattern is a regular expression that is compiled when first used, to keep start-up quick.
func Pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
