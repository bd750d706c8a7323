package report

import (
	"slices"
	"strings"
	"time"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
)

// PlanFor is what the person means to do on a day: as set at check-in, or else
// as their last confirmed report left it.
func PlanFor(r *engine.View, day workday.Date) []work.Line {
	for date := day; date >= day.Add(-engine.LateDays); date = date.Add(-1) {
		report, found := work.Reports.Get(r, r.Key, string(date))
		plan := Lasting(work.In(work.Plan, report.Lines))
		if !found || date == day {
			in, _ := work.CheckIns.Get(r, r.Key, string(date))
			plan, found = in.Plan, in.Planned
		}
		if found {
			for i, line := range plan {
				plan[i].Audience = followLine(r, line, report.Evidence, date)
			}
			return plan
		}
	}
	return nil
}

// Lasting leaves out meetings and open work, which come afresh from their sources.
func Lasting(plan []work.Line) []work.Line {
	return slices.DeleteFunc(plan, func(l work.Line) bool {
		return l.Origin != work.ByPerson && !slices.ContainsFunc(l.Evidence, isCarriedPlan)
	})
}

func isCarriedPlan(id string) bool { return strings.HasPrefix(id, "plan:") }

// carriedEvidence is the day's plan and the blockers still open, as evidence for its draft.
func carriedEvidence(r *engine.View, day workday.Date) (evidence []work.Evidence) {
	at := r.Span(day).From
	for _, line := range PlanFor(r, day) {
		at = at.Add(time.Millisecond) // drafting orders by time
		evidence = append(evidence, reportedEvidence(r, "plan:"+engine.Fingerprint(line.Text), line, at))
	}
	for _, b := range OpenBlockers(r, r.Me.ID) {
		if at = at.Add(time.Millisecond); b.Since < day {
			evidence = append(evidence, reportedEvidence(r, b.evidenceID(), b.AsLine(), at))
		}
	}
	return evidence
}
