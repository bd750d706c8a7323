package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/e2e/scenario"
)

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
		confirms(w, mei, "风险", "Vendor is late", "Shipped", "redirect loop")
		mei.Taps("Copy as text")
		mei.Sees("风险\n1. Vendor is late", "Shipped\n1.")
		w.Reach("2026-03-11 10:00")
		w.Team.Sees("Wed 11 Mar", "Mei", "Today: Call the vendor")

		mei.Commits("2026-03-12 10:00", "Polish the telescope")
		mei.Commits("2026-03-13 10:00", "billing: Add refund webhooks")
		w.Reach("2026-03-13 18:00")
		weekly := mei.Sees("Weekly report", "redirect loop", "telescope", "unreported", "refund webhooks", "unreported")
		mei.Says("/report")
		mei.Sees("Daily report")
		confirms(w, mei, "Fri 13 Mar", "refund webhooks")
		mei.TapsOn(mei.Sees("Weekly report", "refund webhooks", "no report for Thu 12 Mar."), "Confirm")
		require.Equal(w, weekly.ID, mei.Sees("Weekly report", "Confirmed and shared").ID)
		w.Team.Sees("in the thread")
		w.Team.Sees("Mei", "Weekly report", "refund webhooks")
	})
}

func TestRollupKeepsEditsThroughAnAmendment(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, _ := drafted(w)
		confirms(w, mei, "redirect loop")
		mei.Says("/report this week")
		mei.Sees("Weekly report", "redirect loop")
		mei.Opens("Edit").Replace("redirect loop", "endless bounce").Save()
		mei.Sees("Weekly report", "endless bounce")
		mei.Notes("Restored the backups")
		mei.Sees("Not yet in your report", "Restored the backups")
		mei.Taps("Add to Tue 10 Mar")
		mei.Sees("Added to your report")
		mei.Sees("revision 2", "Restored the backups")
		w.Team.SeesPost(mei, "Restored the backups")
		require.Contains(w, mei.Sees("Weekly report", "endless bounce").Without("redirect loop").Text, "Restored the backups")
	})
}

func TestWithdrawnWorkLeavesAnOpenRollup(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, _ := drafted(w)
		confirms(w, mei, "redirect loop")
		mei.Says("/report 2026-03-09 to 2026-03-10")
		mei.Sees("Roll-up", "redirect loop")
		mei.Taps("Withdraw")
		mei.Sees("Withdrawn")
		mei.Sees("Roll-up").Without("redirect", "refund")
		w.Team.Sees("None yet")
	})
}

func TestWeeklyConfirmedFirstStillGetsFriday(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Weekly)
		mei := startWithoutSources(w)
		reportsNote(w, mei, "Read the audit")
		w.Reach("2026-03-13 17:00")
		mei.Notes("Shipped the launch")
		mei.Says("/report")
		mei.Sees("Daily report · Fri 13 Mar", "Shipped the launch")
		w.Reach("18:01")
		mei.Sees("Weekly report", "the audit", "the launch", "You confirmed no report for Fri 13 Mar")
		mei.Taps("Confirm")
		mei.Sees("Weekly report", "Confirmed and shared")
		w.Team.Sees("in the thread")
		w.Team.Sees("Mei", "Weekly report", "the audit", "the launch")
		mei.Notes("Wrote the press release")
		mei.Sees("Daily report", "press release")
		confirms(w, mei, "Fri 13 Mar", "Shipped the launch", "press release")
		mei.Sees("Your report for Fri 13 Mar changed after you confirmed this")
		mei.Taps("Update it")
		saysOnce(w, mei.Sees("Weekly report", "Amendment", "the audit", "the launch", "press release"), "the launch")
	})
}

// saturday starts a world in which Mei is looking at the draft of a day off.
func saturday(w *scenario.World) *scenario.Person {
	w.Helper()
	w.SetClock("2026-03-07 17:00")
	mei := w.Person("mei")
	mei.Commits("10:00", "login: Fix the redirect loop")
	mei.Commits("11:00", "toy: Try a chess engine")
	w.Start()
	mei.Says("/report")
	mei.Sees("Sat 7 Mar", "redirect loop", "chess engine")
	return mei
}

func TestLineRemovedOnADayOffStaysRemoved(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := saturday(w)
		mei.Opens("Edit").Rewrite("chess engine", "").Save()
		mei.Sees("redirect loop").Without("chess")
		confirms(w, mei, "redirect loop").Without("chess")
		mei.Commits("2026-03-09 10:00", "billing: Add refund webhooks")
		w.Reach("2026-03-09 17:00")
		mei.Sees("Welcome to Daybook")
		mei.Says("/report")
		mei.Sees("Mon 9 Mar", "refund webhooks").Without("chess", "redirect")
	})
}

func TestDayOffWorkIsPostedOnce(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := saturday(w)
		w.Reach("2026-03-09 17:00")
		mei.Sees("Welcome to Daybook")
		mei.Says("/report")
		mei.Sees("Daily report · Mon 9 Mar", "Sat 7 Mar", "chess engine")
		confirms(w, mei, "Mon 9 Mar", "chess engine")
		mei.Sees("Daily report · Sat 7 Mar").Without("chess", "redirect")
	})
}
