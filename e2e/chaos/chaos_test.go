//go:build chaos

// Package chaos keeps people at work on the built binary while everything
// round it fails, and then checks the promises in docs/guarantees.md.
package chaos

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/store/postgres/pgtest"
)

var seed = flag.Uint64("seed", 1, "decides what people do and what goes wrong; the scheduler still decides how they interleave")

var database = pgtest.Server{Durable: true}

func TestMain(m *testing.M) {
	defer database.Stop()
	m.Run()
}

// size picks by -short, under which the tests also run side by side.
func size(short, full int) int {
	if testing.Short() {
		return short
	}
	return full
}

func TestKillsOnOneFile(t *testing.T) {
	if testing.Short() {
		t.Parallel()
	}
	o := newOffice(t, "", 1)
	assert.Empty(t, o.endure(func() { o.killAlone(size(60, 1100)) }))
}

func TestKillsOnThreeReplicas(t *testing.T) {
	if testing.Short() {
		t.Parallel()
	}
	o := newOffice(t, database.Database(t), 3)
	assert.Empty(t, o.endure(func() { o.killReplicas(size(12, 220)) }))
	if !testing.Short() {
		assert.Positive(t, o.tally.of(doubledByFreeze), "no frozen sender doubled a message, so the mend was not tried")
	}
}

// A harness that cannot fail proves nothing.
func TestDuplicatesAreFoundWithoutDeduplication(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs a second build")
	}
	o := newOffice(t, "", 1)
	program := buildWith(t, "../../bot/call.go",
		"c.outgoing.Key, c.outgoing.Tried = c.part.Key, c.part.Tried", `c.outgoing.Key = c.part.Key + time.Now().Format("05.000000")`)
	o.replicas[0].Program, o.recovery = program, 15*time.Second
	found := o.endure(func() { o.killAlone(100) })
	for _, site := range o.sites {
		count := 0
		for _, f := range found {
			if f.broken == twice && f.where[0] == site.letter {
				count++
			}
		}
		t.Logf("%s: %d findings of a message shown twice", site.name, count)
		assert.Positive(t, count, site.name)
	}
}

// buildWith makes a scratch build in which one line of one file is replaced.
func buildWith(t *testing.T, file, line, replacement string) string {
	file, err := filepath.Abs(file)
	require.NoError(t, err)
	source, err := os.ReadFile(file)
	require.NoError(t, err)
	require.Contains(t, string(source), line)
	dir := t.TempDir()
	patched, overlay, program := filepath.Join(dir, "patched.go"), filepath.Join(dir, "overlay.json"), filepath.Join(dir, "daybook")
	mapping, _ := json.Marshal(map[string]map[string]string{"Replace": {file: patched}})
	require.NoError(t, os.WriteFile(patched, []byte(strings.Replace(string(source), line, replacement, 1)), 0o600))
	require.NoError(t, os.WriteFile(overlay, mapping, 0o600))
	output, err := exec.Command("go", "build", "-ldflags=-w", "-overlay", overlay, "-o", program, "daybook/cmd/daybook").CombinedOutput()
	require.NoError(t, err, "%s", output)
	return program
}
