package report

import (
	"time"

	"daybook/bot"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/store"
)

// unverified holds when a person's reports came from a backup and may have been changed or taken back
// after it was made. The id is the day, or empty for all days.
var unverified = store.Declare[time.Time]("unverified", store.Policy{
	Owner: store.Person, Keep: work.KeepReports, Age: store.TimeValue, Erase: store.Deleted,
})

// MarkUnverified records that a day's report came from a backup and may be out of date. An empty day means all of the person's reports.
func MarkUnverified(s *bot.Step, day workday.Date) { unverified.Put(s, string(day), s.Now) }

// Unverified reports whether a day's report is in doubt, and has not been confirmed again.
func Unverified(r store.Reader, person work.PersonID, day workday.Date) bool {
	key := store.Key(person)
	all, _ := unverified.Get(r, key, "")
	one, _ := unverified.Get(r, key, string(day))
	restored := engine.Latest(all, one)
	if restored.IsZero() {
		return false
	}
	report, _ := work.Reports.Get(r, key, string(day))
	return report.Confirmed.Before(restored)
}
