package archive

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/archive/export"
	"daybook/flows/command"
	"daybook/flows/engine"
	"daybook/flows/phrase"
	"daybook/flows/team"
	"daybook/flows/words"
	"daybook/store"
)

var ExportTask = bot.NewTask[Export]("export", bot.SendsMessage)

// Export chooses confirmed reports: a person's, a team's share of them, or else everyone's.
type Export struct {
	Person work.PersonID `json:"person,omitempty"`
	Team   string        `json:"team,omitempty"`
	Days   workday.Days  `json:"days,omitzero"` // zero means all
	Format export.Format `json:"format"`
}

const (
	// maxChatFile bounds a file that goes through the store and a platform, in MB.
	maxChatFile    = 10
	TeamFilePrefix = "daybook-team-"
	teamWords      = "team teams 团队 團隊"
)

func registerExport(e *engine.Engine) {
	e.OnCommand("export 导出 導出 匯出", exportCommand)
	engine.OnJob(e, ExportTask, bot.Interactive, sendExport)
}

// exportCommand reads "[team [NAME]] [DAYS] [FORMAT]".
func exportCommand(t *engine.Tx, text string) {
	wanted := Export{Person: t.Me.ID, Format: export.Markdown}
	var rest []string
	for _, word := range strings.Fields(textutil.Fold(text)) {
		if format, ok := export.ParseFormat(word); ok {
			wanted.Format = format
		} else {
			rest = append(rest, word)
		}
	}
	teams, text, forTeams := cutTeams(t.View, strings.Join(rest, " "))
	if text != "" {
		var err error
		if wanted.Days, err = phrase.Days(text, t.Today(), phrase.Past); err != nil {
			t.Step.Tell(phrase.Explain(err, t.Localizer) + "\n" + t.T("export.usage"))
			return
		}
	}
	switch {
	case !forTeams:
		ExportTask.Now(t.Step, t.Key, engine.Fingerprint(wanted), wanted)
	case len(teams) == 0:
		t.Tell("access.no_team")
	}
	for _, team := range teams {
		wanted.Person, wanted.Team = "", team
		ExportTask.Now(t.Step, t.Key, engine.Fingerprint(wanted), wanted)
	}
}

// cutTeams takes "team" off the front of text, and the name of one that the person may read, if it follows.
func cutTeams(r *engine.View, text string) (teams []string, rest string, found bool) {
	if rest, found = command.CutName(text, strings.Fields(teamWords)); !found {
		return nil, text, false
	}
	shortest := rest
	for _, team := range r.Me.Readable {
		if after, named := command.CutName(rest, []string{team.Name}); named && len(after) < len(shortest) {
			teams, shortest = []string{team.Name}, after
		} else if shortest == rest {
			teams = append(teams, team.Name)
		}
	}
	return teams, shortest, true
}

func sendExport(ctx context.Context, j engine.Job, wanted Export) error {
	var file cappedFile
	var count int
	var failed error
	err := j.Read(ctx, func(r *engine.View) { count, failed = writeReports(ctx, j.Engine, r, r.Localizer, wanted, &file) })
	if err != nil || failed != nil && !file.full {
		return cmp.Or(err, failed)
	}
	return j.Finish(ctx, func(t *engine.Tx) {
		about := words.Args{words.Arg("Whose", cmp.Or(wanted.Team, t.Me.Name)), words.Count(count), words.Arg("Megabytes", maxChatFile)}
		switch {
		case wanted.Team != "" && !t.CanRead(work.Audience{wanted.Team}):
			t.Tell("access.no_team")
		case file.full:
			t.Tell("export.too_large", about...)
		case count == 0:
			t.Tell("export.empty", about...)
		default:
			t.Step.Send(bot.Message{Card: chat.Text(t.T("export.ready", about...)), File: &chat.File{Name: wanted.fileName(), Content: file.content.Bytes()}})
			engine.AddAudit(t.Step, engine.AuditEntry{Action: "exported", Subject: wanted.String()})
		}
	})
}

