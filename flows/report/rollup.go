package report

import (
	"fmt"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/words"
	"daybook/store"
)

// rollups lists a person's roll-ups by their last day, so that a Confirm finds those around it without reading every draft.
var rollups = store.Declare[workday.Days]("rollups", store.Policy{Owner: store.Person, Keep: work.KeepReports, Age: store.DateID, Erase: store.Deleted})

// rollupID is a roll-up's id in that list.
func rollupID(days workday.Days) string { return string(days.Last + "/" + days.First) }

// DailyReports returns a person's confirmed reports of single days, oldest first.
func DailyReports(r store.Reader, id work.PersonID, days workday.Days) (reports []work.Report) {
	for _, report := range work.Reports.Scan(r, store.Key(id), engine.Within(days)) {
		if report.Days.Single() {
			reports = append(reports, report)
		}
	}
	return reports
}

// rollupEvidence is what a person's roll-up is made from: confirmed lines only.
func rollupEvidence(v *engine.View, days workday.Days) []work.Evidence {
	evidence := ReportedIn(v, DailyReports(v, v.Me.ID, days))
	for _, b := range OpenBlockers(v, v.Me.ID) {
		if b.Since <= days.Last {
			evidence = append(evidence, reportedEvidence(v, b.evidenceID(), b.asLine(), v.Span(b.Since).From))
		}
	}
	return evidence
}

// ReportedIn turns one person's reports into evidence: all their work, and the last plan.
func ReportedIn(v *engine.View, reports []work.Report) (evidence []work.Evidence) {
	for i, report := range reports {
		sources := engine.ByID(report.Evidence)
		for _, line := range report.Lines {
			if line.Section == work.Blockers || line.Section == work.Plan && i < len(reports)-1 {
				continue
			}
			// A line that an amendment changed is new evidence.
			id := fmt.Sprintf("report:%s:%s:%d.%s", report.Person, report.Days, line.ID, engine.Fingerprint(append([]string{line.Text}, line.Audience...)))
			e := reportedEvidence(v, id, line, v.Span(report.Days.First).From)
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

func reportedEvidence(v *engine.View, id string, line work.Line, at time.Time) work.Evidence {
	return work.Evidence{
		ID: id, Source: "reports", Kind: work.Reported, Person: v.Me.Address(), At: at, Title: line.Text,
		Section: line.Section, Tags: line.Tags, Minutes: line.Minutes, Audience: line.Audience,
	}
}

// refreshRollups brings the open roll-ups around a day up to date with its
// report, and offers to do the same for the confirmed ones.
func refreshRollups(t *engine.Tx, day workday.Date) {
	for _, days := range rollups.Scan(t, t.Key, store.Range{From: string(day)}) {
		if !days.Contains(day) {
			continue
		}
		switch d := DraftOf(t.View, days); {
		case d.State.Open():
			begin(t, d, inPlace)
		case d.State == work.Confirmed:
			update := t.Button("button.update", "", draftAction("update", d))
			text := t.T("rollup.outdated", words.Arg("Day", t.Date(day)), words.Arg("Title", engine.ReportTitle(t.Localizer, days)))
			t.Step.Send(bot.Message{Name: "outdated/" + days.String(), Card: chat.Text(text, update)})
		}
	}
}

// updateRollup opens an amendment with the daily reports as they now stand.
func updateRollup(t *engine.Tx, d work.Draft) {
	t.Step.Remove(bot.Message{Name: "outdated/" + d.Days.String()})
	d.Amend()
	begin(t, d, asked)
}

// unconfirmedIn names the days of a roll-up whose drafts are still waiting.
func unconfirmedIn(v *engine.View, days workday.Days) (names []string) {
	for _, d := range work.Drafts.Scan(v, v.Key, engine.Within(days)) {
		if d.Days.Single() && d.Editions == 0 && (d.State == work.Drafting || d.State.Reviewable() && len(d.Lines) > 0) {
			names = append(names, v.Date(d.Days.First))
		}
	}
	return names
}
