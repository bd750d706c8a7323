package main

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/e2e/fakeslack"
	"daybook/store/bolt/bolttest"
	"daybook/store/postgres/pgtest"
)

func TestDataCommandsOnOnePersonsStore(t *testing.T) {
	newUser(t)
	start(t, "/report 2026-03-10\nconfirm\n", "chat", "--data", "mine", "--repo", shop(t).Dir, "--email", "li@example.com").exits(statusDone)
	all := daybook(t, "export", "--data", "mine", "--format", "json").exits(statusDone)
	reports := decoded[[]struct{ Person, Day string }](t, all)
	require.Equal(t, []struct{ Person, Day string }{{"li@example.com", "2026-03-10"}}, reports)
	assert.Equal(t, "[]\n", daybook(t, "export", "--data", "mine", "--json", "--day", "2026-03-11..2026-04-01").exits(statusDone))
	daybook(t, "export", "--data", "mine", "--person", "LI@example.com", "-o", "li.CSV").exits(statusDone)
	assert.Contains(t, readFile(t, "li.CSV"), "\uFEFFPerson,")

	daybook(t, "backup", "--data", "mine", "b").exits(statusDone)
	daybook(t, "backup", "--data", "mine", "b").exits(statusDone)
	info, err := os.Stat("b")
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
	writeFile(t, "cut", readFile(t, "b")[:info.Size()-3])
	require.NoError(t, errors.Join(os.Symlink("mine", "folder"), os.Symlink("mine/daybook.db", "soft"), os.Link("mine/daybook.db", "hard")))
	for _, c := range [][2]string{
		{"export --format pdf", "--format must be"},
		{"export --day someday", "--day"},
		{"export --team nobody", "no team"},
		{"export --person nobody", "nobody has"},
		{"export -o absent/x.md", "does not exist"},
		{"backup mine/daybook.db", "belongs to the store"},
		{"backup li.CSV", "is not a backup"},
		{"export -o mine/daybook.db", "belongs to the store"},
		{"export -o mine/../mine/secret.key", "belongs to the store"},
		{"export -o mine/daybook.db.new", "belongs to the store"},
		{"export -o folder/daybook.db", "belongs to the store"},
		{"export -o soft", "belongs to the store"},
		{"export -o hard", "belongs to the store"},
		{"backup folder/secret.key", "belongs to the store"},
		{"backup mine", "not a plain file"},
		{"restore b", "--replace"},
		{"restore --replace cut", "damaged or cut short"},
		{"restore --replace li.CSV", "not a Daybook backup"},
		{"forget li@example.com", "nothing was erased"},
	} {
		p := daybook(t, strings.Fields(c[0]+" --data mine")...)
		p.exits(statusRefused)
		assert.Contains(t, p.errs.String(), c[1], c[0])
	}
	assert.Equal(t, all, daybook(t, "export", "--data", "mine", "--json").exits(statusDone))

	require.True(t, strings.Contains(bolttest.FileText(t, "mine/daybook.db"), "refunds"))
	start(t, "Yes\r\n", "forget", "--data", "mine", "li@example.com").exits(statusDone)
	assert.Equal(t, "[]\n", daybook(t, "export", "--data", "mine", "--json").exits(statusDone))
	assert.Contains(t, daybook(t, "status", "--data", "mine").exits(statusDone), "daybook compact")
	assert.Regexp(t, `from [\d.]+ MiB to [\d.]+ MiB`, daybook(t, "compact", "--data", "mine").exits(statusDone))
	assert.False(t, strings.Contains(bolttest.FileText(t, "mine/daybook.db"), "refunds"))
	assert.NotContains(t, daybook(t, "status", "--data", "mine").exits(statusDone), "daybook compact")

	writeFile(t, "broken/daybook.db", strings.Repeat("x", 1<<16))
	for _, args := range []string{"--data new", "--data broken --replace"} {
		assert.Contains(t, daybook(t, strings.Fields("restore b "+args)...).exits(statusDone), "Run daybook forget for anyone who was erased since")
		assert.Equal(t, all, daybook(t, "export", "--json", "--data", strings.Fields(args)[1]).exits(statusDone))
	}
	assert.Contains(t, daybook(t, "restore", "b", "--data", "mine", "--replace").exits(statusDone), "people erased: 1")
	assert.Equal(t, "[]\n", daybook(t, "export", "--data", "mine", "--json").exits(statusDone))
	start(t, "/report forget\nerase\n", "chat", "--data", "new", "--repo", shop(t).Dir, "--email", "li@example.com").exits(statusDone)
	assert.Equal(t, "[]\n", daybook(t, "export", "--data", "new", "--json").exits(statusDone))
	aside, _ := filepath.Glob("broken/daybook.db.*")
	assert.Len(t, aside, 1)
}