// cappedFile refuses to grow past maxChatFile.
type cappedFile struct {
	content bytes.Buffer
	full    bool
}

func (c *cappedFile) Write(p []byte) (int, error) {
	if c.full = c.full || c.content.Len()+len(p) > maxChatFile<<20; c.full {
		return 0, errors.New("the file is too large")
	}
	return c.content.Write(p)
}

func (x Export) fileName() string {
	name := "daybook"
	if x.Team != "" {
		name = TeamFilePrefix + x.Team
	}
	if x.Days.First != "" {
		name += "-" + strings.Replace(x.Days.String(), "..", "_", 1)
	}
	return name + "." + string(x.Format)
}

// String says what is exported, for the audit log.
func (x Export) String() string {
	return cmp.Or(string(x.Person), x.Team, "everyone") + " " + cmp.Or(x.Days.String(), "all days") + " as " + string(x.Format)
}

// WriteExport streams one snapshot of the archive, and counts its reports.
func WriteExport(ctx context.Context, e *engine.Engine, wanted Export, w io.Writer) (count int, err error) {
	err = e.Bot.Store.View(ctx, func(r store.Reader) (err error) {
		language := e.Org.Defaults.Effective().Language
		if team, found := e.Org.Team(wanted.Team); found {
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
	name := cmp.Or(wanted.Team, loc.T("export.everyone"))
	if wanted.Person != "" {
		name = e.Member(r, wanted.Person).Name
	}
	team, _ := e.Org.Team(wanted.Team)
	document := export.Document{Localizer: loc, Title: loc.T("export.title", words.Arg("Whose", name)), Times: wanted.Person != ""}
	document.Reports = func(yield func(export.Report) bool) {
		var author work.Member
		for report := range wanted.reports(r) {
			if author.ID != report.Person {
				author = e.Member(r, report.Person)
			}
			p := engine.Page{Localizer: loc, Layout: author.Layout(), Evidence: engine.ByID(report.Evidence)}
			if wanted.Team != "" {
				p.Layout = team.Layout
			}
			entry := exported(p, author, report)
			if document.Times {
				times, _ := work.CheckIns.Get(r, store.Key(author.ID), report.Days.String())
				entry.In, entry.Out = times.In.In(author.Settings.Zone), times.Out.In(author.Settings.Zone)
			}
			if count++; ctx.Err() != nil || !yield(entry) {
				return
			}
		}
	}
	err = document.Write(w, wanted.Format)
	return count, cmp.Or(ctx.Err(), err)
}

// reports yields what the export holds, by person and then by day. A roll-up counts if it lies within the days.
func (x Export) reports(r store.Reader) iter.Seq[work.Report] {
	var ids store.Range
	if x.Days.First != "" {
		ids = engine.Within(x.Days)
	}
	people := []store.Key{store.Key(x.Person)} // an empty key scans everyone
	if x.Team != "" {
		people = slices.Sorted(maps.Keys(posters(r, []string{x.Team}, ids)))
	}
	return func(yield func(work.Report) bool) {
		for _, key := range people {
			for _, report := range work.Reports.Scan(r, key, ids) {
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

// posters are the people who reported to any of the teams in some days, whether or not they have since left.
func posters(r store.Reader, teams []string, days store.Range) map[store.Key]bool {
	people := map[store.Key]bool{}
	for _, id := range teams {
		for row := range r.Scan(string(team.Posts), engine.TeamKey(id), days) {
			_, person, _ := strings.Cut(row.ID, "/")
			people[store.Key(person)] = true
		}
	}
	return people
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
				e := p.Evidence[id]
				if link := (chat.Link{Label: cmp.Or(e.Ref, e.Source), URL: e.URL}); e.Ref+e.URL != "" && !slices.Contains(links, link) {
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
