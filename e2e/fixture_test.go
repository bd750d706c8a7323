package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/e2e/scenario"
	"daybook/e2e/screen"
	"daybook/store"
	"daybook/store/backup"
	"daybook/store/bolt"
)

// fixtureOffice arranges the people of each fixture that `make fixture` writes.
func fixtureOffice(w *scenario.World) (mei, li *scenario.Person) {
	w.Schedule(work.Morning, work.Evening)
	return w.Person("mei"), w.Add(screen.User{Handle: "li", Name: "李雷", Email: "li@example.com"}, "platform")
}

// TestWriteFixture is run by `make fixture`.
func TestWriteFixture(t *testing.T) {
	folder := os.Getenv("DAYBOOK_FIXTURE")
	if folder == "" {
		t.Skip("make fixture runs this")
	}
	scenario.Run(t, func(w *scenario.World) {
		mei, li := fixtureOffice(w)
		w.UseModel()
		mei.Commits("10:00", "Fix the redirect loop")
		li.Commits("11:00", "修复退款页面")
		w.Start()
		mei.Says("/checkin")
		mei.Sees("Checked in")
		mei.Notes("plan: Ship refunds\nblocked: No staging key")
		reportsNote(w, mei, "Reviewed the runbook")
		mei.Taps("Amend")
		mei.Sees("Amendment")
		mei.Opens("Edit").Replace("Reviewed", "Rewrote").Save()
		mei.Sees("Rewrote")
		confirms(w, mei, "Rewrote the runbook")
		li.Notes("整理了接口文档")
		w.Reach("18:05")
		li.Sees("Draft.", "整理了接口文档")
		files := map[string][]byte{"daybook.backup": backedUp(w), "export.json": []byte(exported(w.T, w.Flows))}
		w.Stop()
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		file, err := os.ReadFile(w.StoreFile)
		require.NoError(w, err)
		_, _ = packer.Write(file)
		require.NoError(w, packer.Close())
		files[bolt.FileName+".gz"] = packed.Bytes()
		require.NoError(w, os.MkdirAll(folder, 0o755))
		for name, content := range files {
			require.NoError(w, os.WriteFile(filepath.Join(folder, name), content, 0o644))
		}
	}, scenario.Only("a fixture is one bbolt file", scenario.Terminal))
}

// A fixture is a folder of testdata/stores: a store, a backup and an export as some release wrote them.
type fixture string

var onTheTerminal = scenario.Only("the fixtures' people are on the terminal", scenario.Terminal, scenario.Postgres)

func (f fixture) read(w *scenario.World, name string) []byte {
	content, err := os.ReadFile(filepath.Join("testdata", "stores", string(f), name))
	require.NoError(w, err)
	if filepath.Ext(name) == ".gz" {
		unpacked, err := gzip.NewReader(bytes.NewReader(content))
		require.NoError(w, err)
		content, err = io.ReadAll(unpacked)
		require.NoError(w, err)
	}
	return content
}

func (f fixture) unpack(w *scenario.World, dir string) {
	require.NoError(w, os.MkdirAll(dir, 0o700))
	require.NoError(w, os.WriteFile(filepath.Join(dir, bolt.FileName), f.read(w, bolt.FileName+".gz"), 0o600))
}

// open gives a copy of the fixture's store, not migrated.
func (f fixture) open(w *scenario.World) store.Store {
	dir := w.TempDir()
	f.unpack(w, dir)
	db, err := bolt.Open(dir, w.Now)
	require.NoError(w, err)
	return db
}

// install makes the fixture's store the world's. PostgreSQL is given its rows and jobs as they are.
func (f fixture) install(w *scenario.World) {
	if w.Stage != scenario.Postgres {
		f.unpack(w, filepath.Dir(w.StoreFile))
		return
	}
	db := w.Open()
	defer db.Close()
	require.NoError(w, backup.Restore(w.Context(), db, bytes.NewReader(f.read(w, "daybook.backup")), false, func() error { return nil }))
}

// bothWays plays a scenario from the fixture's store and from its backup. Start runs the bot on it.
func (f fixture) bothWays(t *testing.T, play func(w *scenario.World, start func())) {
	ways := map[string]func(*scenario.World){
		"store":  func(w *scenario.World) { f.install(w); w.Boot() },
		"backup": func(w *scenario.World) { restores(w, f.read(w, "daybook.backup"), true) },
	}
	t.Parallel()
	for name, start := range ways {
		t.Run(name, func(t *testing.T) {
			scenario.Run(t, func(w *scenario.World) {
				play(w, func() {
					start(w)
					require.JSONEq(w, string(f.read(w, "export.json")), exported(w.T, w.Flows))
					requireDeclaredKeys(w)
				})
				for _, job := range inspected(w, func(r store.Reader) []store.JobRecord {
					return slices.Collect(r.Jobs(store.Failed, store.NeedsOperator))
				}) {
					w.Errorf("%s failed: %s", job.ID, job.Error)
				}
			}, onTheTerminal)
		})
	}
}

// requireDeclaredKeys fails for a row with a JSON key that its table's type would drop without a word.
func requireDeclaredKeys(w *scenario.World) {
	require.NoError(w, w.Store.View(w.Context(), func(r store.Reader) error {
		for _, table := range store.Declared() {
			for row := range r.Scan(table.Name, "", store.Range{}) {
				if table.Name == "allowances" && row.ID == "notes" {
					continue // a second type shares this table
				}
				strict := json.NewDecoder(bytes.NewReader(row.Value))
				strict.DisallowUnknownFields()
				assert.NoError(w, strict.Decode(reflect.New(table.Type).Interface()), "%s %s of %s", table.Name, row.ID, row.Key)
			}
		}
		return nil
	}))
}

func TestEachFormatsStoreStillWorks(t *testing.T) {
	t.Parallel()
	for format := 1; format <= store.Format; format++ {
		f := fixture(fmt.Sprint("v", format))
		t.Run(string(f), func(t *testing.T) {
			f.bothWays(t, func(w *scenario.World, start func()) {
				w.Config.Sources = nil
				mei, li := fixtureOffice(w)
				w.SetClock("18:05")
				start()
				w.Quiet()
				w.Reach("2026-03-11 09:30")
				mei.Sees("Ship refunds", "No staging key")
				li.Skips("Your day", "only reminder", "Daily report")
				li.Says("/report yesterday")
				li.Sees("整理了接口文档")
				li.Taps("Confirm")
				li.Sees("Confirmed and shared")
				w.Team.Sees("李雷", "整理了接口文档")
				w.Reach("18:00") // each routine has fired, and pruning has read what is left
				mei.Sees("Wed 11 Mar", "No staging key")
				li.Sees("Daily report · Wed 11 Mar")
			})
		})
	}
}
