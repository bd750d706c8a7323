package workday

import (
	"errors"
	"iter"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
)

// Cron is the schedule of a five-field cron expression, read on the person's own clock.
func Cron(expression string) (Schedule, error) {
	if _, err := parseCron(expression); err != nil {
		return Schedule{}, err
	}
	return Schedule{[]Rule{{Cron: expression}}}, nil
}

func parseCron(expression string) (cron.Schedule, error) {
	if strings.Contains(expression, "=") { // the library would take the zone, and can panic on it
		return nil, errors.New("a cron expression cannot name a zone")
	}
	return cron.NewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow).Parse(expression)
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
