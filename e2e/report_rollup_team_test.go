package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/e2e/scenario"
	"daybook/store"
)

// teamsWeek starts a world in which Mei and Sam have reported, and Li is looking at the team's week.
func teamsWeek(w *scenario.World) (mei, li *scenario.Person, card scenario.Card) {
	w.Helper()
	w.Repo.Git("remote", "add", "origin", "https://github.com/acme/shop.git")
	mei, sam, li := w.Person("mei"), w.Person("sam"), w.Person("li")
	mei.Commits("10:00", "Polish the marmalade importer")
	sam.Commits("2026-03-02 10:00", "Start the shop")
	w.Start()
	reportsOn(w, mei, 10, "Read the audit 2h\nplan: Launch in Japan\nblocked: No test cards")
	reportsOn(w, sam, 10, "Wrote the runbook 1h")
	li.Says("/report team this week")
	return mei, li, li.Sees("platform · Weekly report", "Only you can see it")
}

func TestATeamsRollupCanBeEditedAndCopied(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		_, li, card := teamsWeek(w)
		for text, name := range map[string]string{"marmalade": "Mei", "runbook": "Sam", "Japan": "Mei", "test cards": "Mei · new"} {
			line, _ := lineWith(w, card, text)
			require.Contains(w, line, name)
		}
		require.Regexp(w, "(?s)Done this week.*Time recorded: 3h.*Next week.*Open risks.*No report from Li", card.Text)
		require.Len(w, card.Links, 1)

		li.Opens("Edit").Rewrite("audit", "").Replace("the runbook", "the on-call runbook").Add("Next week", "Hire a tester").Save()
		li.Sees("on-call runbook", "Sam", "Hire a tester").Without("audit")
		li.Says("/report team this week")
		li.Sees("on-call runbook", "Hire a tester").Without("audit")
		li.Taps("Copy as text")
		text := li.Sees("platform · Weekly report", "Next week\n1. Launch in Japan (Mei)\n2. Hire a tester").Without("audit").Text
		require.Contains(w, text, "marmalade importer (Mei) "+card.Links[0])
		require.Equal(w, 2, inspected(w, func(r store.Reader) (reports int) {
			for range work.Reports.All(r) {
				reports++
			}
			return reports
		}), "it is in no one's archive")

		li.Taps("Discard my edits")
		li.Sees("Read the audit").Without("on-call", "tester")
	})
}

func TestWithdrawnWorkLeavesATeamsRollupThoughEdited(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, li, _ := teamsWeek(w)
		li.Opens("Edit").Set("Summary", "A calm week").Replace("marmalade importer", "marmalade importer again").Replace("the runbook", "the on-call runbook").Save()
		li.Sees("importer again")
		mei.Taps("Withdraw")
		mei.Sees("Withdrawn")
		w.Team.Sees("Sam").Without("marmalade")
		li.Taps("Copy as text")
		li.Sees("bringing it up to date")
		li.Sees("A calm week", "on-call runbook").Without("marmalade", "Japan", "test cards")
	})
}

func TestErasureReachesATeamsRollup(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, li, _ := teamsWeek(w)
		li.Opens("Edit").Set("Summary", "A marmalade week").Rewrite("audit", "").Replace("the runbook", "the on-call runbook").Save()
		li.Sees("A marmalade week")
		form := li.Opens("Edit")
		mei.Says("/report forget")
		mei.Sees("Erase everything")
		mei.Taps("Erase")
		mei.Sees("Erasing")
		mei.Sees("Your data is erased")
		w.Team.Sees("Sam").Without("Mei")
		require.Contains(w, form.Save(), "has changed since you opened")
		for _, text := range []string{"marmalade", "the audit", "Japan", "test cards"} {
			require.Empty(w, tablesHolding(w, text), text)
		}
		li.Says("/report team this week")
		li.Sees("on-call runbook").Without("Mei", "marmalade")
	})
}

func TestATeamsRollupClosesToSomeoneWhoLeft(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.AddTeam("research")
		_, li, card := teamsWeek(w)
		require.NoError(w, w.Screen.Join("research", "li"))
		require.NoError(w, w.Screen.Leave("platform", "li"))
		w.Settle()
		w.Team.Skips("Sam")
		li.TapsOn(card, "Copy as text")
		li.Sees("no longer read")
	})
}

func TestRollupsWithAModel(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, li, _ := teamsWeek(w)
		w.UseModel()
		w.Restart()
		li.Says("/report team this week")
		card := li.Sees("Done this week")
		line, _ := lineWith(w, card, "marmalade")
		require.Contains(w, line, "Mei")
		mei.Commits("2026-03-11 10:00", "Add refund webhooks")
		w.Reach("2026-03-11 17:00")
		mei.Says("/report this week")
		line, _ = lineWith(w, mei.Sees("Done this week", "Next week", "Japan", "Open risks").Without("without the model"), "refund webhooks")
		require.Contains(w, line, "unreported")
	})
}
