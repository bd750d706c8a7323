// Package scenario runs one description of a conversation on the terminal, Slack
// and Feishu, with the real store, SDKs and git. A message that the description
// does not expect fails it.
package scenario

import (
	"context"
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/adapters/feed"
	"daybook/adapters/git"
	"daybook/adapters/llm"
	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/e2e/fakemodel"
	"daybook/e2e/gitrepo"
	"daybook/e2e/screen"
	"daybook/flows"
	"daybook/flows/engine"
	rowchanges "daybook/flows/migrate"
	"daybook/store"
	"daybook/store/migrate"
)

// World is an installation with its people. Arrange it, then Start it.
// It begins on Tuesday 2026-03-10 at 17:00 in Shanghai, with one team,
// "platform", that reads Repo, and with nothing scheduled.
type World struct {
	*testing.T
	Stage  Stage
	Screen screen.Workspace
	Config engine.Config
	Repo   *gitrepo.Repo
	Team   *Viewer // the team's channel
	Zone   *time.Location
	Log    *slog.Logger
	// StoreFile is the path of bbolt's file, on the stages that use one.
	StoreFile string
	// OnStart may adjust Config or Bot each time the bot starts, once its store is open.
	OnStart func()
	// BeforeCall, set while the bot is stopped, is shown each card before the terminal sends or changes it.
	BeforeCall func(chat.Card)

	// While the bot runs.
	Store store.Store
	Bot   *bot.Bot
	Flows *engine.Engine

	stage   stage
	clock   atomic.Int64
	open    func() (store.Store, error)
	viewers []*Viewer
	stop    func()
	waiting bool
	// inherited gives the terminal's id for each message that an earlier process sent.
	inherited map[chat.MessageID]chat.MessageID
}

func newWorld(t *testing.T, name Stage) *World {
	w := &World{T: t, Stage: name, Repo: gitrepo.New(t)}
	w.Log = slog.New(trace.LogHandler{Handler: slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn})})
	w.Zone, _ = workday.LoadZone("Asia/Shanghai")
	w.SetClock("2026-03-10 17:00")
	w.open, w.stage = opener(w), newStage(w)
	w.Screen = w.stage.screen
	w.Config.Org.Defaults = work.Settings{Zone: w.Zone.String(), Schedules: map[work.Routine]workday.Schedule{}}
	for _, routine := range work.Routines() {
		w.Config.Org.Defaults.Schedules[routine] = workday.Schedule{}
	}
	w.Config.Erasers = []work.Eraser{feed.Erase}
	w.Team = w.AddTeam("platform", w.Repo)
	return w
}

// AddTeam makes a team that reads some repositories, and returns its channel.
func (w *World) AddTeam(name string, repos ...*gitrepo.Repo) *Viewer {
	w.Config.Org.Teams = append(w.Config.Org.Teams, work.Team{Name: name, Channel: w.Screen.AddChannel(name)})
	for _, repo := range repos {
		source := git.New(repo.Dir, git.Options{Cache: w.TempDir()})
		w.Config.Sources = append(w.Config.Sources, work.Listing{Source: source, Teams: work.Audience{name}})
	}
	return w.viewer(name)
}

// Schedule gives routines their default times.
func (w *World) Schedule(routines ...work.Routine) {
	for _, routine := range routines {
		delete(w.Config.Org.Defaults.Schedules, routine)
	}
}

// UseModel gives the bot a model that drafts faithfully until told otherwise.
func (w *World) UseModel() *fakemodel.Server {
	server := fakemodel.New(w.T)
	client, err := llm.New(llm.Config{URL: server.URL, Name: "fake"})
	require.NoError(w, err)
	w.Config.Model, w.Config.Drafter.Model = client, client
	return server
}

// Start runs the bot, and passes over the welcome cards.
func (w *World) Start() {
	w.Helper()
	w.Boot()
	for _, v := range w.viewers {
		v.Skips("Welcome to Daybook", "欢迎使用 Daybook")
	}
}

// Boot runs the bot on whatever its store holds.
func (w *World) Boot() {
	w.Helper()
	w.Store = w.Open()
	w.Migrate(w.Store)
	platform, connected := w.stage.connect()
	w.Bot = bot.New(w.Store, w.Now, w.Log, platform)
	if w.OnStart != nil {
		w.OnStart()
	}
	w.Flows = w.Engine(w.Bot)
	ctx, cancel := context.WithCancel(context.Background())
	require.NoError(w, w.Bot.Start(ctx))
	ended := make(chan error, 1)
	go func() { ended <- w.Bot.Run(ctx) }()
	w.stop = func() {
		cancel()
		require.NoError(w, <-ended)
		require.NoError(w, w.Store.Close())
	}
	require.Eventually(w, connected, timeout, time.Millisecond, "the bot did not connect")
	w.Settle()
}

// Open opens the stopped bot's store as it is. The caller closes it.
func (w *World) Open() store.Store {
	w.Helper()
	db, err := w.open()
	require.NoError(w, err)
	return db
}

// Migrate brings a store to the present format, as a start does.
func (w *World) Migrate(db store.Store) {
	w.Helper()
	require.NoError(w, migrate.Run(w.Context(), db, rowchanges.Steps()))
}

// Engine joins the world's configuration to a bot.
func (w *World) Engine(b *bot.Bot) *engine.Engine {
	w.Helper()
	e, err := flows.New(w.Context(), b, w.Config)
	require.NoError(w, err)
	return e
}

// Stop shuts the bot down.
func (w *World) Stop() {
	if stop := w.stop; stop != nil {
		w.stop = nil
		stop()
	}
}

// LoseStore stops the bot, and gives it an empty store.
func (w *World) LoseStore() {
	w.Stop()
	w.open = opener(w)
}

// Restart stops the bot and runs it again.
func (w *World) Restart() {
	w.Helper()
	w.Stop()
	w.Boot()
}

const timeout = 30 * time.Second

// Settle waits until the bot has nothing left to do.
func (w *World) Settle() {
	w.Helper()
	if w.stop == nil {
		return
	}
	wait := timeout
	if w.waiting {
		wait = 5 * time.Millisecond // enough to have the store reread the clock
	}
	ctx, cancel := context.WithTimeout(context.Background(), wait)
	defer cancel()
	if err := w.Store.Settle(ctx); !w.waiting {
		require.NoError(w, err)
	}
}

// While plays acts during which the bot stays busy, such as with a model that hangs.
func (w *World) While(acts func()) {
	w.Helper()
	w.waiting = true
	acts()
	w.waiting = false
	w.Settle()
}

// Quiet fails if anyone has been shown something that the scenario has not looked at.
func (w *World) Quiet() {
	w.Helper()
	for _, v := range w.viewers {
		v.SeesNothing()
	}
}

// Await waits for a fake to signal.
func Await[T any](w *World, signal <-chan T) {
	w.Helper()
	select {
	case <-signal:
	case <-time.After(timeout):
		w.Fatal("the fake never signalled")
	}
}
