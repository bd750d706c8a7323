package flows

import (
	"slices"
	"strings"
	"time"

	"daybook/bot/work"
	"daybook/bot/workday"
)

// plan is what the person means to do on a day: as set at check-in, or else
// as their last confirmed report left it.
func (r *reading) plan(day workday.Date) []work.Line {
	for date := day; date >= day.Add(-lateDays); date = date.Add(-1) {
		if report, found := work.Reports.Get(r, r.key, string(date)); found && date < day {
			return lasting(work.In(work.Plan, report.Lines))
		}
		if in, _ := work.CheckIns.Get(r, r.key, string(date)); in.Planned {
			return in.Plan
		}
	}
	return nil
}

// lasting leaves out meetings and open work, which come afresh from their sources.
func lasting(plan []work.Line) []work.Line {
	return slices.DeleteFunc(plan, func(l work.Line) bool {
		return l.Origin != work.ByPerson && !slices.ContainsFunc(l.Evidence, isCarriedPlan)
	})
}

func isCarriedPlan(id string) bool { return strings.HasPrefix(id, "plan:") }

// carried is the day's plan and the blockers still open, as evidence for its draft.
func (r *reading) carried(day workday.Date) (evidence []work.Evidence) {
	at := r.span(day).From
	for _, line := range r.plan(day) {
		at = at.Add(time.Millisecond) // drafting orders by time
		evidence = append(evidence, r.reported("plan:"+fingerprint(line.Text), line, at))
	}
	for _, b := range openBlockers(r, r.me.ID) {
		if at = at.Add(time.Millisecond); b.Since < day {
			evidence = append(evidence, r.reported(b.evidenceID(), b.line(), at))
		}
	}
	return evidence
}
