package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/e2e/fakemodel"
	"daybook/e2e/scenario"
	"daybook/flows/inspect"
	"daybook/store"
)

// traceOn follows the id that a card shows.
func traceOn(w *scenario.World, card scenario.Card) inspect.Timeline {
	w.Helper()
	id := regexp.MustCompile(`Trace id: (\w+)`).FindStringSubmatch(card.Text)
	require.NotNil(w, id, card.Text)
	found := inspected(w, func(r store.Reader) []inspect.Timeline { return inspect.Find(r, w.Now(), id[1]) })
	require.Len(w, found, 1)
	return found[0]
}

func runsToday(w *scenario.World, p *scenario.Person) []inspect.Timeline {
	today := workday.Only(workday.DateOf(w.Now().In(w.Zone)))
	return inspected(w, func(r store.Reader) []inspect.Timeline {
		return inspect.OfDays(r, w.Now(), p.ID, today, w.Flows.SpanOfDays(r, p.ID, today))
	})
}

// told is what the timelines say without --text.
func told(timelines ...inspect.Timeline) string {
	var lines strings.Builder
	for _, t := range timelines {
		for _, e := range t.WithoutText().Events {
			fmt.Fprintln(&lines, e.Stage, e.Name, e.Details(), e.Text)
		}
	}
	return lines.String()
}

func TestReplayRepeatsADraftAndSendsNothing(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		model := w.UseModel()
		model.Next(fakemodel.Say(`{"summary":"","done":[{"text":"Fixed 47 redirect loops","refs":["e1"]}],"plan":[],"blockers":[]}`))
		mei, _ := administered(w)
		mei.Says("/report")
		mei.Sees("redirect loop").Without("47")
		runs := runsToday(w, mei)
		run := runs[len(runs)-1]
		require.Regexp(w, `(?s)prompt draft.*reply .*verdict .*rejected.*prompt .*verdict .*passed.*drafted 2026-03-10 model`, told(run))

		calls := len(model.Requests())
		replayed, err := run.Replay(w.Context(), w.Config.Drafter, false)
		require.NoError(w, err)
		require.True(w, replayed[0].Same, replayed[0].Lines)
		require.Equal(w, work.ModeModel, replayed[0].Now)
		require.Len(w, model.Requests(), calls)

		model.Next(fakemodel.Say(`{"summary":"","done":[{"text":"Fixed the redirect loop at login","refs":["e1"]}],"plan":[],"blockers":[]}`))
		replayed, err = run.Replay(w.Context(), w.Config.Drafter, true)
		require.NoError(w, err)
		require.False(w, replayed[0].Same)
		require.Contains(w, replayed[0].Lines, "+ done: Fixed the redirect loop at login")
		require.Equal(w, runs, runsToday(w, mei))
	})
}

func TestEachScheduledRunHasItsOwnTraceAndTheTrendOutlivesThem(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Evening)
		mei := w.Person("mei")
		w.Start()
		seen := map[string]bool{}
		for _, day := range []string{"2026-03-10", "2026-03-11"} {
			mei.Commits(day+" 10:00", "login: Fix the redirect loop of "+day)
			w.Reach(day + " 20:00")
			mei.Sees("Draft.", "redirect loop of "+day)
			if day == "2026-03-11" {
				mei.Opens("Edit").Add("Plan", "Ship refunds").Save()
				mei.Sees("Plan", "Ship refunds")
			}
			confirms(w, mei, "redirect loop of "+day)
			for _, run := range runsToday(w, mei) {
				require.False(w, seen[run.ID], told(run))
				seen[run.ID] = true
			}
		}
		measure := func() inspect.Stats {
			return inspected(w, func(r store.Reader) inspect.Stats {
				return inspect.Measure(r, workday.Span{From: w.Now().In(w.Zone).AddDate(0, 0, -14), To: w.Now()}, nil)
			})
		}
		before := measure()
		require.Equal(w, []any{2, 2, 0.5, 2}, []any{before.Drafts, before.Confirmed, *before.Unedited, before.Latency.Count})

		// The bot is down for longer than traces last, with the second day not yet tallied.
		w.Stop()
		w.SetClock("2026-04-06 07:00")
		w.Boot()
		mei.SeesNothing()
		after := measure()
		require.Zero(w, after.Confirmed)
		require.Empty(w, inspected(w, func(r store.Reader) []inspect.Timeline {
			return inspect.OfDays(r, w.Now(), mei.ID, workday.Only("2026-03-11"), workday.Span{To: w.Time("2026-03-12 05:00")})
		}))
		require.Equal(w, before.Weeks[0], after.Weeks[0])
	})
}
