package archive

import (
	"bytes"
	"cmp"
	"context"
	"errors"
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
	"daybook/flows/words"
)

var exportTask = bot.NewTask[Export]("export", bot.SendsMessage)

// Export chooses confirmed reports: a person's, a team's share of them, or else everyone's.
type Export struct {
	Person work.PersonID `json:"person,omitempty"`
	Team   string        `json:"team,omitempty"` // the team's id
	Days   workday.Days  `json:"days,omitzero"`  // zero means all
	Format export.Format `json:"format"`
}

const (
	// maxChatFile bounds a file that goes through the store and a platform, in MB.
	maxChatFile = 10
	teamWords   = "team teams 团队 團隊"
)

func registerExport(e *engine.Engine) {
	e.OnOpenCommand("export 导出 導出 匯出", exportCommand)
	engine.OnJob(e, exportTask, bot.Interactive, sendExport)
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
		exportTask.Now(t.Step, t.Key, engine.Fingerprint(wanted), wanted)
	case len(teams) == 0:
		t.Tell("access.no_team")
	}
	for _, team := range teams {
		wanted.Person, wanted.Team = "", team
		exportTask.Now(t.Step, t.Key, engine.Fingerprint(wanted), wanted)
	}
}

// cutTeams cuts "team" or "team NAME" from the front of text. It returns the id of the named team,
// or else of every team that the person may read.
func cutTeams(v *engine.View, text string) (teams []string, rest string, found bool) {
	if rest, found = command.CutName(text, strings.Fields(teamWords)); !found {
		return nil, text, false
	}
	shortest := rest
	for _, team := range v.Me.Readable {
		if after, named := command.CutName(rest, []string{team.Name}); named && len(after) < len(shortest) {
			teams, shortest = []string{team.ID}, after
		} else if shortest == rest {
			teams = append(teams, team.ID)
		}
	}
	return teams, shortest, true
}

func sendExport(ctx context.Context, j engine.Job, wanted Export) error {
	var file cappedFile
	var count int
	var failed error
	err := j.Read(ctx, func(v *engine.View) {
		count, failed = writeReports(ctx, j.Engine, v, v.Localizer, wanted, &file)
		for _, key := range wanted.authors(v) {
			j.About = append(j.About, work.PersonID(key))
		}
	})
	if err != nil || failed != nil && !file.full {
		return cmp.Or(err, failed)
	}
	return j.Finish(ctx, func(t *engine.Tx) {
		whose, _ := t.TeamOf(work.TeamKey(wanted.Team))
		about := words.Args{words.Arg("Whose", cmp.Or(whose.Name, t.Me.Name)), words.Count(count), words.Arg("Megabytes", maxChatFile)}
		switch {
		case wanted.Team != "" && !t.CanRead(work.Audience{wanted.Team}):
			t.Tell("access.no_team")
		case file.full:
			t.Tell("export.too_large", about...)
		case count == 0:
			t.Tell("export.empty", about...)
		default:
			t.Step.Send(bot.Message{Card: chat.Text(t.T("export.ready", about...)), File: &chat.File{Name: wanted.fileName(whose.Name), Content: file.content.Bytes()}})
			engine.AddAudit(t.Step, engine.AuditEntry{Action: "exported", Subject: wanted.Describe(t.Engine)})
		}
	})
}

// cappedFile refuses to grow past maxChatFile.
type cappedFile struct {
	content bytes.Buffer
	full    bool
}

func (c *cappedFile) Write(p []byte) (int, error) {
	c.full = c.full || c.content.Len()+len(p) > maxChatFile<<20
	if c.full {
		return 0, errors.New("the file is too large")
	}
	return c.content.Write(p)
}

func (x Export) fileName(team string) string {
	name := "daybook"
	if team != "" {
		name += "-team-" + team
	}
	if x.Days.First != "" {
		name += "-" + strings.Replace(x.Days.String(), "..", "_", 1)
	}
	return name + "." + string(x.Format)
}

// Describe says what is exported, for the audit log.
func (x Export) Describe(e *engine.Engine) string {
	whose, _ := e.TeamOf(work.TeamKey(x.Team))
	return cmp.Or(string(x.Person), whose.Name, "everyone") + " " + cmp.Or(x.Days.String(), "all days") + " as " + string(x.Format)
}
