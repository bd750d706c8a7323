package phrase_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/phrase"
	"daybook/flows/words"
)

var voices = []words.Localizer{words.In(work.English), words.In(work.Chinese)}

// Each line is an answer, then the phrases that mean it. An answer that starts with ! is a refusal.
const schedules = `
every workday at 18:30 = 每个工作日下午6点半 | 18:30 | 下午六点半 | weekdays at half past 6 pm | each business day, 6.30pm | 工作日 1830 | 每個工作日晚上6時30分 | ＷＯＲＫＤＡＹＳ　１８：３０ | every working day at 6:30 P.M. | 每一个工作日18点30
every workday at 09:00 = every weekday morning at 9 | 工作日每天早9点整 | at 9 o'clock on weekdays | workdays at nine, except holidays
every workday except Fri at 17:00 = weekdays except Friday at 5pm | 工作日17点，周五除外 | 除了周五，每个工作日下午五点
every workday except Sat and Sun at 09:00 = Mon-Fri 9am except holidays | 周一到周五9点，节假日除外 | every weekday (Mon-Fri) at 9
every day at 22:00 = 每晚10点 | nightly at 10 | every evening at ten | at 10 every night | 天天晚上十点钟 | 0 22 * * * | once a day at 10pm
every day at 07:45 = 每天早上七点三刻 | 每天差一刻8点 | 每天8点差15分 | daily at a quarter to eight | every day at seven forty-five
every day at 09:05 = 每天九点零五分 | daily at five past nine | daily at nine oh five | 每日9点过5分
every day at 01:00 = 每天凌晨1点 | every night at 1 | 每天半夜1点
every day at 09:00, 12:00 and 18:00 = 每天9点、12点和18点 | three times a day at 9am, noon and 6pm | 每天早上9点，中午12点，下午6点各一次 | daily 9:00 12:00 18:00
every day at 15:00 and 17:00 = daily at 3 and 5pm | 每天下午3点、5点
every day at 09:00 and 22:00 = 每天9点和晚上10点 | 每天9点晚上10点 | every day at 9am and 10 at night
every day at 09:00 and 17:00 = daily at 9 and 5pm | 每天上午9点和5点
every Mon, Wed and Fri at 17:00 = Mon/Wed/Fri 17:00 | 周一三五下午5点 | 每周一、三、五17点 | MWF 5pm | Mon-Wed-Fri at 5pm | 星期一、星期三和星期五 17:00 | 每周1,3,5 17:00 | 0 17 * * 1,3,5 | 5pm on Mondays, Wednesdays & Fridays
every Mon, Wed and Fri at 10:00 = 周一三五十点
every Mon at 03:00 = 每周一三点
every Mon at 11:00 = 每周一十一点 | weekly at 11 on Monday | once a week on Mon. at 11am | 每周一次，周一11点
every Fri at 20:00 = 周五二十点 | Friday evenings at 8 | at 8 on Friday night | 每逢礼拜五晚八点
every Fri at 00:00 the next day = 每周五晚上12点 | Fridays at 24:00
every Sat and Sun at 10:00 = 周六日10点 | 每个周末上午十点 | 0 10 * * 6-7 | every weekend at 10
every Mon, Tue, Wed, Thu and Sun at 08:00 = Sun-Thu 8am | 周日到周四8点
every Mon to Sat at 21:00 = every day except Sunday at 9pm | 每天21点（周日除外） | daily at 21:00 but not on Sundays | 周一至六晚9点
every Mon, Tue, Thu and Fri at 09:00 = 周一到周五，周三除外，9点
every Mon at 09:00; every Fri at 17:00 = Mon 9am, Fri 5pm | 9am on Mondays and 5pm on Fridays | 周一9点；周五17点 | 每周一9点，周五17点
every workday at 09:00; every Sat at 09:00 = workdays and Saturdays at 9 | 工作日和周六9点
every 2 weeks on Fri at 16:00, starting 2026-03-06 = every other Friday at 4pm | 隔周五下午4点 | fortnightly on Friday at 16:00 | 每隔一周的周五16点 | every second week on Fri at 4pm | 两周一次，周五16点
every 2 weeks on Fri at 16:00, starting 2026-03-13 = every other Friday at 4pm starting March 13 | 从下周五开始，每两周的周五16点 | biweekly on Fridays 4pm, starting next week
every 3 weeks on Tue at 10:00, starting 2026-03-03 = every three weeks on Tuesday at 10 | 每3周的周二10点
the last workday of every month at 17:00 = 每月最后一个工作日17点 | 5pm on the last business day of each month
the last workday of every week at 17:00 = 每周最后一个工作日下午5点 | last working day of the week at 5pm
the 1st workday of every month at 09:00 = 每个月第一个工作日9点 | first weekday of the month, 9am
the 1st and 3rd Mon of every month at 10:00 = first and third Monday of the month at 10 | 每月第一和第三个周一10点
the last Fri of every month at 16:00 = every last Friday at 4pm | 每月最后一个星期五下午四点
the 1st and 15th day of every month at 09:00 = 每月1、15号9点 | 每月一号和十五号九点 | monthly on days 1 and 15 at 9 | 0 9 1,15 * * | twice a month on the 1st and 15th at 9am
the last day of every month at 18:00 = 每月底18点 | 每月月末下午6点 | at the end of every month at 6pm
the 2nd last day of every month at 18:00 = 每月倒数第二天18点 | second to last day of the month at 6pm
the 1st day of every month at 09:00; the 15th day of every month at 17:00 = 每月1号9点和15号17点
every day, every 2 minutes from 08:00 to 10:00 = 从8点到10点每隔2分钟一次 | every 2 min between 8 and 10am | 每天上午8点至10点之间每两分钟提醒一次
every workday, every 90 minutes from 09:00 to 17:00 = every 1.5 hours 9-5 on weekdays | 工作日9点到下午5点每一个半小时一次 | weekdays every 1h 30m from 9am until 5pm
every day, every hour from 22:00 to 06:00 the next day = hourly from 10pm to 6am | 晚上10点到次日早上6点每小时一次 | 22:00-06:00 每个整点
every day, every 30 minutes = every half hour | 每半小时 | */30 * * * * | 半个小时一次 | half-hourly
every day, every 2 hours = every other hour | 两小时一次 | 每隔两个钟头
every Mon to Fri, every 15 minutes from 09:00 to 17:45 = */15 9-17 * * mon-fri
cron 0 9 1 1,7 * = 0 9 1 1,7 *
!no_time = every Friday | 每天 | 每周一次周五 | 每天下午 | mornings
!no_day = weekly at 9 | 每周五点 | 每月9点 | 每月周五9点 | 15号9点 | every other week at 9 | 除了周三9点 | 每周一次9点
!no_such_time = daily at 24:30 | 每天13:60 | 每天下午25点 | 13am daily | mornings at 5pm | 每天凌晨10点 | daily at 9:5
!no_such_date = 每月32号9点 | 每月0号9点
!empty_window = 7点到7点 | 每天7点到7点每小时一次 | hourly from 9am to 9am
!no_interval = 9点到18点 | weekdays 9-5
!bad_interval = every 0 hours | every 48 hours | every 3 hours from 9 to 10 | every 60 weeks on Monday at 9
!which_weeks = every second Friday at 4pm | 每隔两周的周五9点
!conflict = twice a day at 9 | every hour at 9 | daily at 9 and Friday | Saturdays at 9 except holidays | 15th and last workday of the month at 9 | 每天9点，周六，周日除外 | every morning every 2 hours | 每周三次9点，周一
!bad_cron = 61 * * * * | 0 9 * * 8
!never = 0 9 30 2 * | the 6th Friday of the month at 9
!unread = tomorrow at 9 | 下周五9点 | every 3 days at 9 | daily at 9am PST | every 30 seconds | 每天9点左右 | 周一二十点 | 每周三天9点 | daily at 9 until June | every day at 9 starting tomorrow | TZ=UTC | daily at 9 17 | every 2 months on the 1st at 9 | 每天8点前
`

