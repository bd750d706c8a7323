package notes

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"daybook/bot/workday"
)

var clockPattern = sync.OnceValue(func() *regexp.Regexp {
	const clock = `(上午|中午|下午|晚上)? ?(\d\d?)(?::(\d\d)(?::\d\d(?:\.\d+)?)?|(点)(半|\d\d?)?分?)? ?(am\b|pm\b)?`
	return regexp.MustCompile(clock + `(?: ?(?:[-–—~至到]|to) ?` + clock + `)?`)
})

// readTime takes a time of day, or a range of two, from text.
func (w *when) readTime(text string) {
	for _, m := range clockPattern().FindAllStringSubmatch(normalize(text), -1) {
		from, to := m[1:7], m[7:13]
		if from[2]+from[3]+from[5]+to[5] == "" { // a bare number
			continue
		}
		open, ok := clockOf(from)
		if !ok {
			continue
		}
		w.timed, w.open, w.close = true, open, open
		if end, ok := clockOf(to); ok {
			const halfDay = 12 * 60
			if from[0]+from[5] == "" && to[5] == "pm" && open+halfDay <= end { // 2-3pm
				w.open += halfDay
			}
			for w.close = end; w.close < w.open; { // 下午2点-3点, 23:30-00:30
				w.close += halfDay
			}
		}
		return
	}
}

func clockOf(parts []string) (workday.Clock, bool) {
	hour, err := strconv.Atoi(parts[1])
	minute, _ := strconv.Atoi(strings.Replace(parts[2]+parts[4], "半", "30", 1))
	switch half := parts[0] + parts[5]; {
	case hour < 12 && (half == "pm" || half == "下午" || half == "晚上"), hour < 6 && half == "中午":
		hour += 12
	case hour == 12 && half == "am":
		hour = 0
	}
	return workday.ClockAt(hour, minute), err == nil && hour < 24 && minute < 60
}
