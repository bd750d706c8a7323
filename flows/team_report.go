package flows

import (
	"context"
	"slices"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/drafting"
	"daybook/flows/phrase"
)

// teamReportTask answers `/report team`: a day's digest, or a roll-up of several days.
var teamReportTask = bot.NewTask[workday.Days]("team.report", bot.SendsMessage)

func (f *Flows) registerTeamReport() {
	f.onCommand("team digest 团队 團隊", func(t *turn, text string) {
		if t.Org.Solo {
			t.tell("access.solo")
		} else if len(t.me.Readable) == 0 {
			t.tell("access.no_team")
		} else if days, ok := t.readDays(text, phrase.Past); ok {
			teamReportTask.Now(t.step, t.key, days.String(), days)
		}
	})
	onErrand(f, teamReportTask, bot.Interactive, errand.teamReport)
}

func (e errand) teamReport(ctx context.Context, days workday.Days) error {
	var cards []chat.Card
	var rollups []teamRollup
	err := e.look(ctx, func(r *reading) {
		for _, team := range r.me.Readable {
			if v := (teamView{r.Flows, r.Reader, r.Localizer, team}); days.Single() {
				cards = append(cards, v.digestCard(days.First))
			} else {
				rollups = append(rollups, r.gatherTeamRollup(v, days))
			}
		}
	})
	if err != nil {
		return err
	}
	for _, rollup := range rollups {
		cards = append(cards, rollup.card(e.Drafter.Draft(ctx, rollup.input)))
	}
	return e.finish(ctx, func(t *turn) {
		for _, card := range cards {
			t.send(card)
		}
	})
}

// A teamRollup is the material for one team's roll-up: its own confirmed lines only.
type teamRollup struct {
	page     page
	title    string
	input    drafting.Input
	authors  map[string]string // of each piece of evidence
	blockers []work.Line
}

func (r *reading) gatherTeamRollup(v teamView, days workday.Days) teamRollup {
	rollup := teamRollup{
		page: v.page(nil), title: v.team.Name + " · " + reportTitle(r.Localizer, days), authors: map[string]string{},
		input: drafting.Input{Language: r.Language, Span: r.spanOf(days), Now: r.now, Rollup: true},
	}
	members := v.contributors(days)
	for _, m := range members {
		reports := dailyReports(r, m.ID, days)
		for i := range reports {
			reports[i] = reports[i].For(v.team.Name)
		}
		for _, e := range r.reportedIn(reports) {
			e.Person, e.Audience, e.Minutes = m.Address(), work.Audience{v.team.Name}, 0
			rollup.authors[e.ID] = m.Name
			rollup.input.Evidence = append(rollup.input.Evidence, e)
		}
	}
	for _, b := range v.openBlockers(members, days.Last) {
		line := work.Line{Section: work.Blockers, Text: b.Text}
		line.Text += " (" + b.owner.Name + " · " + v.blockerAge(b, min(days.Last, r.today())) + ")"
		rollup.blockers = append(rollup.blockers, line)
	}
	return rollup
}

// card is plain text, ready to paste upward.
func (t teamRollup) card(result drafting.Result) chat.Card {
	for i, line := range result.Lines {
		var names []string
		for _, id := range line.Evidence {
			if !slices.Contains(names, t.authors[id]) {
				names = append(names, t.authors[id])
			}
		}
		result.Lines[i].Text += " (" + t.page.List(names) + ")"
	}
	lines := slices.Concat(result.Lines, t.blockers)
	if len(lines) == 0 {
		result.Summary = t.page.T("empty.rollup")
	}
	return chat.Text(t.page.text(t.title, result.Summary, lines))
}