// eachCase runs check on every phrase of a table, and compares its answer or refusal.
func eachCase(t *testing.T, table string, answer func(text string) (string, error)) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(table)) {
		want, phrases, _ := strings.Cut(strings.TrimSpace(line), " = ")
		for text := range strings.SplitSeq(phrases, " | ") {
			got, err := answer(text)
			if err != nil {
				var refusal *phrase.Refusal
				require.ErrorAs(t, err, &refusal)
				got = "!" + string(refusal.Why)
				for _, loc := range voices {
					assert.NotContains(t, phrase.Explain(err, loc), "phrase.", text)
				}
			}
			if got != want {
				t.Errorf("%s: got %s, want %s", text, got, want)
			}
		}
	}
}

func TestSchedules(t *testing.T) {
	eachCase(t, schedules, func(text string) (string, error) {
		schedule, err := phrase.Schedule(text, monday)
		if err == nil {
			assertReadsBack(t, schedule)
		}
		return voices[0].Schedule(schedule), err
	})
}

func TestFortnightlyDaysShareTheirWeek(t *testing.T) {
	schedule, err := phrase.Schedule("每两周的周一9点和周五17点", "2026-03-04")
	require.NoError(t, err)
	assert.Equal(t, []string{"03-06 17", "03-16 09", "03-20 17", "03-30 09"}, runs(schedule, 4, "01-02 15"))
	assertReadsBack(t, schedule)
}

func assertReadsBack(t *testing.T, schedule workday.Schedule) {
	t.Helper()
	for _, loc := range voices {
		text := loc.Schedule(schedule)
		if len([]rune(text)) > 500 {
			continue
		}
		again, err := phrase.Schedule(text, "2026-11-20")
		if assert.NoError(t, err, text) {
			assert.True(t, reflect.DeepEqual(schedule, again), "%s became %s", text, loc.Schedule(again))
		}
	}
}

func TestWordingReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 400 {
		var schedule workday.Schedule
		for range 1 + random.IntN(2) {
			schedule.Rules = append(schedule.Rules, randomRule(random))
		}
		assertReadsBack(t, schedule)
	}
	for _, built := range []func(workday.Clock) workday.Schedule{workday.Daily, workday.LastWorkdayOfWeek, workday.LastWorkdayOfMonth} {
		assertReadsBack(t, built(workday.ClockAt(17, 30)))
	}
}

func randomWeekdays(random *rand.Rand) (days []time.Weekday) {
	for bits, day := 1+random.IntN(126), 0; day < 7; day++ {
		if bits&(1<<day) != 0 {
			days = append(days, time.Weekday((day+1)%7))
		}
	}
	return days
}

func randomRule(random *rand.Rand) (rule workday.Rule) {
	days, latest := randomWeekdays(random), 28*60
	positions := func(most int) []int {
		return slices.DeleteFunc([]int{1, 2 + random.IntN(most-1), -2, -1}, func(n int) bool { return n != 1 && random.IntN(2) == 0 })
	}
	switch random.IntN(8) {
	case 0:
		latest = 24 * 60
	case 1:
		rule.On = workday.DayRule{Working: true}
	case 2:
		rule.On = workday.DayRule{Weekdays: days}
	case 3:
		rule.On = workday.DayRule{Weekdays: days, Working: true}
	case 4:
		rule.On = workday.DayRule{Weekdays: days, Weeks: 2 + random.IntN(51), Start: monday.Add(int(days[0]+6) % 7)}
	case 5:
		rule.On = workday.DayRule{Nth: positions(31), Of: workday.OfMonth}
	case 6:
		rule.On = workday.DayRule{Nth: positions(5), Of: workday.OfMonth, Weekdays: days[:1]}
	case 7:
		rule.On = workday.DayRule{Nth: positions(5), Of: []workday.Period{workday.OfWeek, workday.OfMonth}[random.IntN(2)], Working: true}
	}
	switch from, minutes := workday.Clock(random.IntN(latest)), 1+random.IntN(240); random.IntN(3) {
	case 0:
		rule.Every = workday.AllDay(minutes)
	case 1:
		rule.Every = workday.Interval{Minutes: minutes, From: from, To: from + workday.Clock(minutes+random.IntN(900))}
	default:
		rule.At = slices.Compact(slices.Sorted(slices.Values([]workday.Clock{from, workday.Clock(random.IntN(latest))})))
	}
	return rule
}

func FuzzGrammar(f *testing.F) {
	for line := range strings.Lines(schedules + dates + times + hours + weeks) {
		if _, phrases, ok := strings.Cut(strings.TrimSpace(line), " = "); ok {
			first, _, _ := strings.Cut(phrases, " | ")
			f.Add(first)
		}
	}
	f.Fuzz(checkAnyText)
}

// TestShuffledPhrases splices real phrases, which reaches deeper into the grammar than random bytes do.
func TestShuffledPhrases(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pieces := strings.FieldsFunc(schedules+dates+times+hours+weeks, func(r rune) bool { return strings.ContainsRune(" |=\n", r) })
	for range 5000 {
		var text []string
		for range 1 + random.IntN(3) {
			i := random.IntN(len(pieces) - 3)
			text = append(text, pieces[i:i+1+random.IntN(3)]...)
		}
		checkAnyText(t, strings.Join(text, " "))
	}
}

func checkAnyText(t *testing.T, text string) {
	if schedule, err := phrase.Schedule(text, monday); err == nil {
		assertReadsBack(t, schedule)
	}
	for _, look := range []phrase.Direction{phrase.Past, phrase.Future} {
		if days, err := phrase.Days(text, monday, look); err == nil {
			for _, loc := range voices {
				again, err := phrase.Days(loc.Days(days), monday, look)
				assert.NoError(t, err, text)
				assert.Equal(t, days, again, text)
			}
		}
	}
	if clock, err := phrase.Time(text); err == nil {
		assert.True(t, 0 <= clock && clock < 24*60, text)
	}
	if span, err := phrase.Hours(text); err == nil {
		again, _ := phrase.Hours(span.String())
		assert.Equal(t, span, again, text)
	}
	if week, err := phrase.Week(text, monday); err == nil {
		assertWeekReadsBack(t, week)
	}
	if rest, minutes := phrase.CutMinutes(text); minutes == 0 {
		assert.Equal(t, text, rest)
	} else {
		assert.Contains(t, text, rest)
	}
}

func BenchmarkSchedule(b *testing.B) {
	for name, text := range map[string]string{"usual": "每个工作日下午6点半", "longest": strings.Repeat("Mon 9am, ", 54) + "Fri 5pm"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := phrase.Schedule(text, monday); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
