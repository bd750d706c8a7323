package scenario

import (
	"context"
	"path/filepath"

	"github.com/stretchr/testify/require"

	"daybook/adapters/feishu"
	"daybook/adapters/slack"
	"daybook/bot/chat"
	"daybook/e2e/fakefeishu"
	"daybook/e2e/fakeslack"
	"daybook/e2e/faketerminal"
	"daybook/e2e/screen"
	"daybook/store"
	"daybook/store/bolt"
	"daybook/store/postgres"
	"daybook/store/postgres/pgtest"
)

// Stage is a platform and a store.
type Stage string

// The stages. All but Postgres use bbolt.
const (
	Terminal Stage = "terminal"
	Slack    Stage = "slack"
	Feishu   Stage = "feishu"
	Postgres Stage = "postgres" // on the terminal
)

// Database is the PostgreSQL server that a test binary shares. Its TestMain stops it.
var Database pgtest.Server

type stage struct {
	screen screen.Workspace
	// connect makes the adapter for a new run of the bot.
	connect func() (platform chat.Platform, connected func() bool)
}

func newStage(w *World) stage {
	switch w.Stage {
	case Slack:
		fake := fakeslack.New(w.T, fakeslack.Options{Now: w.Now})
		return stage{fake, func() (chat.Platform, func() bool) {
			platform, err := slack.New(fake.Config(), w.Log)
			require.NoError(w, err)
			fake.SettleWith(platform.Settle)
			return platform, func() bool { return true } // its acts wait for the socket
		}}
	case Feishu:
		fake := fakefeishu.New(w.T, fakefeishu.Options{Now: w.Now, Zones: true})
		return stage{fake, func() (chat.Platform, func() bool) {
			platform, err := feishu.New(fake.Config(), w.Store, w.Now, w.Log)
			require.NoError(w, err)
			return platform, fake.Connected
		}}
	default:
		fake := faketerminal.New()
		return stage{fake, func() (chat.Platform, func() bool) {
			return w.collecting(relay{fake.Platform(), w}), fake.Platform().Connected
		}}
	}
}

func opener(w *World) func() (store.Store, error) {
	if w.Stage == Postgres {
		url := Database.Database(w.T)
		return func() (store.Store, error) { return postgres.Open(context.Background(), url, w.Now) }
	}
	dir := filepath.Join(w.TempDir(), "data")
	w.StoreFile = filepath.Join(dir, bolt.FileName)
	return func() (store.Store, error) { return bolt.Open(dir, w.Now) }
}
