package words

import (
	"strconv"
	"time"

	"daybook/bot/workday"
)

// Weekday is "Tue" or "周二".
func (l Localizer) Weekday(day time.Weekday) string {
	return l.T("time.weekday." + strconv.Itoa(int(day)))
}

// Date is "Tue 10 Mar" or "3月10日 周二".
func (l Localizer) Date(d workday.Date) string { return l.date(d, "time.layout") }

// FullDate is Date with the year.
func (l Localizer) FullDate(d workday.Date) string { return l.date(d, "time.layout_year") }

func (l Localizer) date(d workday.Date, layout string) string {
	return l.T("time.date", Arg("Date", d.Midnight().Format(l.T(layout))), Arg("Weekday", l.Weekday(d.Weekday())))
}

// Days is one date or a range, with the year.
func (l Localizer) Days(days workday.Days) string {
	if days.Single() {
		return l.FullDate(days.First)
	}
	return l.T("time.range", Arg("From", l.FullDate(days.First)), Arg("To", l.FullDate(days.Last)))
}

// Moment is the date and time of t in t's zone.
func (l Localizer) Moment(t time.Time) string {
	return l.Date(workday.DateOf(t)) + " " + workday.ClockOf(t).String()
}

// Minutes is a duration: "1h 30m" or "1小时30分钟".
func (l Localizer) Minutes(minutes int) string {
	args := Args{Arg("Hours", minutes/60), Arg("Minutes", minutes%60)}
	switch {
	case minutes < 60:
		return l.T("time.minutes", args...)
	case minutes%60 == 0:
		return l.T("time.hours", args...)
	default:
		return l.T("time.hours_minutes", args...)
	}
}
