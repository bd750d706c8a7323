package e2e

import (
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/e2e/scenario"
	"daybook/store"
)

func TestAConfirmedLineIsKeptOnce(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := startWithoutSources(w)
		mei.Notes("Wrote the runbook")
		reportsNote(w, mei, "Polish the marmalade")
		mei.Taps("Amend")
		mei.Sees("marmalade")
		mei.Opens("Edit").Replace("Wrote the runbook", "Wrote the handbook").Save()
		mei.Sees("handbook")
		confirms(w, mei, "handbook", "marmalade")
		w.Reach("2026-04-12 12:00")
		require.Equal(w, []string{"reports"}, tablesHolding(w, `"Polish the marmalade"`))
		editions := inspected(w, func(r store.Reader) []work.Report {
			return work.Editions(r, store.Key(mei.ID), workday.Only("2026-03-10"))
		})
		require.Len(w, editions, 2)
		for i, first := range []string{"Wrote the runbook", "Wrote the handbook"} {
			require.Equal(w, []string{first, "Polish the marmalade"}, []string{editions[i].Lines[0].Text, editions[i].Lines[1].Text})
		}

		mei.Says("/report 2026-03-10")
		mei.TapsOn(mei.Sees("handbook", "marmalade"), "Withdraw")
		mei.Sees("Withdrawn")
		if w.Stage == scenario.Feishu {
			mei.Sees("too old for me to remove")
		} else {
			w.Team.Sees("platform ·").Without("marmalade")
			require.Len(w, w.Team.Messages(), 1, "the post is found without its card")
		}
		mei.Taps("Start again")
		mei.Sees("handbook", "marmalade")
		mei.Taps("Cancel")
		mei.Sees("Cancelled")
		mei.Taps("Start again")
		mei.Sees("handbook", "marmalade")
	})
}

func TestLateNotesGrowTheArchiveInStepWithThemselves(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := startWithoutSources(w)
		reportsNote(w, mei, "Wrote the runbook")
		sizeAfter := func(notes int) (size int) {
			for i := range notes {
				text := fmt.Sprintf("Late work %d of %d", i, notes)
				mei.Notes(text)
				mei.TapsOn(mei.Sees("Not yet in your report", text), "Add to Tue 10 Mar")
				mei.Sees("Added to your report")
				mei.Sees("Confirmed and shared", text)
				w.Team.SeesPost(mei, text)
			}
			return inspected(w, func(r store.Reader) int {
				for row := range r.Scan(string(work.Revisions), "", store.Range{}) {
					size += len(row.Value)
				}
				return size
			})
		}
		small := sizeAfter(5)
		require.Less(w, sizeAfter(15), 5*small)
	}, scenario.Only("it measures rows, which are the same everywhere", scenario.Terminal))
}

func TestKeepReportsEndsTheArchive(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.OnStart = func() { w.Bot.Retention[work.KeepReports] = 60 * 24 * time.Hour }
		mei := startWithoutSources(w)
		reportsNote(w, mei, "Polished the marmalade")
		w.SetClock("2026-04-20 17:00")
		reportsNote(w, mei, "Wrote the runbook")
		w.SetClock("2026-05-11 17:00")
		w.Pass(25 * time.Hour)
		require.Empty(w, tablesHolding(w, "marmalade"))
		require.Subset(w, []string{"totals"}, tablesHolding(w, "2026-03-10"))
		mei.Says("/report history")
		mei.Sees("runbook").Without("marmalade")
		require.Contains(w, w.Team.Shown(), "marmalade", "what was posted stays in the channel")
	})
}

func TestKeepReportsAgesARollupByItsLastDay(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.OnStart = func() { w.Bot.Retention[work.KeepReports] = 60 * 24 * time.Hour }
		mei := startWithoutSources(w)
		reportsNote(w, mei, "Polished the marmalade")
		mei.Says("/report 2026-01-01..2026-03-10")
		mei.Sees("marmalade")
		mei.Taps("Confirm")
		mei.Sees("Confirmed and shared")
		w.Team.Sees("Roll-up", "in the thread")
		w.Team.Sees("Mei", "marmalade")
		w.Pass(25 * time.Hour)
		require.Subset(w, tablesHolding(w, "2026-01-01..2026-03-10"), []string{"reports", "drafts", "posts"})
		w.SetClock("2026-05-11 17:00")
		w.Pass(25 * time.Hour)
		require.Empty(w, tablesHolding(w, "2026-01-01..2026-03-10"))
	})
}

func TestAnOpenBlockerOutlivesKeepReports(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.OnStart = func() { w.Bot.Retention[work.KeepReports] = 60 * 24 * time.Hour }
		mei := startWithoutSources(w)
		mei.Notes("blocked: Out of quinces")
		reportsNote(w, mei, "Wrote the runbook")
		w.SetClock("2026-05-11 17:00")
		w.Pass(25 * time.Hour)
		require.Equal(w, []string{"blockers"}, tablesHolding(w, "quinces"))
	})
}

func TestEveryTableDeclaresItsPolicyAndIsDocumented(t *testing.T) {
	doc, err := os.ReadFile("../docs/architecture.md")
	require.NoError(t, err)
	for _, table := range store.Declared() {
		expires := table.Keep.For > 0 || table.Keep.Setting != ""
		assert.NotEmpty(t, table.Owner, "%s has no owner", table.Name)
		assert.NotZero(t, table.Keep, "%s does not say how long its rows last", table.Name)
		assert.NotEmpty(t, table.Erase, "%s does not say what erasure does", table.Name)
		assert.Equal(t, expires, table.Age.Before != nil || table.Age.Of != nil, "%s needs an age if, and only if, it expires", table.Name)
		assert.False(t, table.Owner == store.Person && table.Erase == store.Impersonal, "%s is a person's", table.Name)
		assert.True(t, bytes.Contains(doc, []byte("`"+table.Name+"`")), "docs/architecture.md does not list %s", table.Name)
	}
}

func TestATaskMustDeclareWhetherItSendsAMessage(t *testing.T) {
	b := bot.New(nil, time.Now, slog.New(slog.DiscardHandler))
	assert.Panics(t, func() { bot.Task[bot.None]("undeclared").Step(b, func(*bot.Step, bot.None) {}) })
}
