package words

import (
	"strconv"
	"time"

	"daybook/bot/workday"
)

// Weekday is "Tue" or "周二".
func (v Localizer) Weekday(day time.Weekday) string {
	return v.T("time.weekday." + strconv.Itoa(int(day)))
}

// Date is "Tue 10 Mar" or "3月10日 周二".
func (v Localizer) Date(d workday.Date) string { return v.date(d, "time.layout") }

// FullDate is Date with the year.
func (v Localizer) FullDate(d workday.Date) string { return v.date(d, "time.layout_year") }

func (v Localizer) date(d workday.Date, layout string) string {
	return v.T("time.date", Arg("Date", d.Midnight().Format(v.T(layout))), Arg("Weekday", v.Weekday(d.Weekday())))
}

// Days is one date or a range, with the year.
func (v Localizer) Days(days workday.Days) string {
	if days.Single() {
		return v.FullDate(days.First)
	}
	return v.T("time.range", Arg("From", v.FullDate(days.First)), Arg("To", v.FullDate(days.Last)))
}

// Moment is the date and time of t in t's zone.
func (v Localizer) Moment(t time.Time) string {
	return v.Date(workday.DateOf(t)) + " " + workday.ClockOf(t).String()
}

// Minutes is a duration: "1h 30m" or "1小时30分钟".
func (v Localizer) Minutes(minutes int) string {
	args := Args{Arg("Hours", minutes/60), Arg("Minutes", minutes%60)}
	switch {
	case minutes < 60:
		return v.T("time.minutes", args...)
	case minutes%60 == 0:
		return v.T("time.hours", args...)
	default:
		return v.T("time.hours_minutes", args...)
	}
}
