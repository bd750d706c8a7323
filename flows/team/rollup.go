package team

import (
	"context"
	"slices"
	"strings"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/drafting"
	"daybook/flows/engine"
	"daybook/flows/phrase"
	"daybook/flows/report"
	"daybook/store"
)

var (
	// teamReportTask answers `/report team`: a day's digest, or a roll-up of several days.
	teamReportTask = bot.NewTask[workday.Days]("team.report", bot.SendsMessage)
	// rollupTask brings one team's roll-up up to date.
	rollupTask = bot.NewTask[rollupKey]("team.rollup", bot.SendsMessage)
)

// rollups holds the team roll-ups that a person has asked for, with their edits. Names and links are
// read from the archive each time, and nothing here is ever confirmed into it.
var rollups = store.Declare[work.Draft]("team_rollups", store.Policy{
	Owner: store.Person, Keep: store.Days(30), Age: store.AgeOf(func(d work.Draft) time.Time { return d.Started }), Erase: store.Deleted,
	Redact: store.RedactIf(func(person store.Key, d *work.Draft) bool {
		if !dropLines(d, func(id string) bool { return strings.Contains(id, ":"+string(person)+":") }) {
			return false
		}
		d.Summary, d.OwnSummary = "", false // even an edited one may still speak of them
		return true
	}),
})

type rollupKey struct {
	Team string       `json:"team"`
	Days workday.Days `json:"days"`
}

func (k rollupKey) id() string { return k.Days.String() + "/" + k.Team }

func registerTeamReport(e *engine.Engine) {
	e.OnCommand("team digest 团队 團隊", func(t *engine.Tx, text string) {
		if len(t.Me.Readable) == 0 {
			t.Tell("access.no_team")
		} else if days, ok := t.ReadDays(text, phrase.Past); ok {
			teamReportTask.Now(t.Step, t.Key, days.String(), days)
		}
	})
	engine.OnJob(e, teamReportTask, bot.Interactive, func(ctx context.Context, j engine.Job, days workday.Days) error {
		if days.Single() {
			return sendDigests(ctx, j, days)
		}
		return sendRollups(ctx, j, days, func(work.Team) bool { return true })
	})
	engine.OnJob(e, rollupTask, bot.Interactive, func(ctx context.Context, j engine.Job, key rollupKey) error {
		return sendRollups(ctx, j, key.Days, func(team work.Team) bool { return team.ID == key.Team })
	})
	registerRollupButtons(e)
}

// privateView is a team as one of its readers sees it.
func privateView(asker *engine.View, team work.Team) *view {
	v := viewOf(asker.Engine, asker.Reader, team)
	v.Localizer, v.private = asker.Localizer, true
	return v
}

func sendDigests(ctx context.Context, j engine.Job, days workday.Days) error {
	var cards []chat.Card
	err := j.Read(ctx, func(asker *engine.View) {
		for _, team := range asker.Me.Readable {
			v := privateView(asker, team)
			for _, m := range v.contributors(days) {
				j.About = append(j.About, m.ID)
			}
			cards = append(cards, v.digestCard(days.First))
		}
	})
	if err != nil {
		return err
	}
	return j.Finish(ctx, func(t *engine.Tx) {
		for _, card := range cards {
			t.Send(card)
		}
	})
}

// sendRollups drafts the chosen teams' roll-ups around what the asker has edited.
func sendRollups(ctx context.Context, j engine.Job, days workday.Days, chosen func(work.Team) bool) error {
	var all []rollup
	var inputs []drafting.Input
	err := j.Read(ctx, func(asker *engine.View) {
		for _, team := range asker.Me.Readable {
			if chosen(team) {
				r := loadRollup(asker, team, days)
				r.prune()
				j.About = append(j.About, r.people...)
				all, inputs = append(all, r), append(inputs, drafting.Input{
					Language: asker.Language, Span: asker.SpanOf(days), Now: asker.Now, Rollup: true,
					Evidence: r.draft.Undecided(r.evidence), Kept: r.draft.Kept(),
				})
			}
		}
	})
	if err != nil {
		return err
	}
	results := make([]drafting.Result, len(all))
	for i, input := range inputs {
		results[i] = j.Drafter.Draft(ctx, input)
	}
	return j.Finish(ctx, func(t *engine.Tx) {
		for i, r := range all {
			r.draft, _ = rollups.Get(t, t.Key, r.key().id()) // it may have been edited meanwhile
			r.prune()
			r.draft.Begin(t.Now)
			r.draft.Accept(work.Content{Summary: results[i].Summary, Lines: results[i].Lines, Mode: results[i].Mode, Caveats: results[i].Caveats})
			r.show(t)
		}
	})
}

// A rollup is the asker's draft of a team's days, beside what the team may see of those days now.
type rollup struct {
	team     work.Team
	days     workday.Days
	draft    work.Draft
	evidence []work.Evidence
	credits  map[string]string // whose each piece of evidence is
	people   []work.PersonID
	silent   []string // the members who have shared nothing
}

func (r rollup) key() rollupKey { return rollupKey{r.team.ID, r.days} }

func loadRollup(asker *engine.View, team work.Team, days workday.Days) rollup {
	v, r := privateView(asker, team), rollup{team: team, days: days, credits: map[string]string{}}
	r.draft, _ = rollups.Get(asker, asker.Key, r.key().id())
	members := v.contributors(days)
	for _, m := range members {
		shared := report.SharedWith(asker.ViewOf(asker.Reader, m.ID, asker.Now), team.ID, days)
		for _, e := range shared {
			r.credits[e.ID] = m.Name
		}
		if len(shared) == 0 {
			r.silent = append(r.silent, m.Name)
		}
		r.evidence, r.people = append(r.evidence, shared...), append(r.people, m.ID)
	}
	for _, b := range v.openBlockers(members, days.Last) {
		e := work.Evidence{
			ID: "blocker:" + string(b.owner.ID) + ":" + b.ID() + "." + engine.Fingerprint(b.Text), Kind: work.Reported, Section: work.Blockers,
			Person: b.owner.Address(), At: b.Since.Midnight(), Title: b.Text, Audience: work.Audience{team.ID},
		}
		r.credits[e.ID] = b.owner.Name + " · " + v.blockerAge(b, min(days.Last, asker.Today()))
		r.evidence = append(r.evidence, e)
	}
	return r
}

// prune drops the lines, edited or not, whose authors have since changed or withdrawn them. It reports whether there were any.
func (r *rollup) prune() bool {
	return dropLines(&r.draft, func(id string) bool { return r.credits[id] == "" })
}

// dropLines takes out the lines that cite the chosen evidence, and a model's summary, which may speak of them.
func dropLines(d *work.Draft, chosen func(id string) bool) (changed bool) {
	cites := func(l work.Line) bool { return slices.ContainsFunc(l.Evidence, chosen) }
	if !slices.ContainsFunc(slices.Concat(d.Lines, d.Removed), cites) {
		return false
	}
	d.Lines, d.Removed = slices.DeleteFunc(d.Lines, cites), slices.DeleteFunc(d.Removed, cites)
	if !d.OwnSummary {
		d.Summary = ""
	}
	d.Revision++
	return true
}
