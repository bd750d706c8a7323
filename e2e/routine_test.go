package e2e

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/e2e/fakefeishu"
	"daybook/e2e/fakemodel"
	"daybook/e2e/scenario"
	"daybook/e2e/screen"
)

func TestAnOrdinaryDay(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.SetClock("2026-03-06 17:00") // a Friday
		w.Schedule(work.Morning, work.Evening)
		mei := w.Person("mei")
		mei.Commits("10:00", "login: Fix the redirect loop")
		w.Start()
		mei.Says("plan: Add refund webhooks\nplan: Talk to legal")
		mei.Sees("Noted")
		w.Reach("18:00")
		mei.Sees("Fri 6 Mar", "redirect loop")
		confirms(w, mei, "Fri 6 Mar", "redirect loop", "Talk to legal")
		mei.Commits("2026-03-07 11:00", "ops: Restart the stuck exporter")

		feishu, _ := w.Screen.(*fakefeishu.Workspace)
		w.Reach("2026-03-09 09:29")
		w.Quiet()
		calls := 0
		if feishu != nil {
			calls = feishu.Billed()
		}
		w.Reach("09:30")
		mei.Sees("Your day · Mon 9 Mar", "Last working day, Fri 6 Mar", "redirect loop", "Today's plan", "Add refund webhooks", "Talk to legal")
		mei.Opens("Check in").Add("Today's plan", "Book the venue").Save()
		mei.Sees("Checked in 09:30", "Book the venue")
		mei.Commits("14:00", "Add refund webhooks")
		w.Reach("18:00")
		draft := mei.Sees("Mon 9 Mar", "Done", "refund webhooks", "Plan", "Talk to legal", "Book the venue").Without("redirect")
		require.Regexp(w, `Sat 7 Mar.*stuck exporter`, draft.Text)
		require.NotRegexp(w, `(?s)Plan\n.*refund`, draft.Text)
		confirms(w, mei, "Mon 9 Mar", "refund webhooks", "Book the venue")
		if feishu != nil {
			require.LessOrEqual(w, feishu.Billed()-calls, 5)
		}
		mei.Says("/report history today")
		mei.Sees("Checked in 09:30")
	})
}

func TestTheMorningCardConfirmsYesterdayAndOffersLateWorkOnce(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Morning, work.Evening)
		mei := w.Person("mei")
		mei.Commits("10:00", "login: Fix the redirect loop")
		w.Start()
		w.Reach("18:00")
		mei.Sees("Draft.")
		w.Reach("2026-03-11 09:30")
		mei.Sees("Your draft for Tue 10 Mar is still unconfirmed", "redirect loop")
		mei.Taps("Confirm")
		mei.Sees("Last working day, Tue 10 Mar")
		mei.Sees("Confirmed and shared")
		w.Team.SeesPost(mei, "Tue 10 Mar", "redirect loop")

		mei.Commits("2026-03-11 02:00", "search: Index order notes") // pushed late; still Tuesday's
		w.Reach("18:00")
		mei.Sees("Wed 11 Mar", "I found no work").Without("order notes")
		w.Reach("2026-03-12 09:30")
		offer := mei.Sees("Your day · Thu 12 Mar", "Not yet in your report for Tue 10 Mar", "order notes")
		mei.Says("/report 2026-03-10")
		mei.Sees("Confirmed and shared").Without("order notes")
		mei.TapsOn(offer, "Add to Tue 10 Mar")
		mei.Sees("Added to your report")
		mei.Sees("revision 2", "redirect loop", "order notes")
		w.Team.SeesPost(mei, "Tue 10 Mar", "order notes")
	})
}

func TestCheckInKeepsTheUnconfirmedPlan(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Morning, work.Evening)
		mei := startWithoutSources(w)
		mei.Notes("plan: Talk to legal")
		w.Reach("2026-03-11 09:31")
		mei.Sees("Daily report · Tue 10 Mar", "Talk to legal")
		mei.Sees("Your day", "still unconfirmed")
		mei.Opens("Check in").Add("Today's plan", "Book the venue").Save()
		mei.Sees("Checked in 09:31", "Today's plan", "Talk to legal", "Book the venue")
		confirms(w, mei, "Tue 10 Mar", "Talk to legal").Without("venue")
		mei.Sees("Your day", "Today's plan", "Talk to legal", "Book the venue").Without("unconfirmed")
		w.Reach("18:00")
		mei.Sees("Daily report · Wed 11 Mar", "Talk to legal", "Book the venue")
	})
}

