package ics

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	ical "github.com/arran4/golang-ical"

	"daybook/bot/workday"
)

// A zone is a known location, or else the clock changes that the calendar spells out.
type zone struct {
	location *time.Location
	changes  []clockChange
	problem  error
}

type clockChange struct {
	wall          time.Time // as the clock read just before
	before, after time.Duration
}

func (z *zone) instant(wall time.Time) time.Time {
	switch {
	case z.location != nil:
		return instantIn(z.location, wall)
	case len(z.changes) == 0:
		return wall
	}
	// A skipped reading takes the offset before the change, and so does a repeated one.
	next := sort.Search(len(z.changes), func(i int) bool {
		c := z.changes[i]
		return wall.Before(c.wall.Add(max(0, c.after-c.before)))
	})
	if next == 0 {
		return wall.Add(-z.changes[0].before)
	}
	return wall.Add(-z.changes[next-1].after)
}

// zones resolves one calendar's TZIDs, each once.
type zones struct {
	defined       map[string]*component
	found         map[string]*zone
	rulesExpanded int // observances with rules that have been worked out
}

// Real calendars have a few dozen at most.
const maxZones, maxObservanceRules = 1000, 300

func newZones(calendar *component) *zones {
	z := &zones{defined: map[string]*component{}, found: map[string]*zone{}}
	for _, definition := range calendar.named("VTIMEZONE") {
		z.defined[strings.ToLower(strings.Trim(definition.first("TZID").value, `"`))] = definition
	}
	return z
}

func (z *zones) find(id string) *zone {
	if z.found[id] == nil {
		if len(z.found) >= maxZones {
			return &zone{problem: fmt.Errorf("the calendar uses more than %d zones", maxZones)}
		}
		z.found[id] = z.resolve(strings.TrimSpace(id))
	}
	return z.found[id]
}

// resolve trusts a well-known name over its definition, which often has only one year's rules.
// A bare name such as "EST" or "GMT" is used loosely, so there the definition wins.
func (z *zones) resolve(id string) *zone {
	definition := z.defined[strings.ToLower(id)]
	location := ical.WindowsTimezoneToIANA(id)
	if location == nil && (definition == nil || strings.Contains(id, "/")) {
		location = locate(id)
	}
	if location != nil {
		return &zone{location: location}
	}
	if definition != nil {
		if changes := z.clockChanges(definition); len(changes) > 0 {
			return &zone{changes: changes}
		}
	}
	if location := locateDisplayName(id); location != nil {
		return &zone{location: location}
	}
	return &zone{problem: fmt.Errorf("its zone, %.60q, is unknown, and the calendar has no usable VTIMEZONE for it", id)}
}

// clockChanges lists a VTIMEZONE's clock changes, or none if any part of it cannot be read.
func (z *zones) clockChanges(definition *component) (changes []clockChange) {
	years := workday.Span{From: time.Unix(0, 0).UTC(), To: time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC)}
	for _, observance := range definition.children {
		before, okBefore := parseOffset(observance.first("TZOFFSETFROM").value)
		after, okAfter := parseOffset(observance.first("TZOFFSETTO").value)
		e := readEvent(observance, newZones(&component{}))
		z.rulesExpanded += len(e.rules) + len(e.exceptRules)
		if !okBefore || !okAfter || e.problem != nil || z.rulesExpanded > maxObservanceRules {
			return nil
		}
		onsets, err := e.starts(years, time.FixedZone("", int(before.Seconds())))
		if err != nil || len(onsets) > 12*(years.To.Year()-years.From.Year()) {
			return nil
		}
		for _, onset := range append(onsets, e.period) {
			changes = append(changes, clockChange{onset.start.wall, before, after})
		}
	}
	slices.SortStableFunc(changes, func(a, b clockChange) int { return a.wall.Compare(b.wall) })
	return changes
}

func parseOffset(text string) (time.Duration, bool) {
	for _, layout := range []string{"-0700", "-070000", "-07:00"} {
		if t, err := time.Parse(layout, text); err == nil {
			_, seconds := t.Zone()
			return time.Duration(seconds) * time.Second, true
		}
	}
	return 0, false
}
