package workday

import (
	"errors"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
)

// Cron is the schedule of a five-field cron expression, read on the person's own clock.
// It becomes ordinary rules where they can say the same, so that it can be shown in words.
func Cron(expression string) (Schedule, error) {
	spec, err := parseCron(expression)
	if err != nil {
		return Schedule{}, err
	}
	times, ok := cronClocks(spec)
	if !ok || len(setBits[int](spec.Month)) < 12 {
		return Schedule{[]Rule{{Cron: expression}}}, nil
	}
	byWeek, byMonth := times, times
	byMonth.On = DayRule{Nth: setBits[int](spec.Dom), Of: OfMonth}
	if days := setBits[time.Weekday](spec.Dow); len(days) < 7 {
		slices.SortFunc(days, func(a, b time.Weekday) int { return int((a+6)%7 - (b+6)%7) }) // Monday first
		byWeek.On.Weekdays = days
	}
	switch {
	case spec.Dom&cronStar != 0:
		return Schedule{[]Rule{byWeek}}, nil
	case spec.Dow&cronStar != 0:
		return Schedule{[]Rule{byMonth}}, nil
	default: // cron runs when either matches
		return Schedule{[]Rule{byMonth, byWeek}}, nil
	}
}

// cronStar is the library's mark on a field that was a plain *.
const cronStar = 1 << 63

// cronClocks is the times of day as a short list or an interval, if they are either.
func cronClocks(spec *cron.SpecSchedule) (Rule, bool) {
	var clocks []Clock
	for _, hour := range setBits[int](spec.Hour) {
		for _, minute := range setBits[int](spec.Minute) {
			clocks = append(clocks, ClockAt(hour, minute))
		}
	}
	if len(clocks) <= 6 {
		return Rule{At: clocks}, true
	}
	step, first, last := clocks[1]-clocks[0], clocks[0], clocks[len(clocks)-1]
	rule := Rule{Every: Interval{int(step), first, last}}
	if first == 0 && last+step >= wholeDay {
		rule.Every = AllDay(int(step))
	}
	return rule, slices.Equal(rule.clocks(Calendar{}), clocks)
}

func setBits[T ~int](field uint64) (values []T) {
	for bit := range 60 {
		if field&(1<<bit) != 0 {
			values = append(values, T(bit))
		}
	}
	return values
}

func parseCron(expression string) (*cron.SpecSchedule, error) {
	fields := strings.Fields(expression)
	if len(fields) != 5 || strings.Contains(expression, "=") { // the library would take TZ=, and can panic on it
		return nil, errors.New("a cron expression is five fields and no zone")
	}
	// Most crons take 7 for Sunday too; the library does not.
	fields[4] = strings.Trim(strings.NewReplacer("-7,", "-6,0,", ",7,", ",0,").Replace(","+fields[4]+","), ",")
	spec, err := cron.NewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow).Parse(strings.Join(fields, " "))
	if err != nil {
		return nil, err
	}
	parsed := spec.(*cron.SpecSchedule)
	if slices.Contains([]uint64{parsed.Minute, parsed.Hour, parsed.Dom, parsed.Month, parsed.Dow}, 0) {
		return nil, errors.New("a field of the cron expression is empty")
	}
	return parsed, nil
}

// cronTimes runs the library in UTC, because in a zone it skips and doubles runs when clocks change.
func cronTimes(expression string, from time.Time) iter.Seq2[Date, Clock] {
	return func(yield func(Date, Clock) bool) {
		spec, err := parseCron(expression)
		if err != nil {
			return
		}
		for wall := spec.Next(from); !wall.IsZero() && yield(DateOf(wall), ClockOf(wall)); {
			wall = spec.Next(wall)
		}
	}
}
