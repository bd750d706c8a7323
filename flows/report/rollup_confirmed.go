package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/store"
)

// reportPrefix starts the id under which a roll-up cites a confirmed line: report:PERSON:DAYS:LINE.
const reportPrefix = "report:"

// DailyReports returns a person's confirmed reports of single days, oldest first.
func DailyReports(r store.Reader, id work.PersonID, days workday.Days) (reports []work.Report) {
	for _, report := range work.Reports.Scan(r, store.Key(id), engine.Within(days)) {
		if report.Days.Single() {
			reports = append(reports, report)
		}
	}
	return reports
}

// confirmedRollups returns the person's confirmed roll-ups that overlap some days and are no longer, shortest first.
func confirmedRollups(v *engine.View, days workday.Days) (reports []work.Report) {
	for _, other := range rollups.Scan(v, v.Key, store.Range{From: string(days.First)}) {
		if other.First > days.Last || other.Len() > days.Len() {
			continue
		}
		if report, found := work.Reports.Get(v, v.Key, other.String()); found {
			reports = append(reports, report)
		}
	}
	slices.SortStableFunc(reports, func(a, b work.Report) int { return a.Days.Len() - b.Days.Len() })
	return reports
}

// SharedWith is what the person has confirmed to a team in some days, as evidence for that team's roll-up.
// It leaves out the length of meetings, which each who attended would count again.
func SharedWith(v *engine.View, team string, days workday.Days) (evidence []work.Evidence) {
	share := func(reports []work.Report) []work.Report {
		for i := range reports {
			reports[i] = reports[i].For(team)
		}
		return reports
	}
	for _, c := range confirmedIn(v, days, share(DailyReports(v, v.Me.ID, days)), share(confirmedRollups(v, days))) {
		c.Audience = work.Audience{team}
		if c.line.Origin != work.ByPerson && slices.Contains(c.Tags, meetingsTag) {
			c.Minutes = 0
		}
		evidence = append(evidence, c.Evidence)
	}
	return evidence
}

// meetingsTag is what drafting tags a line about meetings with.
const meetingsTag = "meetings"

// A confirmedLine is a line of a report, as evidence for a roll-up.
type confirmedLine struct {
	work.Evidence
	line work.Line
	day  workday.Date
}

// confirmedIn gathers the work in daily reports, the last plan, and what only the roll-ups tell.
func confirmedIn(v *engine.View, days workday.Days, dailies, rolledUp []work.Report) (lines []confirmedLine) {
	var planned workday.Date // the day of the last plan
	for i, report := range dailies {
		sources := engine.ByID(report.Evidence)
		planned = report.Days.Last
		for _, line := range report.Lines {
			// Blockers have their own record, and the next day's meetings are no plan for the next period.
			stale := line.Section == work.Plan && (i < len(dailies)-1 || line.Origin != work.ByPerson && slices.Contains(line.Tags, meetingsTag))
			if line.Section != work.Blockers && !stale {
				lines = append(lines, confirmed(v, report, line, report.Days.First, sources))
			}
		}
	}
	for _, report := range rolledUp {
		if days.Contains(report.Days.Last) {
			planned = max(planned, report.Days.Last)
		}
	}
	for _, report := range rolledUp {
		sources := engine.ByID(report.Evidence)
		for _, line := range report.Lines {
			day, adds := addedBy(v, report, line, sources, days)
			if adds && (line.Section != work.Plan && line.Section != work.Blockers || report.Days.Last == planned) {
				lines = supersede(lines, confirmed(v, report, line, day, sources))
			}
		}
	}
	return lines
}

// addedBy reports whether a roll-up's line tells of something in the days that no daily report does, and as of which day.
func addedBy(v *engine.View, rollup work.Report, line work.Line, sources map[string]work.Evidence, days workday.Days) (last workday.Date, adds bool) {
	if len(line.Evidence) == 0 {
		return rollup.Days.Last, days.Contains(rollup.Days.Last)
	}
	for _, id := range line.Evidence {
		day := citedDay(v, id, sources)
		if day == "" {
			continue
		}
		if !days.Contains(day) || isFilled(id) && !unreported(v, day) || !isFilled(id) && !stands(v, id) {
			return "", false
		}
		last, adds = max(last, day), adds || isFilled(id)
	}
	return last, adds
}

