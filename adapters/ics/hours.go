package ics

import (
	"context"
	"slices"
	"time"

	"daybook/bot/workday"
	"daybook/store/retry"
)

// An availability is a set of working periods, which holds between two moments if they are given.
type availability struct {
	valid   period
	periods []series
}

func readAvailability(calendar *component, zones *zones) (all []availability) {
	for _, c := range calendar.named("VAVAILABILITY") {
		var events []*event
		for _, available := range c.named("AVAILABLE") {
			events = append(events, readEvent(available, zones))
		}
		all = append(all, availability{readEvent(c, zones).period, group(events)})
	}
	// Outlook gives two bare times of day, which read as an event that repeats daily.
	opens, closes := calendar.first("X-MS-WKHRSTART"), calendar.first("X-MS-WKHREND")
	start, errStart := readMoment(opens, "20000103T"+opens.value, zones)
	end, errEnd := readMoment(closes, "20000103T"+closes.value, zones)
	if errStart == nil && errEnd == nil {
		if !end.wall.After(start.wall) {
			end.wall = end.wall.Add(day)
		}
		daily := &event{period: period{start: start, end: end}, rules: []string{"FREQ=DAILY"}}
		all = append(all, availability{periods: []series{{main: daily}}})
	}
	return all
}

// statedHours are the working hours that the calendar states for most days of the
// week from now, as clocks in now's zone show them. Stated is false if it has none.
func (f *feed) statedHours(ctx context.Context, now time.Time) (hours workday.Hours, stated bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, expandTime)
	defer cancel()
	var periods []occurrence
	for _, a := range f.hours {
		for _, s := range a.periods {
			if ctx.Err() != nil {
				return hours, false, ctx.Err()
			}
			found, err := s.within(a.clip(weekFrom(now)))
			if err != nil {
				return hours, false, retry.PermanentIfAny([]error{err})
			}
			periods = append(periods, found...)
		}
	}
	votes := map[workday.Hours]int{}
	for _, shift := range shifts(periods) {
		h := workday.Hours{Open: workday.ClockOf(shift.From.In(now.Location())), Close: workday.ClockOf(shift.To.In(now.Location()))}
		votes[h]++
		if votes[h] > votes[hours] {
			hours = h
		}
	}
	return hours, len(votes) > 0 && hours.Open != hours.Close, nil
}

func (a availability) clip(week workday.Span) workday.Span {
	reader := week.From.Location()
	valid := a.valid.from(a.valid.start, reader)
	if !a.valid.end.absent() {
		valid.To = a.valid.end.instant(reader)
	}
	if valid.From.After(week.From) {
		week.From = valid.From.In(reader)
	}
	if a.valid.hasLength() && valid.To.Before(week.To) {
		week.To = valid.To
	}
	return week
}

// shifts joins the periods on either side of a break.
func shifts(periods []occurrence) (joined []workday.Span) {
	const longestBreak = 4 * time.Hour
	slices.SortFunc(periods, func(a, b occurrence) int { return a.From.Compare(b.From) })
	for _, p := range periods {
		if last := len(joined) - 1; last < 0 || p.From.Sub(joined[last].To) > longestBreak {
			joined = append(joined, p.Span)
		} else if p.To.After(joined[last].To) {
			joined[last].To = p.To
		}
	}
	return joined
}
