package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/store/bolt"
)

func TestChatArchivesAReportThatTheNextRunShows(t *testing.T) {
	newUser(t)
	repo := shop(t)
	repo.Git("config", "user.email", "li@example.com")
	t.Chdir(repo.Dir)
	before := repo.Git("status", "--short", "--ignored")

	first := start(t, "/report 2026-03-10\nconfirm\n", "chat")
	out := first.exits(statusDone)
	assert.Contains(t, out, "refunds to the cart")
	assert.NotContains(t, out, "invoice")
	assert.Empty(t, first.errs.String())
	assert.Equal(t, before, repo.Git("status", "--short", "--ignored"))
	assert.FileExists(t, filepath.Join(os.Getenv("HOME"), ".local/state/daybook", bolt.FileName))

	const history = "/report history 2026-03-10\n"
	assert.Contains(t, start(t, history, "chat", "--email", "LI@example.com").exits(statusDone), "refunds")
	assert.NotContains(t, start(t, history, "chat", "--email", "mei@example.com").exits(statusDone), "refunds")
}

func TestChatSaysWhenItsStoreIsInUse(t *testing.T) {
	newUser(t)
	db, err := bolt.Open("mine", time.Now)
	require.NoError(t, err)
	defer db.Close()
	p := daybook(t, "chat", "--data", "mine", "--notes", ".")
	p.exits(statusFailed)
	assert.Regexp(t, "in use.*--data", p.errs.String())
}
