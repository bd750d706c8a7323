package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/e2e/gitrepo"
	"daybook/e2e/scenario"
	"daybook/e2e/screen"
)

// reportsOn moves to the evening of a day in March, and has the person confirm its report with some notes.
func reportsOn(w *scenario.World, p *scenario.Person, day int, notes string) {
	w.Helper()
	w.Reach(fmt.Sprintf("2026-03-%02d 17:00", day))
	p.Skips("Welcome to Daybook")
	p.Notes(notes)
	p.Says("/report")
	p.Sees("Daily report", "Draft.")
	confirms(w, p)
}

// confirmsRollup confirms the first roll-up of its days that the team gets.
func confirmsRollup(w *scenario.World, p *scenario.Person, texts ...string) scenario.Card {
	w.Helper()
	p.Taps("Confirm")
	p.Sees("Confirmed and shared").Without("unreported")
	w.Team.Sees("in the thread")
	return w.Team.Sees(append([]string{p.Name}, texts...)...).Without("unreported")
}

func TestAWeeklyReportIsFitToSendUpward(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		shop, site := gitrepo.Named(w.T, "shop"), gitrepo.Named(w.T, "site")
		shop.Git("remote", "add", "origin", "https://github.com/acme/shop.git")
		site.Git("remote", "add", "origin", "https://github.com/acme/site.git")
		w.Config.Sources = nil
		w.Team = w.AddTeam("web", shop, site)
		w.Config.Org.Teams[1].Layout = work.Layout{{Section: work.Done, Title: "今日完成"}, {Section: work.Plan, Title: "明日计划"}, {Section: "hours", Title: "工时"}}
		mei := w.Add(screen.User{Handle: "mei", Name: "Mei", Email: "mei@example.com"}, "web")
		titles := []string{"Add coupons", "Add gift cards", "Support partial refunds", "Show VAT on invoices", "Import suppliers", "Export orders", "Search by barcode", "Cache the catalogue"}
		for i, title := range titles {
			shop.Commit(gitrepo.Commit{Email: mei.Email, At: w.Time(fmt.Sprintf("2026-03-%d 1%d:00", 10+i/2, i%2)), Message: title})
		}
		leak := site.Commit(gitrepo.Commit{Email: mei.Email, At: w.Time("2026-03-11 15:00"), Message: "Stop leaking the session cookie"})
		w.Start()
		reportsOn(w, mei, 10, "退款导出 30% 2h\n工时：8\nblocked: No test cards")
		reportsOn(w, mei, 11, "退款导出 70% 1.5h\n工时：8")
		reportsOn(w, mei, 12, "退款导出已完成\n工时：8")
		reportsOn(w, mei, 13, "工时：8\nplan: Launch in Japan")

		mei.Says("/report this week")
		card := mei.Sees("Weekly report", "Done this week", "shop:", "Add coupons", "Cache the catalogue", "site:", "session cookie",
			"Other work:", "退款导出已完成", "3h 30m", "Time recorded: 3h 30m", "Next week", "Launch in Japan", "工时", "Total: 32", "Open risks", "No test cards").
			Without("今日完成", "明日计划", "more", "30%", "70%", "unreported")
		lines := map[string]bool{}
		for _, title := range titles {
			_, number := lineWith(w, card, title)
			lines[number] = true
		}
		require.Len(w, lines, len(titles), "each title has a line of its own")
		require.Contains(w, card.Links, "https://github.com/acme/site/commit/"+leak)

		mei.Opens("Edit").Add("Next week", "Hire a tester").Save()
		mei.Sees("Next week", "Launch in Japan", "Hire a tester")
		confirmsRollup(w, mei, "Done this week", "shop:", "Add coupons", "Time recorded", "Next week", "Hire a tester")
		mei.Taps("Copy as text")
		mei.Sees("Weekly report", "Done this week\nshop:\n1. Add coupons", "site:\n1. Stop leaking the session cookie https://github.com/acme/site/commit/"+leak, "Next week\n1. Launch in Japan")

		mei.Says("/report this month")
		mei.Sees("Monthly report", "Done this month", "Add coupons", "Next month", "Hire a tester", "Total: 32")
	})
}

