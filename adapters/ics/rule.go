package ics

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/teambition/rrule-go"

	"daybook/bot/workday"
)

// Limits that no real calendar nears.
const (
	maxPerDay      = 100     // occurrences of one rule
	maxSteps       = 100_000 // taken through one rule
	maxOccurrences = 100_000 // in one answer
	maxRuleLength  = 500
	maxInterval    = 100_000
	maxRules       = 10 // of one event
)

var (
	errBadRule  = errors.New("its rule of repetition cannot be read")
	errTooOften = fmt.Errorf("it repeats more than %d times a day", maxPerDay)
)

// A rule is an RRULE, run on wall-clock readings so that clock changes cannot disturb it.
type rule struct {
	rrule.ROption
	until moment
	count int
	// The library never returns if an interval keeps missing these, so they are applied here.
	hours, minutes, seconds []int
}

func parseRule(text string) (r rule, err error) {
	var parts []string
	for part := range strings.SplitSeq(strings.ToUpper(strings.ReplaceAll(text, " ", "")), ";") {
		switch name, value, _ := strings.Cut(part, "="); {
		case value == "", strings.HasPrefix(name, "X-"), part == "RSCALE=GREGORIAN":
		case name == "UNTIL":
			var ok bool
			r.until, ok = parseMoment(value)
			if !ok {
				return r, errBadRule
			}
		default:
			parts = append(parts, part)
		}
	}
	option, err := rrule.StrToROption(strings.Join(parts, ";"))
	if err != nil || len(text) > maxRuleLength || option.Interval > maxInterval || option.Freq > rrule.DAILY && len(option.Bysetpos) > 0 {
		return r, errBadRule
	}
	r.ROption, r.count = *option, option.Count
	r.Count, r.Interval = 0, max(1, r.Interval)
	if r.Freq >= rrule.HOURLY {
		r.hours, r.Byhour = r.Byhour, nil
	}
	if r.Freq >= rrule.MINUTELY {
		r.minutes, r.Byminute = r.Byminute, nil
	}
	if r.Freq >= rrule.SECONDLY {
		r.seconds, r.Bysecond = r.Bysecond, nil
	}
	return r, nil
}

// expand lists the readings within walls at which a rule repeats start.
func expand(text string, start moment, walls workday.Span, reader *time.Location) (found []time.Time, err error) {
	r, err := parseRule(text)
	if !r.until.absent() && r.until.wall.Add(2*day).Before(walls.From) || !start.wall.Before(walls.To) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if max(1, len(r.Byhour))*max(1, len(r.Byminute))*max(1, len(r.Bysecond)) > maxPerDay {
		return nil, errTooOften
	}
	defer func() {
		if recover() != nil { // as the library does for the 53rd Monday of a month
			found, err = nil, errBadRule
		}
	}()
	next, err := r.iterator(start.wall, walls)
	if err != nil {
		return nil, errBadRule
	}
	for steps, count := 0, 0; steps < maxSteps; steps++ {
		wall, more := next()
		if !more || !wall.Before(walls.To) || r.count > 0 && count == r.count || r.ended(start.at(wall), reader) {
			return found, nil
		}
		if !r.matches(wall) {
			continue
		}
		count++
		if walls.Contains(wall) {
			found = append(found, wall)
			if len(found) > maxPerDay && wall.Sub(found[len(found)-1-maxPerDay]) < day {
				return nil, errTooOften
			}
		}
	}
	return nil, fmt.Errorf("its rule of repetition takes more than %d steps", maxSteps)
}

func (r rule) iterator(start time.Time, walls workday.Span) (rrule.Next, error) {
	// Only a counted rule depends on all its past. Others can start a whole number of intervals later.
	unit := map[rrule.Frequency]int64{rrule.SECONDLY: 1, rrule.MINUTELY: 60, rrule.HOURLY: 3600, rrule.DAILY: 86400, rrule.WEEKLY: 7 * 86400}
	if step := unit[r.Freq] * int64(r.Interval); step > 0 && r.count == 0 {
		start = time.Unix(start.Unix()+max(0, (walls.From.Unix()-start.Unix())/step-1)*step, 0).UTC()
	}
	// The library searches for a next occurrence (30 February) until the year 9999. The
	// calendar repeats every 400 years, so the search is moved to the last such cycle.
	years := max(0, rrule.MAXYEAR-walls.To.Year()) / 400 * 400
	r.Dtstart, r.Until = start.AddDate(years, 0, 0), walls.To.AddDate(years, 0, 0)
	built, err := rrule.NewRRule(r.ROption)
	if err != nil {
		return nil, err
	}
	next := built.Iterator()
	return func() (time.Time, bool) {
		wall, more := next()
		return wall.AddDate(-years, 0, 0), more
	}, nil
}

func (r rule) matches(wall time.Time) bool {
	among := func(list []int, n int) bool { return len(list) == 0 || slices.Contains(list, n) }
	return among(r.hours, wall.Hour()) && among(r.minutes, wall.Minute()) && among(r.seconds, wall.Second())
}

// ended reports whether an occurrence is past UNTIL, which exporters often give in another form than DTSTART.
func (r rule) ended(start moment, reader *time.Location) bool {
	switch until := r.until; {
	case until.absent() || until.wall.Sub(start.wall) > 2*day:
		return false
	case until.date:
		return start.wall.Truncate(day).After(until.wall)
	case start.date && until.utc && until.wall.Second() == 59: // the last second of the owner's day
		return !start.wall.Before(until.at(until.wall.Add(time.Second)).day())
	case start.date:
		return start.wall.After(until.day())
	}
	return start.instant(reader).After(r.until.inZoneOf(start).instant(reader))
}
