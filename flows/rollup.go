package flows

import (
	"fmt"
	"time"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/store"
)

// dailyReports returns a person's confirmed reports of single days, oldest first.
func dailyReports(r store.Reader, id work.PersonID, days workday.Days) (reports []work.Report) {
	for _, report := range work.Reports.Scan(r, store.Key(id), within(days)) {
		if report.Days.Single() {
			reports = append(reports, report)
		}
	}
	return reports
}

// rollupEvidence is what a person's roll-up is made from: confirmed lines only.
func (r *reading) rollupEvidence(days workday.Days) []work.Evidence {
	evidence := r.reportedIn(dailyReports(r, r.me.ID, days))
	for _, b := range openBlockers(r, r.me.ID) {
		if b.Since <= days.Last {
			evidence = append(evidence, r.reported(b.evidenceID(), b.line(), r.span(b.Since).From))
		}
	}
	return evidence
}

// reportedIn turns one person's reports into evidence: all their work, and the last plan.
func (r *reading) reportedIn(reports []work.Report) (evidence []work.Evidence) {
	for i, report := range reports {
		sources := byID(report.Evidence)
		for _, line := range report.Lines {
			if line.Section == work.Blockers || line.Section == work.Plan && i < len(reports)-1 {
				continue
			}
			// The edition is part of the id, so that an amended line is new evidence.
			id := fmt.Sprintf("report:%s:%s:%d.%d", report.Person, report.Days, report.Edition, line.ID)
			e := r.reported(id, line, r.span(report.Days.First).From)
			for _, cited := range line.Evidence {
				if source := sources[cited]; e.URL == "" && source.Ref != "" {
					e.URL, e.Ref, e.Project = source.URL, source.Ref, source.Project
				}
			}
			evidence = append(evidence, e)
		}
	}
	return evidence
}

func (r *reading) reported(id string, line work.Line, at time.Time) work.Evidence {
	return work.Evidence{
		ID: id, Source: "reports", Kind: work.Reported, Person: r.me.Address(), At: at, Title: line.Text,
		Section: line.Section, Tags: line.Tags, Minutes: line.Minutes, Audience: line.Audience,
	}
}

// refreshRollups brings the open roll-ups around a day up to date with its report.
func (t *turn) refreshRollups(day workday.Date) {
	for _, days := range []workday.Days{day.Week(), day.Month()} {
		if d := t.draft(days); d.State.Open() && d.Standing == nil {
			t.begin(d, inPlace)
		}
	}
}
