package report

import (
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/words"
)

func registerPlans(e *engine.Engine) {
	onDraft(e, "draft.plan", work.State.Reviewable, askForPlan)
	e.OnAction("draft.add_plan", addPlan)
	e.OnAction("plan.done", tickTapped)
	e.OnAction("checkin.plan", savePlan)
}

// planButtons asks for the plan of a draft that has none, since no source can know it.
func planButtons(v *engine.View, d work.Draft) []chat.Button {
	if len(work.In(work.Plan, d.Lines)) > 0 {
		return nil
	}
	return []chat.Button{v.Button("button.plan_"+string(engine.PeriodOf(d.Days)), "", draftAction("plan", d))}
}

func askForPlan(t *engine.Tx, d work.Draft) {
	next := t.Me.NextWorkday(d.Days.Last.Add(1), 1)
	field := linesField("plan", t.T("plan.ask_"+string(engine.PeriodOf(d.Days)), words.Arg("Day", t.Date(next))), nil)
	field.Hint = t.T("plan.hint")
	t.Step.Open(t.Form("section.plan", draftAction("add_plan", d), field))
}

func addPlan(t *engine.Tx, a chat.Action) {
	plan, ok := readLinesField(t, "plan", work.Plan, nil)
	if !ok {
		return
	}
	if t.Step.Masked {
		t.Tell("input.masked")
	}
	ApplyEdit(t, workday.ParseDays(a.Target), work.Edit{After: plan})
}
