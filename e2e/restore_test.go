package e2e

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/e2e/scenario"
	"daybook/flows/engine"
	"daybook/flows/inspect"
	"daybook/flows/restore"
	"daybook/store"
	"daybook/store/backup"
	"daybook/store/bolt"
)

func backedUp(w *scenario.World) []byte {
	var file bytes.Buffer
	_, err := backup.Write(w.Context(), w.Store, &file, w.Now())
	require.NoError(w, err)
	return file.Bytes()
}

// restores stops the bot, and starts it again on a backup that replaces its store.
func restores(w *scenario.World, file []byte, moved bool) (result restore.Result) {
	w.Helper()
	w.Stop()
	summary, err := backup.Verify(w.Context(), bytes.NewReader(file))
	require.NoError(w, err)
	before := w.OnStart
	w.OnStart = func() {
		if before != nil {
			before()
		}
		open := func() (*engine.Engine, error) {
			w.Migrate(w.Store)
			return w.Engine(w.Bot), nil
		}
		result, err = restore.Run(w.Context(), w.Store, restore.Options{From: bytes.NewReader(file), Taken: summary.Taken, Replace: true, Moved: moved, Open: open})
		require.NoError(w, err)
	}
	w.Boot()
	w.OnStart = before
	return result
}

func TestARestoredBotRepeatsNothing(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Nudge, work.Evening)
		mei := w.Person("mei")
		mei.Commits("10:00", "Fix the redirect loop")
		mei.Commits("2026-03-11 10:00", "Add refund webhooks")
		w.Start()
		w.Stop()
		var file []byte
		w.OnStart = func() { // two messages wait, and delivery has not begun
			require.NoError(w, w.Bot.Update(w.Context(), store.Key(mei.ID), func(s *bot.Step) {
				s.Send(bot.Message{Card: chat.Text("first")})
				s.Send(bot.Message{Card: chat.Text("second")})
			}))
			file = backedUp(w)
		}
		w.Boot()
		mei.Sees("first")
		mei.Sees("second")
		w.Reach("18:10")
		mei.Sees("redirect loop")

		restores(w, file, false)
		w.Reach("2026-03-11 08:00")
		mei.SeesNothing()
		w.Reach("18:10")
		mei.Sees("refund webhooks")
	})
}

func TestAMoveKeepsOutboxesAndTimers(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Evening)
		mei := w.Person("mei")
		mei.Commits("10:00", "Fix the redirect loop")
		w.Start()
		w.Stop()
		db, err := bolt.Open(w.TempDir(), w.Now)
		require.NoError(w, err)
		defer db.Close()
		w.OnStart = func() { // the copy is changed, so that the old bot sends nothing
			require.NoError(w, backup.Restore(w.Context(), db, bytes.NewReader(backedUp(w)), false, func() error { return nil }))
		}
		w.Boot()
		require.NoError(w, bot.New(db, w.Now, w.Log).Update(w.Context(), store.Key(mei.ID), func(s *bot.Step) {
			s.Send(bot.Message{Card: chat.Text("still owed")})
		}))
		var file bytes.Buffer
		_, err = backup.Write(w.Context(), db, &file, time.Now())
		require.NoError(w, err)
		w.Stop()
		w.SetClock("18:10")
		w.OnStart = nil
		restores(w, file.Bytes(), true)
		mei.Sees("still owed")
		mei.Sees("redirect loop")
	})
}

func TestABackupTakenUnderLoadRestoresToTheSameExport(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Sources = nil
		var people []*scenario.Person
		for i := range 6 {
			people = append(people, w.Person(fmt.Sprint("p", i)))
		}
		w.Start()
		for _, p := range people {
			reportsNote(w, p, "完成了 "+p.Name)
		}
		var load sync.WaitGroup
		for _, p := range people {
			load.Go(func() {
				for i := range 15 {
					_, err := w.Bot.Handle(w.Context(), chat.Event{Kind: chat.Message, From: p.ID, Text: fmt.Sprint("note ", i), CanToast: true})
					assert.NoError(w, err)
				}
			})
		}
		files := [][]byte{backedUp(w), backedUp(w), backedUp(w)}
		load.Wait()
		w.Settle()
		want := exported(w.T, w.Flows)
		require.Equal(w, len(people), strings.Count(want, `"person"`))
		for _, file := range files {
			db, err := bolt.Open(w.TempDir(), w.Now)
			require.NoError(w, err)
			require.NoError(w, backup.Restore(w.Context(), db, bytes.NewReader(file), false, func() error { return nil }))
			require.Equal(w, want, exported(w.T, w.Engine(bot.New(db, w.Now, w.Log))))
			require.NoError(w, db.Close())
		}
		for _, p := range people {
			p.SeesInParts("note 0", "note 14")
		}
	})
}

func TestScheduledBackupsRotateAndAFailureIsAnIncident(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		folder := filepath.Join(w.TempDir(), "backups")
		w.Config.Backups = engine.Backups{Folder: folder, Every: 24 * time.Hour, Keep: 2}
		w.Config.Org.Admins = work.Names{"mei@example.com"}
		mei := w.Person("mei")
		w.Start()
		w.Reach("2026-03-13 12:00")
		w.Restart()
		files, _ := filepath.Glob(filepath.Join(folder, "*"))
		require.Equal(w, []string{filepath.Join(folder, "daybook-20260311T090000Z.backup"), filepath.Join(folder, "daybook-20260312T090000Z.backup")}, files)

		next := inspected(w, func(r store.Reader) store.JobRecord { job, _ := r.Job("backup/admins"); return job })
		require.Equal(w, 24*time.Hour, next.Timeout)
		next.State = store.Running
		require.Equal(w, inspect.Running, inspect.JobOf(next, next.Changed.Add(time.Hour)).State)

		require.NoError(w, os.RemoveAll(folder))
		require.NoError(w, os.WriteFile(folder, nil, 0o600))
		w.Reach("20:30")
		require.Contains(w, told(traceOn(w, mei.Sees("scheduled backup failed", "not a directory"))), "not a directory")
		require.NoError(w, os.Remove(folder))
		w.Reach("21:30")
		mei.Sees("Backups are working again")
	})
}
