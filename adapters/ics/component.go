package ics

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	ical "github.com/arran4/golang-ical"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxDepth      = 10
	maxParameters = 1000 // bytes; the library's cost grows with their square
	maxComponents = 200_000
	maxLines      = 1_500_000
)

// A component is a BEGIN…END block, with only the properties that Daybook uses.
type component struct {
	name        string
	line        int
	properties  []property
	children    []*component
	problem     error    // a property that could not be read
	attendees   []string // the first few who have not declined
	hasCallLink bool
}

type property struct {
	name, value string
	parameters  map[string][]string
}

// wanted keeps descriptions, places and links from ever being held.
func wanted(name, line string) bool {
	switch name {
	case "BEGIN", "END", "METHOD", "X-WR-CALNAME", "X-MS-WKHRSTART", "X-MS-WKHREND",
		"TZID", "TZOFFSETFROM", "TZOFFSETTO",
		"UID", "SEQUENCE", "SUMMARY", "CLASS", "STATUS", "TRANSP", "ORGANIZER", "X-MICROSOFT-CDO-BUSYSTATUS", "X-MICROSOFT-CDO-ALLDAYEVENT",
		"DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXRULE", "EXDATE", "RECURRENCE-ID":
		return true
	}
	return name == "ATTENDEE" && strings.Contains(strings.ToUpper(line), "DECLINED")
}

// parseComponents reads every VCALENDAR in content. Its errors quote none of it.
func parseComponents(content []byte) ([]*component, error) {
	if !bytes.Contains(content, []byte("\n")) {
		content = bytes.ReplaceAll(content, []byte("\r"), []byte("\n"))
	}
	// A fold may split a character, so UTF-8 is checked only after unfolding.
	stream := ical.NewCalendarStream(transform.NewReader(bytes.NewReader(content), unicode.BOMOverride(transform.Nop)))
	open, count := []*component{{}}, 0
	for {
		line, number, err := stream.ReadLine()
		if line == nil {
			if errors.Is(err, io.EOF) {
				return complete(open)
			}
			return nil, err
		}
		if number > maxLines {
			return nil, fmt.Errorf("the calendar has more than %d lines", maxLines)
		}
		text := strings.TrimSpace(strings.TrimPrefix(string(*line), "\ufeff"))
		p, err := parseProperty(text)
		switch current := open[len(open)-1]; {
		case p.name == "":
			current.scanForGuests(text)
		case err != nil:
			current.problem = err
		case p.name == "BEGIN":
			count++
			if len(open) > maxDepth || count > maxComponents {
				return nil, fmt.Errorf("line %d: the calendar has more than %d parts, or nests them over %d deep", number, maxComponents, maxDepth)
			}
			child := &component{name: strings.ToUpper(p.value), line: number}
			current.children, open = append(current.children, child), append(open, child)
		case p.name != "END":
			current.properties = append(current.properties, p)
		case len(open) > 1 && strings.EqualFold(p.value, current.name):
			open = open[:len(open)-1]
		default:
			return nil, fmt.Errorf("line %d of the calendar ends a part that was not begun", number)
		}
	}
}

// scanForGuests takes from a line that is not kept any sign that other people take part.
func (c *component) scanForGuests(line string) {
	const enough = 3 // the person, under two addresses, and one other
	switch name := line[:max(0, strings.IndexAny(line, ";:"))]; strings.ToUpper(name) {
	case "ATTENDEE":
		if len(c.attendees) < enough && !strings.Contains(line, "CUTYPE=RESOURCE") && !strings.Contains(line, "CUTYPE=ROOM") {
			c.attendees = append(c.attendees, strings.Clone(address(line[strings.LastIndex(line, ":")+1:])))
		}
	case "X-GOOGLE-CONFERENCE", "URL", "LOCATION", "DESCRIPTION":
		c.hasCallLink = c.hasCallLink || callLink().MatchString(line)
	}
}

func complete(open []*component) ([]*component, error) {
	if len(open) > 1 {
		return nil, fmt.Errorf("the calendar is cut short: the part begun on line %d has no END", open[len(open)-1].line)
	}
	calendars := open[0].named("VCALENDAR")
	if len(calendars) == 0 {
		return nil, errors.New("it is not an ICS calendar: BEGIN:VCALENDAR is missing, as on a web or sign-in page")
	}
	return calendars, nil
}

// parseProperty gives a property with no name for a line that is not wanted.
func parseProperty(line string) (property, error) {
	nameEnd := max(0, strings.IndexAny(line, ";:"))
	p := property{name: strings.ToUpper(line[:nameEnd])}
	if !wanted(p.name, line) {
		return property{}, nil
	}
	quoted := false
	colon := strings.IndexFunc(line, func(r rune) bool {
		quoted = quoted != (r == '"')
		return r == ':' && !quoted
	})
	if colon < 0 || colon > maxParameters {
		return p, fmt.Errorf("its %s is malformed", p.name)
	}
	p.value = strings.ToValidUTF8(strings.TrimSpace(ical.FromText(line[colon+1:])), "\ufffd")
	if colon == nameEnd || p.name == "ORGANIZER" {
		return p, nil
	}
	parsed, err := ical.ParseProperty(ical.ContentLine(line[:colon] + ":-"))
	if err != nil || parsed == nil {
		return p, fmt.Errorf("its %s is malformed", p.name)
	}
	p.parameters = parsed.ICalParameters
	return p, nil
}

func (p property) parameter(name string) string {
	for key, values := range p.parameters {
		if strings.EqualFold(key, name) {
			return strings.Join(values, ",")
		}
	}
	return ""
}

func (c *component) all(name string) (found []property) {
	for _, p := range c.properties {
		if p.name == name && p.value != "" {
			found = append(found, p)
		}
	}
	return found
}

// first is the zero property if there is none of that name.
func (c *component) first(name string) property {
	for _, p := range c.properties {
		if p.name == name {
			return p
		}
	}
	return property{}
}

func (c *component) is(name, value string) bool { return strings.EqualFold(c.first(name).value, value) }

func (c *component) named(name string) (found []*component) {
	for _, child := range c.children {
		if child.name == name {
			found = append(found, child)
		}
	}
	return found
}