func TestRollupHeadingsInChineseAndATeamsOwn(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Org.Defaults.Language = work.Chinese
		w.Config.Org.Teams[0].Layout = work.Layout{{Section: work.Done, Title: "今日完成"}, {Section: work.Plan, Title: "明日计划", WeeklyTitle: "下周重点"}}
		mei := startWithoutSources(w)
		mei.Says("写完退款方案")
		mei.Sees("已记")
		mei.Says("/日报 本周")
		mei.Sees("周报", "本周完成", "写完退款方案", "没有确认日报的日期：3月10日")
		mei.Opens("写下周计划").Set("下周打算做什么", "上线退款").Save()
		mei.Sees("本周完成", "下周重点", "上线退款")
		mei.Says("计划：招一名测试")
		mei.Sees("已记")
		mei.Says("/日报 本月")
		mei.Sees("月报", "本月完成", "写完退款方案", "下月计划", "招一名测试")
	})
}

func TestUnreportedDaysAreFilledAndMarked(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, sam := w.Person("mei"), w.Person("sam")
		mei.Commits("2026-03-11 10:00", "Add refund webhooks")
		mei.Commits("2026-03-11 11:00", "Try a chess engine")
		mei.Commits("2026-03-12 10:00", "Rotate the certificates")
		w.Start()
		reportsOn(w, mei, 10, "Read the audit")
		w.Reach("2026-03-11 17:00")
		mei.Skips("Welcome to Daybook")
		sam.Skips("Welcome to Daybook")
		mei.Says("/report")
		mei.Sees("chess engine")
		mei.Opens("Edit").Rewrite("chess engine", "").Replace("refund webhooks", "refund webhooks for Stripe").Save()
		mei.Sees("for Stripe")
		w.Reach("2026-03-12 17:00")
		mei.Notes("Interviewed two testers")

		mei.Says("/report this week")
		card := mei.Sees("Done this week", "You confirmed no report for Wed 11 Mar and Thu 12 Mar").Without("chess")
		for text, marked := range map[string]bool{"Read the audit": false, "for Stripe": true, "the certificates": true, "two testers": true} {
			line, _ := lineWith(w, card, text)
			require.Equal(w, marked, strings.Contains(line, "unreported"), line)
		}
		sam.Says("/report team this week")
		sam.Sees("Read the audit").Without("Stripe", "certificates", "testers")

		confirmsRollup(w, mei, "the certificates")
		sam.Says("/report team this week")
		team := sam.Sees("platform", "Done this week").Without("chess")
		for _, text := range []string{"Read the audit", "for Stripe", "the certificates", "two testers"} {
			saysOnce(w, team, text)
		}
		mei.Taps("Withdraw")
		mei.Sees("Withdrawn")
		mei.Says("/report")
		mei.Sees("Thu 12 Mar", "the certificates", "Interviewed two testers")
	})
}

func TestFilledDaysKeepTheirAudiences(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, security := inTwoTeams(w)
		mei.Notes("Saw the dentist")
		mei.Sees("dentist")
		showsTo(w, mei, "dentist", "only you")
		mei.Says("/report this week")
		card := mei.Sees("Weekly report")
		for text, audience := range map[string]string{"redirect loop": "→ platform", "overflow": "→ security", "dentist": "→ only you"} {
			line, _ := lineWith(w, card, text)
			require.Contains(w, line, audience)
		}
		confirmsRollup(w, mei, "redirect loop").Without("overflow", "dentist")
		security.Sees("in the thread")
		security.Sees("Mei", "overflow").Without("redirect", "dentist")
	})
}

func TestEditsToAFilledDayOutlastItsReport(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, _ := drafted(w)
		mei.Notes("Read the audit")
		daily := mei.Sees("Daily report", "Read the audit")
		mei.Says("/report this week")
		mei.Sees("Weekly report")
		mei.Opens("Edit").Rewrite("refund webhooks", "").Replace("redirect loop", "redirect loop on Safari").Replace("the audit", "the audit twice").Save()
		mei.Sees("on Safari")
		mei.TapsOn(daily, "Confirm")
		mei.Sees("Daily report", "Confirmed and shared")
		w.Team.SeesPost(mei, "refund webhooks")
		mei.Says("/report this week")
		card := mei.Sees("Weekly report").Without("refund")
		saysOnce(w, card, "redirect loop")
		saysOnce(w, card, "the audit")
	})
}

