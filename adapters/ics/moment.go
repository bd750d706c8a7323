package ics

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"daybook/bot/workday"
)

const day = 24 * time.Hour

// A moment is a time as a calendar writes it: a wall-clock reading, and the zone of the clock.
type moment struct {
	wall time.Time // the reading, held as if in UTC
	zone *zone     // nil for a date or a floating time, which are in the reader's zone
	date bool
	utc  bool
}

// readMoment gives the absent moment for the empty text.
func readMoment(p property, text string, zones *zones) (moment, error) {
	if text == "" {
		return moment{}, nil
	}
	m, ok := parseMoment(text)
	if !ok {
		return moment{}, fmt.Errorf("its %s, %.30q, is not a time such as 20260310T090000", p.name, text)
	}
	if id := p.parameter("TZID"); id != "" && !m.date && !m.utc {
		m.zone = zones.find(id)
		return m, m.zone.problem
	}
	return m, nil
}

func parseMoment(text string) (m moment, ok bool) {
	text = strings.ToUpper(strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(text), "-", ""), ":", ""))
	text, utc := strings.CutSuffix(text, "Z")
	layout := "20060102T150405"
	m.date = len(text) == len("20060102")
	if m.date {
		layout = "20060102"
	}
	wall, err := time.Parse(layout, text)
	m.wall, m.utc = wall, utc && !m.date
	return m, err == nil
}

func (m moment) absent() bool { return m.wall.IsZero() }

// at is the same clock showing another reading.
func (m moment) at(wall time.Time) moment {
	m.wall = wall
	return m
}

// inZoneOf reads a time without a zone on the clock of the event that it belongs to.
func (m moment) inZoneOf(start moment) moment {
	if m.zone == nil && !m.utc && !m.date {
		m.zone, m.utc = start.zone, start.utc
	}
	return m
}

func (m moment) instant(reader *time.Location) time.Time {
	switch {
	case m.utc:
		return m.wall
	case m.zone != nil:
		return m.zone.instant(m.wall)
	}
	return instantIn(reader, m.wall)
}

func instantIn(location *time.Location, wall time.Time) time.Time {
	return workday.DateOf(wall).At(workday.ClockOf(wall), location).Add(time.Duration(wall.Second()) * time.Second)
}

// day is the date that a moment stands for in an all-day event. Exchange
// gives the owner's midnight in UTC there, which lies near the date's own.
func (m moment) day() time.Time {
	const furthestEast = 13 * time.Hour
	if m.utc {
		return m.wall.Add(furthestEast).Truncate(day)
	}
	return m.wall.Truncate(day)
}

// A period is a start, with an end or else a duration.
type period struct {
	start, end moment
	days       int // of the calendar, whatever the clocks do
	length     time.Duration
}

var durationPattern = regexp.MustCompile(`(?i)^\+?P(?:(\d{1,4})W)?(?:(\d{1,5})D)?T?(?:(\d{1,6})H)?(?:(\d{1,7})M)?(?:(\d{1,9})S)?$`)

func (p *period) readDuration(text string) error {
	if text == "" {
		return nil
	}
	parts := durationPattern.FindStringSubmatch(text)
	if parts == nil {
		return errors.New("its DURATION is not one such as PT1H30M")
	}
	n := func(part int) int {
		number, _ := strconv.Atoi(cmp.Or(parts[part], "0"))
		return number
	}
	p.days = 7*n(1) + n(2)
	p.length = time.Duration(n(3))*time.Hour + time.Duration(n(4))*time.Minute + time.Duration(n(5))*time.Second
	return nil
}

func (p period) hasLength() bool { return !p.end.absent() || p.days > 0 || p.length > 0 }

func (p period) lasts(reader *time.Location) (days int, length time.Duration) {
	switch {
	case p.start.date && !p.end.absent():
		return max(1, int(p.end.day().Sub(p.start.wall)/day)), 0
	case p.start.date:
		return max(1, p.days+int(p.length/day)), 0
	case !p.end.absent():
		return 0, max(0, p.end.inZoneOf(p.start).instant(reader).Sub(p.start.instant(reader)))
	}
	return p.days, p.length
}

// from is the span of an occurrence that begins at start and lasts as long as p.
func (p period) from(start moment, reader *time.Location) workday.Span {
	days, length := p.lasts(reader)
	return workday.Span{From: start.instant(reader), To: start.at(start.wall.AddDate(0, 0, days)).instant(reader).Add(length)}
}

// near is a range of wall-clock readings that holds the start of any occurrence
// of p that overlaps span, whatever its zone. It spares working out the others.
func (p period) near(span workday.Span) workday.Span {
	const furthestZone = 15 * time.Hour
	from := span.From.UTC().AddDate(0, 0, -p.days-2).Add(-p.length)
	if p.end.wall.After(p.start.wall) {
		from = from.Add(-p.end.wall.Sub(p.start.wall))
	}
	return workday.Span{From: from, To: span.To.UTC().Add(furthestZone)}
}
