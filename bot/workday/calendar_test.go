package workday_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/workday"
)

func fiveDays(country string) workday.Calendar {
	return workday.Calendar{Week: workday.FiveDayWeek(), Country: country}
}

func TestChinaAgreesWithThePublishedNotices(t *testing.T) {
	files, _ := filepath.Glob("../../../shared/data/holidays/*.json")
	if files == nil {
		t.Skip("the public holiday notices are not here")
	}
	off := map[workday.Date]bool{}
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		var notice struct {
			Days []struct {
				Date     workday.Date
				IsOffDay bool
			}
		}
		require.NoError(t, json.Unmarshal(content, &notice))
		for _, day := range notice.Days {
			off[day.Date] = day.IsOffDay
		}
	}
	var wrong []workday.Date
	for date := range (workday.Days{First: "2007-01-01", Last: "2026-12-31"}).Each() {
		isOff, listed := off[date]
		if works := !isOff && (listed || fiveDays("").Works(date)); works != fiveDays("CN").Works(date) {
			wrong = append(wrong, date)
		}
	}
	assert.Equal(t, []workday.Date{"2013-04-07", "2013-10-12"}, wrong, "the library lacks only these two make-up days")
}

func TestWorkingDays(t *testing.T) {
	partTime := workday.Calendar{Week: workday.Week{Days: []time.Weekday{time.Monday, time.Wednesday, time.Sunday}}, Country: "CN"}
	alternating := fiveDays("CN")
	alternating.Week.AlternateSaturday = "2026-03-07"
	overridden := fiveDays("CN")
	overridden.Overrides = map[workday.Date]bool{"2026-10-01": true, "2026-10-10": false}
	for name, c := range map[string]struct {
		calendar   workday.Calendar
		works, off []workday.Date
	}{
		"China":       {fiveDays("cn"), []workday.Date{"2026-10-10", "2026-09-20", "2026-10-08"}, []workday.Date{"2026-10-01", "2026-10-07", "2026-10-11"}},
		"part time":   {partTime, []workday.Date{"2026-09-20", "2026-10-11"}, []workday.Date{"2026-10-10", "2026-10-05"}},
		"alternating": {alternating, []workday.Date{"2026-03-21", "2026-01-24", "2026-10-10"}, []workday.Date{"2026-03-14", "2026-01-31", "2026-10-03"}},
		"overrides":   {overridden, []workday.Date{"2026-10-01"}, []workday.Date{"2026-10-10"}},
		"US":          {fiveDays("US"), []workday.Date{"2026-07-06", "2026-11-27"}, []workday.Date{"2026-07-03", "2026-11-26", "2027-12-31"}},
		"Britain":     {fiveDays("GB"), []workday.Date{"2027-12-29"}, []workday.Date{"2026-04-03", "2027-12-27", "2027-12-28"}},
		"Japan":       {fiveDays("JP"), []workday.Date{"2026-05-07"}, []workday.Date{"2026-05-04", "2026-05-05", "2026-05-06", "2026-09-22"}},
		"Bavaria":     {fiveDays("DE-BY"), []workday.Date{"2026-01-07"}, []workday.Date{"2026-01-06"}},
	} {
		for _, date := range c.works {
			assert.True(t, c.calendar.Works(date), "%s %s", name, date)
		}
		for _, date := range c.off {
			assert.False(t, c.calendar.Works(date), "%s %s", name, date)
		}
	}
}

func TestNearestWorkingDays(t *testing.T) {
	assert.EqualValues(t, "2026-09-30", fiveDays("CN").Previous("2026-10-08"))
	assert.EqualValues(t, "2026-10-10", fiveDays("CN").Next("2026-10-09"))
	assert.EqualValues(t, "2026-03-03", workday.Calendar{}.Next("2026-03-02"))
}

func TestKnownHolidays(t *testing.T) {
	assert.True(t, fiveDays("CN").Covers(2026))
	assert.True(t, fiveDays("US").Covers(2090))
	assert.True(t, fiveDays("").Covers(2090))
	assert.False(t, fiveDays("XX").Covers(2026))
	late := fiveDays("CN")
	assert.False(t, late.Covers(2090))
	late.Overrides = map[workday.Date]bool{"2090-10-01": false}
	assert.True(t, late.Covers(2090))

	assert.NoError(t, workday.CheckCountry("au-nsw"))
	assert.ErrorContains(t, workday.CheckCountry("SG"), "CN, CY")
}
