package flows

import (
	"context"
	"slices"

	"daybook/bot/collect"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/drafting"
	"daybook/store"
)

// earlierDrafts holds the model's last result for some days. It saves a call
// when nothing has changed, and stands in when the model fails.
var earlierDrafts = store.Declare[drafting.Result]("earlier", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

// A composition is the result of collecting and drafting.
type composition struct {
	drafting.Result
	evidence []work.Evidence
	gaps     []work.Gap
	hints    hints
	onLeave  bool
}

// compose is the job behind every draft.
func (e errand) compose(ctx context.Context, r run) error {
	var d work.Draft
	if err := e.look(ctx, func(seen *reading) { d = seen.draft(r.Days) }); err != nil || !d.Awaits(r.Number) {
		return err
	}
	c, err := e.write(ctx, d)
	if err != nil {
		return err
	}
	return e.finish(ctx, func(t *turn) { t.accept(r, c) })
}

// write collects the draft's evidence and drafts the part that the person has not decided on.
func (e errand) write(ctx context.Context, d work.Draft) (c composition, err error) {
	var me work.Member
	var query work.Query
	err = e.look(ctx, func(r *reading) { me, query = r.me, r.query(d.Days.First) })
	if err != nil {
		return c, err
	}
	var collected []work.Evidence
	if d.Days.Single() {
		collected, c.gaps = collect.From(ctx, e.Sources.For(me), query)
	}
	var input drafting.Input
	err = e.look(ctx, func(r *reading) {
		if d.Days.Single() {
			day := d.Days.First
			c.evidence = slices.Concat(r.belongingTo(day, collected), r.ahead(day, collected), r.carried(day))
			c.evidence = d.StillKnown(c.evidence, c.gaps)
			c.onLeave = r.onLeave(day, collected)
		} else {
			c.evidence = r.rollupEvidence(d.Days)
		}
		input = drafting.Input{
			Language: r.Language, Name: me.Name, Span: r.spanOf(d.Days), Now: r.now, Rollup: !d.Days.Single(),
			Evidence: d.Undecided(c.evidence), Kept: d.Kept(), Preferences: me.Preferences,
		}
		if earlier, found := earlierDrafts.Get(r, r.key, d.Days.String()); found {
			input.Earlier = &earlier
		}
	})
	if err != nil {
		return c, err
	}
	c.Result = e.Drafter.Draft(ctx, input)
	if d.Days.Single() && !slices.ContainsFunc(c.evidence, func(e work.Evidence) bool { return e.Kind == work.Commit }) {
		c.hints = e.findHints(ctx, me)
	}
	return c, ctx.Err()
}

// query asks for all that a day's report could hold, and on the day itself for what lies just ahead.
func (r *reading) query(day workday.Date) work.Query {
	days := r.covered(day)
	if day == r.today() {
		days.Last = min(r.me.NextWorkday(day.Add(1), 1), day.Add(lateDays))
	}
	return work.Query{Span: r.spanOf(days), Who: r.me.Identity}
}

// belongingTo picks the work that a day's report holds. Work on days off joins
// the next working day's under its own date, unless it was reported by itself.
func (r *reading) belongingTo(day workday.Date, evidence []work.Evidence) (mine []work.Evidence) {
	for date := range r.covered(day).Each() {
		span, onThatDay := r.span(date), []work.Evidence(nil)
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
			other = r.me.NextWorkday(day, 1)
		}
		if other != day && len(onThatDay) > 0 && work.Reports.Has(r, r.key, string(other)) {
			decided := r.draft(workday.Only(other))
			onThatDay = work.Report{Lines: slices.Concat(decided.Lines, decided.Removed)}.Uncited(onThatDay)
		}
		mine = append(mine, onThatDay...)
	}
	return mine
}

// ahead picks plan candidates: open work, and the next working day's meetings.
// They describe the present, so an earlier day's report gets none.
func (r *reading) ahead(day workday.Date, evidence []work.Evidence) []work.Evidence {
	if day != r.today() {
		return nil
	}
	next := r.span(r.me.NextWorkday(day.Add(1), 1))
	return slices.DeleteFunc(slices.Clone(evidence), func(e work.Evidence) bool {
		return e.Kind != work.OpenWork && (e.Kind != work.Meeting || !next.Contains(e.At))
	})
}

func (t *turn) accept(r run, c composition) {
	d := t.draft(r.Days)
	if !d.Awaits(r.Number) {
		return
	}
	if r.Occasion == onSchedule && t.now.Sub(d.Started) >= onTime && !t.atWork(t.now) { // downtime interrupted it
		scheduledDraftTask.At(t.step, t.key, d.Days.String(), t.nextAtWork(t.now), r)
		return
	}
	if r.Occasion == onSchedule && c.onLeave {
		t.goAway(d.Days)
		d.Cancel()
		t.save(d)
		return
	}
	d.Accept(work.Content{Summary: c.Summary, Lines: c.Lines, Evidence: c.evidence, Gaps: c.gaps, Mode: c.Mode})
	t.noteDrafted(d, c)
	t.save(d)
	t.keepEarlier(d.Days, c.Result)
	t.keepHints(d, c.hints)
	t.runDone(d, r)
	t.awaitReview(d, r.Occasion)
	if d.Days.Single() {
		t.reportGaps(c.gaps)
	}
	if r.Occasion == beforeMorning {
		morningTask.Now(t.step, t.key, "", t.today())
	} else if c.hints.Unmatched {
		t.tellUnmatched()
	}
}

func (t *turn) keepEarlier(days workday.Days, result drafting.Result) {
	if result.Mode == work.ModeModel || result.Mode == work.ModeText {
		earlierDrafts.Clear(t.step, store.Range{To: string(t.today().Add(-lateDays))})
		earlierDrafts.Put(t.step, days.String(), result)
	}
}
