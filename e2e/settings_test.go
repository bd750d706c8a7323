package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/e2e/scenario"
)

func TestAScheduleIsSavedOnlyAfterItsPreview(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Evening)
		mei := w.Person("mei")
		mei.Commits("10:00", "Fix the redirect loop")
		w.Start()
		mei.Says("/report schedule evening 7点到7点")
		mei.Sees("starts and ends at the same time")
		mei.Says("/report schedule evening 每个工作日下午5点半")
		mei.Sees("Is this right?", "17:30", "Tue 10 Mar 17:30", "Wed 11 Mar 17:30", "Thu 12 Mar 17:30")
		w.Reach("17:45")
		mei.Taps("Confirm")
		mei.Sees("Saved")
		w.Reach("18:00") // the new time has passed, and today's draft is not lost
		mei.Sees("redirect loop")
		confirms(w, mei, "redirect loop")

		w.Reach("2026-03-11 17:30")
		mei.Sees("Wed 11 Mar")
		mei.Says("/report schedule evening 19:00")
		mei.Sees("Is this right?")
		mei.Taps("Confirm")
		mei.Sees("Saved")
		w.Reach("23:00") // and no day gets a second
	})
}

func TestANewZoneAppliesFromTheNextDay(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, _ := drafted(w)
		mei.Says("/report settings")
		mei.Sees("Settings", "Asia/Shanghai")
		form := mei.Opens("Edit")
		require.Contains(w, form.Set("Time zone", "Mars/Olympus").Save(), "isn't a time zone")
		form.Set("Time zone", "america/new york").Set("Hours", "10pm to 6am").Save()
		mei.Sees("America/New_York", "22:00-06:00")
		mei.Commits("2026-03-11 05:30", "Between the two days")
		w.Reach("2026-03-12 12:00")
		mei.Says("/report 2026-03-10")
		mei.Sees("redirect loop", "Mon 9 Mar 17:00 to Tue 10 Mar 17:00").Without("the two days")
		mei.Says("/report 2026-03-11")
		mei.Sees("the two days", "Tue 10 Mar 17:00 to Thu 12 Mar 18:00")
	})
}
