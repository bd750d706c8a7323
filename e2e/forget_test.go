package e2e

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot"
	"daybook/bot/work"
	"daybook/e2e/scenario"
	"daybook/e2e/screen"
	"daybook/flows/erase"
	"daybook/store"
	"daybook/store/bolt"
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
		archives(w, ada, "整理了鹦鹉螺文档\nplan: marmalade rollout\nblocked: no marmalade key")
		archives(w, sam, "blocked: waiting on legal")
		for _, text := range []string{"/report team", "/report team this week", "/report history team marmalade", "/report export team"} {
			sam.Says(text)
			sam.News()
		}
		w.Reach("2026-03-13 11:00")
		sam.Sees("Quillon Vex has been blocked")
		require.Contains(w, w.Team.Shown(), "today's plans")
		w.Team.News()
		secrets := []string{"marmalade", "鹦鹉螺", "Quillon", "qvex@"}

		ada.Says("/report forget")
		ada.Sees("Erase everything")
		ada.Taps("Keep my data")
		ada.Sees("Nothing was erased")
		ada.Says("/report forget")
		ada.Sees("Erase everything")
		ada.Taps("Erase")
		ada.Sees("Erasing")
		ada.Sees("Your data is erased")
		w.Team.News()
		require.Contains(w, w.Team.Shown(), "waiting on legal")

		w.Schedule(work.Routines()...)
		w.Restart()
		ada.Says("more marmalade")
		ada.Sees("keep nothing")
		w.Reach("2026-03-16 19:00")
		sam.News()
		w.Team.News()
		unpacked, err := gzip.NewReader(bytes.NewReader(backedUp(w)))
		require.NoError(w, err)
		dump, err := io.ReadAll(unpacked)
		require.NoError(w, err)
		require.Contains(w, string(dump), "waiting on legal")
		places := map[string]string{"the channel": w.Team.Shown(), "a backup": string(dump)}
		if w.Stage != scenario.Postgres {
			places["the store's file"] = storeFile(w)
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
		w.Reach("2026-03-17 09:01")
		ada.Sees("Welcome to Daybook")
		ada.News()
		sam.News()
		w.Team.News()
		ada.Says("/report history")
		ada.Sees("No confirmed reports")
	})
}

// storeFile reads the world's bbolt file, which is in one of the test's folders.
func storeFile(w *scenario.World) string {
	paths, _ := filepath.Glob(filepath.Join(filepath.Dir(w.TempDir()), "*", "data", bolt.FileName))
	require.Len(w, paths, 1)
	content, err := os.ReadFile(paths[0])
	require.NoError(w, err)
	return string(content)
}

func TestForgetNeverRepostsAnOldDigestAndOldButtonsEraseNothing(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, sam := w.Person("mei"), w.Person("sam")
		w.Start()
		archives(w, mei, "Wrote the runbook")
		archives(w, sam, "Read the runbook")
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
		w.Start()
		for updates, finished := 1, false; !finished; updates++ {
			p := w.Person(fmt.Sprint("quillon", updates))
			archives(w, p, "Polished the marmalade")
			w.OnStart = func() {
				dying := w.Engine(bot.New(&crashing{w.Store, updates}, w.Now, w.Log))
				finished = erase.Person(w.Context(), dying, p.ID, "operator:root") == nil
			}
			w.Restart()
			w.OnStart = nil
			w.Restart()
			w.Team.News()
			require.NotRegexp(w, "marmalade|Quillon", w.Team.Shown()+storeFile(w), "after %d updates", updates)
		}
	}, scenario.Only("restarts twice for each update of an erasure, and reads the bbolt file", scenario.Terminal))
}
