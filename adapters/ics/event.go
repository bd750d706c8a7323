package ics

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"
)

// An event is one VEVENT: a single event, a repeating one, or a change to an occurrence.
type event struct {
	uid      string
	line     int
	sequence int
	problem  error

	title, organizer                string
	declined                        []string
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
	}
	e.uid = cmp.Or(c.first("UID").value, c.first("DTSTART").value+e.title)
	e.sequence, _ = strconv.Atoi(c.first("SEQUENCE").value)
	e.cancelled = c.is("STATUS", "CANCELLED") || titledCancelled(e.title)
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

// inherit keeps a changed occurrence of a private or cancelled series so.
func (e *event) inherit(main *event) {
	e.private, e.cancelled = e.private || main.private, e.cancelled || main.cancelled
	e.title = cmp.Or(e.title, main.title)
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

func folded(title string) string { return strings.ToLower(width.Fold.String(title)) }

// titledCancelled spots what Outlook publishes as confirmed, but with a prefix.
func titledCancelled(title string) bool {
	prefix, _, found := strings.Cut(folded(title), ":")
	return found && slices.Contains([]string{"canceled", "cancelled", "declined", "已取消", "已拒绝"}, prefix)
}

// titledLeave spots leave in calendars that have no mark for it. "Bob OOO" is not the reader's.
func titledLeave(title string) bool {
	return slices.Contains([]string{
		"out of office", "out of the office", "ooo", "oof", "pto", "vacation", "on leave", "annual leave", "sick leave", "day off",
		"不在办公室", "休假", "请假", "年假", "病假", "事假",
	}, folded(title))
}
