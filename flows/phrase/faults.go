package phrase

import (
	"fmt"
	"slices"
	"strings"

	"daybook/bot/workday"
)

// faults are the ways that a schedule departs from a phrase, in words for the model.
type faults []string

func (f *faults) unless(ok bool, format string, args ...any) {
	if fault := fmt.Sprintf(format, args...); !ok && !slices.Contains(*f, fault) {
		*f = append(*f, fault)
	}
}

func (m mentions) faults(schedule workday.Schedule) []string {
	return slices.Concat(m.timeFaults(schedule), m.dayFaults(schedule))
}

func (m mentions) timeFaults(schedule workday.Schedule) (fault faults) {
	var clocks []workday.Clock
	var intervals []int
	spans := false
	for _, rule := range schedule.Rules {
		clocks = append(clocks, rule.At...)
		if every := rule.Every; every.Minutes > 0 {
			fault.unless(slices.Contains(m.intervals, every.Minutes), "the phrase gives no interval of %d minutes", every.Minutes)
			intervals = append(intervals, every.Minutes)
			if every != workday.AllDay(every.Minutes) {
				fault.unless(m.spans, "the phrase gives a moment, not a span from %s to %s", every.From, every.To)
				clocks, spans = append(clocks, every.From, every.To), true
			}
		}
	}
	for _, clock := range clocks {
		fault.unless(slices.ContainsFunc(m.times, func(t mentionedTime) bool { return t.is(clock) }), "the phrase never says %s", clock)
	}
	for _, t := range m.times {
		fault.unless(!t.certain || slices.ContainsFunc(clocks, t.is), "the phrase's time %s is missing", t.clock)
	}
	fault.unless(spans || !m.spans, "the phrase gives a span, not a moment")
	fault.unless(subset(m.intervals, intervals), "the phrase's interval is missing")
	fault.unless(!m.impossible, "the phrase holds an impossible time or a span of no length")
	return fault
}

func (m mentions) dayFaults(schedule workday.Schedule) (fault faults) {
	var used mentions
	for _, rule := range schedule.Rules {
		on := rule.On
		var days weekdays
		for _, day := range on.Weekdays {
			bit := weekdays(2) << ((day + 6) % 7)
			fault.unless(m.named&bit != 0 || m.except != 0 || m.misspelt(day.String()), "the phrase never says %s", day)
			days |= bit
		}
		used.named, used.workdays = used.named|days, used.workdays || on.Working
		if days == 0 && on.Working {
			days = mondayToFriday
		} else if days == 0 && on.Nth == nil {
			days, used.everyDay = allWeek, true
		}
		fault.unless(days&m.except == 0, "the phrase leaves out %v", m.except.list())
		fault.unless(subset(on.Nth, m.positions), "the phrase never gives the positions %v", on.Nth)
		fault.unless(on.Weeks <= 1 || slices.Contains(m.weeks, on.Weeks), "the phrase never says every %d weeks", on.Weeks)
		used.positions, used.weeks = append(used.positions, on.Nth...), append(used.weeks, on.Weeks)
	}
	fault.unless(subset(m.weeks, used.weeks), "the phrase skips weeks")
	fault.unless(subset(m.positions, used.positions), "the phrase gives the positions %v", m.positions)
	fault.unless(m.named&^m.except&^used.named == 0, "the phrase names %v", m.named.list())
	fault.unless(!m.workdays || used.workdays, "the phrase says working days")
	fault.unless(!m.everyDay || used.everyDay || m.workdays || m.named|m.except != 0, "the phrase says every day")
	fault.unless(!m.unsupported, "the phrase says something that the fields cannot hold")
	fault.unless(!m.oneOff, "the phrase names one date, and does not recur")
	return fault
}

// misspelt reports whether an unknown word starts as a weekday does, like "wendsday".
func (m mentions) misspelt(weekday string) bool {
	return slices.ContainsFunc(m.unknown, func(rest string) bool {
		word, _, _ := strings.Cut(rest, " ")
		return strings.HasPrefix(word, strings.ToLower(weekday[:2])) && strings.Contains(word, "da")
	})
}

func subset(some, all []int) bool {
	return !slices.ContainsFunc(some, func(n int) bool { return !slices.Contains(all, n) })
}
