package ics

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyMeetingsAndLeaveAreEvidence(t *testing.T) {
	const (
		guest  = "|ATTENDEE:mailto:li@example.com"
		allDay = "DTSTART;VALUE=DATE:20260310|TRANSP:TRANSPARENT|"
	)
	// Each event's kind in a calendar that lists no attendees, and in one that does.
	for event, want := range map[string][2]string{
		nine + "SUMMARY:🎧 Focus time (billing)":                               {},
		nine + "SUMMARY:午饭":                                                   {},
		nine + "SUMMARY:Team lunch" + guest:                                   {},
		nine + "SUMMARY:Dentist appointment":                                  {},
		nine + "SUMMARY:Following: Budget" + guest:                            {},
		nine + "SUMMARY:[Cancelled] Planning" + guest:                         {},
		nine + "SUMMARY:Planning (canceled)" + guest:                          {},
		nine + "SUMMARY:Water the plants|TRANSP:TRANSPARENT":                  {},
		allDay + "SUMMARY:Li OOO":                                             {},
		allDay + "SUMMARY:OOO|ORGANIZER:mailto:li@example.com":                {},
		nine + "SUMMARY:Pricing":                                              {"meeting", ""},
		nine + "SUMMARY:Pricing|LOCATION:https://acme.zoom.us/j/1":            {"meeting", "meeting"},
		nine + "SUMMARY:Pricing review":                                       {"meeting", "meeting"},
		nine + "SUMMARY:Lunch and learn: queues":                              {"meeting", ""},
		nine + "SUMMARY:Lunch & learn: tracing" + guest:                       {"meeting", "meeting"},
		nine + "SUMMARY:Focus group" + guest:                                  {"meeting", "meeting"},
		nine + "SUMMARY:Cancelled orders" + guest:                             {"meeting", "meeting"},
		nine + "SUMMARY:PTO policy" + guest:                                   {"meeting", "meeting"},
		nine + "SUMMARY:Cover for PTO" + guest:                                {"meeting", "meeting"},
		nine + "SUMMARY:All hands|TRANSP:TRANSPARENT" + guest:                 {"meeting", "meeting"},
		allDay + "SUMMARY:OOO":                                                {"leave", "leave"},
		allDay + "SUMMARY:🌴 OOO - back Monday":                                {"leave", "leave"},
		allDay + "SUMMARY:Mei - PTO|ORGANIZER:mailto:mei@example.com" + guest: {"leave", "leave"},
		allDay + "SUMMARY:休假（年假）":                                             {"leave", "leave"},
	} {
		for i, others := range []string{"", vevent("UID:old|DTSTART:20200101T090000Z" + guest)} {
			lines, err := agenda(t, saved(t, vcalendar(vevent(event), others)))
			require.NoError(t, err)
			kind := ""
			if len(lines) > 0 {
				kind = strings.Fields(lines[0])[2]
			}
			assert.Equal(t, want[i], kind, "%s in calendar %d", event, i)
		}
	}
}
