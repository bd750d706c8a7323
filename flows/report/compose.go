package report

import (
	"context"
	"slices"

	"daybook/bot/collect"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/drafting"
	"daybook/flows/engine"
	"daybook/flows/incident"
	"daybook/flows/inspect"
	"daybook/store"
)

// earlierDrafts holds the model's last result for some days. It saves a call
// when nothing has changed, and stands in when the model fails.
var earlierDrafts = store.Declare[drafting.Result]("earlier", store.Policy{Owner: store.Person, Keep: engine.KeepRecent, Age: store.DateID, Erase: store.Deleted})

// A composition is the result of collecting and drafting.
type composition struct {
	drafting.Result
	evidence []work.Evidence
	gaps     []work.Gap
	hints    hints
	onLeave  bool
}

// runDraft is the job behind every draft.
func runDraft(ctx context.Context, j engine.Job, r run) error {
	var d work.Draft
	if err := j.Read(ctx, func(v *engine.View) { d = DraftOf(v, r.Days) }); err != nil || !d.Awaits(r.Number) {
		return err
	}
	c, err := compose(ctx, j, d)
	if err != nil {
		return err
	}
	return j.Finish(ctx, func(t *engine.Tx) { accept(t, r, c) })
}

// compose collects the draft's evidence and drafts the part that the person has not decided on.
func compose(ctx context.Context, j engine.Job, d work.Draft) (c composition, err error) {
	var me work.Member
	var span workday.Span
	err = j.Read(ctx, func(v *engine.View) { me, span = v.Me, spanToRead(v, d.Days) })
	if err != nil {
		return c, err
	}
	var collected []work.Evidence
	if !span.From.IsZero() {
		collected, c.gaps = collect.From(ctx, j.Sources.For(me), work.Query{Span: span, Who: me.Identity})
	}
	var input drafting.Input
	err = j.Read(ctx, func(v *engine.View) {
		if d.Days.Single() {
			day := d.Days.First
			c.evidence = slices.Concat(BelongingTo(v, day, collected), planCandidates(v, day, collected), carriedEvidence(v, day))
			c.evidence = d.StillKnown(c.evidence, c.gaps)
			c.onLeave = v.OnLeave(day, collected)
		} else {
			c.evidence = rollupEvidence(v, d, d.StillKnown(collected, c.gaps))
		}
		input = drafting.Input{
			Language: v.Language, Name: me.Name, Span: v.SpanOf(d.Days), Now: v.Now, Rollup: !d.Days.Single(),
			Evidence: d.Undecided(c.evidence), Kept: d.Kept(), Preferences: me.Preferences, Recent: recentLines(v, d.Days),
		}
		if earlier, found := earlierDrafts.Get(v, v.Key, d.Days.String()); found {
			input.Earlier = &earlier
		}
	})
	if err != nil {
		return c, err
	}
	c.Result = j.Drafter.Draft(ctx, input)
	for i := range c.evidence {
		c.evidence[i].Diff = "" // source code is for the model, and stays out of the archive
	}
	if d.Days.Single() && !slices.ContainsFunc(c.evidence, func(e work.Evidence) bool { return e.Kind == work.Commit }) {
		c.hints = findHints(ctx, j, me)
	}
	return c, ctx.Err()
}

// recentLines are what the person's last few reports told as done, newest first. They show a model the person's tone.
func recentLines(v *engine.View, days workday.Days) (lines []work.Line) {
	const reports, reach, perReport = 3, 14, 4
	if v.Drafter.Model == nil || !days.Single() {
		return nil
	}
	recent := DailyReports(v, v.Me.ID, workday.Days{First: days.First.Add(-reach), Last: days.First.Add(-1)})
	for _, report := range slices.Backward(recent[max(len(recent)-reports, 0):]) {
		done := work.In(work.Done, report.Lines)
		for _, line := range done[:min(len(done), perReport)] {
			lines = append(lines, work.Line{Section: line.Section, Text: line.Text, Audience: line.Audience})
		}
	}
	return lines
}

// spanToRead holds all that a day's report could, and on the day itself what lies just ahead.
// For a roll-up it holds the unreported days, and is zero if there are none.
func spanToRead(v *engine.View, days workday.Days) workday.Span {
	if !days.Single() {
		dates := unreportedIn(v, days)
		if len(dates) == 0 {
			return workday.Span{}
		}
		return v.SpanOf(workday.Days{First: dates[0], Last: dates[len(dates)-1]})
	}
	day, covered := days.First, v.Covered(days.First)
	if day == v.Today() {
		covered.Last = min(v.Me.NextWorkday(day.Add(1), 1), day.Add(engine.LateDays))
	}
	return v.SpanOf(covered)
}

