package slack_test

import (
	"context"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/slack"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/e2e/fakeslack"
	"daybook/e2e/screen"
)

var (
	_ chat.Platform = (*slack.Platform)(nil)
	_ work.Checker  = (*slack.Platform)(nil)
)

// A bot is the adapter in a workspace where Mei and Li share #team.
type bot struct {
	*slack.Platform
	t     testing.TB
	slack *fakeslack.Workspace
	mei   work.PersonID
	team  work.ChannelID
	http  bool

	mu     sync.Mutex
	events []chat.Event
	answer func(chat.Event) (chat.Reply, error)
}

// newBot does not run yet. Any fault in the workspace fails the test, unless faults are expected.
func newBot(t testing.TB, options fakeslack.Options) *bot {
	b := &bot{t: t, slack: fakeslack.New(t, options), http: options.HTTP}
	b.mei = b.slack.AddUser(screen.User{Handle: "mei", Name: "Mei Lin", Email: "mei@example.com", Zone: "Asia/Shanghai"})
	b.team = b.slack.AddChannel("team", "mei", "li")
	b.Platform = platform(t, b.slack.Config())
	t.Cleanup(func() {
		if len(options.Without) == 0 {
			assert.Empty(t, b.slack.Faults())
		}
	})
	return b
}

func platform(t testing.TB, config slack.Config) *slack.Platform {
	p, err := slack.New(config, nil)
	require.NoError(t, err)
	return p
}

// run takes events until the test ends or stop is called.
func (b *bot) run() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	p, done := b.Platform, make(chan error)
	go func() { done <- p.Run(ctx, b.handle) }()
	stop = sync.OnceFunc(func() { cancel(); assert.NoError(b.t, <-done) })
	b.t.Cleanup(stop)
	if b.http {
		server := httptest.NewServer(p)
		b.t.Cleanup(server.Close)
		b.slack.SetURL(server.URL)
	}
	b.slack.SettleWith(p.Settle)
	_, err := b.slack.Send("events_api", []byte(`{"type":"url_verification","challenge":"up"}`))
	require.NoError(b.t, err)
	return stop
}

func (b *bot) handle(_ context.Context, event chat.Event) (chat.Reply, error) {
	b.mu.Lock()
	b.events = append(b.events, event)
	answer := b.answer
	b.mu.Unlock()
	if answer == nil {
		return chat.Reply{}, nil
	}
	return answer(event)
}

func (b *bot) answers(answer func(chat.Event) (chat.Reply, error)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.answer = answer
}

func (b *bot) replies(reply chat.Reply) {
	b.answers(func(chat.Event) (chat.Reply, error) { return reply, nil })
}

// take returns the events since it was last called.
func (b *bot) take() []chat.Event {
	b.mu.Lock()
	defer b.mu.Unlock()
	events := slices.Clone(b.events)
	b.events = nil
	return events
}

func (b *bot) only() chat.Event {
	b.t.Helper()
	events := b.take()
	require.Len(b.t, events, 1)
	return events[0]
}

// show sends Mei a card and returns what she sees.
func (b *bot) show(card chat.Card) screen.Message {
	b.t.Helper()
	_, err := b.Send(b.t.Context(), chat.Outgoing{Key: "shown", Person: b.mei, Card: card})
	require.NoError(b.t, err, b.slack.Faults())
	messages := b.slack.Messages("mei")
	return messages[len(messages)-1]
}

func (b *bot) ok(ack screen.Ack, err error) screen.Ack {
	b.t.Helper()
	require.NoError(b.t, err)
	return ack
}

func overBothTransports(t *testing.T, test func(*testing.T, *bot)) {
	for name, options := range map[string]fakeslack.Options{"socket": {}, "http": {HTTP: true}} {
		t.Run(name, func(t *testing.T) {
			b := newBot(t, options)
			b.run()
			test(t, b)
		})
	}
}
