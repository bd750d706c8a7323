package workday

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/6tail/lunar-go/HolidayUtil"
)

const china = "CN"

// publicKind is a date's status in a country's calendar.
type publicKind int

const (
	ordinaryDay publicKind = iota
	holiday
	makeUpDay // 调休: a weekend day worked to repay a longer holiday
)

// CheckCountry accepts a code whose holidays are known, in either case, or none.
func CheckCountry(code string) error {
	upper := strings.ToUpper(code)
	if _, ok := holidayRules()[upper]; ok || upper == china || code == "" {
		return nil
	}
	known := append(slices.Collect(maps.Keys(holidayRules())), china)
	slices.Sort(known)
	return fmt.Errorf("no public holidays are known for %q; use one of %s, or list the days yourself", code, strings.Join(known, ", "))
}

// Covers reports whether the year's holidays are known. China announces its own
// a year at a time; overrides that include its National Day stand in for a missing year.
func (c Calendar) Covers(year int) bool {
	if !strings.EqualFold(c.Country, china) {
		return CheckCountry(c.Country) == nil
	}
	nationalDay := DateOf(time.Date(year, time.October, 1, 0, 0, 0, 0, time.UTC))
	_, listed := c.Overrides[nationalDay]
	return listed || chineseDay(nationalDay) == holiday
}

func publicDay(country string, d Date) publicKind {
	country = strings.ToUpper(country)
	if country == china {
		return chineseDay(d)
	}
	day := d.Midnight()
	weekend := day.Weekday() == time.Saturday || day.Weekday() == time.Sunday
	// A holiday can be observed in the year next to its own, as 1 January on 31 December.
	years := slices.Compact([]int{day.AddDate(0, 0, -7).Year(), day.AddDate(0, 0, 7).Year()})
	for _, rule := range holidayRules()[country] {
		for _, year := range years {
			// The observed date is always off. The actual date is too, if it falls on a weekend.
			if actual, observed := rule.Calc(year); sameDate(observed, day) || weekend && sameDate(actual, day) {
				return holiday
			}
		}
	}
	return ordinaryDay
}

func sameDate(a, b time.Time) bool { return a.Year() == b.Year() && a.YearDay() == b.YearDay() }

func chineseDay(d Date) publicKind {
	switch listed := HolidayUtil.GetHoliday(string(d)); {
	case listed == nil:
		return ordinaryDay
	case listed.IsWork():
		return makeUpDay
	default:
		return holiday
	}
}
