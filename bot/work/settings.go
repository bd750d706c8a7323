package work

import (
	"cmp"
	"maps"
	"reflect"

	"daybook/bot/workday"
)

// Routine is something that Daybook sends by itself.
type Routine string

// The routines.
const (
	Morning Routine = "morning"
	Evening Routine = "evening"
	Weekly  Routine = "weekly"
	Monthly Routine = "monthly"
	Nudge   Routine = "nudge"
)

// Routines lists them in the order that people see.
func Routines() []Routine { return []Routine{Morning, Evening, Weekly, Monthly, Nudge} }

// Fit reads a schedule that names no days, such as "17:00", as the routine's own days.
func (r Routine) Fit(schedule workday.Schedule) workday.Schedule {
	if len(schedule.Rules) != 1 || len(schedule.Rules[0].At) != 1 {
		return schedule
	}
	at := schedule.Rules[0].At[0]
	switch bare := reflect.DeepEqual(schedule, workday.Daily(at)); {
	case bare && r == Weekly:
		return workday.LastWorkdayOfWeek(at)
	case bare && r == Monthly:
		return workday.LastWorkdayOfMonth(at)
	default:
		return schedule
	}
}

// Settings are what the installation, a team and a person may each set.
// What one leaves unset comes from the one before.
type Settings struct {
	Zone     string         `json:"zone,omitempty"`
	Language Language       `json:"language,omitempty"`
	Hours    *workday.Hours `json:"hours,omitempty"`
	Week     *workday.Week  `json:"week,omitempty"`
	Holidays string         `json:"holidays,omitempty"` // a country code, or NoHolidays
	// Days overrides the week and the holidays: true is a working day.
	Days map[workday.Date]bool `json:"days,omitempty"`
	// Schedules replace the routines' default times. The zero Schedule is off.
	Schedules map[Routine]workday.Schedule `json:"schedules,omitempty"`
	Reminder  *bool                        `json:"reminder,omitempty"`
}

// NoHolidays sets aside an inherited country.
const NoHolidays = "none"

// Over returns s with base filling in what s leaves unset.
func (s Settings) Over(base Settings) Settings {
	return Settings{
		Zone:      cmp.Or(s.Zone, base.Zone),
		Language:  cmp.Or(s.Language, base.Language),
		Hours:     cmp.Or(s.Hours, base.Hours),
		Week:      cmp.Or(s.Week, base.Week),
		Holidays:  cmp.Or(s.Holidays, base.Holidays),
		Days:      overlay(s.Days, base.Days),
		Schedules: overlay(s.Schedules, base.Schedules),
		Reminder:  cmp.Or(s.Reminder, base.Reminder),
	}
}

// overlay shares its arguments where it can, so its result must not be changed.
func overlay[K comparable, V any](top, base map[K]V) map[K]V {
	if len(top) == 0 {
		return base
	}
	if len(base) == 0 {
		return top
	}
	both := maps.Clone(base)
	maps.Copy(both, top)
	return both
}
