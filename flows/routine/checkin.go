package routine

import (
	"slices"
	"time"
	"unicode/utf8"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/command"
	"daybook/flows/engine"
	"daybook/flows/report"
	"daybook/flows/words"
)

func registerCheckIn(e *engine.Engine) {
	e.OnAction("checkin.in", checkInTapped)
	e.OnAction("checkin.plan", savePlan)
}

func CheckInCommand(t *engine.Tx, text string) {
	switch {
	case !t.WritesReports():
	case command.IsCheckOut(text):
		today := t.Today()
		t.Step.Toast(t.T("checkin.out", words.Arg("Time", clockAt(t.View, t.Now))))
		recordCheckIn(t, today, func(c *work.CheckIn) { c.Out = t.Now })
		report.Show(t, workday.Only(today))
	case text == "" && !t.Step.Event.Attached, command.IsOneOf(text, "in 上班"):
		today := t.Today()
		checkIn(t, today)
		askedMorningTask.Now(t.Step, t.Key, "", today)
	default:
		report.AddNotes(t, text)
	}
}

// checkIn records the day's first check-in.
func checkIn(t *engine.Tx, day workday.Date) {
	recordCheckIn(t, day, func(c *work.CheckIn) {
		if c.In.IsZero() {
			c.In = t.Now
		}
		c.Out = time.Time{} // they are back
	})
}

func recordCheckIn(t *engine.Tx, day workday.Date, change func(*work.CheckIn)) {
	t.FixSpan(day)
	c, _ := work.CheckIns.Get(t, t.Key, string(day))
	change(&c)
	work.CheckIns.Put(t.Step, string(day), c)
}

func clockAt(r *engine.View, at time.Time) string {
	return workday.ClockOf(at.In(r.Me.Settings.Zone)).String()
}

func CheckInTimes(r *engine.View, day workday.Date) (times []string) {
	c, _ := work.CheckIns.Get(r, r.Key, string(day))
	if !c.In.IsZero() {
		times = append(times, r.T("checkin.in", words.Arg("Time", clockAt(r, c.In))))
	}
	if !c.Out.IsZero() {
		times = append(times, r.T("checkin.out", words.Arg("Time", clockAt(r, c.Out))))
	}
	return times
}

// checkInTapped checks in at once; the form that opens is optional.
func checkInTapped(t *engine.Tx, a chat.Action) {
	today := t.Today()
	if workday.Date(a.Target) != today {
		CheckInCommand(t, "") // an earlier day's card
		return
	}
	checkIn(t, today)
	lines := report.PlanFor(t.View, today)
	// The card may be showing the last day's draft, whose plan is newer than any confirmed one.
	if in, _ := work.CheckIns.Get(t, t.Key, string(today)); !in.Planned {
		if d := report.DraftOf(t.View, t.LastWorkday(today)); d.State.Reviewable() && d.Editions == 0 && len(d.Lines) > 0 {
			lines = report.Lasting(work.In(work.Plan, d.Lines))
		}
	}
	for _, b := range report.OpenBlockers(t, t.Me.ID) {
		lines = append(lines, b.AsLine())
	}
	// What does not fit the form stays as it is.
	var shown []work.Line
	room := chat.MaxFormText
	for i, line := range lines {
		if room -= utf8.RuneCountInString(line.Text) + 1; room >= 0 {
			line.ID = i + 1
			shown = append(shown, line)
		}
	}
	form := t.Form("checkin.form", chat.Action{Name: "checkin.plan", Target: a.Target},
		report.LinesField("plan", t.T("morning.plan"), work.In(work.Plan, shown)),
		report.LinesField("blockers", t.T("section.blockers"), work.In(work.Blockers, shown)))
	form.Intro = t.T("checkin.form_intro")
	report.OpenForm(t, form, 0, report.ShownForm{Lines: shown})
}

// savePlan sets the day's plan. A blocker taken out is resolved; a new one is a
// note, so it reaches the team only in a confirmed report.
func savePlan(t *engine.Tx, a chat.Action) {
	day := workday.Date(a.Target)
	shown, _ := report.ShownForms.Get(t, t.Key, report.FormID(a))
	plan, planOK := report.TypedIn(t, "plan", work.Plan, shown.Lines)
	blocked, blockedOK := report.TypedIn(t, "blockers", work.Blockers, shown.Lines)
	if !planOK || !blockedOK {
		return
	}
	among := func(lines []work.Line) func(work.Line) bool {
		return func(l work.Line) bool { return slices.ContainsFunc(lines, l.SaysSame) }
	}
	plan = work.Retype(work.In(work.Plan, shown.Lines), plan)
	unseen := slices.DeleteFunc(report.PlanFor(t.View, day), among(slices.Concat(shown.Lines, plan)))
	recordCheckIn(t, day, func(c *work.CheckIn) { c.Planned, c.Plan = true, slices.Concat(plan, unseen) })
	blocked = work.Retype(work.In(work.Blockers, shown.Lines), blocked)
	for _, b := range report.OpenBlockers(t, t.Me.ID) {
		was := slices.IndexFunc(shown.Lines, b.AsLine().SaysSame)
		if was < 0 {
			continue
		}
		// Something else written in its place is another blocker.
		now := slices.IndexFunc(blocked, func(l work.Line) bool { return l.ID == shown.Lines[was].ID && l.Resembles(b.AsLine()) })
		if now < 0 {
			report.ResolveBlocker(t, b)
			continue
		}
		b.Reworded = blocked[now].Text
		report.Blockers.Put(t.Step, b.ID(), b)
		blocked = slices.Delete(blocked, now, now+1)
	}
	known := slices.Concat(shown.Lines, work.NoteLines(report.NotesIn(t.View, t.Span(day))))
	var raised []work.Evidence
	for _, line := range slices.DeleteFunc(blocked, among(known)) {
		raised = append(raised, work.Evidence{Section: work.Blockers, Title: line.Text, Audience: line.Audience, Private: len(line.Audience) == 0})
	}
	if len(raised) > 0 && report.RoomForNotes(t, raised) {
		report.KeepNotes(t, t.Today(), t.Now, raised)
	}
	if t.Step.Masked {
		t.Tell("input.masked")
	}
	t.Step.Toast(t.T("form.saved"))
}
