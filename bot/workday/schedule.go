package workday

import (
	"iter"
	"time"
)

// Schedule is when something recurs: whenever any of its rules says so. The zero value never runs.
type Schedule struct {
	Rules []Rule `json:"rules,omitempty"`
}

// Daily is every working day at a time.
func Daily(at Clock) Schedule { return onWorkdays(DayRule{}, at) }

// LastWorkdayOfWeek is the last working day from Monday to Sunday, at a time.
func LastWorkdayOfWeek(at Clock) Schedule { return onWorkdays(DayRule{Nth: []int{-1}, Of: OfWeek}, at) }

// LastWorkdayOfMonth is each month's last working day, at a time.
func LastWorkdayOfMonth(at Clock) Schedule {
	return onWorkdays(DayRule{Nth: []int{-1}, Of: OfMonth}, at)
}

func onWorkdays(days DayRule, at Clock) Schedule {
	days.Working = true
	return Schedule{[]Rule{{On: days, At: []Clock{(at%wholeDay + wholeDay) % wholeDay}}}}
}

// Next is the first run strictly after an instant, in zone; it is zero if there is none.
// Rules speak of wall-clock times, which become instants as Date.At says.
func (s Schedule) Next(after time.Time, zone *time.Location, cal Calendar) time.Time {
	// Just after clocks jump forward, a skipped time may still be due.
	_, offset := after.In(zone).Zone()
	_, earlier := after.Add(-24 * time.Hour).In(zone).Zone()
	from := after.UTC().Add(time.Duration(min(offset, earlier)) * time.Second)

	var next time.Time
	for _, rule := range s.Rules {
		for date, clock := range rule.wallTimes(from, cal) {
			run := date.At(clock, zone)
			if !run.After(after) {
				continue
			}
			if next.IsZero() || run.Before(next) {
				next = run
			}
			// A skipped time moves forward, perhaps past the times that follow it.
			if DateOf(run) == date && ClockOf(run) == clock {
				break
			}
		}
	}
	return next
}

// Upcoming is the next runs after an instant, at most count of them.
// It passes over holidays: "Mon-Fri" does not ask for a message on one.
func (s Schedule) Upcoming(after time.Time, zone *time.Location, cal Calendar, count int) []time.Time {
	var runs []time.Time
	for end := after.AddDate(50, 0, 0); len(runs) < count; {
		after = s.Next(after, zone, cal)
		if after.IsZero() || after.After(end) {
			break
		}
		day := DateOf(after.Add(-time.Duration(cal.DayStart) * time.Minute))
		if holiday := !cal.Works(day) && (Calendar{Week: cal.Week}).Works(day); !holiday {
			runs = append(runs, after)
		}
	}
	return runs
}

// wallTimes yields the rule's dates and times in order, from a wall-clock time written in UTC.
func (r Rule) wallTimes(from time.Time, cal Calendar) iter.Seq2[Date, Clock] {
	if r.Cron != "" {
		return cronTimes(r.Cron, from)
	}
	return func(yield func(Date, Clock) bool) {
		first, clocks := DateOf(from), r.clocks(cal)
		for date := range (Days{first, first.Add(horizon)}).Each() {
			for _, clock := range r.On.timesOn(date, clocks, cal) {
				if (date > first || clock >= ClockOf(from)) && !yield(date, clock) {
					return
				}
			}
		}
	}
}

// horizon is how many days ahead Next looks. The rarest rule, every 52 weeks, fits twice.
const horizon = 2 * 366
