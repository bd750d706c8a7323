package e2e

import (
	"bytes"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/e2e/scenario"
	"daybook/flows/engine"
	"daybook/flows/restore"
)

func TestAnotherStoresHistoryIsNotReplayed(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := startWithoutSources(w)
		reportsNote(w, mei, "Wrote the runbook")
		file := backedUp(w)
		w.LoseStore()
		w.Boot() // a different store, such as a trial on the new server
		mei.Sees("Welcome")
		erases(w, mei)
		require.Equal(w, restore.Result{ToCheck: []work.PersonID{mei.ID}}, restores(w, file, true))
		require.Contains(w, exported(w.T, w.Flows), "Wrote the runbook")
	})
}

func TestAnInterruptedRestoreKeepsItsHistoryWithoutReplace(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		file, _ := takenBack(w)
		w.Stop()
		w.OnStart = func() {
			o := restore.Options{From: bytes.NewReader(file), Taken: w.Now().Add(-2 * time.Minute), Replace: true}
			o.Open = func() (*engine.Engine, error) { return nil, errors.New("killed") }
			_, err := restore.Run(w.Context(), w.Store, o)
			require.Error(w, err)
			o.From, o.Replace = bytes.NewReader(file), false
			o.Open = func() (*engine.Engine, error) { return w.Engine(w.Bot), nil }
			result, err := restore.Run(w.Context(), w.Store, o)
			require.NoError(w, err)
			require.Equal(w, restore.Result{Erased: 1, Withdrawn: 1}, result)
		}
		w.Boot()
		require.NotRegexp(w, "marmalade|quinces", exported(w.T, w.Flows))
	})
}

func TestOnlyBackupsFromBeforeALostHistoryAreInDoubt(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := startWithoutSources(w)
		reportsNote(w, mei, "Wrote the runbook")
		before := backedUp(w)
		w.LoseStore()
		require.True(w, restores(w, before, false).Unverified)
		w.Pass(time.Minute)
		require.False(w, restores(w, backedUp(w), false).Unverified)
		for range 2 {
			require.True(w, restores(w, before, false).Unverified)
		}
	})
}

func TestABlockerInDoubtIsNotEscalated(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Org.Teams[0].Lead = work.Names{"sam@example.com"}
		sam := w.Person("sam")
		mei := startWithoutSources(w)
		mei.Notes("blocked: Out of quinces")
		reportsNote(w, mei, "Wrote the runbook")
		file := backedUp(w)
		w.Pass(time.Minute)
		w.LoseStore()
		require.True(w, restores(w, file, false).Unverified)
		w.Reach("2026-03-16 12:00")
		sam.SeesNothing()
	})
}

func TestALateNoteOpensAReportInDoubtForReview(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := startWithoutSources(w)
		reportsNote(w, mei, "Patched the marmalade overflow")
		file := backedUp(w)
		w.Pass(time.Minute)
		mei.Taps("Amend")
		mei.Sees("marmalade")
		mei.Opens("Edit").Replace("marmalade ", "").Save()
		mei.Sees("Patched the overflow")
		confirms(w, mei, "Patched the overflow")
		w.Pass(time.Minute)
		restores(w, file, false)
		w.Pass(time.Minute)
		mei.Notes("Wrote the runbook")
		mei.Sees("Wrote the runbook")
		mei.Taps("Add to Tue 10 Mar")
		mei.Sees("Added")
		mei.Sees("Amendment", "marmalade", "Wrote the runbook")
		require.NotContains(w, w.Team.Shown(), "marmalade")
	})
}
