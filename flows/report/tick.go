package report

import (
	"slices"

	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/words"
	"daybook/store"
)

// ticks holds the plan items that the person ticked off, by date. It is apart from
// the draft, so that a tick stands before there is one and after it is cancelled.
var ticks = store.Declare[[]work.Line]("ticks", store.Policy{Owner: store.Person, Keep: work.KeepReports, Age: store.DateID, Erase: store.Deleted})

func tickedOn(v *engine.View, day workday.Date) []work.Line {
	items, _ := ticks.Get(v, v.Key, string(day))
	return items
}

// tickedIn returns the ids of the plan items that were ticked off in some days.
func tickedIn(v *engine.View, days workday.Days) map[string]bool {
	ids := map[string]bool{}
	for _, items := range ticks.Scan(v, v.Key, engine.Within(days)) {
		for _, item := range items {
			ids[planID(item)] = true
		}
	}
	return ids
}

// unticked leaves out the items that were ticked off in some days.
func unticked(v *engine.View, plan []work.Line, days workday.Days) []work.Line {
	ticked := tickedIn(v, days)
	return slices.DeleteFunc(plan, func(item work.Line) bool { return ticked[planID(item)] })
}

// untick forgets a day's ticks on items that the person has planned again.
func untick(t *engine.Tx, day workday.Date, plan []work.Line) {
	if items := tickedOn(t.View, day); len(items) > 0 {
		ticks.Put(t.Step, string(day), slices.DeleteFunc(items, func(item work.Line) bool { return slices.ContainsFunc(plan, item.SaysSame) }))
	}
}

// untickMoved forgets the ticks on items that an edit has moved back to the draft's plan.
func untickMoved(t *engine.Tx, d work.Draft) {
	if items := tickedOn(t.View, d.Days.First); len(items) > 0 && d.Days.Single() {
		planned := citedBy(work.In(work.Plan, d.Lines))
		ticks.Put(t.Step, string(d.Days.First), slices.DeleteFunc(items, func(item work.Line) bool { return planned[planID(item)] }))
	}
}

// tickButton names the item and no revision, so that several can be ticked in quick succession. No day means today.
func tickButton(v *engine.View, day workday.Date, id string) *chat.Button {
	return new(v.Button("button.tick", "", chat.Action{Name: "plan.done", Target: string(day), Arg: id}))
}

// planItems lists a day's plan for its morning card.
func planItems(v *engine.View, day workday.Date) (items []chat.Item) {
	p := v.Page(nil)
	for _, line := range planFor(v, day) {
		item := p.Item(line)
		item.Button = tickButton(v, "", planID(line))
		items = append(items, item)
	}
	for _, line := range tickedOn(v, day) {
		items = append(items, chat.Item{Text: "✓ " + line.Text})
	}
	return items
}

// addTickButtons gives each plan item that was carried into a draft its button.
func addTickButtons(v *engine.View, sections []chat.Section, d work.Draft) {
	lines := v.Me.Layout().Order(d.Lines)
	for _, section := range sections {
		for i, item := range section.Items {
			line := lines[item.Number-1]
			if at := slices.IndexFunc(line.Evidence, isCarriedPlan); at >= 0 && line.Section == work.Plan && item.Button == nil {
				section.Items[i].Button = tickButton(v, d.Days.First, line.Evidence[at])
			}
		}
	}
}

// tickTapped finishes a plan item. A confirmed report is only reopened: its team sees the change once it is confirmed again.
func tickTapped(t *engine.Tx, a chat.Action) {
	day := workday.Date(a.Target)
	if day == "" {
		day = t.Today()
	}
	plan, d := planFor(t.View, day), DraftOf(t.View, workday.Only(day))
	planned := slices.IndexFunc(plan, func(l work.Line) bool { return planID(l) == a.Arg })
	if planned >= 0 {
		ticks.Put(t.Step, string(day), append(tickedOn(t.View, day), plan[planned]))
		t.Step.Toast(t.T("plan.ticked", words.Arg("Item", textutil.Clip(plan[planned].Text, 80))))
	}
	isItem := func(l work.Line) bool { return l.Section == work.Plan && slices.Contains(l.Evidence, a.Arg) }
	switch {
	case !slices.ContainsFunc(d.Lines, isItem) || d.State != work.Confirmed && !d.State.Open():
		if planned < 0 && !tickedIn(t.View, workday.Only(day))[a.Arg] {
			t.Tell("plan.gone")
		}
	case d.State == work.Confirmed:
		d.Amend()
		d.Lines = moveToDone(d.Lines, isItem)
		saveDraft(t, d)
		currentDays.Put(t.Step, "", d.Days)
		t.Step.Repost(draftMessage(t.View, d))
	default:
		d.Lines, d.Revision = moveToDone(d.Lines, isItem), d.Revision+1
		saveDraft(t, d)
		t.Step.Refresh(draftMessage(t.View, d))
	}
}

// withTicks moves a day's ticked items to Done. Drafting is given them as
// part of the plan, so that one which the day's work shows as finished is told once, by that work.
func withTicks(v *engine.View, day workday.Date, lines []work.Line) []work.Line {
	ticked := tickedIn(v, workday.Only(day))
	return moveToDone(lines, func(l work.Line) bool {
		return l.Section == work.Plan && slices.ContainsFunc(l.Evidence, func(id string) bool { return ticked[id] })
	})
}

// moveToDone puts the chosen lines last under Done, unless a line there already says the same.
func moveToDone(lines []work.Line, chosen func(work.Line) bool) []work.Line {
	moved := slices.DeleteFunc(slices.Clone(lines), chosen)
	for _, line := range lines {
		if !chosen(line) {
			continue
		}
		line.Section = work.Done
		if !slices.ContainsFunc(moved, line.SaysSame) {
			moved = append(moved, line)
		}
	}
	return moved
}
