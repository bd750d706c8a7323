package phrase_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/bot/workday"
	"daybook/flows/phrase"
)

const wednesday workday.Date = "2026-03-11"

// An answer is the reading that looks back and, where it differs, the one that looks ahead.
const dates = `
2026-03-11 = today | 今天 | Wednesday | 11号 | Today. | 这周三
2026-03-10 = 昨天 | 2026-03-10 | 2026/3/10 | 2026年3月10日 | 二〇二六年三月十号 | March 10th, 2026 | Tue 10 Mar 2026 | 2026年3月10日（周二） | ２０２６－０３－１０ | 1 day ago | this Tuesday | Tuesday the 10th | 本月10号
2026-03-10 2027-03-10 = 3/10 | 3月10日 | 3.10 | 10 March | Mar. 10 | the tenth of March
2026-03-06 = 上周五 | 上個禮拜五 | last Friday | Friday last week | 5天前 | 上星期5 | first Friday of this month
2026-03-06 2026-03-13 = Friday | 周五 | on fri
2026-03-16 = next Monday | 下周一 | Monday next week | in 5 days | 五天后
2026-03-18 = in a week | 一周后 | a week from today | next Wednesday
2026-02-27 = last Friday of February 2026 | 上个月最后一个周五 | 上上周五 | 上月27号
2026-03-31 = end of the month | 月底 | 本月最后一天 | last day of this month | 31/3/2026 | 03/31/2026
2025-12-25 = 去年12月25日 | 25 Dec last year | last December 25
2026-01-31 2026-03-31 = the 31st | 31号
2026-03-02..2026-03-08 = last week | 上周 | 2026-03-02..2026-03-08 | week 10 | 第10周 | week of 2026-03-04 | 2026-03-02 - 2026-03-08 | 2026.3.2~3.8 | 2026年3月2日至8日 | 2-8 March 2026 | 上周一到周日
2026-03-16..2026-03-18 = next Monday to Wednesday | 下周一到周三 | 下周一至三 | Mon-Wed next week | 3 days starting next Monday | 从下周一开始3天 | next Monday for three days | between next Mon and Wed
2026-03-16..2026-03-20 = next Monday to next Friday | next work week
2026-03-11..2026-03-12 = 今天和明天 | today and tomorrow | until tomorrow
2026-03-11..2026-03-15 = rest of the week | 本周剩下的时间 | today through Sunday
2026-03-09..2026-03-11 = since Monday | 最近3天 | last three days | 周一到今天 | 本周以来
2026-03-05..2026-03-11 = past week | 过去7天 | 近一周
2026-03-09..2026-03-13 = 3/9-3/13 | March 9-13 | 9号到13号 | 3月9-13日
2026-03-09..2026-03-11 2026-03-16..2026-03-18 = Monday to Wednesday
2025-12-28..2026-01-03 2026-12-28..2027-01-03 = Dec 28 - Jan 3 | 12月28日到1月3日
2026-03-07..2026-03-08 2026-03-14..2026-03-15 = weekend | 周末
2026-02-01..2026-02-28 = 上个月 | last month | Feb 2026 | 2026-02 | 今年2月份 | this February
2025-10-01..2025-12-31 = last quarter | 上季度 | Q4 2025 | 去年第四季度 | Oct to Dec 2025
2025-01-01..2025-12-31 = 2025 | last year | 去年 | 2025年
2025-07-01..2025-12-31 = 去年下半年 | H2 2025
!two_dates = 03/04/2026 | next Friday | last Monday | next Thursday to Friday
!no_such_date = 2026-02-30 | 2月30日 | 13月1日 | 2026-13 | 32号 | week 54 | Q5 | sixth Monday of Dec 9999 | last day of Dec 9999 | 03-15-26 | 99999999 | in 99999999 days | fifth Monday of February 2026
!wrong_weekday = Monday 2026-03-10
!backwards = 2026-03-10 to 2026-03-01 | 3月10日到3月5日 | 10号到5号 | tomorrow to yesterday | rest of last week | last 0 days
!unread = 21/04/16 | 5 | 明天下午 | next 3 days | Monday and Friday | 春节 | login bug | Friday - | 3日前 | last day | 3 days from Monday | today tomorrow | 前两天 | the first week
`

func TestDays(t *testing.T) {
	eachCase(t, dates, func(text string) (string, error) {
		past, err := phrase.Days(text, wednesday, phrase.Past)
		if future, _ := phrase.Days(text, wednesday, phrase.Future); future != past {
			return past.String() + " " + future.String(), err
		}
		return past.String(), err
	})
}

func TestWeekNumbersAroundNewYear(t *testing.T) {
	days, _ := phrase.Days("week 51", "2027-01-06", phrase.Past)
	assert.Equal(t, "2026-12-14..2026-12-20", days.String())
	days, _ = phrase.Days("week 2", "2026-12-16", phrase.Future)
	assert.Equal(t, "2027-01-11..2027-01-17", days.String())
}

const times = `
18:30 = 18:30 | 下午6点半 | 6:30pm | 630pm | 18h30 | half past six in the evening | 傍晚六点三十分 | at 18:30:00 | 18点30
00:00 = midnight | 12am | 晚上12点 | 凌晨12点 | 24:00 | 午夜12点 | 零点
12:30 = 中午12点半 | 12:30pm | half past noon | 正午12点30分
11:45 = quarter to noon | 中午11点三刻 | 15 minutes to 12 | a quarter to twelve
12:45 = a quarter to one pm | 下午1点差一刻
!no_such_time = 25:00 | 上午15点 | 9:60 | 0pm
!unread = soon | 9 to 5 | 下午 | 2 hours | 9点 10点
`

