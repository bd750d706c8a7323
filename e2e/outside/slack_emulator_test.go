//go:build outside

package outside

import (
	"context"
	"encoding/json"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/slack"
	"daybook/bot/chat"
	"daybook/e2e/fakeslack"
)

const slackSeed = `slack:
  strict_scopes: true
  users:
    - {name: mei, real_name: Mei Lin, email: mei@example.com}
    - {name: daybook, real_name: Daybook}
  channels:
    - {name: team}
  tokens:
    - token: xoxb-emulated
      user: daybook
      scopes: [channels:history, channels:read, chat:write, commands, files:write, groups:history, groups:read,
        im:history, im:write, users:read, users:read.email]
`

// slackEmulator starts Vercel's emulator on loopback and connects the adapter to it.
func slackEmulator(t *testing.T) (p *slack.Platform, apiURL string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	base := "http://" + listener.Addr().String()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	require.NoError(t, listener.Close())
	seed := filepath.Join(t.TempDir(), "seed.yaml")
	require.NoError(t, os.WriteFile(seed, []byte(slackSeed), 0o600))

	emulator := exec.CommandContext(t.Context(), "node", slackTool(t, "node_modules/emulate/dist/index.js"),
		"start", "--service", "slack", "--host", "127.0.0.1", "--port", port, "--base-url", base, "--seed", seed)
	emulator.Stderr = os.Stderr
	require.NoError(t, emulator.Start())
	t.Cleanup(func() { _ = emulator.Wait() })

	config := slack.Config{BotToken: "xoxb-emulated", SigningSecret: fakeslack.SigningSecret, APIURL: base + "/api/", Unpaced: true}
	p, err = slack.New(config, slog.New(slog.NewTextHandler(slackWarnings{t}, &slog.HandlerOptions{Level: slog.LevelWarn})))
	require.NoError(t, err)
	require.Eventually(t, func() bool { return p.Connect(t.Context()) == nil }, 30*time.Second, 50*time.Millisecond, "the emulator needs Node 24")
	return p, config.APIURL
}

// slackWarnings fails the test on any log line, since a form or home that is refused is only logged.
type slackWarnings struct{ t *testing.T }

func (w slackWarnings) Write(line []byte) (int, error) {
	w.t.Errorf("%s", line)
	return len(line), nil
}

func TestSlackAdapterAgainstVercelsEmulator(t *testing.T) {
	p, apiURL := slackEmulator(t)
	ctx := t.Context()
	channels, err := p.Channels(ctx)
	require.NoError(t, err)
	at := slices.IndexFunc(channels, func(c chat.Channel) bool { return c.Name == "team" })
	require.GreaterOrEqual(t, at, 0, channels)
	team := channels[at].ID
	assert.Empty(t, p.CheckChannel(ctx, team).Problem)

	members, err := p.Members(ctx, team)
	require.NoError(t, err)
	at = slices.IndexFunc(members, func(m chat.Profile) bool { return m.Email == "mei@example.com" })
	require.GreaterOrEqual(t, at, 0, members)
	mei := members[at]
	assert.Equal(t, []any{"Mei Lin", false}, []any{mei.Name, mei.Outsider})

	card := chat.Split(*slackSamples(t)[0].Card, p.Fits)[0]
	thread, err := p.Send(ctx, chat.Outgoing{Key: "day", Channel: team, Card: chat.Text("Monday")})
	require.NoError(t, err)
	for _, m := range []chat.Outgoing{
		{Key: "dm", Person: mei.ID, Card: card},
		{Key: "post", Channel: team, Card: card},
		{Key: "reply", Channel: team, Thread: thread, Card: card},
		{Key: "file", Person: mei.ID, File: &chat.File{Name: "reports.csv", Content: []byte("day,done\n")}},
	} {
		t.Run(m.Key, func(t *testing.T) {
			tried := time.Now()
			id, err := p.Send(ctx, m)
			require.NoError(t, err)
			if m.File == nil {
				require.NoError(t, p.Update(ctx, id, chat.Text("changed")))
			}
			m.Tried = tried
			again, err := p.Send(ctx, m)
			require.NoError(t, err)
			assert.Equal(t, id, again)
			require.NoError(t, p.Delete(ctx, id))
			assert.NoError(t, p.Delete(ctx, id))
			if m.File == nil {
				assert.ErrorIs(t, p.Update(ctx, id, card), chat.ErrTooOld)
			}
		})
	}
	_, err = p.Send(ctx, chat.Outgoing{Key: "lost", Channel: "slack:C404", Card: card})
	assert.ErrorIs(t, err, chat.ErrUnreachable)
	posts, err := p.Posts(ctx, team, time.Now().Add(-time.Hour))
	require.NoError(t, err)
	assert.Empty(t, posts, "the bot's own messages are no one's posts")

	user := strings.TrimPrefix(string(mei.ID), "slack:")
	for _, reply := range []chat.Reply{{Home: &card}, {Form: slackSamples(t)[2].Form}} {
		slackAnswer(t, p, "command=/report&user_id="+user+"&trigger_id="+slackTrigger(t, apiURL, user), reply)
	}
}

// slackTrigger asks the emulator, which has no commands or clicks, for a trigger.
func slackTrigger(t *testing.T, apiURL, user string) string {
	request, err := http.NewRequest(http.MethodPost, apiURL+"views.generateTriggerId", strings.NewReader(`{"user_id":"`+user+`"}`))
	require.NoError(t, err)
	request.Header = http.Header{"Authorization": {"Bearer xoxb-emulated"}, "Content-Type": {"application/json"}}
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	var answer struct {
		Trigger string `json:"trigger_id"`
	}
	require.NoError(t, json.NewDecoder(response.Body).Decode(&answer))
	require.NotEmpty(t, answer.Trigger)
	return answer.Trigger
}

// slackAnswer runs the adapter for one signed command, until it has shown the reply.
func slackAnswer(t *testing.T, p *slack.Platform, command string, reply chat.Reply) {
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() {
		_ = p.Run(ctx, func(context.Context, chat.Event) (chat.Reply, error) { return reply, nil })
	})
	require.Eventually(t, func() bool {
		request, response := httptest.NewRequest(http.MethodPost, "/slack/events", strings.NewReader(command)), httptest.NewRecorder()
		fakeslack.Sign(request.Header, []byte(command), time.Now())
		p.ServeHTTP(response, request)
		return response.Code == http.StatusOK
	}, 10*time.Second, time.Millisecond)
	p.Settle()
}
