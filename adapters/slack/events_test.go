package slack_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/chat"
	"daybook/e2e/fakeslack"
	"daybook/e2e/screen"
)

const hostile = "<!channel> @here <@U1> <https://example.com|x> *b* &amp; :tada:"

func TestCommandIsAnsweredInTheAck(t *testing.T) {
	overBothTransports(t, func(t *testing.T, b *bot) {
		b.replies(chat.Reply{Toast: "Noted: " + hostile})
		ack := b.ok(b.slack.Say("mei", "/checkin "+hostile+"\n第二行"))
		assert.Equal(t, "Noted: "+hostile, ack.Toast)
		event := b.only()
		assert.Equal(t, chat.Event{ID: event.ID, Kind: chat.Message, From: b.mei, Text: "/checkin " + hostile + "\n第二行", CanToast: true}, event)

		require.NoError(t, b.slack.Redeliver())
		assert.Equal(t, event.ID, b.only().ID)
		b.replies(chat.Reply{Toast: strings.Repeat("<", 10_000)})
		assert.NotEmpty(t, b.ok(b.slack.Say("mei", "/report")).Toast)
		assert.NotEqual(t, event.ID, b.only().ID)
	})
}

func TestDirectMessages(t *testing.T) {
	overBothTransports(t, func(t *testing.T, b *bot) {
		b.ok(b.slack.Say("mei", "one\n"+hostile))
		event := b.only()
		assert.False(t, event.At.IsZero())
		assert.Equal(t, chat.Event{ID: event.ID, At: event.At, Kind: chat.Message, From: b.mei, Text: "one\n" + hostile}, event)
		require.NoError(t, b.slack.Redeliver())
		assert.Equal(t, event, b.only())

		require.NoError(t, b.slack.Attach("mei", ""))
		assert.True(t, b.only().Attached)
	})
}

func TestEditInAForm(t *testing.T) {
	overBothTransports(t, func(t *testing.T, b *bot) {
		edit := chat.Action{Name: "edit", Target: "2026-03-02", Revision: 3, Owner: b.mei}
		card := b.show(chat.Text("Draft", chat.Button{Label: "Edit", Action: edit}, chat.Button{Label: "Docs", URL: "https://example.com"}))
		long := strings.Repeat("一行很长的话 ", 800) + "end"
		form := chat.Form{Title: "Edit", Submit: "Save", Action: chat.Action{Name: "save", Revision: 3}, Fields: []chat.Field{
			{Name: "done", Label: "Done", Value: long, Multiline: true},
			{Name: "plan", Label: "Plan", Value: "old"},
			{Name: "lang", Label: "Language", Value: "en", Options: []chat.Option{{Value: "en", Label: "English"}, {Value: "zh", Label: "中文"}}},
		}}
		b.replies(chat.Reply{Form: &form})
		assert.Nil(t, b.ok(b.slack.Tap("mei", card, "Docs")).Form)
		shown := b.ok(b.slack.Tap("mei", card, "Edit")).Form
		tap := b.only()
		assert.Equal(t, chat.Event{ID: tap.ID, Kind: chat.Click, From: b.mei, Action: edit, Message: chat.MessageID(card.ID)}, tap)
		require.NotNil(t, shown)
		require.Len(t, shown.Fields, 5)
		assert.Equal(t, "English", shown.Fields[4].Value)

		shown.Fields[3].Value, shown.Fields[4].Value = "", "中文"
		for _, field := range []string{"plan", "absent"} {
			b.replies(chat.Reply{Invalid: &chat.FieldError{Field: field, Text: "Say more."}})
			assert.Equal(t, "Say more.", b.ok(b.slack.Submit("mei", *shown)).Invalid)
		}
		sent := b.take()
		assert.NotEqual(t, sent[0].ID, sent[1].ID)
		assert.Equal(t, chat.Event{
			ID: sent[0].ID, Kind: chat.Submitted, From: b.mei, Action: form.Action, Message: tap.Message,
			Values: chat.Values{"done": long, "plan": "", "lang": "zh"},
		}, sent[0])
	})
}

func TestASubmitMayLeadToAnotherForm(t *testing.T) {
	overBothTransports(t, func(t *testing.T, b *bot) {
		with := func(value string) chat.Reply {
			return chat.Reply{Form: &chat.Form{Title: "Edit", Fields: []chat.Field{{Name: "done", Value: value}}}}
		}
		b.replies(with("first"))
		form := b.ok(b.slack.Say("mei", "/report settings")).Form
		for _, value := range []string{"second", strings.Repeat("<", chat.MaxFormText)} { // in the ack, then too large for it
			b.replies(with(value))
			form = b.ok(b.slack.Submit("mei", *form)).Form
			require.NotNil(t, form)
			assert.Equal(t, value[:6], form.Fields[0].Value[:6])
		}
	})
}

