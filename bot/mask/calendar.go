package mask

import (
	"regexp"
	"strings"
)

// calendarAddress matches what Google, Outlook, Apple and most others publish a calendar at.
var calendarAddress = regexp.MustCompile(`(?i)webcals?://[!-~]+|https?://[!-~]*(?:\.ics\b|/ical/|/owa/calendar/|icloud\.com(?:\.cn)?/published/)[!-~]*`)

// CalendarAddresses takes out the private addresses of calendars, each of which is a credential.
func CalendarAddresses(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return calendarAddress.ReplaceAllStringFunc(text, func(address string) string {
		if strings.Contains(address, "/blob/") { // a file in a repository
			return address
		}
		return "…"
	})
}
