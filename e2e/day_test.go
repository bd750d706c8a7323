package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/e2e/fakefeishu"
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
		confirms(w, mei)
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
		confirms(w, mei)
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
		w.Team.News()

		mei.Commits("2026-03-11 02:00", "search: Index order notes") // pushed late; still Tuesday's
		w.Reach("18:00")
		mei.Sees("Wed 11 Mar", "I found no work").Without("Index order")
		w.Reach("2026-03-12 09:30")
		mei.Skips("Wed 11 Mar 2026")
		offer := mei.Sees("Not yet in your report for Tue 10 Mar", "Index order notes")
		mei.Says("/report 2026-03-10")
		mei.Sees("Confirmed and shared").Without("Index order")
		mei.TapsOn(offer, "Add to Tue 10 Mar")
		mei.Sees("Added to your report")
		mei.Sees("revision 2", "redirect loop", "Index order notes")
		w.Team.Sees("Tue 10 Mar", "Index order notes")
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
		confirms(w, mei)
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
		require.Equal(w, 2, calls, "Li's draft is prepared ahead")
		w.Reach("18:00")
		li.Sees("certificates")
		require.Len(w, model.Requests(), calls)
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

func TestAScheduleIsSavedOnlyAfterItsPreview(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Evening)
		mei := w.Person("mei")
		mei.Commits("10:00", "Fix the redirect loop")
		w.Start()
		mei.Says("/report schedule evening 7点到7点")
		mei.News()
		mei.Says("/report schedule evening 每个工作日下午5点半")
		mei.Sees("Is this right?", "17:30", "Tue 10 Mar 17:30", "Wed 11 Mar 17:30", "Thu 12 Mar 17:30")
		w.Reach("17:45")
		mei.Taps("Confirm")
		mei.Sees("Saved")
		w.Reach("18:00") // the new time has passed, and today's draft is not lost
		mei.Sees("redirect loop")
		confirms(w, mei)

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
		mei.Sees("redirect loop", "Mon 9 Mar 17:00 to Tue 10 Mar 17:00").Without("Between")
		mei.Says("/report 2026-03-11")
		mei.Sees("Between the two days", "Tue 10 Mar 17:00 to Thu 12 Mar 18:00")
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

func TestBlockersStayUntilResolved(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		li, lead := w.Person("li"), w.Person("lead")
		w.Config.Org.Teams[0].Lead = work.Names{lead.Email}
		mei, _ := drafted(w)
		lead.Says("/report away today")
		lead.Sees("You're away")
		mei.Opens("Edit").Add("Blockers", "No staging access").Save()
		mei.Sees("No staging access")
		mei.Taps("Confirm")
		mei.Sees("Confirmed")
		digest := w.Team.Sees("Blockers", "Mei", "No staging access", "Reports", "Mei", "Away: Lead", "Still to come: Li")
		w.Team.Sees("Daily report")
		li.TapsOn(digest, "I can help")
		li.Sees("I'll tell Mei")
		mei.Sees("Li can help with: No staging access")
		w.Team.Sees("Li can help")

		w.Reach("2026-03-13 08:59")
		w.Quiet()
		w.Reach("09:00")
		lead.Sees("Mei has been blocked since Tue 10 Mar")
		w.Reach("2026-03-17 10:00")
		mei.Says("/checkin")
		mei.Sees("Open blockers", "No staging access")
		mei.Taps("Resolved")
		mei.Sees("Your day").Without("staging")
		w.Team.Sees("platform ·").Without("staging")
	})
}

func TestRollUpsAndTheCompanyForm(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Weekly)
		team := &w.Config.Org.Teams[0]
		team.Layout = work.Layout{{Section: "risks", Title: "风险"}, {Section: work.Done, Title: "Shipped"}}
		team.MorningDigest = workday.Daily(workday.ClockAt(10, 0))
		mei := w.Person("mei")
		mei.Commits("10:00", "login: Fix the redirect loop")
		w.Start()
		mei.Says("风险：Vendor is late\nplan: Call the vendor")
		mei.Sees("Noted")
		mei.Says("/report")
		mei.Sees("风险", "Vendor is late", "Shipped", "redirect loop")
		confirms(w, mei)
		mei.Taps("Copy as text")
		mei.Sees("风险\n1. Vendor is late", "Shipped\n1.")
		w.Reach("2026-03-11 10:00")
		w.Team.Sees("Wed 11 Mar", "Mei", "Today: Call the vendor")

		mei.Commits("2026-03-12 10:00", "Never confirmed")
		mei.Commits("2026-03-13 10:00", "billing: Add refund webhooks")
		w.Reach("2026-03-13 18:00")
		weekly := mei.Sees("Weekly report", "redirect loop").Without("Never confirmed", "refund")
		mei.Says("/report")
		mei.Sees("Daily report")
		confirms(w, mei)
		mei.TapsOn(mei.Sees("Weekly report", "refund webhooks"), "Confirm")
		require.Equal(w, weekly.ID, mei.Sees("Weekly report", "Confirmed and shared").ID)
		w.Team.Sees("in the thread")
		w.Team.Sees("Mei", "Weekly report", "refund webhooks")
	})
}

func TestTheDigestOfTwoHundredIsOneMessage(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		var people []*scenario.Person
		for i := range 200 {
			handle := fmt.Sprintf("p%03d", i)
			people = append(people, w.Add(screen.User{Handle: handle, Name: "同事" + handle}, "platform"))
		}
		w.Config.Sources = nil
		w.Start()
		for _, p := range people[:40] {
			p.Says("Did a long and carefully described piece of work on the platform\nblocked: Waiting for a review from another team")
			p.Sees("Noted")
			p.Says("/report")
			p.Sees("Draft.")
			p.Taps("Confirm")
			p.News()
		}
		w.Pass(time.Minute)
		w.Team.Sees("Blockers", "and 32 more", "Reports", "Also reported", "Still to come", "and 135 more")
		require.Len(w, w.Team.News(), 40)
	}, scenario.Only("not yet tried elsewhere", scenario.Slack, scenario.Feishu))
}

func TestAdminsHearOfAYearWithoutHolidays(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.SetClock("2027-11-18 12:00")
		w.Config.Org.Defaults.Holidays = "CN"
		boss := w.Person("boss")
		w.Config.Org.Admins = work.Names{boss.Email}
		w.Start()
		w.Reach("2027-11-26 12:00")
		boss.Sees("no public holidays for CN 2028")
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}
