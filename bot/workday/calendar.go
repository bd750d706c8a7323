package workday

import (
	"slices"
	"time"
)

// Week is the days that a person works when no holiday interferes.
type Week struct {
	Days []time.Weekday `json:"days"`
	// AlternateSaturday is any one worked Saturday of someone who works every second one (大小周).
	AlternateSaturday Date `json:"alternate_saturday,omitempty"`
}

// FiveDayWeek is Monday to Friday.
func FiveDayWeek() Week {
	return Week{Days: []time.Weekday{time.Monday, time.Tuesday, time.Wednesday, time.Thursday, time.Friday}}
}

func (w Week) works(d Date) bool {
	return slices.Contains(w.Days, d.Weekday()) || w.AlternateSaturday != "" && d.Since(w.AlternateSaturday)%14 == 0
}

// owesMakeUpDays reports whether a make-up day is a working day for them. It replaces a weekday
// that was given off, so it applies only to people who work Monday to Friday.
func (w Week) owesMakeUpDays() bool {
	return !slices.ContainsFunc(FiveDayWeek().Days, func(day time.Weekday) bool { return !slices.Contains(w.Days, day) })
}

// Calendar says which days a person works.
type Calendar struct {
	Week    Week   `json:"week"`
	Country string `json:"country,omitempty"` // whose public holidays apply; see CheckCountry
	// Overrides outrank the week and the holidays: true is a working day.
	Overrides map[Date]bool `json:"overrides,omitempty"`
	// DayStart is when the person's day begins, from midnight; it may be negative.
	// With 18:00, a run at 06:00 belongs to the working day of the date before.
	DayStart Clock `json:"day_start,omitempty"`
}

// Works reports whether d is a working day.
func (c Calendar) Works(d Date) bool {
	if works, ok := c.Overrides[d]; ok {
		return works
	}
	switch publicDay(c.Country, d) {
	case holiday:
		return false
	case makeUpDay:
		return c.Week.owesMakeUpDays() || c.Week.works(d)
	default:
		return c.Week.works(d)
	}
}

// Previous is the last working day before d, or the day before if a year holds none.
func (c Calendar) Previous(d Date) Date { return c.nearest(d, -1) }

// Next is the first working day after d, or the day after if a year holds none.
func (c Calendar) Next(d Date) Date { return c.nearest(d, 1) }

func (c Calendar) nearest(d Date, step int) Date {
	for distance := 1; distance <= 366; distance++ {
		if date := d.Add(distance * step); c.Works(date) {
			return date
		}
	}
	return d.Add(step)
}
