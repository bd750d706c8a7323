package main

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/e2e/fakemodel"
	"daybook/e2e/fakeslack"
	"daybook/flows/engine"
	"daybook/flows/inspect"
)

func TestOperatorCommandsAnswerAlikeServingAndStopped(t *testing.T) {
	o, model := newOffice(t, fakeslack.Options{}), fakemodel.New(t)
	// Too long for a socket's address, and with what a crash leaves behind.
	dir := strings.Repeat("long/", 30) + "data"
	writeFile(t, filepath.Join(dir, "daybook.control", "socket"), "")
	writeFile(t, "daybook.yaml", o.config+fmt.Sprintf("store: %s\nlisten: localhost:0\nmetrics: 127.0.0.1:0\nmodel: {url: %q, name: %s, price_in: 2, price_out: 8}", dir, model.URL, fakemodel.Name))
	p := daybook(t, "serve")
	site, monitor := "http://"+p.prints(`listen=(\S+)\n`), "http://"+p.prints(`metrics=(\S+)\n`)
	_, err := o.slack.Tap("mei", asks(t, p, o.slack), "Confirm")
	require.NoError(t, err)
	sees(t, p, o.slack, "web", "the invoice")
	eventually(t, func() bool { return daybook(t, "jobs", "--json").exits(statusDone) == "[]\n" })
	confirmed := decoded[[]engine.AuditEntry](t, daybook(t, "audit", "--json").exits(statusDone))[0]
	mei := confirmed.Who

	folder, err := os.Stat(filepath.Join(dir, "daybook.control"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o700), folder.Mode().Perm())
	get := func(url string, status int) string {
		response, err := http.Get(url)
		require.NoError(t, err)
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		assert.Equal(t, status, response.StatusCode, url)
		return string(body)
	}
	get(site+"/metrics", http.StatusNotFound)
	get(site+"/readyz", http.StatusOK)
	metrics := get(monitor+"/metrics", http.StatusOK)
	assert.Contains(t, metrics, "daybook_people 2\n")
	assert.Contains(t, metrics, `daybook_quota_limit_calls{platform="feishu"} 10000`)
	assert.NotRegexp(t, "(?i)mei|invoice|"+mei, metrics)

	answers := func(bot string) string {
		assert.Equal(t, bot, decoded[statusReport](t, daybook(t, "status", "--json").exits(statusDone)).Bot)
		plain := daybook(t, "trace", "--person", mei).exits(statusDone)
		assert.Regexp(t, `(?s)trigger +said.*source.*evidence 1.*model.*tokens.*verdict.*drafted.*delivery.*archived`, plain)
		assert.NotContains(t, plain+daybook(t, "trace", "--person", mei, "--json").exits(statusDone), "invoice")
		text, replay := daybook(t, "trace", "--person", mei, "--text").exits(statusDone), daybook(t, "trace", "--person", mei, "--replay").exits(statusDone)
		assert.Contains(t, text, "invoice")
		assert.Contains(t, replay, "The draft is the same")
		stats := decoded[inspect.Stats](t, daybook(t, "stats", "--json").exits(statusDone))
		assert.Equal(t, 1, stats.Confirmed)
		assert.InDelta(t, float64(2*stats.Models[0].TokensIn+8*stats.Models[0].TokensOut)/1e6, *stats.CostPerReport, 1e-12)
		assert.Positive(t, stats.Quotas[0].Used)
		daybook(t, "stats", "--html", bot+".html").exits(statusDone)
		assert.Contains(t, readFile(t, bot+".html"), "<svg")
		for args, why := range map[string]string{
			"trace abc": "no trace has the id", "trace": "give either", "reset nobody": "nobody has", "reset mei@example.com": "several people",
			"jobs retry nothing": "no such job", "jobs cancel": "give either", "stats --days 99": "from 1 to 14", "audit --day never": "--day",
			"status --data absent": "holds no store",
		} {
			refusal := daybook(t, strings.Fields(args)...)
			refusal.exits(statusRefused)
			assert.Contains(t, refusal.errs.String(), why, args)
		}
		assert.Contains(t, daybook(t, "jobs", "--all").exits(statusDone), "routine/"+mei+"/evening")
		return daybook(t, "trace", confirmed.Trace).exits(statusDone)
	}
	serving := answers("running")
	p.terminate()
	p.exits(statusDone)
	assert.NoDirExists(t, filepath.Join(dir, "daybook.control"))
	assert.Equal(t, serving, answers("stopped"))
	assert.NoDirExists(t, "absent")

	var actions []string
	for _, entry := range decoded[[]engine.AuditEntry](t, daybook(t, "audit", "--person", mei, "--json").exits(statusDone)) {
		actions = append(actions, entry.Action)
	}
	assert.Equal(t, []string{"confirm", "trace.text", "trace.replay", "trace.text", "trace.replay"}, actions)
}

func TestOperatorCommandsFindTheTerminalsStore(t *testing.T) {
	newUser(t)
	chat := []string{"chat", "--repo", shop(t).Dir, "--email", "li@example.com"}
	start(t, "/checkin Read \x1b[2J the spec\n/report\ncancel\n", chat...).exits(statusDone)
	assert.Contains(t, daybook(t, "reset", "li@example.com").exits(statusDone), "was cancelled, now review; lines kept: 1")
	assert.NotContains(t, daybook(t, "trace", "--person", "li@example.com", "--text").exits(statusDone), "\x1b")
	assert.Contains(t, start(t, "", chat...).exits(statusDone), "the spec")
}
