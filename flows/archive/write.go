package archive

import (
	"cmp"
	"context"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/flows/archive/export"
	"daybook/flows/engine"
	"daybook/flows/report"
	"daybook/flows/team"
	"daybook/flows/words"
	"daybook/store"
)

// WriteExport writes the wanted reports to w from one snapshot, and returns how many there were.
func WriteExport(ctx context.Context, e *engine.Engine, wanted Export, w io.Writer) (count int, err error) {
	err = e.Bot.Store.View(ctx, func(r store.Reader) (err error) {
		language := e.Org.Defaults.Effective().Language
		if team, found := e.TeamOf(work.TeamKey(wanted.Team)); found {
			language = e.Org.SettingsOf(team).Language
		} else if wanted.Person != "" {
			language = e.Member(r, wanted.Person).Settings.Language
		}
		count, err = writeReports(ctx, e, r, words.In(language), wanted, w)
		return err
	})
	return count, err
}

func writeReports(ctx context.Context, e *engine.Engine, r store.Reader, loc words.Localizer, wanted Export, w io.Writer) (count int, err error) {
	team, _ := e.TeamOf(work.TeamKey(wanted.Team))
	name := cmp.Or(team.Name, loc.T("export.everyone"))
	if wanted.Person != "" {
		name = e.Member(r, wanted.Person).Name
	}
	document := export.Document{Localizer: loc, Title: loc.T("export.title", words.Arg("Whose", name)), Times: wanted.Person != ""}
	document.Reports = func(yield func(export.Report) bool) {
		var author work.Member
		var counted map[string]bool
		for report := range wanted.reports(r) {
			if author.ID != report.Person {
				author, counted = e.Member(r, report.Person), map[string]bool{}
			}
			if !report.Days.Single() {
				countTimeOnce(e.ViewOf(r, author.ID, e.Bot.Now()), report, counted)
			}
			p := engine.Page{Localizer: loc, Layout: author.Layout(), Evidence: engine.ByID(report.Evidence)}
			if wanted.Team != "" {
				p.Layout = team.Layout
			}
			entry := exported(p.For(report.Days).Page, author, report)
			if document.Times {
				times, _ := work.CheckIns.Get(r, store.Key(author.ID), report.Days.String())
				entry.In, entry.Out = times.In.In(author.Settings.Zone), times.Out.In(author.Settings.Zone)
			}
			count++
			if ctx.Err() != nil || !yield(entry) {
				return
			}
		}
	}
	err = document.Write(w, wanted.Format)
	return count, cmp.Or(ctx.Err(), err)
}

// countTimeOnce takes off a roll-up's lines the time that a daily report holds, or an earlier roll-up of the export.
func countTimeOnce(author *engine.View, rollup work.Report, counted map[string]bool) {
	sources := engine.ByID(rollup.Evidence)
	for i, line := range rollup.Lines {
		if slices.ContainsFunc(line.Evidence, func(id string) bool { return counted[id] }) || !report.OnlyInRollups(author, line, sources) {
			rollup.Lines[i].Minutes = 0
		}
	}
	for _, line := range rollup.Lines {
		for _, id := range line.Evidence {
			counted[id] = counted[id] || line.Minutes > 0
		}
	}
}

func (x Export) ids() store.Range {
	if x.Days.First == "" {
		return store.Range{}
	}
	return engine.Within(x.Days)
}

// authors are the keys to read. An empty key is everyone's.
func (x Export) authors(r store.Reader) []store.Key {
	if x.Team == "" {
		return []store.Key{store.Key(x.Person)}
	}
	return slices.Sorted(maps.Keys(team.Posters(r, []string{x.Team}, x.ids())))
}

// reports yields what the export holds, by person and then by day. A roll-up counts if it lies within the days.
func (x Export) reports(r store.Reader) iter.Seq[work.Report] {
	return func(yield func(work.Report) bool) {
		for _, key := range x.authors(r) {
			for _, report := range work.Reports.Scan(r, key, x.ids()) {
				if x.Team != "" {
					report = report.For(x.Team)
				}
				if len(report.Lines) > 0 && (x.Days.Last == "" || report.Days.Last <= x.Days.Last) && !yield(report) {
					return
				}
			}
		}
	}
}

func exported(p engine.Page, author work.Member, report work.Report) export.Report {
	entry := export.Report{Person: author.Address(), Name: author.Name, Days: report.Days, Summary: report.Summary}
	if len(author.Identity.Emails) == 0 && strings.Contains(author.Name, "@") {
		entry.Person = author.Name // the terminal's one person goes by their address
	}
	for _, heading := range p.Layout.Complete(report.Lines...) {
		var lines []export.Line
		for _, line := range work.In(heading.Section, report.Lines) {
			var links []chat.Link
			for _, id := range line.Evidence {
				if link, ok := engine.LinkTo(p.Evidence[id]); ok && !slices.Contains(links, link) {
					links = append(links, link)
				}
			}
			lines = append(lines, export.Line{Line: line, Links: links})
		}
		if len(lines) > 0 {
			entry.Sections = append(entry.Sections, export.Section{Name: heading.Section, Title: p.Title(heading), Lines: lines})
		}
	}
	return entry
}
