package scenario

import (
	"cmp"
	"context"

	"github.com/stretchr/testify/require"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/e2e/faketerminal"
)

// Sent is a message on the terminal, as a fixture keeps it.
type Sent struct {
	ID      chat.MessageID
	Thread  chat.MessageID `json:",omitempty"`
	Person  work.PersonID  `json:",omitempty"`
	Channel work.ChannelID `json:",omitempty"`
	Card    chat.Card
}

// Inherit puts an earlier process's messages on the terminal's screens, as already looked at.
// The bot goes on knowing them by their old ids.
func (w *World) Inherit(messages []Sent) {
	w.Helper()
	platform := w.Screen.(*faketerminal.Workspace).Platform()
	w.inherited = map[chat.MessageID]chat.MessageID{}
	for _, m := range messages {
		id, err := platform.Send(w.Context(), chat.Outgoing{Person: m.Person, Channel: m.Channel, Thread: w.inherited[m.Thread], Card: m.Card})
		require.NoError(w, err)
		w.inherited[m.ID] = id
	}
	for _, v := range w.viewers {
		v.Skips("")
	}
}

// A relay stands between the bot and the terminal, for Inherit and BeforeCall.
type relay struct {
	chat.Platform
	w *World
}

func (r relay) onScreen(id chat.MessageID) chat.MessageID { return cmp.Or(r.w.inherited[id], id) }

func (r relay) announce(card chat.Card) {
	if r.w.BeforeCall != nil {
		r.w.BeforeCall(card)
	}
}

func (r relay) Send(ctx context.Context, m chat.Outgoing) (chat.MessageID, error) {
	r.announce(m.Card)
	m.Thread = r.onScreen(m.Thread)
	return r.Platform.Send(ctx, m)
}

func (r relay) Update(ctx context.Context, id chat.MessageID, card chat.Card) error {
	r.announce(card)
	return r.Platform.Update(ctx, r.onScreen(id), card)
}

func (r relay) Delete(ctx context.Context, id chat.MessageID) error {
	return r.Platform.Delete(ctx, r.onScreen(id))
}

func (r relay) Run(ctx context.Context, handle chat.Handler) error {
	return r.Platform.Run(ctx, func(ctx context.Context, event chat.Event) (chat.Reply, error) {
		for old, id := range r.w.inherited {
			if event.Message == id {
				event.Message = old
			}
		}
		return handle(ctx, event)
	})
}

func (r relay) Profiles(ctx context.Context, ids []work.PersonID) ([]chat.Profile, error) {
	return r.Platform.(chat.Directory).Profiles(ctx, ids)
}
