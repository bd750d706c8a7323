package e2e

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/e2e/scenario"
	"daybook/e2e/screen"
	"daybook/flows/engine"
	"daybook/flows/restore"
	"daybook/store"
)

func erases(w *scenario.World, p *scenario.Person) {
	w.Helper()
	p.Says("/report forget")
	p.Sees("Erase everything")
	p.Taps("Erase")
	p.Sees("Erasing")
	p.Sees("Your data is erased")
}

func TestReadingOthersStaysInTheAuditLogAfterAnErasure(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Sources = nil
		mei, sam := w.Person("mei"), w.Person("sam")
		w.Start()
		reportsNote(w, mei, "Wrote the runbook")
		reportsNote(w, sam, "Read the runbook")
		for _, command := range []string{"/report export", "/report export team"} {
			sam.Says(command)
			require.Contains(w, string(receivesFile(w, sam).Content), "Read the runbook")
		}
		erases(w, sam)
		w.Team.Sees("Mei").Without("Sam")
		sam.Says("/report resume")
		sam.Sees("Welcome back")
		sam.Sees("Welcome to Daybook")
		require.Equal(w, []string{"exported platform all days as md", "erased " + string(sam.ID)}, inspected(w, func(r store.Reader) (acts []string) {
			for _, entry := range engine.AuditLog.Scan(r, store.Key(sam.ID), store.Range{}) {
				acts = append(acts, entry.Action+" "+entry.Subject)
			}
			slices.SortFunc(acts, func(a, b string) int { return strings.Compare(b, a) })
			return acts
		}))
	})
}

func TestErasingOneOfTwoNamesakesLeavesTheOther(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Sources = nil
		w.Config.Org.Teams[0].MorningDigest = work.Settings{}.Effective().Schedule(work.Morning)
		first := w.Add(screen.User{Handle: "z1", Name: "张伟", Email: "z1@example.com"}, "platform")
		second := w.Add(screen.User{Handle: "z2", Name: "张伟", Email: "z2@example.com"}, "platform")
		w.Start()
		reportsNote(w, first, "Polished the marmalade")
		reportsNote(w, second, "Wrote the runbook")
		w.Reach("2026-03-11 10:00")
		w.Team.Sees("today's plans", "张伟")
		erases(w, first)
		w.Team.Sees("today's plans", "张伟", "runbook").Without("marmalade")
		w.Team.Sees("platform · Tue 10 Mar", "张伟", "runbook").Without("marmalade")
		require.NotContains(w, w.Team.Shown(), "marmalade")
		require.Empty(w, tablesHolding(w, "marmalade"))
	})
}

// takenBack has three people report, backs up, and then has one withdraw and one erase themselves.
func takenBack(w *scenario.World) (file []byte, kim *scenario.Person) {
	w.Config.Sources = nil
	mei, sam, lee, kim := w.Person("mei"), w.Person("sam"), w.Person("lee"), w.Person("kim")
	w.Start()
	reportsNote(w, mei, "Polished the marmalade")
	sam.Notes("blocked: Out of quinces")
	reportsNote(w, sam, "Stirred the quinces")
	reportsNote(w, lee, "Wrote the runbook")
	file = backedUp(w)
	w.Pass(time.Minute)
	mei.Taps("Withdraw")
	mei.Sees("Withdrawn")
	erases(w, sam)
	w.Team.Sees("runbook").Without("marmalade", "quinces")
	w.Pass(time.Minute)
	return file, kim
}

func TestARestoreWithdrawsAndErasesAgain(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		file, kim := takenBack(w)
		for range 2 { // the first restore hands on what it knew
			require.Equal(w, restore.Result{Erased: 1, Withdrawn: 1}, restores(w, file, false))
		}
		reportsNote(w, kim, "Read the runbook")
		require.Contains(w, w.Team.Messages()[0].Text, "Wrote the runbook")
		require.NotRegexp(w, "marmalade|quinces|Sam", w.Team.Shown()+exported(w.T, w.Flows))
		require.Empty(w, tablesHolding(w, "quinces"))
	})
}

func TestARestoreWithNoStoreToAskPostsNoRestoredText(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		file, kim := takenBack(w)
		w.LoseStore()
		require.True(w, restores(w, file, false).Unverified)
		w.Pass(time.Minute)
		reportsNote(w, kim, "Read the runbook")
		require.Contains(w, w.Team.Messages()[0].Text, "Read the runbook")
		require.NotRegexp(w, "marmalade|quinces", w.Team.Shown())
		require.Contains(w, w.Team.Shown(), "Wrote the runbook", "the post that stood still stands")
	})
}
