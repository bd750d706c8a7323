package workday

import (
	"fmt"
	"time"
)

// Clock is a wall-clock time, in minutes after midnight.
type Clock int

const wholeDay Clock = 24 * 60

// ClockAt builds a Clock.
func ClockAt(hour, minute int) Clock { return Clock(hour*60 + minute) }

// ClockOf is the wall-clock time of t in t's zone.
func ClockOf(t time.Time) Clock { return ClockAt(t.Hour(), t.Minute()) }

// String is 15:04.
func (c Clock) String() string {
	c = (c%wholeDay + wholeDay) % wholeDay
	return fmt.Sprintf("%02d:%02d", int(c/60), int(c%60))
}

// At is the instant when zone's clocks show c on d; c may be negative or pass
// midnight. A skipped time moves forward by the jump, and a repeated time is
// its first occurrence. time.Date promises neither.
func (d Date) At(c Clock, zone *time.Location) time.Time {
	wall := d.Midnight().Add(time.Duration(c) * time.Minute)
	offset := func(t time.Time) time.Duration {
		_, seconds := t.In(zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	before, after := offset(wall.Add(-24*time.Hour)), offset(wall.Add(24*time.Hour))
	if early, late := wall.Add(-before), wall.Add(-after); offset(early) != before && offset(late) == after {
		return late.In(zone)
	}
	return wall.Add(-before).In(zone)
}
