//go:build unix

package main

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/e2e/fakeslack"
	"daybook/store/bolt/bolttest"
)

func gunzip(t *testing.T, path string) string {
	unpacked, err := gzip.NewReader(bytes.NewReader([]byte(readFile(t, path))))
	require.NoError(t, err)
	content, err := io.ReadAll(unpacked)
	require.NoError(t, err)
	return string(content)
}

// fails runs a command that cannot do its work, and returns what it says.
func fails(t *testing.T, args ...string) string {
	t.Helper()
	p := daybook(t, args...)
	p.exits(statusFailed)
	return p.errs.String()
}

func chatIn(t *testing.T, dir, input string) *process {
	return start(t, input, "chat", "--data", dir, "--repo", shop(t).Dir, "--email", "li@example.com")
}

func TestAFormat1StoreChangesOnlyWhenABotStartsOrItsBackupIsRestored(t *testing.T) {
	released := gunzip(t, "../../e2e/testdata/stores/v1/daybook.db.gz")
	newUser(t)
	writeFile(t, "old/daybook.db", released)
	writeFile(t, "daybook.yaml", "store: old\n")
	for _, command := range []string{"status", "stats", "jobs", "audit", "export", "trace abcdefghijkl", "compact", "forget --yes mei@example.com"} {
		assert.Contains(t, fails(t, strings.Fields(command)...), "start the bot once", command)
	}
	doctor := daybook(t, "doctor")
	<-doctor.ended
	assert.Contains(t, doctor.out.String(), "older format")
	daybook(t, "backup", "before").exits(statusDone)
	assert.Contains(t, gunzip(t, "before"), `{"daybook_backup":1,`, "the older release can restore it")
	daybook(t, "restore", "before").exits(statusRefused)
	require.True(t, released == readFile(t, "old/daybook.db"), "the store has changed")

	daybook(t, "restore", "--data", "restored", "before").exits(statusDone)
	writeFile(t, "started/daybook.db", released)
	chatIn(t, "started", "").exits(statusDone)
	for _, dir := range []string{"restored", "started"} {
		assert.Contains(t, daybook(t, "export", "--data", dir).exits(statusDone), "Reviewed the runbook", dir)
		daybook(t, "backup", "--data", dir, "after").exits(statusDone)
		assert.Contains(t, gunzip(t, "after"), `{"daybook_backup":2,`, dir)
	}
	assert.NotContains(t, daybook(t, "status", "--data", "started").exits(statusDone), "daybook compact")
}

func TestAnEmptiedFileIsNoNewStore(t *testing.T) {
	newUser(t)
	chatIn(t, "mine", "/report 2026-03-10\nconfirm\n").exits(statusDone)
	daybook(t, "backup", "--data", "mine", "b").exits(statusDone)
	require.NoError(t, os.Truncate("mine/daybook.db", 0))
	p := chatIn(t, "mine", "")
	p.exits(statusFailed)
	assert.Contains(t, p.errs.String(), "daybook restore")
	assert.Contains(t, fails(t, "backup", "--data", "mine", "b"), "daybook restore")
	daybook(t, "restore", "--replace", "--data", "mine", "b").exits(statusDone)
	assert.Contains(t, daybook(t, "export", "--data", "mine").exits(statusDone), "refunds")
}

func TestWithLittleDiskTheRewriteAfterAnErasureIsPutOff(t *testing.T) {
	if bolttest.RanAlone(t) {
		return
	}
	newUser(t)
	chatIn(t, "mine", "/report 2026-03-10\nconfirm\n").exits(statusDone)
	daybook(t, "forget", "--yes", "--data", "mine", "li@example.com").exits(statusDone)
	free := bolttest.LimitFiles(t, 512<<10) // room to write within the file, but not for a second one
	chatIn(t, "mine", "/report resume\n").exits(statusDone)
	assert.Contains(t, daybook(t, "status", "--data", "mine").exits(statusDone), "room for a copy")
	daybook(t, "backup", "--data", "mine", "b").exits(statusDone)
	assert.Contains(t, fails(t, "compact", "--data", "mine"), "disk is full")
	free()
	chatIn(t, "mine", "").exits(statusDone)
	assert.NotContains(t, daybook(t, "status", "--data", "mine").exits(statusDone), "room for a copy")
	assert.False(t, strings.Contains(bolttest.FileText(t, "mine/daybook.db"), "refunds"))
}

func TestStartsOnAnEmptyFolderKeepTheRealBackupsAndTellAdmins(t *testing.T) {
	o := newOffice(t, fakeslack.Options{})
	writeFile(t, "daybook.yaml", o.config+"store: volume\nbackup: {folder: copies, keep: 1}\n")
	backups := func() []string {
		paths, _ := filepath.Glob("copies/*.backup")
		return paths
	}
	for starts := 1; starts <= 3; starts++ {
		require.NoError(t, os.RemoveAll("volume"))
		p := daybook(t, "serve")
		eventually(t, func() bool { return len(backups()) == starts }, &p.errs)
		if starts == 2 {
			sees(t, p, o.slack, "mei", "backups of another store")
		}
		p.terminate()
		p.exits(statusDone)
		// Backups are named by the second, so date this one earlier.
		require.NoError(t, os.Rename(backups()[starts-1], time.Date(2020, 1, starts, 0, 0, 0, 0, time.UTC).Format("copies/daybook-20060102T150405Z.backup")))
	}
}

func TestWithItsFolderGoneTheBotIsNotReadyAndAcknowledgesNothing(t *testing.T) {
	o := newOffice(t, fakeslack.Options{HTTP: true})
	config := strings.Replace(o.config, "app_token: "+fakeslack.AppToken, "signing_secret: "+fakeslack.SigningSecret, 1)
	writeFile(t, "daybook.yaml", "listen: 127.0.0.1:0\nstore: volume\n"+config)
	p := daybook(t, "serve")
	site := "http://" + p.prints(`listen=(\S+)\n`)
	o.slack.SetURL(site + "/slack/events")
	readiness := func() int {
		response, err := http.Get(site + "/readyz")
		require.NoError(t, err)
		response.Body.Close()
		return response.StatusCode
	}
	draft := asks(t, p, o.slack)
	require.Equal(t, http.StatusOK, readiness())

	require.NoError(t, os.Rename("volume", "elsewhere"))
	assert.Equal(t, http.StatusServiceUnavailable, readiness())
	_, err := o.slack.Tap("mei", draft, "Confirm")
	assert.ErrorContains(t, err, "500")
	p.prints("deleted or replaced")

	require.NoError(t, os.Rename("elsewhere", "volume"))
	assert.Equal(t, http.StatusOK, readiness())
	assert.Equal(t, "[]\n", daybook(t, "export", "--json").exits(statusDone))
	_, err = o.slack.Tap("mei", draft, "Confirm")
	require.NoError(t, err)
	sees(t, p, o.slack, "web", "the invoice")
}
