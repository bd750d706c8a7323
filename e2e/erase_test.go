package e2e

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/e2e/scenario"
	"daybook/e2e/screen"
	"daybook/flows/erase"
	"daybook/store"
	"daybook/store/bolt/bolttest"
)

func TestForgetLeavesNothingOfAPerson(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.UseModel()
		w.Config.Org.Teams[0].Lead = work.Names{"sam@example.com"}
		w.Config.Org.Teams[0].MorningDigest = work.Settings{}.Effective().Schedule(work.Morning)
		ada := w.Add(screen.User{Handle: "a1", Name: "Quillon Vex", Email: "qvex@example.com"}, "platform")
		sam := w.Person("sam")
		ada.Commits("10:00", "Polish the marmalade importer")
		w.Start()
		ada.Notes("plan: marmalade rollout\nblocked: no marmalade key")
		reportsNote(w, ada, "整理了鹦鹉螺文档")
		sam.Notes("blocked: waiting on legal")
		sam.Commits("11:00", "Draft the contract")
		reportsNote(w, sam, "Read the contract")
		for _, text := range []string{"/report team", "/report team this week", "/report history team marmalade"} {
			sam.Says(text)
			sam.Sees("marmalade")
		}
		sam.Says("/report export team")
		require.Contains(w, string(receivesFile(w, sam).Content), "marmalade")
		w.Reach("2026-03-13 11:00")
		sam.Sees("Quillon Vex has been blocked")
		w.Team.Sees("today's plans", "Quillon Vex", "marmalade rollout")
		secrets := []string{"marmalade", "鹦鹉螺", "Quillon", "qvex@"}

		ada.Says("/report forget")
		ada.Sees("Erase everything")
		ada.Taps("Keep my data")
		ada.Sees("Nothing was erased")
		erases(w, ada)
		w.Team.Sees("platform · Tue 10 Mar", "waiting on legal").Without(secrets...)
		w.Team.Sees("waiting on legal", "today's plans").Without(secrets...)
		if w.Stage == scenario.Feishu {
			w.Team.Sees("—") // a post too old to recall is blanked
		}

		w.Schedule(work.Routines()...)
		w.Restart()
		ada.Says("more marmalade")
		ada.Sees("keep nothing")
		w.Reach("2026-03-16 19:00")
		sam.SeesInParts("Your day", "waiting on legal")
		unpacked, err := gzip.NewReader(bytes.NewReader(backedUp(w)))
		require.NoError(w, err)
		dump, err := io.ReadAll(unpacked)
		require.NoError(w, err)
		require.Contains(w, string(dump), "waiting on legal")
		places := map[string]string{"the channel": w.Team.Shown(), "a backup": string(dump)}
		if w.Stage != scenario.Postgres {
			places["the store's file"] = bolttest.FileText(w.T, w.StoreFile)
		}
		for place, content := range places {
			for _, secret := range secrets {
				if at := strings.Index(content, secret); at >= 0 {
					w.Errorf("%s holds %q", place, content[max(at-300, 0):min(at+50, len(content))])
				}
			}
		}

		ada.Says("/report resume")
		ada.Sees("Welcome back")
		sam.Says("/report pause")
		sam.Sees("paused")
		w.Reach("2026-03-17 09:01")
		ada.Sees("Welcome to Daybook")
		ada.Says("/report history")
		ada.Sees("No confirmed reports")
	})
}

func TestForgetNeverRepostsAnOldDigestAndOldButtonsEraseNothing(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Sources = nil
		mei, sam := w.Person("mei"), w.Person("sam")
		w.Start()
		reportsNote(w, mei, "Wrote the runbook")
		reportsNote(w, sam, "Read the runbook")
		sam.Says("/report forget")
		sam.Sees("Erase everything")
		w.Pass(time.Hour)
		sam.Taps("Erase")
		sam.Sees("expired")
		w.SetClock("2026-04-10 17:00")
		require.NoError(w, erase.Person(w.Context(), w.Flows, mei.ID, "operator:root"))
		w.Settle()
		w.Team.SeesNothing() // Feishu lets nothing that old be changed
		mei.Sees("too old for me to remove")
		require.NotContains(w, exported(w.T, w.Flows), "Wrote")
		require.Contains(w, exported(w.T, w.Flows), "Read")
	}, scenario.Only("only Feishu limits how old a changed message may be", scenario.Feishu))
}

// crashing is a store that takes only so many more updates.
type crashing struct {
	store.Store
	left int
}

func (c *crashing) Update(ctx context.Context, key store.Key, fn func(store.Tx) error) error {
	if c.left--; c.left < 0 {
		return errors.New("power cut")
	}
	return c.Store.Update(ctx, key, fn)
}

func TestAnErasureCutShortAnywhereEndsAtTheNextStart(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Sources = nil
		w.Start()
		for updates, finished := 1, false; !finished; updates++ {
			p := w.Person(fmt.Sprint("quillon", updates))
			p.Sees("Welcome to Daybook")
			reportsNote(w, p, "Polished the marmalade")
			w.OnStart = func() {
				dying := w.Engine(bot.New(&crashing{w.Store, updates}, w.Now, w.Log))
				finished = erase.Person(w.Context(), dying, p.ID, "operator:root") == nil
			}
			w.Restart()
			w.OnStart = nil
			w.Restart()
			w.Team.Sees("platform ·").Without("marmalade")
			require.NotRegexp(w, "marmalade|Quillon", w.Team.Shown()+bolttest.FileText(w.T, w.StoreFile), "after %d updates", updates)
		}
	}, scenario.Only("restarts twice for each update of an erasure, and reads the bbolt file", scenario.Terminal))
}

func TestANewPostGoesAheadOfAnErasuresRedraws(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Sources = nil
		mei, sam := w.Person("mei"), w.Person("sam")
		w.Start()
		const days = 8
		for day := range (workday.Days{First: "2026-03-10", Last: workday.Date("2026-03-10").Add(days - 1)}).Each() {
			w.SetClock(string(day) + " 17:00")
			reportsNote(w, mei, "Polished the marmalade")
		}
		sam.Notes("Wrote the runbook")
		sam.Says("/report")
		sam.Sees("Wrote the runbook")

		// The channel's first call hangs until the erasure and the new post are both waiting.
		var calls []string
		var gate sync.Mutex
		gate.Lock()
		w.Stop()
		w.BeforeCall = func(card chat.Card) {
			if card.Title == "" || !strings.HasPrefix(card.Title, "platform") && card.Title != sam.Name {
				return
			}
			gate.Lock()
			defer gate.Unlock()
			calls = append(calls, card.Title)
		}
		w.Boot()
		w.While(func() {
			require.NoError(w, erase.Person(w.Context(), w.Flows, mei.ID, "operator:root"))
			sam.Taps("Confirm")
			sam.Sees("Confirmed and shared")
			require.Eventually(w, func() bool { return slices.Contains(tablesHolding(w, "2026-03-17/"+string(sam.ID)), "outbox") }, time.Minute, time.Millisecond)
			gate.Unlock()
		})
		require.Greater(w, len(calls), days)
		require.Contains(w, calls[:3], sam.Name, "only the call under way and the post's own digest come first")
		w.Team.SeesPost(sam, "Wrote the runbook")
		for range days - 1 {
			w.Team.Sees("platform ·").Without("marmalade")
		}
	}, scenario.Only("holds up the terminal's calls", scenario.Terminal, scenario.Postgres))
}