func TestAnExportCountsEachMinuteOnce(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := startWithoutSources(w)
		exported := func() (minutes int) {
			mei.Says("/report export json")
			var reports []struct{ Done []struct{ Minutes int } }
			require.NoError(w, json.Unmarshal(receivesFile(w, mei).Content, &reports))
			for _, report := range reports {
				for _, line := range report.Done {
					minutes += line.Minutes
				}
			}
			return minutes
		}
		reportsOn(w, mei, 10, "Read the audit 2h")
		w.Reach("2026-03-11 17:00")
		mei.Skips("Welcome to Daybook")
		mei.Notes("Interviewed two testers 45min")
		for _, days := range []string{"this month", "this week"} {
			mei.Says("/report " + days)
			mei.Sees("Time recorded: 2h 45m")
			confirmsRollup(w, mei, "two testers")
			require.Equal(w, 165, exported(), "with %s", days)
		}
		mei.Says("/report")
		mei.Sees("Daily report", "two testers")
		confirms(w, mei, "two testers")
		mei.SeesNothing() // the roll-ups already tell of it
		require.Equal(w, 165, exported())
	})
}

func TestHoursAreTotalledThoughOneDayGaveNoNumber(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Org.Teams[0].Layout = work.Layout{{Section: work.Done}, {Section: "hours", Title: "工时"}}
		mei := startWithoutSources(w)
		reportsOn(w, mei, 10, "工时：8")
		reportsOn(w, mei, 11, "工时：8")
		reportsOn(w, mei, 12, "工时：半天")
		w.Reach("2026-03-13 17:00")
		mei.Notes("工时：8")
		mei.Says("/report this week")
		mei.Sees("工时", "Total: 24", "半天")
		confirmsRollup(w, mei, "Total: 24")
		for _, command := range []string{"/report this month", "/report team this week"} {
			mei.Says(command)
			saysOnce(w, mei.Sees("Total: 24", "半天"), "Total")
		}
	})
}

func TestAWeeklyComesToSomeoneWhoWritesNoDailies(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Weekly)
		mei := w.Person("mei")
		mei.Commits("10:00", "Add refund webhooks")
		w.Start()
		w.Reach("2026-03-13 18:00")
		mei.Skips("Welcome to Daybook")
		mei.Sees("Weekly report", "refund webhooks", "You confirmed no report for Tue 10 Mar.").Without("unreported")
	})
}

// confirmsADayAndItsWeek has Mei confirm a day, and then a weekly whose one line also covers an unreported day.
func confirmsADayAndItsWeek(w *scenario.World) (*scenario.Person, scenario.Card) {
	w.Helper()
	mei := startWithoutSources(w)
	reportsOn(w, mei, 10, "Refund export 30% 2h")
	daily := mei.Latest("Withdraw")
	w.Reach("2026-03-11 17:00")
	mei.Skips("Welcome to Daybook")
	mei.Notes("Refund export 70% 1h")
	mei.Says("/report this week")
	mei.Sees("Time recorded: 3h")
	confirmsRollup(w, mei, "70%")
	return mei, daily
}

func TestAnAmendedDayIsCountedOnceThoughAWeeklyHoldsIt(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, daily := confirmsADayAndItsWeek(w)
		mei.TapsOn(daily, "Amend")
		mei.Sees("Amendment")
		mei.Opens("Edit").Replace("30%", "40%").Save()
		mei.Sees("40%")
		mei.Taps("Confirm")
		mei.Sees("revision 2", "40%")
		mei.Sees("Tue 10 Mar", "Weekly report")
		w.Team.SeesPost(mei, "40%")
		mei.Says("/report this month")
		mei.Sees("Monthly report", "70%", "Time recorded: 3h")
		mei.Says("/report team this week")
		mei.Sees("platform").Without("5h")
	})
}

