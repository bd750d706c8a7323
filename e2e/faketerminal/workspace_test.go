package faketerminal

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/chat"
	"daybook/e2e/screen"
)

func TestAConversationThroughTheWorkspace(t *testing.T) {
	w := New()
	mei := w.AddUser(screen.User{Handle: "mei", Email: "mei@example.com"})
	channel := w.AddChannel("team", "mei")
	form := chat.Form{Action: chat.Action{Name: "save"}, Fields: []chat.Field{
		{Name: "lang", Value: "en", Options: []chat.Option{{Value: "en", Label: "English"}, {Value: "zh", Label: "中文"}}},
	}}
	events := make(chan chat.Event, 10)
	handle := func(ctx context.Context, event chat.Event) (chat.Reply, error) {
		events <- event
		return chat.Reply{Form: &form}, ctx.Err()
	}
	go func() { assert.NoError(t, w.Platform().Run(t.Context(), handle)) }()
	edit := chat.Button{Label: "Edit", Action: chat.Action{Name: "edit", Revision: 1}}
	id, err := w.Platform().Send(t.Context(), chat.Outgoing{Key: "k", Channel: channel, Card: chat.Text("old", edit)})
	require.NoError(t, err)
	stale := w.Messages("team")[0]
	require.NoError(t, w.Platform().Update(t.Context(), id, chat.Text("new")))
	assert.Equal(t, []screen.Message{{ID: stale.ID, Version: 2, Text: "new"}}, w.Messages("team"))
	assert.Empty(t, w.Messages("mei"))

	ack, err := w.Tap("mei", stale, "Edit")
	require.NoError(t, err)
	tap := <-events
	assert.Equal(t, chat.Event{ID: tap.ID, Kind: chat.Click, From: mei, Channel: channel, Action: edit.Action, Message: id,
		Profile: chat.Profile{ID: mei, Email: "mei@example.com"}, CanToast: true}, tap)
	require.NoError(t, w.Redeliver())
	assert.Equal(t, tap, <-events)

	assert.Equal(t, "English", ack.Form.Fields[0].Value)
	ack.Form.Fields[0].Value = "中文"
	_, err = w.Submit("mei", *ack.Form)
	require.NoError(t, err)
	assert.Equal(t, chat.Values{"lang": "zh"}, (<-events).Values)

	require.NoError(t, w.Leave("team", "mei"))
	assert.Equal(t, chat.MembersChanged, (<-events).Kind)
	members, err := w.Platform().Members(t.Context(), channel)
	require.NoError(t, err)
	assert.Empty(t, members)
	assert.Empty(t, w.Faults())
}
