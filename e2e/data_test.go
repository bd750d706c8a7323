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
	"daybook/bot/workday"
	"daybook/e2e/scenario"
	"daybook/e2e/screen"
	"daybook/flows/archive"
	"daybook/flows/archive/export"
	"daybook/flows/engine"
	"daybook/flows/inspect"
	"daybook/flows/restore"
	"daybook/store"
	"daybook/store/backup"
	"daybook/store/bolt"
)

// archives has a person confirm a report of their notes, whatever they and the team are shown on the way.
func archives(w *scenario.World, p *scenario.Person, notes string) {
	w.Helper()
	for _, text := range []string{notes, "/report"} {
		p.News()
		p.Says(text)
	}
	p.News()
	p.Taps("Confirm")
	p.News()
	w.Team.News()
}

func receivesFile(w *scenario.World, p *scenario.Person) screen.File {
	w.Helper()
	for _, m := range p.News() {
		if m.File != nil {
			return *m.File
		}
	}
	w.Fatalf("no file arrived:\n%s", p.Shown())
	return screen.File{}
}

func backedUp(w *scenario.World) []byte {
	var file bytes.Buffer
	_, err := backup.Write(w.Context(), w.Store, &file, w.Now())
	require.NoError(w, err)
	return file.Bytes()
}

func exported(t *testing.T, f *engine.Engine) string {
	var file strings.Builder
	_, err := archive.WriteExport(t.Context(), f, archive.Export{Format: export.JSON}, &file)
	require.NoError(t, err)
	return file.String()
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

func TestExportAndSearchShowATeamOnlyItsShare(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		other := w.AddTeam("research")
		mei := w.Add(screen.User{Handle: "mei", Name: "Mei", Email: "mei@example.com"}, "platform", "research")
		sam := w.Add(screen.User{Handle: "sam", Name: "Sam", Email: "sam@example.com"}, "research")
		mei.Commits("10:00", "Rotate the zebra certificates")
		w.Start()
		mei.Says("/checkin")
		archives(w, mei, "=修复 Refund 页面")
		other.News()

		mei.Says("/report export this week csv")
		own := receivesFile(w, mei)
		require.Equal(w, "daybook-2026-03-09_2026-03-15.csv", own.Name)
		for _, text := range []string{"'=修复 Refund 页面", "zebra", "17:00"} {
			require.Contains(w, string(own.Content), text)
		}
		sam.Says("/日报 导出 团队 ＪＳＯＮ")
		shared := string(receivesFile(w, sam).Content)
		require.Contains(w, shared, "=修复 Refund 页面")
		require.NotRegexp(w, "zebra|17:00|check_in", shared)
		sam.Says("/report export team platform")
		sam.Sees("Try /report export")
		sam.Says("/report export")
		sam.Sees("no confirmed reports")

		sam.Says("/report history ｒｅｆｕｎｄ 修复")
		sam.Sees("None of your confirmed reports")
		sam.Taps("Search my teams")
		sam.Sees("Your teams' reports", "Mei", "修复 Refund 页面").Without("zebra", "17:00")
		sam.Says("/report history team zebra")
		sam.Sees("None of your teams' reports")
		sam.Says("/report history team today")
		sam.Sees("Mei", "Refund").Without("zebra")
		mei.Says("/report history team ZEBRA")
		mei.Sees("zebra")
	})
}

func TestATeamSearchPagesWithoutLossOrRepeat(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		people := []*scenario.Person{w.Person("mei"), w.Person("sam"), w.Person("lee")}
		w.Start()
		for _, day := range []string{"2026-03-10", "2026-03-11", "2026-03-20", "2026-05-04"} {
			w.SetClock(day + " 17:00")
			for i, p := range people {
				archives(w, p, fmt.Sprintf("R&D <item> %s/%d", day, i))
			}
		}
		mei := people[0]
		mei.Says("/report history team r&d <ITEM>")
		shown := mei.Sees("2026-05-04/", "2026-03-20/").Text
		for range 2 {
			mei.Taps("Older")
			shown += mei.Sees("R&D").Text
		}
		require.Equal(w, 12, strings.Count(shown, "<item> 2026"))
		for _, item := range []string{"03-10/0", "03-10/1", "03-10/2", "03-11/0", "03-20/0", "03-20/1", "03-20/2"} {
			require.Equal(w, 1, strings.Count(shown, item), item)
		}
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal, scenario.Postgres))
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
		mei.News()
	}, scenario.Only("not yet tried elsewhere", scenario.Slack, scenario.Feishu))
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
		var people []*scenario.Person
		for i := range 6 {
			people = append(people, w.Person(fmt.Sprint("p", i)))
		}
		w.Start()
		for _, p := range people {
			archives(w, p, "完成了 "+p.Email)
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
			p.News()
		}
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal, scenario.Postgres))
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
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal, scenario.Postgres))
}

func TestOnlyTheArchiveGrows(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Sources = nil
		w.Schedule(work.Morning, work.Evening)
		mei := w.Person("mei")
		w.Start()
		day := workday.Date("2026-03-10")
		rowsAfter := func(weeks int) map[string]int {
			for range weeks {
				day = day.Add(7)
				w.Reach(string(day) + " 17:00")
				archives(w, mei, "Worked on "+string(day))
			}
			rows := map[string]int{}
			require.NoError(w, w.Store.View(w.Context(), func(r store.Reader) error {
				for _, table := range r.Tables() {
					for range r.Scan(table, "", store.Range{}) {
						rows[table]++
					}
				}
				for range r.Jobs() {
					rows["jobs"]++
				}
				return nil
			}))
			return rows
		}
		before := rowsAfter(5)
		var grown []string
		for table, count := range rowsAfter(2) {
			if 5*count > 6*before[table] { // what is never pruned grows by two fifths
				grown = append(grown, table)
			}
		}
		require.Subset(w, []string{"reports", "revisions", "drafts", "notes", "checkins", "spans", "posts", "placements", "audit", "totals"}, grown)
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}
