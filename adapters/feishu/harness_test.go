package feishu_test

import (
	"context"
	"log/slog"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/feishu"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/e2e/fakefeishu"
	"daybook/e2e/screen"
	"daybook/store"
	"daybook/store/bolt"
)

const (
	mei  work.PersonID  = "feishu:ou_mei"
	team work.ChannelID = "feishu:oc_team"
)

// rig is the adapter, a real store and a fake tenant with Mei and Li in one group.
type rig struct {
	*fakefeishu.Workspace
	t      *testing.T
	bot    *feishu.Platform
	db     store.Store
	config feishu.Config
	stop   func()
	ahead  atomic.Int64
	keys   atomic.Int64

	mu      sync.Mutex
	events  []chat.Event
	respond func(chat.Event) (chat.Reply, error)
}

func newRig(t *testing.T, options fakefeishu.Options) *rig {
	r := &rig{t: t}
	options.Now = r.now
	r.Workspace = fakefeishu.New(t, options)
	r.AddUser(screen.User{Handle: "mei", Name: "Mei", Email: "mei@example.com"})
	r.AddUser(screen.User{Handle: "li", Name: "李雷"})
	r.AddChannel("team", "mei", "li")
	db, err := bolt.Open(t.TempDir(), r.now)
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, db.Close())
		assert.Empty(t, r.Faults())
	})
	r.db, r.config = db, r.Config()
	r.bot = r.another()
	return r
}

// another is a second process on the same store.
func (r *rig) another() *feishu.Platform {
	bot, err := feishu.New(r.config, r.db, r.now, slog.New(slog.DiscardHandler))
	require.NoError(r.t, err)
	return bot
}

// run starts a new process, after stopping any other, and waits until it hears events.
func (r *rig) run() *rig {
	if r.stop != nil {
		r.stop()
	}
	bot := r.another()
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- bot.Run(ctx, r.handle) }()
	server := httptest.NewServer(bot)
	if r.config.Webhook() {
		r.SetWebhook(server.URL)
	}
	r.bot, r.stop = bot, sync.OnceFunc(func() {
		cancel()
		assert.NoError(r.t, <-done)
		server.Close()
	})
	r.t.Cleanup(r.stop)
	require.NoError(r.t, r.Replay([]byte(`{"header":{"event_type":"unheard.of_v1","token":"`+fakefeishu.VerificationToken+`"}}`)))
	return r
}

func onBothTransports(t *testing.T, options fakefeishu.Options, test func(*testing.T, *rig)) {
	for name, webhook := range map[string]bool{"socket": false, "webhook": true} {
		t.Run(name, func(t *testing.T) {
			options.Webhook = webhook
			test(t, newRig(t, options).run())
		})
	}
}

func (r *rig) now() time.Time {
	return time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC).Add(time.Duration(r.ahead.Load()))
}

func (r *rig) advance(d time.Duration) { r.ahead.Add(int64(d)) }

func (r *rig) handle(_ context.Context, event chat.Event) (chat.Reply, error) {
	r.mu.Lock()
	r.events = append(r.events, event)
	respond := r.respond
	r.mu.Unlock()
	if respond == nil {
		return chat.Reply{}, nil
	}
	return respond(event)
}

func (r *rig) on(respond func(chat.Event) (chat.Reply, error)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.respond = respond
}

func (r *rig) reply(reply chat.Reply) {
	r.on(func(chat.Event) (chat.Reply, error) { return reply, nil })
}

func (r *rig) heard() []chat.Event {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.events)
}

func (r *rig) last() chat.Event {
	events := r.heard()
	require.NotEmpty(r.t, events)
	return events[len(events)-1]
}

func (r *rig) key() string { return "key-" + strconv.FormatInt(r.keys.Add(1), 10) }

func (r *rig) send(m chat.Outgoing) chat.MessageID {
	r.t.Helper()
	if m.Key == "" {
		m.Key = r.key()
	}
	id, err := r.bot.Send(r.t.Context(), m)
	require.NoError(r.t, err)
	return id
}

func (r *rig) newest(where string) screen.Message {
	r.t.Helper()
	messages := r.Messages(where)
	require.NotEmpty(r.t, messages)
	return messages[len(messages)-1]
}

func (r *rig) tap(where, label string) screen.Ack {
	r.t.Helper()
	ack, err := r.Tap("mei", r.newest(where), label)
	require.NoError(r.t, err)
	return ack
}

func edit() chat.Action {
	return chat.Action{Name: "edit", Target: "2026-03-02", Revision: 3, Owner: mei, Card: "draft"}
}

func draft() chat.Card { return chat.Text("Draft", chat.Button{Label: "Edit", Action: edit()}) }
