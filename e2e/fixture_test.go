package e2e

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/e2e/scenario"
	"daybook/e2e/screen"
	"daybook/store"
	"daybook/store/backup"
	"daybook/store/bolt"
)

// fixtureOffice arranges the people of every fixture.
func fixtureOffice(w *scenario.World) (mei, li *scenario.Person) {
	w.Schedule(work.Morning, work.Evening)
	w.Config.Sources = nil
	return w.Person("mei"), w.Add(screen.User{Handle: "li", Name: "李雷", Email: "li@example.com"}, "platform")
}

// TestWriteFixture is run by `make fixture`.
func TestWriteFixture(t *testing.T) {
	folder := os.Getenv("DAYBOOK_FIXTURE")
	if folder == "" {
		t.Skip("make fixture runs this")
	}
	scenario.Run(t, func(w *scenario.World) {
		sources := w.Config.Sources
		mei, li := fixtureOffice(w)
		w.Config.Sources = sources
		w.UseModel()
		mei.Commits("10:00", "Fix the redirect loop")
		li.Commits("11:00", "修复退款页面")
		w.Start()
		mei.Says("/checkin")
		archives(w, mei, "Reviewed the runbook 2h #ops\nplan: Ship refunds\nblocked: No staging key")
		li.Says("/checkin 整理了接口文档")
		li.News()
		w.Reach("18:05") // his draft is left in review
		w.Team.News()
		mei.News()
		li.News()
		files := map[string][]byte{"daybook.backup": backedUp(w), "export.json": []byte(exported(w.T, w.Flows))}
		w.Stop()
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, _ = io.WriteString(packer, storeFile(w))
		require.NoError(w, packer.Close())
		files[bolt.FileName+".gz"] = packed.Bytes()
		require.NoError(w, os.MkdirAll(folder, 0o755))
		for name, content := range files {
			require.NoError(w, os.WriteFile(filepath.Join(folder, name), content, 0o644))
		}
	}, scenario.Only("a fixture is one bbolt file", scenario.Terminal))
}

func TestEarlierVersionsStoresStillWork(t *testing.T) {
	folders, _ := filepath.Glob("testdata/stores/*")
	require.NotEmpty(t, folders)
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			scenario.Run(t, func(w *scenario.World) { playFixture(w, folder) }, scenario.Only("the fixtures' people are on the terminal", scenario.Terminal))
		})
	}
}

func playFixture(w *scenario.World, folder string) {
	read := func(name string) []byte {
		content, err := os.ReadFile(filepath.Join(folder, name))
		require.NoError(w, err)
		return content
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(read(bolt.FileName + ".gz")))
	require.NoError(w, err)
	file, err := io.ReadAll(unpacked)
	require.NoError(w, err)
	dir := w.TempDir()
	require.NoError(w, os.WriteFile(filepath.Join(dir, bolt.FileName), file, 0o600))
	db, err := bolt.Open(dir, w.Now)
	require.NoError(w, err)
	defer db.Close()
	var whole bytes.Buffer
	opened, err := backup.Write(w.Context(), db, &whole, time.Now())
	require.NoError(w, err)
	saved, err := backup.Verify(w.Context(), bytes.NewReader(read("daybook.backup")))
	require.NoError(w, err)
	require.Equal(w, []int{saved.Rows, saved.Jobs}, []int{opened.Rows, opened.Jobs})

	mei, li := fixtureOffice(w)
	w.SetClock("18:05")
	for _, file := range [][]byte{read("daybook.backup"), whole.Bytes()} {
		restores(w, file, true)
		require.JSONEq(w, string(read("export.json")), exported(w.T, w.Flows))
	}
	w.Reach("2026-03-11 09:30")
	mei.Sees("Ship refunds", "No staging key")
	li.News()
	li.Says("/report yesterday")
	li.Sees("整理了接口文档")
	li.Taps("Confirm")
	li.Sees("Confirmed and shared")
	w.Reach("2026-03-16 10:00") // every timer fires, and pruning reads what is left
	require.NoError(w, w.Store.View(w.Context(), func(r store.Reader) error {
		for job := range r.Jobs(store.Failed, store.NeedsOperator) {
			w.Errorf("%s failed: %s", job.ID, job.Error)
		}
		return nil
	}))
	for _, viewer := range []*scenario.Viewer{mei.Viewer, li.Viewer, w.Team} {
		viewer.News()
	}
}
