package ics

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"daybook/bot/work"
)

var mei = work.Identity{Emails: []string{"mei@example.com"}}

// part writes a component whose lines are separated by "|".
func part(name, lines string) string {
	return "BEGIN:" + name + "\n" + strings.ReplaceAll(lines, "|", "\n") + "\nEND:" + name + "\n"
}

func vevent(lines string) string { return part("VEVENT", lines) }

func vcalendar(parts ...string) string { return part("VCALENDAR", strings.Join(parts, "")) }

func saved(t testing.TB, content string) *Calendar {
	path := filepath.Join(t.TempDir(), "work.ics")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return New(path, Options{})
}

// agenda lists Tuesday 10 March 2026 in Berlin as "09:00 30 meeting Title".
func agenda(t *testing.T, c *Calendar) ([]string, error) {
	found, err := c.Evidence(t.Context(), work.Query{Span: dayIn(t, "2026-03-10", "Europe/Berlin"), Who: mei})
	var lines []string
	for _, e := range found {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(e.At.Format("15:04 "), e.Minutes, " ", e.Kind, " ", e.Title)))
	}
	return lines, err
}

const (
	nine    = "DTSTART;TZID=Europe/Berlin:20260310T090000|DURATION:PT30M|"
	standup = "UID:s|SUMMARY:Standup|DTSTART;TZID=Europe/Berlin:20260302T090000|DURATION:PT15M|"
	daily   = standup + "RRULE:FREQ=DAILY|"
)

func TestATuesday(t *testing.T) {
	custom := part("VTIMEZONE", "TZID:Mine|"+
		part("STANDARD", "DTSTART:16010101T020000|TZOFFSETFROM:-0400|TZOFFSETTO:-0500|RRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=11")+
		part("DAYLIGHT", "DTSTART:16010101T020000|TZOFFSETFROM:-0500|TZOFFSETTO:-0400|RRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3"))
	weekly := func(zone string) string {
		return vevent("DTSTART;TZID=" + zone + ":20260106T090000|RRULE:FREQ=WEEKLY")
	}
	for name, c := range map[string]struct{ ics, want string }{
		"declined":           {vevent(nine + "ATTENDEE;PARTSTAT=DECLINED:MAILTO:Mei@example.com"), ""},
		"another declined":   {vevent(nine + "ATTENDEE;PARTSTAT=DECLINED:mailto:amei@example.com"), "09:00 30 meeting"},
		"owner declined":     {"X-WR-CALNAME:m@example.org\n" + vevent(nine+"ATTENDEE;partstat=declined:mailto:m@example.org"), ""},
		"cancelled":          {vevent(nine+"STATUS:Cancelled") + vevent(nine+"SUMMARY:已取消：评审"), ""},
		"link in the title":  {vevent(nine + `SUMMARY:Sync\, weekly (https://meet.example.com/j/1?pwd=2)`), "09:00 30 meeting Sync, weekly"},
		"out of office":      {vevent(nine + "SUMMARY:Trip|X-MICROSOFT-CDO-BUSYSTATUS:OOF"), "09:00 30 leave Trip"},
		"leave by title":     {vevent("SUMMARY:年假|DTSTART;VALUE=DATE:20260309|DTEND;VALUE=DATE:20260311"), "00:00 0 leave 年假"},
		"colleague's leave":  {vevent(nine + "SUMMARY:OOO|ORGANIZER;CN=Li:mailto:li@example.com"), ""},
		"ended at midnight":  {vevent("DTSTART;VALUE=DATE:20260309") + vevent("DTSTART:20260309T230000|DTEND:20260310T000000"), ""},
		"overnight":          {vevent("DTSTART:20260309T230000|DTEND:20260310T010000"), "23:00 120 meeting"},
		"deleted":            {vevent(daily + "EXDATE:20260309T080000Z,20260310T080000Z"), ""},
		"deleted by date":    {vevent(daily + "EXDATE;VALUE=DATE:20260310"), ""},
		"deleted by rule":    {vevent(daily + "EXRULE:FREQ=WEEKLY;BYDAY=TU"), ""},
		"added":              {vevent(standup + "RDATE;VALUE=PERIOD:20260310T120000Z/PT1H"), "13:00 60 meeting Standup"},
		"count reached":      {vevent(standup + "RRULE:FREQ=DAILY;COUNT=8"), ""},
		"last of the count":  {vevent(standup + "RRULE:FREQ=DAILY;COUNT=9"), "09:00 15 meeting Standup"},
		"until that instant": {vevent(standup + "RRULE:FREQ=DAILY;UNTIL=20260310T080000Z"), "09:00 15 meeting Standup"},
		"until just before":  {vevent(standup + "RRULE:FREQ=DAILY;UNTIL=20260310T075959Z"), ""},
		"until own midnight": {vevent("DTSTART:20260303|RRULE:FREQ=WEEKLY;UNTIL=20260309T230000Z"), "00:00 0 meeting"},
		"until the eve":      {vevent("DTSTART:20260303|RRULE:FREQ=WEEKLY;UNTIL=20260309T235959Z"), ""},
		"moved and private": {vevent(daily+"CLASS:PRIVATE") +
			vevent("UID:s|SUMMARY:Secret|RECURRENCE-ID:20260310T080000Z|DTSTART:20260310T130000Z"), "14:00 15 meeting"},
		"moved from then on": {vevent(daily) +
			vevent("UID:s|RECURRENCE-ID;RANGE=THISANDFUTURE:20260305T080000Z|DTSTART:20260305T100000Z|DURATION:PT1H"), "11:00 60 meeting Standup"},
		"invited to one":   {vevent("UID:s|RECURRENCE-ID:20260311T080000Z|" + nine), "09:00 30 meeting"},
		"newer version":    {vevent("UID:s|SEQUENCE:2|"+nine) + vevent("UID:s|SEQUENCE:1|DTSTART:20260310T150000Z"), "09:00 30 meeting"},
		"custom zone":      {custom + weekly("Mine"), "14:00 0 meeting"},
		"Windows zone":     {weekly("China Standard Time"), "02:00 0 meeting"},
		"Windows label":    {weekly(`"(UTC+09:00) Osaka, Sapporo, Tokyo"`), "01:00 0 meeting"},
		"prefixed zone":    {weekly("/mozilla.org/20070129_1/America/New_York"), "14:00 0 meeting"},
		"since 1601":       {vevent("DTSTART:16010102T090000|RRULE:FREQ=HOURLY;INTERVAL=24"), "09:00 0 meeting"},
		"30 February":      {vevent(standup + "RRULE:FREQ=SECONDLY;BYMONTH=2;BYMONTHDAY=30;BYHOUR=23"), ""},
		"never that hour":  {vevent(standup + "RRULE:FREQ=HOURLY;INTERVAL=2;BYHOUR=10"), ""},
		"old broken event": {vevent("DTSTART;TZID=Nowhere:20200310T090000"), ""},
	} {
		got, err := agenda(t, saved(t, vcalendar(c.ics)))
		assert.NoError(t, err, name)
		assert.Equal(t, c.want, strings.Join(got, "; "), name)
	}
}

