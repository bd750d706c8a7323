package words

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"daybook/bot/workday"
)

const wholeDay = workday.Clock(24 * 60)

// Schedule says when something recurs, in words that package phrase reads back to the same schedule.
func (l Localizer) Schedule(schedule workday.Schedule) string {
	if len(schedule.Rules) == 0 {
		return l.T("phrase.schedule.never")
	}
	return strings.Join(each(schedule.Rules, l.rule), l.T("phrase.schedule.also"))
}

// Week says which days someone works, in words that package phrase reads back.
func (l Localizer) Week(week workday.Week) string {
	if week.AlternateSaturday == "" {
		return l.weekdays(week.Days)
	}
	return l.T("phrase.schedule.alternate_saturdays", Arg("Weekdays", l.weekdays(week.Days)), Arg("Start", string(week.AlternateSaturday)))
}

func (l Localizer) rule(rule workday.Rule) string {
	if rule.Cron != "" {
		return "cron " + rule.Cron
	}
	args := Args{Arg("Days", l.pickedDays(rule.On)), Arg("Times", l.List(each(rule.At, l.clock)))}
	id := "phrase.schedule.at"
	if every := rule.Every; every.Minutes > 0 {
		id = "phrase.schedule.window"
		if every == workday.AllDay(every.Minutes) {
			id = "phrase.schedule.all_day"
		}
		interval := l.T("phrase.schedule.minutes", Count(every.Minutes))
		if every.Minutes%60 == 0 {
			interval = l.T("phrase.schedule.hours", Count(every.Minutes/60))
		}
		args = append(args, Arg("Interval", interval), Arg("From", l.clock(every.From)), Arg("To", l.clock(every.To)))
	}
	if rule.On.Weeks > 1 {
		return l.T("phrase.schedule.starting", Arg("Rule", l.T(id, args...)), Arg("Start", string(rule.On.Start)))
	}
	return l.T(id, args...)
}

func (l Localizer) clock(clock workday.Clock) string {
	if clock >= wholeDay {
		return l.T("phrase.schedule.next_day", Arg("Time", clock.String()))
	}
	return clock.String()
}

func (l Localizer) pickedDays(on workday.DayRule) string {
	switch {
	case len(on.Nth) > 0:
		return l.T("phrase.schedule.of_"+string(on.Of), Arg("Positions", l.positions(on)))
	case on.Weeks > 1:
		return l.T("phrase.schedule.weeks", Count(on.Weeks), Arg("Weekdays", l.weekdays(on.Weekdays)))
	case on.Working && len(on.Weekdays) > 0:
		others := slices.DeleteFunc(mondayFirst(), func(day time.Weekday) bool { return slices.Contains(on.Weekdays, day) })
		return l.T("phrase.schedule.workdays_except", Arg("Weekdays", l.weekdays(others)))
	case on.Working:
		return l.T("phrase.schedule.workdays")
	case len(on.Weekdays) > 0:
		return l.T("phrase.schedule.weekdays", Arg("Weekdays", l.weekdays(on.Weekdays)))
	default:
		return l.T("phrase.schedule.days")
	}
}

// positions is "1st and 15th", "last workday" or 第1个周一.
func (l Localizer) positions(on workday.DayRule) string {
	sort, noun := "nth", l.T("phrase.schedule.workday")
	if len(on.Weekdays) > 0 {
		noun = l.weekdays(on.Weekdays)
	} else if !on.Working {
		sort = "day"
	}
	list := each(on.Nth, func(n int) string {
		args := Args{Count(max(n, -n)), Arg("Suffix", l.T("phrase.schedule.suffix."+ordinalSuffix(max(n, -n))))}
		switch {
		case n == -1:
			return l.T("phrase.schedule."+sort+".last", args...)
		case n < 0:
			return l.T("phrase.schedule."+sort+".from_end", args...)
		default:
			return l.T("phrase.schedule."+sort+".from_start", args...)
		}
	})
	return l.T("phrase.schedule."+sort+".list", Arg("Positions", l.List(list)), Arg("Noun", noun))
}

func ordinalSuffix(n int) string {
	if n/10 == 1 || n%10 > 3 {
		return "0"
	}
	return strconv.Itoa(n % 10)
}

// weekdays is a list, or "Mon to Fri" for four or more in a row.
func (l Localizer) weekdays(days []time.Weekday) string {
	days = slices.DeleteFunc(mondayFirst(), func(day time.Weekday) bool { return !slices.Contains(days, day) })
	if n := len(days); n >= 4 && int(days[n-1]+7-days[0])%7 == n-1 {
		return l.T("phrase.schedule.run", Arg("From", l.Weekday(days[0])), Arg("To", l.Weekday(days[n-1])))
	}
	return l.List(each(days, l.Weekday))
}

func mondayFirst() []time.Weekday {
	return append(workday.FiveDayWeek().Days, time.Saturday, time.Sunday)
}

func each[T any](items []T, word func(T) string) []string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = word(item)
	}
	return texts
}