// stands reports whether the confirmed line with that id is neither amended nor withdrawn.
func stands(v *engine.View, id string) bool {
	days, _, _ := strings.Cut(strings.TrimPrefix(id, reportPrefix+string(v.Me.ID)+":"), ":")
	report, _ := work.Reports.Get(v, v.Key, days)
	return slices.ContainsFunc(report.Lines, func(line work.Line) bool { return confirmedID(report, line) == id })
}

// supersede adds a roll-up's line in place of the lines that it sums up, unless another roll-up has told of its work.
func supersede(lines []confirmedLine, c confirmedLine) []confirmedLine {
	summedUp := func(other confirmedLine) bool { return slices.Contains(c.line.Evidence, other.ID) }
	for _, other := range lines {
		if other.ofRollup() && !summedUp(other) && slices.ContainsFunc(other.line.Evidence, func(id string) bool { return slices.Contains(c.line.Evidence, id) }) {
			return lines
		}
	}
	for _, other := range lines {
		if summedUp(other) {
			c.Ties, c.Project = append(c.Ties, other.Ties...), cmp.Or(c.Project, other.Project)
		}
	}
	return append(slices.DeleteFunc(lines, summedUp), c)
}

func (c confirmedLine) ofRollup() bool { return strings.Contains(c.ID, "..") }

func confirmed(v *engine.View, report work.Report, line work.Line, day workday.Date, sources map[string]work.Evidence) confirmedLine {
	return confirmedLine{withSources(reportedEvidence(v, confirmedID(report, line), line, v.Span(day).From), line, sources), line, day}
}

// confirmedID makes a line that an amendment changed new evidence.
func confirmedID(report work.Report, line work.Line) string {
	return fmt.Sprintf("%s%s:%s:%d.%s", reportPrefix, report.Person, report.Days, line.ID, engine.Fingerprint(append([]string{line.Text}, line.Audience...)))
}

func reportedEvidence(v *engine.View, id string, line work.Line, at time.Time) work.Evidence {
	return work.Evidence{
		ID: id, Source: "reports", Kind: work.Reported, Person: v.Me.Address(), At: at, Title: line.Text,
		Section: line.Section, Tags: line.Tags, Minutes: line.Minutes, Audience: line.Audience,
	}
}

// withSources gives a line's evidence its best link, its project, and the ties by which other days' lines on the same item are found.
func withSources(e work.Evidence, line work.Line, sources map[string]work.Evidence) work.Evidence {
	var projects []string
	best := 0
	for _, id := range line.Evidence {
		source := sources[id]
		if link, ok := engine.LinkTo(source); ok && linkRank(source) > best {
			e.URL, e.Ref, best = link.URL, link.Label, linkRank(source)
		}
		if source.Project != "" && inRepository(source) {
			projects = append(projects, source.Project)
		}
		for _, tie := range source.Ties {
			if !strings.HasPrefix(tie, "commit:") && !slices.Contains(e.Ties, tie) {
				e.Ties = append(e.Ties, tie)
			}
		}
	}
	if len(projects) > 0 && !slices.ContainsFunc(projects, func(p string) bool { return path.Base(p) != path.Base(projects[0]) }) {
		e.Project = projects[0]
	}
	return e
}

// linkRank prefers a request to a ticket, and either to a commit.
func linkRank(e work.Evidence) int {
	switch {
	case e.Kind == work.RequestOpened || e.Kind == work.RequestMerged || e.Request.URL != "":
		return 3
	case e.Kind != work.Commit && e.URL != "":
		return 2
	}
	return 1
}

// inRepository reports whether the evidence's project is a repository, rather than a channel or a tracker's key.
func inRepository(e work.Evidence) bool {
	return e.Kind == work.Commit || e.Kind == work.Reported || strings.HasPrefix(e.Ref, "#") || strings.HasPrefix(e.Ref, "!")
}
