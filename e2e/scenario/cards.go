package scenario

import (
	"context"
	"encoding/json"
	"os"

	"github.com/stretchr/testify/assert"

	"daybook/bot/chat"
	"daybook/bot/work"
)

// A collector appends every card and form to the file that DAYBOOK_CARDS
// names, for `make outside` to check with Slack's own SDK.
type collector struct {
	chat.Platform
	w    *World
	file *os.File
}

func (w *World) collecting(platform chat.Platform) chat.Platform {
	path := os.Getenv("DAYBOOK_CARDS")
	if path == "" {
		return platform
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	assert.NoError(w, err)
	w.Cleanup(func() { assert.NoError(w, file.Close()) })
	return collector{platform, w, file}
}

func (c collector) keep(card *chat.Card, form *chat.Form) {
	assert.NoError(c.w, json.NewEncoder(c.file).Encode(struct {
		Card *chat.Card `json:"card,omitempty"`
		Form *chat.Form `json:"form,omitempty"`
	}{card, form}))
}

func (c collector) Send(ctx context.Context, m chat.Outgoing) (chat.MessageID, error) {
	if m.File == nil {
		c.keep(&m.Card, nil)
	}
	return c.Platform.Send(ctx, m)
}

func (c collector) Update(ctx context.Context, id chat.MessageID, card chat.Card) error {
	c.keep(&card, nil)
	return c.Platform.Update(ctx, id, card)
}

func (c collector) Run(ctx context.Context, handle chat.Handler) error {
	return c.Platform.Run(ctx, func(ctx context.Context, event chat.Event) (chat.Reply, error) {
		reply, err := handle(ctx, event)
		if reply.Form != nil {
			c.keep(nil, reply.Form)
		}
		return reply, err
	})
}

func (c collector) Profiles(ctx context.Context, ids []work.PersonID) ([]chat.Profile, error) {
	return c.Platform.(chat.Directory).Profiles(ctx, ids)
}