func TestAnUnreadableEventIsNamedBesideTheRest(t *testing.T) {
	for lines, why := range map[string]string{
		"DTSTART:20200101T000000Z|RRULE:FREQ=SECONDLY":                 "more than 100 times a day",
		"DTSTART:20200101T000000Z|RRULE:FREQ=SECONDLY;COUNT=999999999": "steps",
		standup + "RRULE:FREQ=MONTHLY;BYDAY=53MO":                      "rule of repetition",
		standup + "RRULE:FREQ=SOMETIMES":                               "rule of repetition",
		"DTSTART;TZID=Local:20260310T090000":                           `zone, "Local", is unknown`,
		"DTSTART:10 March":                                             `DTSTART, "10 March", is not a time`,
		nine + `SUMMARY:Secret|CLASS;X=":PRIVATE`:                      "CLASS is malformed",
	} {
		got, err := agenda(t, saved(t, vcalendar(vevent(lines), vevent("UID:ok|"+nine))))
		assert.ErrorContains(t, err, "line 2")
		assert.ErrorContains(t, err, why)
		assert.Equal(t, []string{"09:00 30 meeting"}, got)
	}
}

func TestAMovedOccurrenceKeepsItsIDAndAPrivateOneSaysNothing(t *testing.T) {
	main := vevent(daily + "CLASS:CONFIDENTIAL|DESCRIPTION:secret|URL:https://meet.example.com/1")
	span := dayIn(t, "2026-03-10", "UTC")
	before, err := saved(t, vcalendar(main)).Evidence(t.Context(), work.Query{Span: span, Who: mei})
	require.NoError(t, err)
	span.To = span.To.Add(day)
	moved := vevent("UID:s|RECURRENCE-ID:20260310T080000Z|DTSTART:20260310T130000Z")
	after, err := saved(t, vcalendar(main, moved)).Evidence(t.Context(), work.Query{Span: span, Who: mei})
	require.NoError(t, err)
	at := time.Date(2026, 3, 10, 13, 0, 0, 0, time.UTC)
	assert.Equal(t, work.Evidence{ID: before[0].ID, Source: "calendar", Kind: work.Meeting, Person: "mei@example.com",
		At: at, End: at.Add(15 * time.Minute), Minutes: 15, Private: true}, after[0])
	assert.NotEqual(t, after[0].ID, after[1].ID)
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	clean := vcalendar(vevent(nine + "SUMMARY:评审"))
	utf16, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for _, content := range []string{
		utf16, strings.ReplaceAll(clean, "\n", "\r"), "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), "\n" + clean + "\n\n" + clean, strings.TrimSpace(clean),
		strings.ReplaceAll(strings.ToLower(clean), "europe/berlin", "Europe/Berlin"), strings.Replace(clean, "评", "\xe8\r\n \xaf\x84", 1),
	} {
		got, err := agenda(t, saved(t, content))
		assert.NoError(t, err)
		assert.Equal(t, []string{"09:00 30 meeting 评审"}, got, "%q", content)
	}
	for content, why := range map[string]string{
		"<html>Sign in</html>": "not an ICS calendar", "": "not an ICS calendar",
		clean[:60]: "cut short", strings.Repeat("BEGIN:X\n", 99): "deep",
	} {
		_, err := agenda(t, saved(t, content))
		assert.ErrorContains(t, err, why)
	}
}

