package main

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/e2e/fakemodel"
	"daybook/e2e/gitrepo"
)

func titles(found gathered) (list []string) {
	for _, piece := range found.Evidence {
		list = append(list, piece.At.Format("02 15:04 ")+piece.Title)
	}
	return list
}

func TestEvidenceDefaultsToTheUsersRepositoryAddressAndZone(t *testing.T) {
	newUser(t)
	repo := shop(t)
	repo.Git("config", "user.email", "Li@Example.com")
	t.Chdir(repo.Dir)
	read := func(flags ...string) gathered {
		return decoded[gathered](t, daybook(t, append([]string{"evidence", "--json"}, flags...)...).exits(statusDone))
	}

	day := read("--day", "2026-03-10")
	assert.Equal(t, "2026-03-10T05:00:00+08:00", day.From.Format(time.RFC3339))
	assert.Equal(t, []string{"10 10:00 Add refunds to the cart", "11 02:00 Speed up search"}, titles(day))
	assert.Len(t, read("--day", "2026-03-10", "--everyone").Evidence, 3)
	assert.Len(t, read("--day", "2026-03-10", "--repo", ".", "--repo", repo.Dir).Evidence, 2)
	assert.Equal(t, []string{"11 02:00 Speed up search"}, titles(read("--day", "2026-03-10", "--hours", "22:00-06:00")))
	assert.Equal(t, []string{"10 10:00 Add refunds to the cart"}, titles(read("--from", "2026-03-10T02:00:00Z", "--to", "2026-03-11 02:00")))

	writeFile(t, "daybook.yaml", "zone: UTC\n")
	assert.Equal(t, []string{"10 18:00 Speed up search"}, titles(read("--day", "2026-03-10")))
}

func TestAnEmptyDraftHasEmptyLists(t *testing.T) {
	newUser(t)
	assert.JSONEq(t, `{"from": "2026-03-01T05:00:00+08:00", "to": "2026-03-03T05:00:00+08:00", "evidence": [], "gaps": [],
		"mode": "plain", "summary": "", "done": [], "plan": [], "blockers": []}`,
		daybook(t, "draft", "--json", "--repo", shop(t).Dir, "--email", "li@example.com", "--day", "2026-03-01 to 2026-03-02").exits(statusDone))
}

func TestDraftCitesItsEvidenceAndNamesWhatFailed(t *testing.T) {
	newUser(t)
	writeFile(t, "broken.ics", "<html>")
	args := []string{"draft", "--repo", shop(t).Dir, "--ics", "broken.ics", "--email", "mei@example.com", "--day", "2026-03-10"}

	draft := decoded[struct {
		gathered
		Done []json.RawMessage
	}](t, daybook(t, append(args, "--json")...).exits(statusDone))
	require.Len(t, draft.Done, 1)
	assert.JSONEq(t, `{"text": "Translated the invoice", "evidence": ["`+draft.Evidence[0].ID+`"], "tags": [], "minutes": 0}`, string(draft.Done[0]))
	require.Len(t, draft.Gaps, 1)
	assert.Equal(t, "calendar", draft.Gaps[0].Source)

	t.Setenv("LANG", "zh_CN.UTF-8")
	text := daybook(t, args...).exits(statusDone)
	assert.Contains(t, text, "• Translated the invoice ("+draft.Evidence[0].Ref+")")
	assert.Contains(t, text, "未能读取 calendar")
}

func TestPrintedEvidenceIsMaskedAndInert(t *testing.T) {
	newUser(t)
	repo := gitrepo.New(t)
	repo.Commit(gitrepo.Commit{At: time.Date(2026, 3, 10, 2, 0, 0, 0, time.UTC), Message: "Set password=hunter2x9 \x1b[2J"})
	text := daybook(t, "evidence", "--everyone", "--repo", repo.Dir, "--day", "2026-03-10").exits(statusDone)
	assert.Contains(t, text, "password=[masked]")
	assert.NotContains(t, text, "\x1b")
}

func TestAZoneThatCannotBeNamedIsNotGuessed(t *testing.T) {
	t.Setenv("TZ", "CST-8")
	_, err := chooseZone("")
	assert.ErrorContains(t, err, "pass --zone")
}

func TestDraftUsesTheModelInTheEnvironment(t *testing.T) {
	newUser(t)
	model := fakemodel.New(t)
	t.Setenv("DAYBOOK_MODEL_URL", model.URL)
	t.Setenv("DAYBOOK_MODEL_NAME", fakemodel.Name)
	t.Setenv("DAYBOOK_MODEL_KEY", "wrong")
	args := []string{"draft", "--json", "--repo", shop(t).Dir, "--email", "li@example.com", "--day", "2026-03-10"}

	p := daybook(t, args...)
	assert.Equal(t, work.ModePlain, decoded[drafted](t, p.exits(statusDone)).Mode)
	assert.Contains(t, p.errs.String(), "daybook doctor")

	t.Setenv("DAYBOOK_MODEL_KEY", fakemodel.Key)
	assert.Equal(t, work.ModeModel, decoded[drafted](t, daybook(t, args...).exits(statusDone)).Mode)
}

func TestARepositorysOwnConfigurationCannotNameAModel(t *testing.T) {
	newUser(t)
	repo := shop(t)
	repo.Git("config", "user.email", "li@example.com")
	t.Chdir(repo.Dir)
	writeFile(t, "daybook.yaml", "model: {url: 'http://127.0.0.1:1', name: theirs}\n")
	daybook(t, "evidence").exits(statusDone)
	repo.Git("add", "daybook.yaml")
	repo.Git("commit", "-m", "Configure")
	refusal := daybook(t, "draft")
	refusal.exits(statusRefused)
	assert.Contains(t, refusal.errs.String(), "pass --config daybook.yaml")
	daybook(t, "evidence", "--config", "daybook.yaml").exits(statusDone)
}
