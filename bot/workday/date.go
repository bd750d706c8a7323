// Package workday knows zones, hours, holidays and schedules. It is pure:
// no function reads the clock or the machine's zone.
package workday

import (
	"fmt"
	"iter"
	"strings"
	"time"
	_ "time/tzdata" // zones must not depend on the machine
)

// Date is a calendar day as 2006-01-02, so dates compare and sort as strings.
type Date string

// DateOf is the calendar day of t in t's zone.
func DateOf(t time.Time) Date {
	date, _, _ := strings.Cut(t.Format(time.RFC3339), "T") // package time has a fast path for this layout only
	return Date(date)
}

// ParseDate reads 2006-01-02.
func ParseDate(text string) (Date, error) {
	if _, err := time.Parse(time.DateOnly, text); err != nil {
		return "", fmt.Errorf("%q is not a date such as 2026-03-10", text)
	}
	return Date(text), nil
}

// Midnight is the day's start in UTC, for calendar arithmetic.
func (d Date) Midnight() time.Time {
	t, _ := time.Parse(time.RFC3339, string(d)+"T00:00:00Z")
	return t
}

// Add moves by whole days.
func (d Date) Add(days int) Date { return DateOf(d.Midnight().AddDate(0, 0, days)) }

// Since counts the days from earlier to d.
func (d Date) Since(earlier Date) int {
	return int((d.Midnight().Unix() - earlier.Midnight().Unix()) / (24 * 60 * 60))
}

// Weekday is the day of the week.
func (d Date) Weekday() time.Weekday { return d.Midnight().Weekday() }

// Week is the Monday to Sunday around d.
func (d Date) Week() Days {
	monday := d.Add(-(int(d.Weekday()) + 6) % 7)
	return Days{monday, monday.Add(6)}
}

// Month is the calendar month around d.
func (d Date) Month() Days {
	first := d.Add(1 - d.Midnight().Day())
	return Days{first, DateOf(first.Midnight().AddDate(0, 1, -1))}
}

// Days is a run of dates, both ends included.
type Days struct {
	First Date `json:"first"`
	Last  Date `json:"last"`
}

// Only is the run of one date.
func Only(d Date) Days { return Days{d, d} }

// ParseDays reads what Days.String wrote.
func ParseDays(text string) Days {
	if first, last, ok := strings.Cut(text, ".."); ok {
		return Days{Date(first), Date(last)}
	}
	return Only(Date(text))
}

// String is 2026-03-02, or 2026-03-02..2026-03-08.
func (d Days) String() string {
	if d.Single() {
		return string(d.First)
	}
	return string(d.First + ".." + d.Last)
}

// Single reports whether the run is one date.
func (d Days) Single() bool { return d.First == d.Last }

// Len counts the dates.
func (d Days) Len() int { return d.Last.Since(d.First) + 1 }

// Contains reports whether date is in the run.
func (d Days) Contains(date Date) bool { return d.First <= date && date <= d.Last }

// Each yields the dates in order.
func (d Days) Each() iter.Seq[Date] {
	return func(yield func(Date) bool) {
		for date := d.First; date <= d.Last && yield(date) && date != d.Last; {
			date = date.Add(1)
		}
	}
}
