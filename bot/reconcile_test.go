package bot_test

import (
	"context"
	"log/slog"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/slack"
	"daybook/bot"
	"daybook/bot/chat"
	"daybook/e2e/fakeslack"
	"daybook/e2e/screen"
	"daybook/store"
	"daybook/store/bolt"
)

func TestACallThatOutlivesItsWorkerIsUndone(t *testing.T) {
	show := func(name, text string) func(*bot.Step) {
		return func(s *bot.Step) { s.Send(bot.Message{Name: name, Card: chat.Text(text)}) }
	}
	for name, c := range map[string]struct {
		held        string
		first, then func(*bot.Step)
		astray      []string // what shows once the held call lands
		mended      []string
	}{
		"a copy":             {"chat.postMessage", show("card", "old"), show("card", "new"), []string{"new", "old"}, []string{"new"}},
		"a copy with no row": {"chat.postMessage", show("", "once"), show("card", "new"), []string{"once", "new", "once"}, []string{"once", "new"}},
		"a removed message":  {"chat.postMessage", show("card", "old"), func(s *bot.Step) { s.Remove(bot.Message{Name: "card"}) }, []string{"old"}, nil},
		"an old update":      {"chat.update", show("card", "old"), show("card", "new"), []string{"old"}, []string{"new"}},
	} {
		t.Run(name, func(t *testing.T) {
			var held atomic.Bool
			arrived, release := make(chan struct{}), make(chan struct{})
			fake := fakeslack.New(t, fakeslack.Options{HTTP: true, Observe: func(method string, _ url.Values) {
				if method == c.held && !held.Swap(true) {
					close(arrived)
					<-release
				}
			}})
			mei := store.Key(fake.AddUser(screen.User{Handle: "mei"}))
			b, settle := runOn(t, fake)
			shows := func() (texts []string) {
				for _, m := range fake.Messages("mei") {
					texts = append(texts, m.Text)
				}
				return texts
			}
			if c.held == "chat.update" {
				require.NoError(t, b.Update(t.Context(), mei, show("card", "first")))
				settle(0)
			}
			require.NoError(t, b.Update(t.Context(), mei, c.first))
			<-arrived
			require.NoError(t, b.Update(t.Context(), mei, func(s *bot.Step) {
				s.Cancel("deliver/" + string(mei)) // which fences the worker, as a takeover does
				c.then(s)
			}))
			settle(0)
			close(release)
			require.EventuallyWithT(t, func(t *assert.CollectT) { assert.Equal(t, c.astray, shows()) }, time.Minute, time.Millisecond)
			settle(time.Minute)
			assert.Equal(t, c.mended, shows())
		})
	}
}

// runOn runs a bot. Settle moves its clock, and waits for it to finish.
func runOn(t *testing.T, fake *fakeslack.Workspace) (b *bot.Bot, settle func(pass time.Duration)) {
	var ahead atomic.Int64
	now := func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }
	db, err := bolt.Open(t.TempDir(), now)
	require.NoError(t, err)
	platform, err := slack.New(fake.Config(), nil)
	require.NoError(t, err)
	b = bot.New(db, now, slog.New(slog.DiscardHandler), platform)
	b.Use(echo{})
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, b.Run(ctx)) })
	t.Cleanup(func() { stop(); running.Wait(); db.Close() })
	return b, func(pass time.Duration) {
		ahead.Add(int64(pass))
		require.NoError(t, db.Settle(ctx))
	}
}
