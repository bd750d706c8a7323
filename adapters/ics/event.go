package ics

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// An event is one VEVENT: a single event, a repeating one, or a change to an occurrence.
type event struct {
	uid      string
	line     int
	sequence int
	problem  error

	title, organizer                string
	attendees, declined             []string
	free, online                    bool // it leaves the time free; it has a link to a call
	private, cancelled, outOfOffice bool

	period
	rules, exceptRules []string
	extra              []period
	except             []moment
	replaces           moment
	andFuture          bool // the change also applies to all later occurrences
}

func readEvent(c *component, zones *zones) *event {
	e := &event{
		line: c.line, title: withoutLinks(c.first("SUMMARY").value), organizer: address(c.first("ORGANIZER").value),
		// An unknown class counts as private, as RFC 5545 asks.
		private:     !c.is("CLASS", "") && !c.is("CLASS", "PUBLIC"),
		outOfOffice: c.is("X-MICROSOFT-CDO-BUSYSTATUS", "OOF"),
		free:        c.is("TRANSP", "TRANSPARENT") || c.is("X-MICROSOFT-CDO-BUSYSTATUS", "FREE"),
		attendees:   c.attendees, online: c.hasCallLink,
	}
	e.uid = cmp.Or(c.first("UID").value, c.first("DTSTART").value+e.title)
	e.sequence, _ = strconv.Atoi(c.first("SEQUENCE").value)
	e.cancelled = c.is("STATUS", "CANCELLED") || titledSkipped(e.title)
	// Google names the calendar itself as organizer of what nobody sent.
	if strings.HasSuffix(e.organizer, "calendar.google.com") {
		e.organizer = ""
	}
	for _, attendee := range c.all("ATTENDEE") {
		if strings.EqualFold(attendee.parameter("PARTSTAT"), "DECLINED") {
			e.declined = append(e.declined, address(attendee.value), attendee.parameter("EMAIL"))
		}
	}
	e.problem = cmp.Or(c.problem, e.readTimes(c, zones))
	return e
}

func (e *event) readTimes(c *component, zones *zones) error {
	var first error
	one := func(p property, text string) moment {
		m, err := readMoment(p, text, zones)
		first = cmp.Or(first, err)
		return m
	}
	start, end, replaces := c.first("DTSTART"), c.first("DTEND"), c.first("RECURRENCE-ID")
	e.replaces, e.andFuture = one(replaces, replaces.value), strings.EqualFold(replaces.parameter("RANGE"), "THISANDFUTURE")
	e.start, e.end = cmp.Or(one(start, start.value), e.replaces), one(end, end.value)
	if c.is("X-MICROSOFT-CDO-ALLDAYEVENT", "TRUE") && !e.start.absent() && !e.end.absent() {
		e.start, e.end = moment{wall: e.start.day(), date: true}, moment{wall: e.end.day(), date: true}
	}
	first = cmp.Or(first, e.readDuration(c.first("DURATION").value))
	for _, p := range c.all("RRULE") {
		e.rules = append(e.rules, p.value)
	}
	for _, p := range c.all("EXRULE") {
		e.exceptRules = append(e.exceptRules, p.value)
	}
	for _, p := range c.all("EXDATE") {
		for text := range strings.SplitSeq(p.value, ",") {
			e.except = append(e.except, one(p, text))
		}
	}
	for _, p := range c.all("RDATE") {
		for text := range strings.SplitSeq(p.value, ",") {
			from, to, _ := strings.Cut(text, "/")
			extra := period{start: one(p, from)}
			if strings.Contains(to, "P") {
				first = cmp.Or(first, extra.readDuration(to))
			} else {
				extra.end = one(p, to)
			}
			e.extra = append(e.extra, extra)
		}
	}
	if e.start.absent() {
		return cmp.Or(first, errors.New("it has no DTSTART"))
	}
	return first
}

// inherit fills in what a changed occurrence leaves out. If the series is private or cancelled, so is the occurrence.
func (e *event) inherit(main *event) {
	e.private, e.cancelled = e.private || main.private, e.cancelled || main.cancelled
	e.title, e.organizer, e.online = cmp.Or(e.title, main.title), cmp.Or(e.organizer, main.organizer), e.online || main.online
	if e.attendees == nil {
		e.attendees = main.attendees
	}
	if !e.hasLength() {
		e.days, e.length = main.lasts(time.UTC)
	}
}

// fail names the event by its line, since its title may be private.
func (e *event) fail(err error) error {
	if err == nil || e.cancelled {
		return nil
	}
	return fmt.Errorf("the event on line %d of the calendar was left out: %w", e.line, err)
}

func address(value string) string { return strings.TrimPrefix(strings.ToLower(value), "mailto:") }

var linkPattern = regexp.MustCompile(`[A-Za-z]+://[!-(*-~]*`)

// withoutLinks drops the links that people paste into titles, which often let anyone join.
func withoutLinks(title string) string {
	const longest = 500
	if strings.Contains(title, "://") {
		title = strings.ReplaceAll(linkPattern.ReplaceAllString(title, ""), "()", "")
	}
	runes := []rune(strings.Join(strings.Fields(title), " "))
	return string(runes[:min(len(runes), longest)])
}