func TestAWithdrawnDayDoesNotReachTheMonthThroughAWeekly(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, daily := confirmsADayAndItsWeek(w)
		mei.TapsOn(daily, "Withdraw")
		mei.Sees("Withdrawn")
		mei.Sees("Tue 10 Mar", "Weekly report")
		w.Team.Sees("Tue 10 Mar").Without("30%")
		mei.Says("/report this month")
		mei.Sees("Monthly report", "70%", "Time recorded: 1h")
	})
}

func TestAWeekendsWorkIsInOneWeeklyOnly(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := w.Person("mei")
		mei.Commits("2026-03-14 11:00", "Rotate the certificates")
		mei.Commits("2026-03-16 10:00", "Add gift cards")
		w.Start()
		w.Reach("2026-03-16 11:00")
		mei.Skips("Welcome to Daybook")
		mei.Says("/report last week")
		mei.Sees("certificates")
		confirmsRollup(w, mei, "certificates")
		mei.Says("/report")
		mei.Sees("Daily report")
		confirms(w, mei, "gift cards")
		mei.Says("/report this week")
		mei.Sees("Weekly report", "gift cards").Without("certificates")
	})
}

// fixedSource gives everyone the same evidence.
type fixedSource []work.Evidence

func (fixedSource) Name() string { return "calendar" }

func (s fixedSource) Evidence(context.Context, work.Query) ([]work.Evidence, error) {
	return append([]work.Evidence(nil), s...), nil
}

func TestAMeetingDuringLeaveIsNotFilledIn(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := w.Person("mei")
		mei.Commits("10:00", "Add refund webhooks")
		w.Config.Sources = append(w.Config.Sources, work.Listing{Source: fixedSource{
			{ID: "ics:1", Source: "calendar", Person: mei.Email, Kind: work.Leave, Title: "Out of office", At: w.Time("2026-03-09 00:00"), End: w.Time("2026-03-10 00:00")},
			{ID: "ics:2", Source: "calendar", Person: mei.Email, Kind: work.Meeting, Title: "Pricing review", At: w.Time("2026-03-09 11:00"), End: w.Time("2026-03-09 12:00")},
			{ID: "ics:3", Source: "calendar", Person: mei.Email, Kind: work.Meeting, Title: "Q2 planning", At: w.Time("2026-03-10 11:00"), End: w.Time("2026-03-10 12:00")},
		}})
		w.Start()
		mei.Says("/report this week")
		mei.Sees("Weekly report", "refund webhooks", "Q2 planning").Without("Pricing review")
	})
}

func TestWorkHiddenInOneRollupStaysHiddenInAnother(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, security := inTwoTeams(w)
		mei.Notes("Saw the dentist\nRead the audit")
		mei.Sees("dentist")
		mei.Says("/report this month")
		mei.Sees("Monthly report")
		showsTo(w, mei, "dentist", "only you")
		confirmsRollup(w, mei, "audit").Without("dentist")
		security.Sees("in the thread")
		security.Sees("audit").Without("dentist")
		mei.Says("/report this week")
		line, _ := lineWith(w, mei.Sees("Weekly report"), "dentist")
		require.Contains(w, line, "only you")
	})
}

func TestALineEditedInBothTheWeekAndTheDayCountsItsTimeOnce(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := startWithoutSources(w)
		reportsOn(w, mei, 10, "Read the audit 2h")
		daily := mei.Latest("Withdraw")
		mei.Says("/report this week")
		mei.Sees("Weekly report")
		mei.Opens("Edit").Replace("the audit", "the yearly audit").Save()
		mei.Sees("yearly")
		mei.TapsOn(daily, "Amend")
		mei.TapsOn(mei.Sees("Amendment"), "Edit").Replace("the audit", "the audit report").Save()
		mei.TapsOn(mei.Sees("audit report"), "Confirm")
		mei.Sees("revision 2", "audit report")
		w.Team.SeesPost(mei, "audit report")
		mei.Sees("Weekly report", "yearly audit", "audit report", "Time recorded: 2h")
	})
}