func TestOneReminderThenTheDraftCanStillBeConfirmed(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Org.Defaults.Schedules[work.Evening] = workday.LastWorkdayOfWeek(workday.ClockAt(16, 0))
		mei := w.Person("mei")
		mei.Commits("2026-03-13 10:00", "Fix the redirect loop")
		w.Start()
		w.Reach("2026-03-13 16:00")
		mei.Sees("Draft.")
		w.Restart()
		w.Reach("17:00")
		mei.Sees("only reminder")
		w.Restart()
		w.Reach("2026-03-18 12:00")
		w.Quiet()
		confirms(w, mei, "Fri 13 Mar", "redirect loop")
	})
}

func TestCheckingOutDraftsOnce(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Evening)
		model := w.UseModel()
		mei, li := w.Person("mei"), w.Person("li")
		mei.Commits("10:00", "Fix the redirect loop")
		li.Commits("10:00", "Rotate the certificates")
		w.Start()
		mei.Says("/checkin")
		mei.Sees("Your day", "Checked in 17:00")
		mei.Says("/checkin OUT")
		mei.Sees("Draft.", "redirect loop")
		w.Reach("17:59")
		calls := len(model.Requests())
		require.Equal(w, 4, calls, "Li's draft is written and verified ahead")
		w.Reach("18:00")
		li.Sees("certificates")
		require.Len(w, model.Requests(), calls)
	})
}

func TestEveningRunSparesAnOpenForm(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Evening)
		w.SetClock("17:58")
		mei, draft := drafted(w)
		form := mei.Opens("Edit").Add("Done", "Typed slowly")
		w.Reach("18:01")
		if w.Stage == scenario.Feishu { // where the form takes the card's place
			require.True(w, slices.ContainsFunc(mei.Messages(), func(m screen.Message) bool { return m.ID == draft.ID }), "the form was recalled")
		} else {
			mei.Sees("Draft.", "redirect loop")
		}
		require.Empty(w, form.Save())
		mei.Sees("redirect loop", "Typed slowly")
	})
}

func TestHolidaysMakeUpDaysAndLeave(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.SetClock("2026-09-30 17:00")
		w.Config.Org.Defaults.Holidays = "CN"
		w.Schedule(work.Morning)
		mei := w.Person("mei")
		mei.Commits("2026-01-05 10:00", "Long ago")
		w.Start()
		mei.Says("请假 10月8日到9日")
		mei.Sees("You're away", "again on Sat 10 Oct")
		w.Reach("2026-10-10 09:29")
		w.Quiet()
		w.Reach("09:30")
		mei.Sees("Your day · Sat 10 Oct")
	})
}

func TestLeaveOnFridayKeepsTheWeekly(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Weekly)
		mei := startWithoutSources(w)
		reportsNote(w, mei, "Read the audit")
		mei.Says("/report away 2026-03-13")
		mei.Sees("You're away")
		w.Reach("2026-03-17 12:00")
		mei.Sees("Weekly report · Mon 9 Mar", "the audit")
	})
}

func TestDowntimeLosesNoDraftAndSendsNothingAtNight(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Morning, work.Evening)
		mei := w.Person("mei")
		mei.Commits("2026-03-11 10:00", "Fix the redirect loop")
		w.Start()
		w.Stop()
		w.SetClock("2026-03-11 23:30")
		w.Boot()
		w.Reach("2026-03-12 08:59")
		w.Quiet()
		w.Reach("09:00")
		mei.Sees("Wed 11 Mar", "redirect loop")
	})
}

func TestInterruptedDraftWaitsForTheMorning(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.SetClock("2026-03-10 17:57")
		w.Schedule(work.Evening)
		model := w.UseModel()
		model.Next(fakemodel.Hang())
		mei := w.Person("mei")
		mei.Commits("10:00", "login: Fix the redirect loop")
		w.Start()
		w.While(func() {
			w.Reach("18:00")
			scenario.Await(w, model.Hanging)
			w.Stop()
		})
		w.SetClock("2026-03-11 02:00")
		w.Boot()
		w.Reach("08:59")
		mei.SeesNothing()
		w.Reach("09:00")
		mei.Sees("Daily report · Tue 10 Mar", "redirect loop")
	})
}
