package flows

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/bot"
	"daybook/bot/chat"
)

// No message, as a command or a note, may fail its step. Each step is rolled back, so each starts alike.
func FuzzMessages(f *testing.F) {
	flows, rollBack := archive(f, 1, 2), errors.New("roll back")
	for _, name := range flows.commandNames() {
		f.Add("/report " + name + " last week 登录")
	}
	for _, text := range []string{"／日报昨天", "/checkin out", "/reprot", "PLAN：\r\n1. Ship it 2h #pay\r\nblocked: CI", "•", "/report schedule evening 18:30"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var blank bool
		err := flows.bot.Update(t.Context(), "slack:U0000", func(s *bot.Step) {
			s.Event = chat.Event{Kind: chat.Message, From: "slack:U0000", Text: strings.ToValidUTF8(text, "")}
			flows.Event(s)
			for _, note := range flows.turn(s).readNotes(s.Event.Text) {
				blank = blank || strings.TrimSpace(note.Title) == ""
			}
			s.Fail(rollBack)
		})
		require.ErrorIs(t, err, rollBack)
		require.False(t, blank, "a note with no text")
	})
}
