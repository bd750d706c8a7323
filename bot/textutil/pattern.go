package textutil

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Pattern is a regular expression that is compiled when first used, to keep start-up quick.
func Pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}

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
