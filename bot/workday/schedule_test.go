package workday_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/workday"
)

func upcoming(schedule workday.Schedule, after time.Time, cal workday.Calendar, count int) string {
	var runs []string
	for _, run := range schedule.Upcoming(after, after.Location(), cal, count) {
		runs = append(runs, run.Format("01-02 15:04"))
	}
	return strings.Join(runs, ", ")
}

func only(rule workday.Rule) workday.Schedule { return workday.Schedule{Rules: []workday.Rule{rule}} }

func TestWorkingDaySchedulesFollowTheCalendar(t *testing.T) {
	after, china := workday.Date("2026-09-29").At(18*60, zone(t, "Asia/Shanghai")), fiveDays("CN")
	assert.Equal(t, "09-30 18:00, 10-08 18:00, 10-09 18:00, 10-10 18:00", upcoming(workday.Daily(18*60), after, china, 4))
	assert.Equal(t, "09-30 17:00, 10-10 17:00, 10-16 17:00", upcoming(workday.LastWorkdayOfWeek(17*60), after, china, 3))
	assert.Equal(t, "09-30 17:00, 10-30 17:00, 11-30 17:00", upcoming(workday.LastWorkdayOfMonth(17*60), after, china, 3))
}

func TestARunBelongsToThePersonsOwnDay(t *testing.T) {
	friday, cal := workday.Date("2026-03-06").Midnight(), fiveDays("")
	cal.DayStart = 18 * 60 // works 22:00-06:00
	assert.Equal(t, "03-06 06:00, 03-07 06:00, 03-10 06:00", upcoming(workday.Daily(6*60), friday, cal, 3))
	assert.Equal(t, "03-06 22:30, 03-09 22:30", upcoming(workday.Daily(22*60+30), friday, cal, 2))
	assert.Equal(t, "03-07 06:00, 03-14 06:00", upcoming(workday.LastWorkdayOfWeek(6*60), friday, cal, 2))
	fridays := only(workday.Rule{On: workday.DayRule{Weekdays: []time.Weekday{time.Friday}}, At: []workday.Clock{6 * 60}})
	assert.Equal(t, "03-06 06:00", upcoming(fridays, friday, cal, 1))

	cal.DayStart = -3 * 60 // works 01:00-09:00
	assert.Equal(t, "03-08 23:00, 03-09 23:00", upcoming(workday.Daily(23*60), friday, cal, 2))
}

func TestSkippedTimesKeepTheirOrder(t *testing.T) {
	newYork := zone(t, "America/New_York")
	spring, autumn := workday.Date("2026-03-08").At(0, newYork), workday.Date("2026-11-01").At(0, newYork)
	assert.Equal(t, "03-08 03:15, 03-08 03:30, 03-09 02:30", upcoming(only(workday.Rule{At: []workday.Clock{150, 195}}), spring, workday.Calendar{}, 3))
	hourly := only(workday.Rule{Every: workday.AllDay(60)})
	assert.Equal(t, "03-08 01:00, 03-08 03:00, 03-08 04:00", upcoming(hourly, spring, workday.Calendar{}, 3))
	assert.Equal(t, "11-01 01:00, 11-01 02:00, 11-01 03:00", upcoming(hourly, autumn, workday.Calendar{}, 3))
}

func TestSchedulesThatNeverRun(t *testing.T) {
	start := workday.Date("2026-03-02").Midnight()
	for _, schedule := range []workday.Schedule{{}, workday.LastWorkdayOfMonth(0), only(workday.Rule{Cron: "0 0 30 2 *"}), only(workday.Rule{Cron: "TZ=UTC"})} {
		assert.Zero(t, schedule.Next(start, time.UTC, workday.Calendar{}))
	}
}

func TestCronKeepsItsMeaningAsRules(t *testing.T) {
	start := workday.Date("2026-02-25").Midnight()
	for _, expression := range []string{
		"30 18 * * 1-5", "*/20 * * * *", "*/7 * * * *", "0 9-17 * * sat,sun", "0 9 13 * 5", "0 9 */10 * *", "0 9 */10 * 1",
		"5 */3 31 * ?", "0,30 9,17 * * 7", "0 0 * 3 *", "0 9 1-31 * 1", "0 9 * * 0-7",
	} {
		schedule, err := workday.Cron(expression)
		require.NoError(t, err, expression)
		assert.Equal(t, upcoming(only(workday.Rule{Cron: expression}), start, workday.Calendar{}, 20), upcoming(schedule, start, workday.Calendar{}, 20), expression)
	}
	for _, expression := range []string{"", "TZ=UTC", "@daily", "* * * *", "60 * * * *", ", * * * *"} {
		_, err := workday.Cron(expression)
		assert.Error(t, err, expression)
	}
}

func TestSettingsSurviveJSON(t *testing.T) {
	type settings struct {
		Schedule workday.Schedule
		Calendar workday.Calendar
	}
	saved := settings{workday.LastWorkdayOfWeek(1020), fiveDays("CN")}
	saved.Schedule.Rules = append(saved.Schedule.Rules, workday.Rule{On: workday.DayRule{Weeks: 2, Start: "2026-03-06"}, Every: workday.AllDay(30)})
	saved.Calendar.Overrides, saved.Calendar.DayStart = map[workday.Date]bool{"2026-03-06": false}, -60
	encoded, err := json.Marshal(saved)
	require.NoError(t, err)
	var loaded settings
	require.NoError(t, json.Unmarshal(encoded, &loaded))
	assert.Equal(t, saved, loaded)
}

func BenchmarkNext(b *testing.B) {
	shanghai := zone(b, "Asia/Shanghai")
	after := workday.Date("2026-03-02").At(19*60, shanghai)
	for name, schedule := range map[string]workday.Schedule{
		"cron library": only(workday.Rule{Cron: "0 18 * * 1-5"}), "workdays": workday.Daily(1080), "month end": workday.LastWorkdayOfMonth(1080),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				schedule.Next(after, shanghai, fiveDays("CN"))
			}
		})
	}
}