func TestDataCommandsWhileServing(t *testing.T) {
	o := newOffice(t, fakeslack.Options{})
	writeFile(t, "daybook.yaml", o.config+"backup: {folder: copies}\n")
	p := daybook(t, "serve")
	_, err := o.slack.Tap("mei", asks(t, p, o.slack), "Confirm")
	require.NoError(t, err)
	sees(t, p, o.slack, "web", "Daily report")
	team := daybook(t, "export", "--team", "web", "--json").exits(statusDone)
	assert.Contains(t, team, "the invoice")
	daybook(t, "backup", "b").exits(statusDone)
	busy := daybook(t, "restore", "--replace", "b")
	busy.exits(statusFailed)
	assert.Contains(t, busy.errs.String(), "in use")
	busy = daybook(t, "compact")
	busy.exits(statusFailed)
	assert.Contains(t, busy.errs.String(), "stop the bot")

	daybook(t, "forget", "--yes", "mei@example.com").exits(statusRefused) // she is on both platforms
	daybook(t, "forget", "--yes", string(o.ids[o.slack])).exits(statusDone)
	eventually(t, func() bool {
		copies, _ := filepath.Glob("copies/*.backup")
		posts := o.slack.Messages("web")
		return len(copies) == 1 && len(posts) == 1 && !strings.Contains(posts[0].Text, "invoice")
	}, &p.errs)
	p.terminate()
	p.exits(statusDone)
	assert.NotContains(t, daybook(t, "restore", "--replace", "b").exits(statusDone), "Nothing is known")
	assert.Equal(t, "[]\n", daybook(t, "export", "--team", "web", "--json").exits(statusDone), "she stays erased")
	require.NoError(t, os.RemoveAll("data"))
	daybook(t, "restore", "b").exits(statusDone)
	assert.Equal(t, team, daybook(t, "export", "--team", "web", "--json").exits(statusDone))
}

func TestAmbiguousTeamsCanBeBackedUpAndLinked(t *testing.T) {
	o := newOffice(t, fakeslack.Options{})
	p := daybook(t, "serve")
	asks(t, p, o.slack)
	p.terminate()
	p.exits(statusDone)
	writeFile(t, "daybook.yaml", strings.NewReplacer("name: web", "name: api", "name: api", "name: web").Replace(o.config))
	daybook(t, "status").exits(statusRefused)
	daybook(t, "backup", "b").exits(statusDone)
	assert.NotContains(t, daybook(t, "link-team", "api", "--to", "web").exits(statusDone), "loses")
	assert.Contains(t, daybook(t, "audit").exits(statusDone), "backed up")
	assert.Contains(t, daybook(t, "link-team", "web", "--to", "web").exits(statusDone), "api loses its archive to web")
}

func TestNothingRewritesTheDatabaseWhileAReplicaServes(t *testing.T) {
	var database pgtest.Server
	t.Cleanup(database.Stop)
	address := database.Database(t)
	o := newOffice(t, fakeslack.Options{})
	writeFile(t, "daybook.yaml", o.config+"store: "+strconv.Quote(address)+"\n")
	p := daybook(t, "serve")
	asks(t, p, o.slack)
	daybook(t, "backup", "b").exits(statusDone)
	busy := daybook(t, "restore", "--replace", "b")
	busy.exits(statusFailed)
	assert.Contains(t, busy.errs.String(), "running replicas: 1")

	conn, err := pgx.Connect(t.Context(), address)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	tableFile := func() (path string) {
		require.NoError(t, conn.QueryRow(t.Context(), `SELECT pg_relation_filepath('daybook_rows')`).Scan(&path))
		return path
	}
	before := tableFile()
	daybook(t, "forget", "--yes", string(o.ids[o.slack])).exits(statusDone)
	eventually(t, func() bool { return strings.Contains(daybook(t, "status").exits(statusDone), "daybook compact") })
	daybook(t, "compact").exits(statusFailed)
	second := daybook(t, "serve")
	second.prints("serving")
	for _, replica := range []*process{p, second} {
		replica.terminate()
		replica.exits(statusDone)
	}
	daybook(t, "backup", "c").exits(statusDone)
	assert.Equal(t, before, tableFile())
	daybook(t, "compact").exits(statusDone)
	assert.NotEqual(t, before, tableFile())
	assert.NotContains(t, daybook(t, "status").exits(statusDone), "daybook compact")
	daybook(t, "restore", "--replace", "b").exits(statusDone)
}
