package team

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/store"
)

var (
	// digestTask redraws a day's digest; with no day, the latest.
	digestTask = bot.NewTask[workday.Date]("team.digest", bot.Silent)
	// blockersTask redraws the digests that show a report's blockers. They may be any team's, since a blocker follows its owner.
	blockersTask = bot.NewTask[posting]("team.blockers", bot.Silent)
)

func registerRedraws(e *engine.Engine) {
	onTeam(e, digestTask, tx.redrawDay)
	engine.OnJob(e, blockersTask, bot.Scheduled, func(ctx context.Context, _ engine.Job, p posting) error {
		shows := func(_ string, about []string) bool { return slices.Contains(about, blockerTag(p.Person, p.Days.First)) }
		return errors.Join(redrawAll(ctx, e, digestPrefix, shows), redrawAll(ctx, e, morningPrefix, shows))
	})
	e.Hooks.ReportChanged = append(e.Hooks.ReportChanged, func(t *engine.Tx, before, after work.Report) {
		for _, team := range before.Audience() {
			still := work.In(work.Blockers, after.For(team).Lines)
			gone := func(l work.Line) bool { return !slices.ContainsFunc(still, l.SaysSame) }
			if p := (posting{t.Me.ID, after.Days}); p.Days.Single() && slices.ContainsFunc(work.In(work.Blockers, before.For(team).Lines), gone) {
				blockersTask.Now(t.Step, t.Key, p.Days.String(), p)
			}
		}
	})
	e.Hooks.BlockerChanged = append(e.Hooks.BlockerChanged, func(t *engine.Tx, teams work.Audience) {
		for _, team := range teams {
			digestTask.Now(t.Step, work.TeamKey(team), "", "")
		}
	})
	e.Hooks.PersonChanged = append(e.Hooks.PersonChanged, func(t *engine.Tx, was work.Member) {
		if today := t.Today(); was.IsAway(today) != t.Me.IsAway(today) || was.Paused != t.Me.Paused {
			for _, team := range t.Me.Teams {
				digestTask.Now(t.Step, team.Key(), string(today), today)
			}
		}
	})
	e.Hooks.Erasing = append(e.Hooks.Erasing, func(ctx context.Context, who work.Identity) error {
		return redrawAll(ctx, e, "", func(name string, about []string) bool {
			return strings.HasSuffix(name, "/"+string(who.ID)) || slices.Contains(about, string(who.ID))
		})
	})
}

// blockerTag marks a digest that shows a blocker from a person's report of that day.
func blockerTag(person work.PersonID, day workday.Date) string {
	return string(person) + "/" + string(day)
}

// digestChanged redraws in a job of its own, so that a burst of reports costs few updates.
// A redraw reads every member, so a large team's are debounced.
func (t tx) digestChanged(days workday.Days) {
	if days.Single() {
		last, _ := syncs.Get(t, t.team.Key(), "")
		interval := time.Duration(last.Members/100) * 100 * time.Millisecond
		digestTask.At(t.step, t.team.Key(), days.String(), t.step.Now.Truncate(interval).Add(interval), days.First)
	}
}

func (t tx) redrawDay(day workday.Date) {
	if day == "" {
		for row := range t.Scan(string(posts), t.team.Key(), store.Range{Reverse: true}) {
			if days := parsePosting(row.ID).Days; days.Single() {
				day = days.First
				break
			}
		}
	}
	if day == "" {
		return
	}
	for name := range bot.Placements(t, t.team.Key(), store.Range{Prefix: digestPrefix + string(day)}) {
		if !strings.Contains(name, "..") {
			t.step.Send(t.in(name).digestMessage(workday.Only(day)))
		}
	}
}

// redrawMornings redraws the morning digests that show a person's report of a day.
func (t tx) redrawMornings(author work.Member, day workday.Date) {
	last := min(author.NextWorkday(day.Add(1), 1), day.Add(engine.LateDays))
	for name := range bot.Placements(t, t.team.Key(), store.Range{From: morningName(day.Add(1)), To: morningName(last.Add(1))}) {
		t.redraw(name)
	}
}

// redraw brings a digest up to date in the background, and removes a post whose report is gone.
func (t tx) redraw(name string) {
	there := t.in(name)
	kind, rest, _ := strings.Cut(name, "/")
	days, _, _ := strings.Cut(rest, "@")
	message, show := there.message(name, chat.Card{}), t.step.Refresh
	switch kind + "/" {
	case postPrefix:
		show = t.step.Remove
	case digestPrefix:
		message = there.digestMessage(workday.ParseDays(days))
	default:
		message, _ = there.morningMessage(workday.Date(days))
	}
	message.Background = true
	show(message)
}

// redrawAll redraws the chosen ones of all teams' messages whose names have a prefix, a step each.
func redrawAll(ctx context.Context, e *engine.Engine, prefix string, chosen func(name string, about []string) bool) error {
	type target struct {
		team work.Team
		name string
	}
	var found []target
	err := e.Bot.Store.View(ctx, func(r store.Reader) error {
		for _, team := range slices.Concat(e.Org.Teams, e.Org.Former) {
			for name, p := range bot.Placements(r, team.Key(), store.Range{Prefix: prefix, Reverse: true}) {
				if chosen(name, p.About) {
					found = append(found, target{team, name})
				}
			}
		}
		return nil
	})
	for _, at := range found {
		if err == nil {
			err = e.Bot.Update(ctx, at.team.Key(), func(s *bot.Step) { tx{viewOf(e, s, at.team), s}.redraw(at.name) })
		}
	}
	return err
}
