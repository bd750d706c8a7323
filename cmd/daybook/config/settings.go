package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/phrase"
)

// maxRun is the most days that one entry of days_off or working_days may cover.
const maxRun = 366

func (l *loader) settings(parent string, s Settings) work.Settings {
	out := work.Settings{Reminder: s.Reminder}
	read := func(name, text string, parse func() error) {
		if text == "" {
			return
		}
		if err := parse(); err != nil {
			l.fail(within(parent, name), "%v", err)
		}
	}
	read("zone", s.Zone, func() error {
		zone, err := workday.LoadZone(s.Zone)
		out.Zone = zone.String()
		return err
	})
	read("language", s.Language, func() (err error) {
		out.Language, err = ParseLanguage(s.Language)
		return err
	})
	read("hours", s.Hours, func() error {
		hours, err := phrase.Hours(s.Hours)
		out.Hours = &hours
		return err
	})
	read("week", s.Week, func() error {
		week, err := parseFixed(s.Week, phrase.Week)
		out.Week = &week
		return err
	})
	read("holidays", s.Holidays, func() error {
		if isOff(s.Holidays) {
			out.Holidays = work.NoHolidays
			return nil
		}
		out.Holidays = strings.ToUpper(s.Holidays)
		return workday.CheckCountry(s.Holidays)
	})
	if len(s.DaysOff)+len(s.WorkingDays) > 0 {
		out.Days = map[workday.Date]bool{}
		l.days(within(parent, "days_off"), s.DaysOff, false, out.Days)
		l.days(within(parent, "working_days"), s.WorkingDays, true, out.Days)
	}
	phrases := map[work.Routine]string{work.Morning: s.Morning, work.Evening: s.Evening, work.Weekly: s.Weekly, work.Monthly: s.Monthly, work.Nudge: s.Nudge}
	for _, routine := range work.Routines() {
		if text := phrases[routine]; text != "" {
			if out.Schedules == nil {
				out.Schedules = map[work.Routine]workday.Schedule{}
			}
			out.Schedules[routine] = l.routine(within(parent, string(routine)), routine, text)
		}
	}
	return out
}

// routine keeps a weekly or monthly report on its usual day when it is given only a time.
func (l *loader) routine(key string, routine work.Routine, text string) workday.Schedule {
	switch at, err := phrase.Time(text); {
	case err == nil && routine == work.Weekly:
		return workday.LastWorkdayOfWeek(at)
	case err == nil && routine == work.Monthly:
		return workday.LastWorkdayOfMonth(at)
	}
	return l.schedule(key, text)
}

func (l *loader) schedule(key, text string) workday.Schedule {
	if isOff(text) {
		return workday.Schedule{}
	}
	schedule, err := parseFixed(text, phrase.Schedule)
	if err != nil {
		l.fail(key, "%v", err)
	}
	return schedule
}

func (l *loader) days(key string, runs []string, working bool, into map[workday.Date]bool) {
	for i, text := range runs {
		run, err := parseFixed(text, func(text string, today workday.Date) (workday.Days, error) {
			return phrase.Days(text, today, phrase.Future)
		})
		if err == nil && run.Len() > maxRun {
			err = fmt.Errorf("covers over %d days; check its years", maxRun)
		}
		if err != nil {
			l.fail(at(key, i), "%v", err)
			continue
		}
		for day := range run.Each() {
			if was, set := into[day]; set && was != working {
				l.fail(at(key, i), "%s is also in days_off; keep one", day)
			}
			into[day] = working
		}
	}
}

// parseFixed parses a phrase, but refuses one such as "every other Friday", whose meaning would move with each restart.
func parseFixed[T any](text string, read func(string, workday.Date) (T, error)) (T, error) {
	meaning, err := read(text, "2000-01-03")
	later, laterErr := read(text, "2001-01-08")
	if err == nil && (laterErr != nil || !reflect.DeepEqual(meaning, later)) {
		err = errors.New("depends on the day that Daybook starts; name a date with its year, such as 2026-03-06")
	}
	return meaning, err
}

func isOff(text string) bool {
	return slices.Contains([]string{"off", "false", "none", "never", "关", "关闭", "无"}, strings.ToLower(text))
}

// ParseLanguage reads en or zh, also as a locale such as zh_CN.UTF-8.
func ParseLanguage(text string) (work.Language, error) {
	code := strings.ToLower(strings.TrimSpace(text))
	if end := strings.IndexAny(code, "-_."); end >= 0 {
		code = code[:end]
	}
	switch code {
	case "en", "english":
		return work.English, nil
	case "zh", "chinese", "中文":
		return work.Chinese, nil
	}
	return "", fmt.Errorf("must be en or zh, not %q", text)
}