func TestAChangedFileIsReadAgain(t *testing.T) {
	c := saved(t, vcalendar(""))
	assert.Equal(t, []work.Check{{Subject: "calendar"}}, c.Check(t.Context()))
	require.NoError(t, os.WriteFile(c.location, []byte(vcalendar(vevent(nine))), 0o600))
	got, err := agenda(t, c)
	require.NoError(t, err)
	assert.Len(t, got, 1)
	require.NoError(t, os.Remove(c.location))
	assert.Contains(t, c.Check(t.Context())[0].Problem, "work.ics")
}

func TestStatedHours(t *testing.T) {
	available := func(uid, from, to, days string) string {
		return part("AVAILABLE", fmt.Sprintf("UID:%s|DTSTART;TZID=Asia/Shanghai:20260105T%s00|DTEND;TZID=Asia/Shanghai:20260105T%s00|RRULE:FREQ=WEEKLY;BYDAY=%s", uid, from, to, days))
	}
	week := available("a", "0930", "1200", "MO,TU,WE,TH,FR") + available("b", "1330", "1830", "MO,TU,WE,TH")
	for content, want := range map[string]string{
		part("VAVAILABILITY", week):                                                    "09:30-18:30",
		part("VAVAILABILITY", "DTEND:20260201T000000Z|"+week):                          "",
		"X-MS-WKHRSTART:220000|X-MS-WKHREND:060000":                                    "22:00-06:00",
		"X-MS-WKHRSTART;TZID=Asia/Tokyo:090000|X-MS-WKHREND;TZID=Asia/Tokyo:170000|X:": "08:00-16:00",
		vevent(nine): "",
	} {
		feed, err := saved(t, vcalendar(content)).load(t.Context())
		require.NoError(t, err)
		hours, stated, err := feed.statedHours(t.Context(), dayIn(t, "2026-03-10", "Asia/Shanghai").From)
		require.NoError(t, err)
		if assert.Equal(t, want != "", stated, content) && stated {
			assert.Equal(t, want, hours.String())
		}
	}
}

// BenchmarkADay reads one day of a calendar in which every tenth event repeats for ever.
func BenchmarkADay(b *testing.B) {
	for _, events := range []int{2_000, 20_000} {
		var content strings.Builder
		for i := range events {
			start := time.Date(2016, 1, 1+i%3650, 9, 0, 0, 0, time.UTC).Format("20060102T150405")
			lines := fmt.Sprintf("UID:%d|SUMMARY:Meeting|DTSTART;TZID=Europe/Berlin:%s|DURATION:PT1H|DESCRIPTION:%0500d", i, start, 0)
			if i%10 == 0 {
				lines += "|RRULE:FREQ=WEEKLY"
			}
			content.WriteString(vevent(lines))
		}
		c, q := saved(b, vcalendar(content.String())), work.Query{Span: dayIn(b, "2026-03-10", "Europe/Berlin")}
		for _, kind := range []string{"first", "again"} {
			b.Run(fmt.Sprint(events, "/", kind), func(b *testing.B) {
				for b.Loop() {
					if kind == "first" {
						c.last = snapshot{}
					}
					_, err := c.Evidence(b.Context(), q)
					require.NoError(b, err)
				}
			})
		}
	}
}

func FuzzFeed(f *testing.F) {
	f.Add(vcalendar(vevent(daily+"EXDATE:20260309T080000Z"), vevent("UID:s|RECURRENCE-ID;RANGE=THISANDFUTURE:20260305T080000Z|"+nine)))
	f.Add(vcalendar(vevent(standup + "RRULE:FREQ=YEARLY;BYWEEKNO=11;BYDAY=-1TU;BYSETPOS=1|RDATE:20260310T120000Z/PT1H")))
	span := dayIn(f, "2026-03-10", "Europe/Berlin")
	f.Fuzz(func(t *testing.T, content string) {
		feed, err := parseFeed([]byte(content))
		if err != nil {
			return
		}
		for _, s := range feed.series {
			found, _ := s.within(span)
			for _, o := range found {
				assert.True(t, o.From.Before(span.To) && !o.To.Before(span.From))
			}
		}
	})
}
