package work

import (
	"cmp"
	"time"

	"daybook/bot/workday"
)

// EffectiveSettings is Settings with every default applied: when someone works, and when they hear from Daybook.
type EffectiveSettings struct {
	Zone     *time.Location
	Language Language
	Hours    workday.Hours
	Calendar workday.Calendar
	Reminder bool

	schedules map[Routine]workday.Schedule
}

// Effective applies the defaults.
func (s Settings) Effective() EffectiveSettings {
	zone, err := workday.LoadZone(cmp.Or(s.Zone, "UTC"))
	if err != nil {
		zone = time.UTC
	}
	hours := *cmp.Or(s.Hours, new(workday.OfficeHours()))
	calendar := workday.Calendar{Week: *cmp.Or(s.Week, new(workday.FiveDayWeek())), Overrides: s.Days, DayStart: hours.DayStart()}
	if s.Holidays != NoHolidays {
		calendar.Country = s.Holidays
	}
	return EffectiveSettings{
		Zone: zone, Language: cmp.Or(s.Language, English), Hours: hours, Calendar: calendar,
		Reminder: s.Reminder == nil || *s.Reminder, schedules: s.Schedules,
	}
}

// Schedule is when a routine runs. Unless it was set, it follows the hours.
func (s EffectiveSettings) Schedule(routine Routine) workday.Schedule {
	if schedule, set := s.schedules[routine]; set {
		return schedule
	}
	switch routine {
	case Morning:
		return workday.Daily((s.Hours.Open + 30) % workday.ClockAt(24, 0))
	case Evening:
		return workday.Daily(s.Hours.Close)
	case Weekly:
		return workday.LastWorkdayOfWeek(s.Hours.Close)
	case Monthly:
		return workday.LastWorkdayOfMonth(s.Hours.Close)
	default:
		return workday.Schedule{}
	}
}

// Has reports whether a routine is switched on.
func (s EffectiveSettings) Has(routine Routine) bool { return len(s.Schedule(routine).Rules) > 0 }

// DateOf is the day that t belongs to under the present zone and hours.
func (s EffectiveSettings) DateOf(t time.Time) workday.Date { return s.Hours.DateOf(t, s.Zone) }