// BelongingTo picks the work that a day's report holds. Work on days off joins
// the next working day's under its own date, unless it was reported by itself.
func BelongingTo(v *engine.View, day workday.Date, evidence []work.Evidence) (mine []work.Evidence) {
	for date := range v.Covered(day).Each() {
		span, onThatDay := v.Span(date), []work.Evidence(nil)
		for _, e := range evidence {
			// A standing meeting on a day off was not attended.
			if span.Contains(e.At) && e.Kind != work.OpenWork && e.Kind != work.Leave && (date == day || e.Kind != work.Meeting) {
				if date != day {
					e.Day = date
				}
				onThatDay = append(onThatDay, e)
			}
		}
		other := date
		if date == day {
			other = v.Me.NextWorkday(day, 1)
		}
		if other != day && len(onThatDay) > 0 && work.Reports.Has(v, v.Key, string(other)) {
			decided := DraftOf(v, workday.Only(other))
			onThatDay = work.Report{Lines: slices.Concat(decided.Lines, decided.Removed)}.Uncited(onThatDay)
		}
		mine = append(mine, onThatDay...)
	}
	return mine
}

// planCandidates picks open work and the next working day's meetings.
// They describe the present, so an earlier day's report gets none.
func planCandidates(v *engine.View, day workday.Date, evidence []work.Evidence) []work.Evidence {
	if day != v.Today() {
		return nil
	}
	next := v.Span(v.Me.NextWorkday(day.Add(1), 1))
	return slices.DeleteFunc(slices.Clone(evidence), func(e work.Evidence) bool {
		return e.Kind != work.OpenWork && (e.Kind != work.Meeting || !next.Contains(e.At))
	})
}

func accept(t *engine.Tx, r run, c composition) {
	d := DraftOf(t.View, r.Days)
	if !d.Awaits(r.Number) {
		return
	}
	if r.Occasion == onSchedule && t.Now.Sub(d.Started) >= engine.OnTime && !t.AtWork(t.Now) { // downtime interrupted it
		scheduledDraftTask.At(t.Step, t.Key, d.Days.String(), t.NextAtWork(t.Now), r)
		return
	}
	if r.Occasion == onSchedule && c.onLeave {
		t.GoAway(d.Days)
		d.Cancel()
		saveDraft(t, d)
		return
	}
	lines := c.Lines
	if d.Days.Single() {
		lines = withTicks(t.View, d.Days.First, lines)
	}
	d.Accept(work.Content{Summary: c.Summary, Lines: lines, Evidence: c.evidence, Gaps: c.gaps, Mode: c.Mode, Caveats: c.Caveats})
	dropFormerTeams(t.View, &d) // notes and carried lines may be older than a change of teams
	traceDrafted(t, d, c)
	saveDraft(t, d)
	keepEarlier(t, d.Days, c.Result)
	keepHints(t, d, c.hints)
	runDone(t, d, r)
	awaitReview(t, d, r.Occasion)
	for _, hook := range t.Hooks.DraftFinished {
		hook(t, engine.DraftResult{ForMorning: r.Occasion == beforeMorning, Unmatched: c.hints.Unmatched, Days: d.Days, Gaps: c.gaps})
	}
}

func keepEarlier(t *engine.Tx, days workday.Days, result drafting.Result) {
	if result.Mode == work.ModeModel || result.Mode == work.ModeText {
		earlierDrafts.Put(t.Step, days.String(), result)
	}
}

// DraftAhead calls the model before a draft is due and caches its answer. The draft itself is not changed.
func DraftAhead(ctx context.Context, j engine.Job, d work.Draft) error {
	if err := j.Read(ctx, func(v *engine.View) { resetForRun(v, &d) }); err != nil {
		return err
	}
	c, err := compose(ctx, j, d)
	if err != nil {
		return err
	}
	return j.Finish(ctx, func(t *engine.Tx) { keepEarlier(t, d.Days, c.Result) })
}

// traceDrafted traces a run's result. If the model answered, it also resolves an outage
// that was raised before a restart, which the model pool no longer knows of.
func traceDrafted(t *engine.Tx, d work.Draft, c composition) {
	t.Step.Trace(trace.Entry{Stage: trace.Drafted, Name: d.Days.String(), Outcome: string(c.Mode), Count: len(c.evidence), Text: inspect.Wording(c.Result)})
	if outage, open := incident.Open.Get(t, engine.AdminsKey, string(incident.ModelOutage)); open && c.Trace.TokensOut > 0 && outage.Since.Before(d.Started) {
		incident.Resolve(t.Step, outage.ID)
	}
}
