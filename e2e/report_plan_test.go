package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/e2e/scenario"
)

// plansForWednesday starts a world in which it is Wednesday morning, and Mei's report for Tuesday has a plan.
func plansForWednesday(w *scenario.World, plan string) *scenario.Person {
	w.Helper()
	mei := w.Person("mei")
	mei.Commits("10:00", "Fix the redirect loop")
	w.Start()
	mei.Notes("plan:\n" + plan)
	mei.Says("/report")
	mei.Sees("Draft.")
	confirms(w, mei, "redirect loop")
	w.Reach("2026-03-11 10:00")
	mei.Skips("Welcome to Daybook")
	return mei
}

func saysOnce(w *scenario.World, card scenario.Card, text string) {
	w.Helper()
	require.Equal(w, 1, strings.Count(card.Text, text), "%q in:\n%s", text, card.Text)
}

func TestADraftWithNoPlanAsksForOne(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, draft := drafted(w)
		require.Equal(w, "Confirm", draft.Labels()[0])
		form := mei.Opens("Add a plan")
		require.Len(w, form.Fields, 1)
		form.Set("What will you do on Wed 11 Mar?", "1. Call the vendor\n2. Ship refunds").Save()
		require.NotContains(w, mei.Sees("Done", "redirect loop", "Plan", "Call the vendor", "Ship refunds").Labels(), "Add a plan")
		confirms(w, mei, "Plan", "Call the vendor")
	})
}

func TestThePlanIsAskedForAndTickedInChinese(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Org.Defaults.Language = work.Chinese
		mei := w.Person("mei")
		mei.Commits("10:00", "修复登录跳转")
		w.Start()
		mei.Says("/日报")
		mei.Sees("日报", "修复登录跳转")
		mei.Opens("写明日计划").Set("下个工作日", "联系供应商").Save()
		mei.Sees("计划", "联系供应商")
		mei.Taps("确认")
		mei.Sees("已确认，已发给")
		w.Team.SeesPost(mei, "联系供应商")
		w.Reach("2026-03-11 10:00")
		mei.Skips("欢迎")
		mei.Says("/日报")
		mei.Sees("计划", "联系供应商")
		mei.Taps("标记完成")
		mei.Sees("草稿", "完成", "联系供应商").Without("计划")
	})
}

func TestATickOnTheDraftSurvivesARedraftAndIsNotCarried(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := plansForWednesday(w, "Call the vendor\nWrite the runbook")
		mei.Says("/report")
		draft := mei.Sees("Plan", "Call the vendor", "Write the runbook")
		mei.TapsOn(draft, "Mark done")
		mei.Sees("Draft.", "Done", "Call the vendor", "Plan", "Write the runbook")
		mei.TapsOn(draft, "Mark done") // a double tap
		mei.Commits("09:30", "Add refund webhooks")
		mei.Says("/report")
		saysOnce(w, mei.Sees("Done", "refund webhooks", "Call the vendor", "Plan", "Write the runbook"), "Call the vendor")
		confirms(w, mei, "Done", "Call the vendor", "Plan", "Write the runbook")
		w.Reach("2026-03-12 10:00")
		mei.Says("/report")
		mei.Sees("Thu 12 Mar", "Plan", "Write the runbook").Without("vendor")
	})
}

func TestATickOnTheMorningCardStandsThoughNoReportIsConfirmed(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := plansForWednesday(w, "Call the vendor\nWrite the runbook")
		mei.Says("/checkin")
		mei.Sees("Today's plan", "Call the vendor", "Write the runbook")
		mei.Taps("Mark done")
		mei.Sees("Today's plan", "Write the runbook", "✓ Call the vendor")
		mei.Opens("Set today's plan").Add("Today's plan", "Order chairs").Save()
		mei.Sees("Write the runbook", "Order chairs", "✓ Call the vendor")
		mei.Says("/report")
		saysOnce(w, mei.Sees("Done", "Call the vendor", "Plan", "Write the runbook", "Order chairs"), "Call the vendor")
		mei.Taps("Cancel")
		mei.Sees("Cancelled")
		w.Reach("2026-03-12 10:00")
		mei.Says("/report")
		mei.Sees("Thu 12 Mar", "Plan", "Write the runbook").Without("vendor")
		mei.Says("/report this week")
		saysOnce(w, mei.Sees("Done this week", "Call the vendor", "Next week", "Write the runbook"), "Call the vendor")
	})
}

func TestAFinishedPlanItemAppearsOnce(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := plansForWednesday(w, "Add refund webhooks\nCall the vendor\nAdd gift cards")
		mei.Says("/checkin")
		mei.Sees("Today's plan")
		for _, item := range []string{"Add refund webhooks", "Call the vendor"} {
			mei.Taps("Mark done")
			mei.Sees("✓ " + item)
		}
		mei.Commits("09:10", "Add refund webhooks")
		mei.Commits("09:20", "Add gift cards")
		mei.Notes("Call the vendor")
		for _, days := range []string{"today", "this week"} {
			mei.Says("/report " + days)
			card := mei.Sees("Done").Without("Plan")
			for _, item := range []string{"refund webhooks", "Call the vendor", "gift cards"} {
				saysOnce(w, card, item)
			}
		}
	})
}

func TestATickAfterConfirmingOpensAnAmendment(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := plansForWednesday(w, "Call the vendor")
		mei.Says("/checkin")
		morning := mei.Sees("Today's plan")
		reportsNote(w, mei, "Read the audit")
		mei.TapsOn(morning, "Mark done")
		mei.Sees("✓ Call the vendor")
		mei.Sees("Amendment", "Done", "Read the audit", "Call the vendor").Without("Plan")
		w.Team.SeesNothing()
		confirms(w, mei, "Done", "Call the vendor").Without("Plan")
	})
}

func TestATickIsTakenBackByMovingTheLineToPlan(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := plansForWednesday(w, "Call the vendor\nWrite the runbook")
		mei.Says("/report")
		mei.Sees("Plan", "Call the vendor")
		mei.Taps("Mark done")
		mei.Sees("Done", "Call the vendor", "Plan")
		mei.Opens("Edit").Rewrite("Call the vendor", "").Add("Plan", "Call the vendor").Save()
		mei.Sees("Plan", "Write the runbook", "Call the vendor")
		w.Reach("2026-03-12 10:00")
		mei.Says("/report")
		mei.Sees("Thu 12 Mar", "Plan", "Call the vendor")
	})
}
