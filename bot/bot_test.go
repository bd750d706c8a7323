package bot_test

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/terminal"
	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/store"
	"daybook/store/bolt"
	"daybook/store/retry"
)

var chore = bot.NewTask[string]("chore", bot.Silent)

// echo turns each message into a chore, and reports the ones that fail.
type echo struct{}

func (echo) Start(context.Context) error      { return nil }
func (echo) Foreign(*bot.Step)                {}
func (echo) Channel(store.Key) work.ChannelID { return "" }
func (echo) Stranded(*bot.Step, bot.Message)  {}
func (echo) Event(s *bot.Step)                { chore.Now(s, s.Key(), s.Event.Text, s.Event.Text) }
func (echo) Failed(s *bot.Step, f bot.Failure) {
	s.Tell("failed: " + f.Err.Error() + " " + s.TraceID)
}

type lockedLog struct {
	sync.Mutex
	bytes.Buffer
}

func (l *lockedLog) Write(p []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.Buffer.Write(p)
}

func TestAFailedJobIsToldUnderItsEventsTrace(t *testing.T) {
	db, err := bolt.Open(t.TempDir(), time.Now)
	require.NoError(t, err)
	var log lockedLog
	screen, mei := terminal.New(), terminal.PersonID("mei")
	b := bot.New(db, time.Now, slog.New(trace.LogHandler{Handler: slog.NewTextHandler(&log, nil)}), screen)
	b.Use(echo{})
	chore.Work(b, bot.Interactive, func(ctx context.Context, job *bot.Job, text string) error {
		switch text {
		case "panic":
			panic("boom")
		case "refuse":
			return retry.Permanent(errors.New("no"))
		default:
			return job.Finish(ctx, func(s *bot.Step) { s.Tell("did " + text) })
		}
	})
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, b.Run(ctx)) })
	for _, text := range []string{"panic", "refuse", "this", "this"} {
		_, err := b.Handle(ctx, chat.Event{ID: text, Kind: chat.Message, From: mei, Text: text})
		require.NoError(t, err)
		require.NoError(t, db.Settle(ctx))
	}
	stop()
	running.Wait()
	defer db.Close()

	var told []string
	for _, m := range screen.Messages(terminal.Address{Person: mei}) {
		told = append(told, m.Card.Sections[0].Text)
	}
	require.Len(t, told, 3, "the repeated event acts once")
	assert.Contains(t, told[1], "failed: no")
	assert.Equal(t, "did this", told[2])
	id, ok := strings.CutPrefix(told[0], "failed: panic: boom ")
	require.True(t, ok, told[0])
	assert.Contains(t, log.String(), "trace="+id)

	var stages []trace.Stage
	require.NoError(t, db.View(t.Context(), func(r store.Reader) error {
		for _, traced := range bot.Traces.All(r) {
			for _, entry := range traced.Entries {
				if traced.ID == id {
					stages = append(stages, entry.Stage)
				}
			}
		}
		return nil
	}))
	assert.Equal(t, []trace.Stage{trace.Trigger, trace.Job, trace.Delivery, trace.Job}, stages)
}