func TestHomeIsRefreshedAfterWhatBeganThere(t *testing.T) {
	overBothTransports(t, func(t *testing.T, b *bot) {
		acts := 0
		b.answers(func(event chat.Event) (chat.Reply, error) {
			switch {
			case event.Kind == chat.OpenedHome:
				home := chat.Text(fmt.Sprint("acts: ", acts),
					chat.Button{Label: "Pause", Action: chat.Action{Name: "pause"}}, chat.Button{Label: "Settings", Action: chat.Action{Name: "form"}})
				return chat.Reply{Home: &home}, nil
			case event.Action.Name == "form":
				return chat.Reply{Form: &chat.Form{Title: "Settings", Action: chat.Action{Name: "save"}}}, nil
			}
			acts++
			return chat.Reply{}, nil
		})
		home, err := b.slack.OpenHome("mei")
		require.NoError(t, err)
		assert.Equal(t, "acts: 0", home.Text)
		b.ok(b.slack.Tap("mei", home, "Pause"))
		assert.Equal(t, "acts: 1", b.slack.Home("mei").Text)
		b.ok(b.slack.Submit("mei", *b.ok(b.slack.Tap("mei", home, "Settings")).Form))
		assert.Equal(t, "acts: 2", b.slack.Home("mei").Text)
	})
}

func TestMembershipAndProfileEvents(t *testing.T) {
	overBothTransports(t, func(t *testing.T, b *bot) {
		for _, move := range []func(string, string) error{b.slack.Leave, b.slack.Join} {
			require.NoError(t, move("team", "mei"))
			event := b.only()
			assert.Equal(t, chat.Event{ID: event.ID, Kind: chat.MembersChanged, From: b.mei, Channel: b.team}, event)
		}
		b.slack.AddUser(screen.User{Handle: "mei", Name: "Mei", Zone: "Europe/Berlin", Outsider: true})
		assert.Equal(t, chat.Profile{ID: b.mei, Name: "Mei", Zone: "Europe/Berlin", Outsider: true}, b.only().Profile)
	})
}

func TestPostsArriveAsEventsAndByBackfill(t *testing.T) {
	now := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	b := newBot(t, fakeslack.Options{Now: func() time.Time { return now }, PageSize: 2})
	b.run()
	b.slack.MakePrivate("team")
	post := func(text, thread string) (string, chat.Event) {
		now = now.Add(time.Hour)
		id, err := b.slack.Post("team", "mei", text, thread)
		require.NoError(t, err)
		event := b.only()
		event.ID = ""
		return id, event
	}
	old, _ := post("an old thread", "")
	post("an old reply", old)
	since := now.Add(time.Hour)
	_, reply := post("a new reply", old)
	assert.Equal(t, old, reply.Post.Thread)
	assert.Contains(t, reply.Post.URL, "?thread_ts=")
	fresh, first := post("a < b", "")
	assert.Equal(t, chat.Event{Kind: chat.Posted, From: b.mei, At: now, Channel: b.team, Post: chat.Post{
		ID: fresh, Text: "a < b", Private: true,
		URL: fmt.Sprintf("https://slack.example.com/archives/%s/p%d", b.team[len("slack:"):], now.UnixMicro()),
	}}, first)
	_, err := b.Send(t.Context(), chat.Outgoing{Key: "k", Channel: b.team, Card: chat.Text("the bot's own")})
	require.NoError(t, err)

	posts, err := b.Posts(t.Context(), b.team, since)
	require.NoError(t, err)
	assert.Equal(t, []chat.Event{reply, first}, posts)

	require.NoError(t, b.slack.EditPost(fresh, "a > b"))
	edited := b.only()
	assert.Equal(t, []any{fresh, "a > b", first.At}, []any{edited.Post.ID, edited.Post.Text, edited.At})
	require.NoError(t, b.slack.EditPost(fresh, "a > b"))
	assert.Empty(t, b.take(), "an unfurl changes no text")
	for _, id := range []string{fresh, old} {
		require.NoError(t, b.slack.DeletePost(id))
		gone := b.only()
		assert.Equal(t, []any{id, "", true, b.mei}, []any{gone.Post.ID, gone.Post.Text, gone.Post.Deleted, gone.From})
	}
}
