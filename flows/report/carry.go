package report

import (
	"slices"
	"strings"
	"time"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
)

// planFor is what the person means to do on a day: as set at check-in, or else
// as their last confirmed report left it, less what they have ticked off since.
func planFor(v *engine.View, day workday.Date) []work.Line {
	for date := day; date >= day.Add(-engine.LateDays); date = date.Add(-1) {
		report, found := work.Reports.Get(v, v.Key, string(date))
		plan, settled := lastingPlan(work.In(work.Plan, report.Lines)), report.Confirmed
		since := date.Add(1) // a report is written after its day's ticks
		if !found || date == day {
			in, _ := work.CheckIns.Get(v, v.Key, string(date))
			if !in.Planned {
				continue
			}
			plan, since, settled = in.Plan, date, engine.Latest(v.Span(date).From, in.In)
		}
		for i, line := range plan {
			plan[i].Audience = currentAudience(v, line, report.Evidence, settled)
		}
		return unticked(v, plan, workday.Days{First: since, Last: day})
	}
	return nil
}

// lastingPlan drops meetings and open work from a plan, since their sources supply them again each day.
func lastingPlan(plan []work.Line) []work.Line {
	return slices.DeleteFunc(plan, func(l work.Line) bool {
		return l.Origin != work.ByPerson && !slices.ContainsFunc(l.Evidence, isCarriedPlan)
	})
}

// planPrefix starts the id of the evidence that carries a plan item into a later draft.
const planPrefix = "plan:"

func planID(item work.Line) string { return planPrefix + engine.Fingerprint(item.Text) }

func isCarriedPlan(id string) bool { return strings.HasPrefix(id, planPrefix) }

// carriedEvidence is the day's plan, ticked off or not, and the blockers still open, as evidence for its draft.
func carriedEvidence(v *engine.View, day workday.Date) (evidence []work.Evidence) {
	at := v.Span(day).From
	for _, line := range slices.Concat(planFor(v, day), tickedOn(v, day)) {
		at = at.Add(time.Millisecond) // drafting orders by time
		evidence = append(evidence, reportedEvidence(v, planID(line), line, at))
	}
	for _, b := range OpenBlockers(v, v.Me.ID) {
		at = at.Add(time.Millisecond)
		if b.Since < day {
			evidence = append(evidence, reportedEvidence(v, b.evidenceID(), b.asLine(), at))
		}
	}
	return evidence
}
