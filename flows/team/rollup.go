package team

import (
	"context"
	"slices"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/drafting"
	"daybook/flows/engine"
	"daybook/flows/phrase"
	"daybook/flows/report"
)

// teamReportTask answers `/report team`: a day's digest, or a roll-up of several days.
var teamReportTask = bot.NewTask[workday.Days]("team.report", bot.SendsMessage)

func registerTeamReport(e *engine.Engine) {
	e.OnCommand("team digest 团队 團隊", func(t *engine.Tx, text string) {
		if len(t.Me.Readable) == 0 {
			t.Tell("access.no_team")
		} else if days, ok := t.ReadDays(text, phrase.Past); ok {
			teamReportTask.Now(t.Step, t.Key, days.String(), days)
		}
	})
	engine.OnJob(e, teamReportTask, bot.Interactive, teamReport)
}

func teamReport(ctx context.Context, j engine.Job, days workday.Days) error {
	var cards []chat.Card
	var rollups []teamRollup
	err := j.Read(ctx, func(r *engine.View) {
		for _, team := range r.Me.Readable {
			v := viewOf(r.Engine, r.Reader, team)
			v.Localizer, v.private = r.Localizer, true
			for _, m := range v.contributors(days) {
				j.About = append(j.About, m.ID)
			}
			if days.Single() {
				cards = append(cards, v.digestCard(days.First))
			} else {
				rollups = append(rollups, gatherTeamRollup(r, v, days))
			}
		}
	})
	if err != nil {
		return err
	}
	for _, rollup := range rollups {
		cards = append(cards, rollup.card(j.Drafter.Draft(ctx, rollup.input)))
	}
	return j.Finish(ctx, func(t *engine.Tx) {
		for _, card := range cards {
			t.Send(card)
		}
	})
}

// A teamRollup is the material for one team's roll-up: its own confirmed lines only.
type teamRollup struct {
	page     engine.Page
	title    string
	input    drafting.Input
	authors  map[string]string // the author's name, by evidence id
	blockers []work.Line
}

func gatherTeamRollup(r *engine.View, v *view, days workday.Days) teamRollup {
	rollup := teamRollup{
		page: v.page(nil), title: v.team.Name + " · " + engine.ReportTitle(r.Localizer, days), authors: map[string]string{},
		input: drafting.Input{Language: r.Language, Span: r.SpanOf(days), Now: r.Now, Rollup: true},
	}
	members := v.contributors(days)
	for _, m := range members {
		reports := report.DailyReports(r, m.ID, days)
		for i := range reports {
			reports[i] = reports[i].For(v.team.ID)
		}
		for _, e := range report.ReportedIn(r, reports) {
			e.Person, e.Audience, e.Minutes = m.Address(), work.Audience{v.team.ID}, 0
			rollup.authors[e.ID] = m.Name
			rollup.input.Evidence = append(rollup.input.Evidence, e)
		}
	}
	for _, b := range v.openBlockers(members, days.Last) {
		line := work.Line{Section: work.Blockers, Text: b.Text}
		line.Text += " (" + b.owner.Name + " · " + v.blockerAge(b, min(days.Last, r.Today())) + ")"
		rollup.blockers = append(rollup.blockers, line)
	}
	return rollup
}

// card renders the roll-up as plain text, for a lead to paste into their own report.
func (r teamRollup) card(result drafting.Result) chat.Card {
	for i, line := range result.Lines {
		var names []string
		for _, id := range line.Evidence {
			if !slices.Contains(names, r.authors[id]) {
				names = append(names, r.authors[id])
			}
		}
		result.Lines[i].Text += " (" + r.page.List(names) + ")"
	}
	lines := slices.Concat(result.Lines, r.blockers)
	if len(lines) == 0 {
		result.Summary = r.page.T("empty.rollup")
	}
	return chat.Text(r.page.Text(r.title, result.Summary, lines))
}
