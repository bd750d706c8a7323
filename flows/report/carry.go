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
// as their last confirmed report left it.
func planFor(v *engine.View, day workday.Date) []work.Line {
	for date := day; date >= day.Add(-engine.LateDays); date = date.Add(-1) {
		report, found := work.Reports.Get(v, v.Key, string(date))
		plan, settled := lastingPlan(work.In(work.Plan, report.Lines)), report.Confirmed
		if !found || date == day {
			in, _ := work.CheckIns.Get(v, v.Key, string(date))
			plan, found, settled = in.Plan, in.Planned, engine.Latest(v.Span(date).From, in.In)
		}
		if found {
			for i, line := range plan {
				plan[i].Audience = currentAudience(v, line, report.Evidence, settled)
			}
			return plan
		}
	}
	return nil
}

// lastingPlan drops meetings and open work from a plan, since their sources supply them again each day.
func lastingPlan(plan []work.Line) []work.Line {
	return slices.DeleteFunc(plan, func(l work.Line) bool {
		return l.Origin != work.ByPerson && !slices.ContainsFunc(l.Evidence, isCarriedPlan)
	})
}

func isCarriedPlan(id string) bool { return strings.HasPrefix(id, "plan:") }

// carriedEvidence is the day's plan and the blockers still open, as evidence for its draft.
func carriedEvidence(v *engine.View, day workday.Date) (evidence []work.Evidence) {
	at := v.Span(day).From
	for _, line := range planFor(v, day) {
		at = at.Add(time.Millisecond) // drafting orders by time
		evidence = append(evidence, reportedEvidence(v, "plan:"+engine.Fingerprint(line.Text), line, at))
	}
	for _, b := range OpenBlockers(v, v.Me.ID) {
		at = at.Add(time.Millisecond)
		if b.Since < day {
			evidence = append(evidence, reportedEvidence(v, b.evidenceID(), b.asLine(), at))
		}
	}
	return evidence
}
