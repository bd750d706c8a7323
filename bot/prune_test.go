package bot_test

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/terminal"
	"daybook/bot"
	"daybook/store/bolt"
	"daybook/store/retry"
)

// mute tells no one of a failure, since the prune's key is no person.
type mute struct{ echo }

func (mute) Failed(*bot.Step, bot.Failure) {}

func TestAFailedPruneIsPlannedAgain(t *testing.T) {
	var days, prunes atomic.Int32
	start := time.Now()
	now := func() time.Time { return start.Add(time.Duration(days.Load()) * 24 * time.Hour) }
	db, err := bolt.Open(t.TempDir(), now)
	require.NoError(t, err)
	defer db.Close()
	b := bot.New(db, now, slog.New(slog.DiscardHandler), terminal.New())
	b.Use(mute{})
	b.BeforePrune = func(context.Context) error {
		prunes.Add(1)
		return retry.Permanent(errors.New("no"))
	}
	ctx, stop := context.WithTimeout(t.Context(), 30*time.Second)
	require.NoError(t, b.Start(ctx))
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, b.Run(ctx)) })
	defer running.Wait()
	defer stop()

	for range 3 {
		days.Add(1)
		require.NoError(t, db.Settle(ctx))
		require.Equal(t, days.Load(), prunes.Load(), "one attempt a day")
	}
}
