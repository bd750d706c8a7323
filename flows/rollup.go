package flows

import (
	"fmt"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/words"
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
			// A line that an amendment changed is new evidence.
			id := fmt.Sprintf("report:%s:%s:%d.%s", report.Person, report.Days, line.ID, fingerprint(append([]string{line.Text}, line.Audience...)))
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

// refreshRollups brings the open roll-ups around a day up to date with its
// report, and offers to do the same for the confirmed ones.
func (t *turn) refreshRollups(day workday.Date) {
	for row := range t.Scan(string(work.Drafts), t.key, within(workday.Days{First: day.Add(-maxDays), Last: day})) {
		days := workday.ParseDays(row.ID)
		if days.Single() || !days.Contains(day) {
			continue
		}
		switch d := t.draft(days); {
		case d.State.Open():
			t.begin(d, inPlace)
		case d.State == work.Confirmed:
			update := t.button("button.update", "", draftAction("update", d))
			text := t.T("rollup.outdated", words.Arg("Day", t.Date(day)), words.Arg("Title", reportTitle(t.Localizer, days)))
			t.step.Send(bot.Message{Name: "outdated/" + row.ID, Card: chat.Text(text, update)})
		}
	}
}

// updateRollup opens an amendment with the daily reports as they now stand.
func (t *turn) updateRollup(d work.Draft) {
	t.step.Remove("outdated/" + d.Days.String())
	d.Amend()
	t.begin(d, asked)
}

// unconfirmedIn names the days of a roll-up whose drafts are still waiting.
func (r *reading) unconfirmedIn(days workday.Days) (names []string) {
	for _, d := range work.Drafts.Scan(r, r.key, within(days)) {
		if d.Days.Single() && d.Editions == 0 && (d.State == work.Drafting || d.State.Reviewable() && len(d.Lines) > 0) {
			names = append(names, r.Date(d.Days.First))
		}
	}
	return names
}