func TestTime(t *testing.T) {
	eachCase(t, times, func(text string) (string, error) {
		clock, err := phrase.Time(text)
		return clock.String(), err
	})
}

const hours = `
09:00-18:00 = 09:00-18:00 | 9点到18点 | 9-6 | 9am–6pm | 上午9点到6点 | 早九晚六 | 9:00～18:00 | from nine to six | between 9 and 6pm | 0900-1800
22:00-06:00 = 10pm to 6am | 22:00-6:00 | 晚上10点到早上6点 | 晚上10点到6点 | 22点到次日6点 | 10pm-6
13:00-17:00 = 1-5pm | 下午1点到5点
16:00-00:00 = 16:00-24:00 | 4pm to midnight | 下午4点到晚上12点
09:00-21:00 = 早9点到晚9点 | 9am-9pm
!empty_window = 7点到7点 | 09:00-09:00
!long_shift = 00:00-24:00 | 09:00-06:00
!unread = 9点 | 9-12, 13-18 | all day
`

func TestHours(t *testing.T) {
	eachCase(t, hours, func(text string) (string, error) {
		span, err := phrase.Hours(text)
		return span.String(), err
	})
}

const weeks = `
Mon to Fri = Mon-Fri | 周一到周五 | weekdays | 双休 | Monday through Friday | 每周一至五上班
Mon to Sat = 周一到周六 | 单休 | every day except Sunday | weekdays and Saturday
Mon to Sun = every day | 每天
Mon, Wed and Fri = 周一三五 | mon, wed, fri
Mon to Fri, and every other Sat from 2026-03-14 = 大小周，本周六上班 | 大小周 3月14日 | 大小周，这周单休 | Mon-Fri and alternate Saturdays starting 14 March | every other Saturday from this week
Mon to Fri, and every other Sat from 2026-03-21 = 大小周，本周双休 | 大小周（这周六休息） | 周一到周六，大小周，下周六上班
!which_saturday = 大小周 | Mon-Fri and every other Saturday | 大小周，3月13日
!unread = 9-5 | sometimes | except Friday
`

func TestWeek(t *testing.T) {
	eachCase(t, weeks, func(text string) (string, error) {
		week, err := phrase.Week(text, wednesday)
		return voices[0].Week(week), err
	})
	random := rand.New(rand.NewPCG(5, 6))
	for range 100 {
		assertWeekReadsBack(t, workday.Week{Days: randomWeekdays(random)})
	}
	assertWeekReadsBack(t, workday.Week{Days: workday.FiveDayWeek().Days, AlternateSaturday: "2025-03-08"})
}

func assertWeekReadsBack(t *testing.T, week workday.Week) {
	t.Helper()
	for _, loc := range voices {
		again, err := phrase.Week(loc.Week(week), wednesday)
		assert.NoError(t, err, loc.Week(week))
		assert.Equal(t, week, again, loc.Week(week))
	}
}

func TestCutMinutes(t *testing.T) {
	for text, want := range map[string]struct {
		rest    string
		minutes int
	}{
		"fixed login 2h": {"fixed login", 120}, "1.5h code review": {"code review", 90}, "pairing (30min)": {"pairing", 30},
		"写文档 2小时": {"写文档", 120}, "半小时 评审": {"评审", 30}, "联调，用时一个半小时": {"联调", 90}, "排查告警花了40分钟": {"排查告警", 40},
		"Deploy - 1h 30m": {"Deploy", 90}, "on call for 3 hours": {"on call", 180}, "spent 2H on PAY-12": {"PAY-12", 120},
		"fixed parse() 2h": {"fixed parse()", 120}, "1h (re)design": {"(re)design", 60},
		"PAY-12 2h": {"PAY-12", 120}, "评审　２ｈ": {"评审", 120}, "first\nsecond 2h": {"first\nsecond", 120},
	} {
		rest, minutes := phrase.CutMinutes(text)
		assert.Equal(t, want.rest, rest, text)
		assert.Equal(t, want.minutes, minutes, text)
	}
	for _, text := range []string{
		"2h", "cut the build to 5 min", "超时改为 30分钟", "缓存缩短到2小时", "2h ago the job failed", "3小时 后上线", "raised 5m",
		"pairing (with Li, 2h)", "support 24h", "release in 2 hours", "cache ttl 2h", "took 1-2h", "v1.5h", "0h planning", "build 10min -> 5min", "review 1 - 2h",
	} {
		rest, minutes := phrase.CutMinutes(text)
		assert.Equal(t, text, rest)
		assert.Zero(t, minutes, text)
	}
}

func TestRefusalsSayWhy(t *testing.T) {
	_, err := phrase.Days("03/04/2026", wednesday, phrase.Past)
	assert.EqualError(t, err, "That could mean 2026-03-04 or 2026-04-03. Write the date that you mean.")
	_, err = phrase.Schedule("每天9点\x1b左右", wednesday)
	assert.Contains(t, phrase.Explain(err, voices[1]), "没看懂“左右”")
	_, err = phrase.Time(strings.Repeat("9", 1<<20))
	assert.ErrorContains(t, err, "longer than 500")
	_, err = phrase.Hours("\ufeff \r\n")
	assert.ErrorContains(t, err, "nothing to read")
}
