//go:build bench

package bench

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/e2e/fakeslack"
)

const note = "Paired with Li on the refund flow"

// A load is what the baselines' driver reports.
type load struct {
	Acks int     `json:"acks"`
	Rate float64 `json:"acks_per_s"`
	P99  float64 `json:"p99_ms"`
}

func baselines(t *testing.T) string {
	dir := os.Getenv("BENCH_BASELINES")
	if dir == "" {
		t.Skip("make bench sets BENCH_BASELINES where it finds the baselines")
	}
	return dir
}

// drive sends signed commands from 1,000 people over 64 connections for three seconds.
func drive(t *testing.T, url, command string) (result load) {
	out := runIn(t, baselines(t), "driver/driver", "-json", "-url", url, "-secret", fakeslack.SigningSecret,
		"-command", command, "-text", note, "-users", "1000", "-c", "64", "-t", "3s", "-n", "1000000")
	require.NoError(t, json.Unmarshal([]byte(out), &result))
	return result
}

// startBolt runs Slack's own framework, with SQLite unless database is empty.
func startBolt(t *testing.T, database string) (url string) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	address := free.Addr().(*net.TCPAddr)
	require.NoError(t, free.Close())
	node := exec.CommandContext(t.Context(), "node", filepath.Join(baselines(t), "bolt", "app.cjs"))
	node.Env = append(os.Environ(), "SLACK_SIGNING_SECRET="+fakeslack.SigningSecret, fmt.Sprint("PORT=", address.Port), "DB="+database)
	node.Stderr = os.Stderr
	require.NoError(t, node.Start())
	t.Cleanup(func() { _ = node.Wait() })
	await(t, "Bolt to listen", func() bool {
		conn, err := net.Dial("tcp", address.String())
		return err == nil && conn.Close() == nil
	})
	return "http://" + address.String() + "/slack/events"
}

func TestCheckinBesideBolt(t *testing.T) {
	durable, bare := startBolt(t, filepath.Join(t.TempDir(), "acks.db")), startBolt(t, "")
	o := newOffice(t, plan{people: 1000, over: slackHTTP})
	bot := o.serve()
	const rounds = 3
	var ours, sqlite, nothing []load
	acks, before := 0, cpuTime(t, bot.ID())
	for round := range rounds {
		ours = append(ours, drive(t, bot.URL("/slack/events"), "/checkin"))
		sqlite, nothing = append(sqlite, drive(t, durable, "/standup")), append(nothing, drive(t, bare, "/standup"))
		acks += ours[round].Acks
	}
	cpu := cpuTime(t, bot.ID()) - before
	median := func(loads []load) load {
		return slices.SortedFunc(slices.Values(loads), func(a, b load) int { return cmp.Compare(a.Rate, b.Rate) })[rounds/2]
	}
	d, s, n := median(ours), median(sqlite), median(nothing)
	t.Logf("Daybook: %.0f acks/s, p99 %.1f ms, %.0f µs of CPU an ack", d.Rate, d.P99, cpu.Seconds()*1e6/float64(acks))
	t.Logf("Bolt with SQLite: %.0f acks/s, p99 %.1f ms; %.2fx the rate %s at %.2fx the p99 %s", s.Rate, s.P99,
		d.Rate/s.Rate, against("2x", d.Rate >= 2*s.Rate), d.P99/s.P99, against("0.5x", d.P99 <= s.P99/2))
	t.Logf("Bolt with no storage: %.0f acks/s, p99 %.1f ms; %.2fx the rate %s", n.Rate, n.P99, d.Rate/n.Rate, against("2x", d.Rate >= 2*n.Rate))

	bot.Kill()
	assert.Equal(t, acks, o.count("notes"), "every acknowledged note is stored")
}

func TestAcks(t *testing.T) {
	for _, over := range []transport{slackHTTP, slackSocket, feishuWebhook, feishuSocket} {
		t.Run(string(over), func(t *testing.T) { acks(t, plan{people: 300, over: over}) })
	}
	t.Run("a team of 500", func(t *testing.T) { acks(t, plan{people: 500, team: 500, over: slackSocket}) })
}

// acks sends each event as soon as the last was acknowledged, so it meets the jobs that the last one caused.
func acks(t *testing.T, p plan) {
	o := newOffice(t, p)
	bot := o.serve()
	notes := repeat(1000, func(try int) { o.note(try % p.people) })
	for person := range p.people {
		_, err := o.Say(handle(person), "/report")
		require.NoError(t, err)
	}
	awaitRest(t, bot)
	taps := repeat(p.people, func(person int) {
		_, err := o.Tap(handle(person), o.newest(person), "Confirm")
		require.NoError(t, err)
	})
	t.Logf("a note: p50 %.2f ms, p99 %.2f ms; Confirm: p50 %.2f ms, p99 %.2f ms %s", notes.ms(50), notes.ms(99), taps.ms(50), taps.ms(99),
		against("p99 under 10 ms", max(notes.ms(99), taps.ms(99)) < 10))
	require.NoError(t, bot.Stop())
	assert.Equal(t, p.people, o.count("reports"))
}
