package report

import (
	"maps"
	"slices"
	"strings"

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

// rollupEvidence is what a person's roll-up is made from: what they confirmed, their work on the other days, and their open blockers.
func rollupEvidence(v *engine.View, d work.Draft, collected []work.Evidence) (evidence []work.Evidence) {
	dailies := DailyReports(v, v.Me.ID, d.Days)
	others := slices.DeleteFunc(confirmedRollups(v, d.Days), func(r work.Report) bool { return r.Days == d.Days })
	since := d.Days // the last daily report
	if len(dailies) > 0 {
		since.First = dailies[len(dailies)-1].Days.Last.Add(1)
	}
	decided, settled := citedBy(d.Kept(), d.Removed), settledPlans(v, since)
	var told []work.Line // by other roll-ups, which leaves nothing to fill in
	for _, c := range confirmedIn(v, d.Days, dailies, others) {
		if c.ofRollup() {
			told = append(told, c.line)
		}
		if timedBefore(d.Kept(), c.ID) {
			c.Minutes = 0
		}
		if !citedAsFilled(decided, c.day, c.line) && !toldLastPeriod(v, d.Days, c.line) && (c.Section != work.Plan || !settled[planID(c.line)]) {
			evidence = append(evidence, c.Evidence)
		}
	}
	for _, other := range others {
		draft := DraftOf(v, other.Days)
		told = slices.Concat(told, draft.Kept(), draft.Removed)
	}
	evidence = append(evidence, keptNarrow(v, d.Days, work.Report{Lines: told}.Uncited(fillDays(v, d.Days, since.First, collected)))...)
	for _, b := range OpenBlockers(v, v.Me.ID) {
		if b.Since <= d.Days.Last {
			evidence = append(evidence, reportedEvidence(v, b.evidenceID(), b.asLine(), v.Span(b.Since).From))
		}
	}
	return evidence
}

// timedBefore reports whether one of the person's own lines holds the time of an earlier wording of a confirmed line.
func timedBefore(own []work.Line, id string) bool {
	stem := id[:strings.LastIndex(id, ".")+1]
	return slices.ContainsFunc(own, func(line work.Line) bool {
		return line.Minutes > 0 && slices.ContainsFunc(line.Evidence, func(cited string) bool { return cited != id && strings.HasPrefix(cited, stem) })
	})
}

// keptNarrow takes off filled-in work the teams that the person has hidden it from in another roll-up.
func keptNarrow(v *engine.View, days workday.Days, filled []work.Evidence) []work.Evidence {
	for _, other := range rollups.Scan(v, v.Key, store.Range{From: string(days.First)}) {
		if other == days || other.First > days.Last {
			continue
		}
		draft := DraftOf(v, other)
		if !draft.State.Open() && draft.State != work.Confirmed {
			continue
		}
		for _, line := range draft.Kept() {
			for i, e := range filled {
				if slices.Contains(line.Evidence, e.ID) {
					filled[i].Audience = e.Audience.Within(line.Audience)
				}
			}
		}
	}
	return filled
}

// citedAsFilled reports whether the ids hold a daily line's work, as a roll-up cited it while the day was unreported.
func citedAsFilled(ids map[string]bool, day workday.Date, line work.Line) bool {
	missing := func(id string) bool { return !ids[id] }
	return ids[unreportedID(day, line)] || len(line.Evidence) > 0 && !slices.ContainsFunc(line.Evidence, missing)
}

// toldLastPeriod reports whether a daily line is from a day off before these days, which that period's roll-up filled in.
func toldLastPeriod(v *engine.View, days workday.Days, line work.Line) bool {
	if line.Day == "" || line.Day >= days.First {
		return false
	}
	for _, other := range rollups.Scan(v, v.Key, store.Range{From: string(line.Day)}) {
		if other.Last >= days.First || engine.PeriodOf(other) != engine.PeriodOf(days) {
			continue
		}
		if report, found := work.Reports.Get(v, v.Key, other.String()); found && citedAsFilled(citedBy(report.Lines), line.Day, line) {
			return true
		}
	}
	return false
}

// settledPlans returns the ids of the plan items that the person has ticked off, reworded or removed in some unreported days.
func settledPlans(v *engine.View, days workday.Days) map[string]bool {
	ids := tickedIn(v, days)
	for _, d := range work.Drafts.Scan(v, v.Key, engine.Within(days)) {
		if d.Days.Single() && d.State.Open() {
			maps.Copy(ids, citedBy(d.Kept(), d.Removed))
		}
	}
	return ids
}

func citedBy(lists ...[]work.Line) map[string]bool {
	ids := map[string]bool{}
	for _, line := range slices.Concat(lists...) {
		for _, id := range line.Evidence {
			ids[id] = true
		}
	}
	return ids
}

// refreshRollups brings the open roll-ups around a day up to date with its
// report, and offers to do the same for the confirmed ones.
func refreshRollups(t *engine.Tx, daily work.Draft) {
	day := daily.Days.First
	for _, days := range rollups.Scan(t, t.Key, store.Range{From: string(day)}) {
		if !days.Contains(day) {
			continue
		}
		switch d := DraftOf(t.View, days); {
		case d.State.Open():
			begin(t, d, inPlace)
		case d.State == work.Confirmed && !filledIn(d, daily):
			update := t.Button("button.update", "", draftAction("update", d))
			text := t.T("rollup.outdated", words.Arg("Day", t.Date(day)), words.Arg("Title", engine.ReportTitle(t.Localizer, days)))
			t.Step.Send(bot.Message{Name: "outdated/" + days.String(), Card: chat.Text(text, update)})
		}
	}
}

// filledIn reports whether a roll-up already tells all that a day's first report does, from when the day was unreported.
func filledIn(rollup, daily work.Draft) bool {
	told := citedBy(rollup.Lines, rollup.Removed)
	return daily.State == work.Confirmed && daily.Editions == 1 && !daily.Edited && !slices.ContainsFunc(daily.Lines, func(l work.Line) bool {
		carried := l.Origin != work.ByPerson && l.Section != work.Done
		return !carried && !citedAsFilled(told, daily.Days.First, l)
	})
}

// updateRollup opens an amendment with the daily reports as they now stand.
func updateRollup(t *engine.Tx, d work.Draft) {
	t.Step.Remove(bot.Message{Name: "outdated/" + d.Days.String()})
	d.Amend()
	begin(t, d, asked)
}

// unreportedMark marks the lines that were filled in. It is nil if all were, which the card's note says once.
func unreportedMark(v *engine.View, d work.Draft) func(work.Line) string {
	if allFilled(d) {
		return nil
	}
	return func(line work.Line) string {
		if fromUnreportedDay(line) {
			return v.T("rollup.mark")
		}
		return ""
	}
}

func allFilled(d work.Draft) bool {
	return !slices.ContainsFunc(d.Lines, func(l work.Line) bool { return l.Origin != work.ByPerson && !fromUnreportedDay(l) })
}

// rollupNote says what a roll-up was made from.
func rollupNote(v *engine.View, d work.Draft) string {
	sources, filled := engine.ByID(d.Evidence), map[workday.Date]bool{}
	for _, line := range d.Lines {
		for _, id := range line.Evidence {
			// Most evidence is from a day that is known already, and this spares it the store.
			if line.Origin == work.ByPerson || !isFilled(id) || filled[v.Me.Settings.DateOf(sources[id].At)] {
				continue
			}
			if day := citedDay(v, id, sources); day != "" {
				filled[day] = true
			}
		}
	}
	var names []string
	for _, day := range slices.Sorted(maps.Keys(filled)) {
		names = append(names, v.Date(day))
	}
	days := words.Arg("Days", v.List(names))
	if len(names) > mostDaysNamed {
		days = words.Arg("Days", v.T("rollup.days", words.Count(len(names))))
	}
	switch {
	case len(names) == 0:
		return v.T("card.from_reports")
	case allFilled(d):
		return v.T("rollup.all_filled", days)
	}
	return v.T("rollup.filled", days)
}

const mostDaysNamed = 5
