package workday

import "time"

// Span is the time from From up to, but not including, To.
type Span struct {
	From time.Time `json:"from"`
	To   time.Time `json:"to"`
}

// Contains reports whether t is in the span.
func (s Span) Contains(t time.Time) bool { return !t.Before(s.From) && t.Before(s.To) }

// In is the same span as zone's clocks show it.
func (s Span) In(zone *time.Location) Span { return Span{s.From.In(zone), s.To.In(zone)} }

// Hours are a person's working hours. They cross midnight when Close is not after Open.
type Hours struct {
	Open  Clock `json:"open"`
	Close Clock `json:"close"`
}

// OfficeHours are the default.
func OfficeHours() Hours { return Hours{ClockAt(9, 0), ClockAt(18, 0)} }

// earlyStart is how long before their hours open a person's day begins.
const earlyStart Clock = 4 * 60

// String is 09:00-18:00.
func (h Hours) String() string { return h.Open.String() + "-" + h.Close.String() }

// Day is the span of a person's day. Each ends where the next begins.
func (h Hours) Day(d Date, zone *time.Location) Span {
	return Span{d.At(h.DayStart(), zone), d.Add(1).At(h.DayStart(), zone)}
}

// Shift is the part of the day within the hours.
func (h Hours) Shift(d Date, zone *time.Location) Span {
	end := h.Close
	if end <= h.Open {
		end += wholeDay
	}
	return Span{d.At(h.Open, zone), d.At(end, zone)}
}

// DateOf is the day that t belongs to.
func (h Hours) DateOf(t time.Time, zone *time.Location) Date {
	d := DateOf(t.In(zone)).Add(1)
	for t.Before(d.At(h.DayStart(), zone)) {
		d = d.Add(-1)
	}
	return d
}

// DayStart is when the day begins, from midnight. It may be negative.
func (h Hours) DayStart() Clock { return h.Open - earlyStart }
