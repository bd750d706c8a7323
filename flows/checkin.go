package flows

import (
	"slices"
	"time"
	"unicode/utf8"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/words"
)

func (f *Flows) registerCheckIn() {
	f.onAction("checkin.in", (*turn).checkInTapped)
	f.onAction("checkin.plan", (*turn).savePlan)
}

func isCheckOut(text string) bool { return isOneOf(text, "out 下班 签退") }

func (t *turn) checkInCommand(text string) {
	switch {
	case !t.writesReports():
	case isCheckOut(text):
		today := t.today()
		t.step.Toast(t.T("checkin.out", words.Arg("Time", t.clock(t.now))))
		t.recordCheckIn(today, func(c *work.CheckIn) { c.Out = t.now })
		t.report(workday.Only(today))
	case text == "" && !t.step.Event.Attached, isOneOf(text, "in 上班"):
		today := t.today()
		t.checkIn(today)
		askedMorningTask.Now(t.step, t.key, "", today)
	default:
		t.note(text)
	}
}

// checkIn records the day's first check-in.
func (t *turn) checkIn(day workday.Date) {
	t.recordCheckIn(day, func(c *work.CheckIn) {
		if c.In.IsZero() {
			c.In = t.now
		}
		c.Out = time.Time{} // they are back
	})
}

func (t *turn) recordCheckIn(day workday.Date, change func(*work.CheckIn)) {
	t.fixSpan(day)
	c, _ := work.CheckIns.Get(t, t.key, string(day))
	change(&c)
	work.CheckIns.Put(t.step, string(day), c)
}

func (r *reading) clock(at time.Time) string {
	return workday.ClockOf(at.In(r.me.Settings.Zone)).String()
}

func (r *reading) checkInTimes(day workday.Date) (times []string) {
	c, _ := work.CheckIns.Get(r, r.key, string(day))
	if !c.In.IsZero() {
		times = append(times, r.T("checkin.in", words.Arg("Time", r.clock(c.In))))
	}
	if !c.Out.IsZero() {
		times = append(times, r.T("checkin.out", words.Arg("Time", r.clock(c.Out))))
	}
	return times
}

// checkInTapped checks in at once; the form that opens is optional.
func (t *turn) checkInTapped(a chat.Action) {
	today := t.today()
	if workday.Date(a.Target) != today {
		t.checkInCommand("") // an earlier day's card
		return
	}
	t.checkIn(today)
	lines := t.plan(today)
	// The card may be showing the last day's draft, whose plan is newer than any confirmed one.
	if in, _ := work.CheckIns.Get(t, t.key, string(today)); !in.Planned {
		if d := t.draft(t.lastWorkday(today)); d.State.Reviewable() && d.Editions == 0 && len(d.Lines) > 0 {
			lines = lasting(work.In(work.Plan, d.Lines))
		}
	}
	for _, b := range openBlockers(t, t.me.ID) {
		lines = append(lines, b.line())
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
	form := t.form("checkin.form", chat.Action{Name: "checkin.plan", Target: a.Target},
		linesField("plan", t.T("morning.plan"), work.In(work.Plan, shown)),
		linesField("blockers", t.T("section.blockers"), work.In(work.Blockers, shown)))
	form.Intro = t.T("checkin.form_intro")
	t.openForm(form, 0, openForm{Lines: shown})
}

// savePlan sets the day's plan. A blocker taken out is resolved; a new one is a
// note, so it reaches the team only in a confirmed report.
func (t *turn) savePlan(a chat.Action) {
	day := workday.Date(a.Target)
	shown, _ := openForms.Get(t, t.key, formID(a))
	plan, planOK := t.typedIn("plan", work.Plan, shown.Lines)
	blocked, blockedOK := t.typedIn("blockers", work.Blockers, shown.Lines)
	if !planOK || !blockedOK {
		return
	}
	among := func(lines []work.Line) func(work.Line) bool {
		return func(l work.Line) bool { return slices.ContainsFunc(lines, l.SaysSame) }
	}
	plan = work.Retype(work.In(work.Plan, shown.Lines), plan)
	unseen := slices.DeleteFunc(t.plan(day), among(slices.Concat(shown.Lines, plan)))
	t.recordCheckIn(day, func(c *work.CheckIn) { c.Planned, c.Plan = true, slices.Concat(plan, unseen) })
	blocked = work.Retype(work.In(work.Blockers, shown.Lines), blocked)
	for _, b := range openBlockers(t, t.me.ID) {
		was := slices.IndexFunc(shown.Lines, b.line().SaysSame)
		if was < 0 {
			continue
		}
		// Something else written in its place is another blocker.
		now := slices.IndexFunc(blocked, func(l work.Line) bool { return l.ID == shown.Lines[was].ID && l.Resembles(b.line()) })
		if now < 0 {
			t.resolveBlocker(b)
			continue
		}
		b.Reworded = blocked[now].Text
		blockers.Put(t.step, b.id(), b)
		blocked = slices.Delete(blocked, now, now+1)
	}
	known := slices.Concat(shown.Lines, work.NoteLines(t.notesIn(t.span(day))))
	var raised []work.Evidence
	for _, line := range slices.DeleteFunc(blocked, among(known)) {
		raised = append(raised, work.Evidence{Section: work.Blockers, Title: line.Text, Audience: line.Audience, Private: len(line.Audience) == 0})
	}
	if len(raised) > 0 && t.roomForNotes(raised) {
		t.keepNotes(t.today(), t.now, raised)
	}
	if t.step.Masked {
		t.tell("input.masked")
	}
	t.step.Toast(t.T("form.saved"))
}
