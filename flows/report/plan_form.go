package report

import (
	"slices"
	"unicode/utf8"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
)

// OpenPlanForm opens the check-in form, where the person sets today's plan and blockers.
func OpenPlanForm(t *engine.Tx, today workday.Date) {
	lines := planFor(t.View, today)
	// The card may be showing the last day's draft, whose plan is newer than any confirmed one.
	if in, _ := work.CheckIns.Get(t, t.Key, string(today)); !in.Planned {
		if d := DraftOf(t.View, t.LastWorkday(today)); d.State.Reviewable() && d.Editions == 0 && len(d.Lines) > 0 {
			lines = unticked(t.View, lastingPlan(work.In(work.Plan, d.Lines)), workday.Only(today))
		}
	}
	for _, b := range OpenBlockers(t, t.Me.ID) {
		lines = append(lines, b.asLine())
	}
	// What does not fit the form stays as it is.
	var shown []work.Line
	room := chat.MaxFormText
	for i, line := range lines {
		room -= utf8.RuneCountInString(line.Text) + 1
		if room >= 0 {
			line.ID = i + 1
			shown = append(shown, line)
		}
	}
	form := t.Form("checkin.form", chat.Action{Name: "checkin.plan", Target: string(today)},
		linesField("plan", t.T("morning.plan"), work.In(work.Plan, shown)),
		linesField("blockers", t.T("section.blockers"), work.In(work.Blockers, shown)))
	form.Intro = t.T("checkin.form_intro")
	openForm(t, form, 0, shownForm{Lines: shown})
}

// savePlan sets the day's plan. A blocker taken out is resolved; a new one is a
// note, so it reaches the team only in a confirmed report.
func savePlan(t *engine.Tx, a chat.Action) {
	day := workday.Date(a.Target)
	shown, _ := shownForms.Get(t, t.Key, formID(a))
	plan, planOK := readLinesField(t, "plan", work.Plan, shown.Lines)
	blocked, blockedOK := readLinesField(t, "blockers", work.Blockers, shown.Lines)
	if !planOK || !blockedOK {
		return
	}
	among := func(lines []work.Line) func(work.Line) bool {
		return func(l work.Line) bool { return slices.ContainsFunc(lines, l.SaysSame) }
	}
	plan = work.Retype(work.In(work.Plan, shown.Lines), plan)
	unseen := slices.DeleteFunc(planFor(t.View, day), among(slices.Concat(shown.Lines, plan)))
	t.ChangeCheckIn(day, func(c *work.CheckIn) { c.Planned, c.Plan = true, slices.Concat(plan, unseen) })
	untick(t, day, plan)
	blocked = work.Retype(work.In(work.Blockers, shown.Lines), blocked)
	for _, b := range OpenBlockers(t, t.Me.ID) {
		was := slices.IndexFunc(shown.Lines, b.asLine().SaysSame)
		if was < 0 {
			continue
		}
		// Something else written in its place is another blocker.
		now := slices.IndexFunc(blocked, func(l work.Line) bool { return l.ID == shown.Lines[was].ID && l.Resembles(b.asLine()) })
		if now < 0 {
			resolveBlocker(t, b)
			continue
		}
		b.Reworded = blocked[now].Text
		blockers.Put(t.Step, b.ID(), b)
		blocked = slices.Delete(blocked, now, now+1)
	}
	known := slices.Concat(shown.Lines, work.NoteLines(notesIn(t.View, t.Span(day))))
	var raised []work.Evidence
	for _, line := range slices.DeleteFunc(blocked, among(known)) {
		raised = append(raised, work.Evidence{Section: work.Blockers, Title: line.Text, Audience: line.Audience, Private: len(line.Audience) == 0})
	}
	if len(raised) > 0 && roomForNotes(t, raised) {
		keepNotes(t, t.Today(), t.Now, raised)
	}
	if t.Step.Masked {
		t.Tell("input.masked")
	}
	t.Step.Toast(t.T("form.saved"))
}
