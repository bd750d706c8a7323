package flows

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/store"
	"daybook/store/bolt"
)

// No message, as a command or a note, may fail its step or leave a blank note. Each step is rolled back, so each starts alike.
func FuzzMessages(f *testing.F) {
	const mei, notes = "slack:U1", store.Table[work.Evidence]("notes")
	db, err := bolt.Open(f.TempDir(), time.Now)
	require.NoError(f, err)
	f.Cleanup(func() { db.Close() })
	e, err := New(f.Context(), bot.New(db, time.Now, slog.New(slog.DiscardHandler)), engine.Config{Org: work.Org{Teams: []work.Team{{Name: "platform"}}}})
	require.NoError(f, err)
	require.NoError(f, e.Bot.Update(f.Context(), mei, func(s *bot.Step) {
		work.People.Put(s, "", work.Person{ID: mei, Channels: []string{"platform"}})
	}))
	for _, name := range e.CommandNames() {
		f.Add("/report " + name + " last week 登录")
	}
	for _, text := range []string{"／日报昨天", "/checkin out", "/reprot", "PLAN：\r\n1. Ship it 2h #pay\r\nblocked: CI", "•", "/report schedule evening 18:30"} {
		f.Add(text)
	}
	rollBack := errors.New("roll back")
	f.Fuzz(func(t *testing.T, text string) {
		var blank bool
		err := e.Bot.Update(t.Context(), mei, func(s *bot.Step) {
			s.Event = chat.Event{Kind: chat.Message, From: mei, Text: strings.ToValidUTF8(text, "")}
			router{e, flooded}.Event(s)
			for _, note := range notes.Scan(s, mei, store.Range{}) {
				blank = blank || strings.TrimSpace(note.Title) == ""
			}
			s.Fail(rollBack)
		})
		require.ErrorIs(t, err, rollBack)
		require.False(t, blank, "a note with no text")
	})
}
