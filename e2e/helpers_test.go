package e2e

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/e2e/scenario"
	"daybook/store"
)

// drafted starts a world in which Mei has two commits today and is looking at her draft.
func drafted(w *scenario.World) (*scenario.Person, scenario.Card) {
	w.Helper()
	mei := w.Person("mei")
	mei.Commits("10:00", "login: Fix the redirect loop")
	mei.Commits("14:00", "billing: Add refund webhooks")
	w.Start()
	mei.Says("/report")
	return mei, mei.Sees("Daily report · Tue 10 Mar 2026", "Done", "redirect loop", "refund webhooks")
}

// startWithoutSources starts a world in which Mei reports from notes alone.
func startWithoutSources(w *scenario.World) *scenario.Person {
	w.Helper()
	w.Config.Sources = nil
	mei := w.Person("mei")
	w.Start()
	return mei
}

// confirms confirms the newest draft, and expects the team to get it with the texts.
func confirms(w *scenario.World, p *scenario.Person, texts ...string) scenario.Card {
	w.Helper()
	p.Taps("Confirm")
	p.Sees("Confirmed and shared")
	return w.Team.SeesPost(p, texts...)
}

// reportsNote has a person confirm a day's report whose only new line is a note.
func reportsNote(w *scenario.World, p *scenario.Person, note string) {
	w.Helper()
	p.Notes(note)
	p.Says("/report")
	p.Sees("Draft.", note)
	confirms(w, p, note)
}

// lineWith is the one numbered line of a card that holds the text, and its number.
func lineWith(w *scenario.World, card scenario.Card, text string) (line, number string) {
	w.Helper()
	found := regexp.MustCompile(`(?m)^\s*(\d+)\. .*`+regexp.QuoteMeta(text)+`.*$`).FindAllStringSubmatch(card.Text, -1)
	require.Len(w, found, 1, "numbered lines with %q in:\n%s", text, card.Text)
	return found[0][0], found[0][1]
}

// tablesHolding names the tables, and "jobs", in which text can be read.
func tablesHolding(w *scenario.World, text string) (tables []string) {
	require.NoError(w, w.Store.View(context.Background(), func(r store.Reader) error {
		for _, table := range r.Tables() {
			for row := range r.Scan(table, "", store.Range{}) {
				if strings.Contains(row.ID+string(row.Value), text) {
					tables = append(tables, table)
					break
				}
			}
		}
		for job := range r.Jobs() {
			if strings.Contains(string(job.Args)+job.Error, text) {
				tables = append(tables, "jobs")
			}
		}
		return nil
	}))
	return tables
}

func inspected[T any](w *scenario.World, read func(store.Reader) T) (value T) {
	w.Helper()
	require.NoError(w, w.Store.View(w.Context(), func(r store.Reader) error {
		value = read(r)
		return nil
	}))
	return value
}

func TestNoScenarioDiscardsWhatPeopleWereSent(t *testing.T) {
	discarded := regexp.MustCompile(`^\s*(_ = )?[\w.\[\]]+\.News\(\)\s*(//.*)?$`)
	paths, err := filepath.Glob("*_test.go")
	require.NoError(t, err)
	for _, path := range paths {
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		for i, line := range strings.Split(string(source), "\n") {
			if discarded.MatchString(line) {
				t.Errorf("%s:%d discards what was sent; assert on it, as with Sees or SeesPost", path, i+1)
			}
		}
	}
}
