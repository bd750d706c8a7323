package feishu

import (
	"context"
	"log/slog"
	"slices"

	"daybook/adapters/feishu/cards"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/store"
)

// People holds, under a person's key and an empty id, what Feishu's API cannot look up.
// Forgetting a person includes this row.
var People = store.Declare[person]("feishu_people", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

// registered holds, by app id, the slash commands that the app has been given.
var registered = store.Declare[[]string]("feishu_commands", store.Policy{Owner: store.Service, Keep: store.WhileNeeded, Erase: store.Impersonal})

const formsKept = 10

type person struct {
	// Chat is the DM's id, which history asks for and no API looks up.
	Chat string `json:"chat,omitempty"`
	// Forms are the actions of the forms opened last, newest first.
	Forms []chat.Action `json:"forms,omitempty"`
}

// memory is the adapter's own rows. Only fallbacks need them, so its failures are logged and stop nothing.
type memory struct {
	db  store.Store
	log *slog.Logger
}

func (m memory) view(ctx context.Context, read func(store.Reader)) {
	if m.db != nil {
		m.logError(ctx, m.db.View(ctx, func(r store.Reader) error { read(r); return nil }))
	}
}

func (m memory) update(ctx context.Context, key store.Key, write func(store.Tx)) {
	if m.db != nil {
		m.logError(ctx, m.db.Update(ctx, key, func(tx store.Tx) error { write(tx); return nil }))
	}
}

func (m memory) logError(ctx context.Context, err error) {
	if err != nil {
		m.log.WarnContext(ctx, "feishu: the store failed", "error", err)
	}
}

func (m memory) person(ctx context.Context, id work.PersonID) (row person) {
	m.view(ctx, func(r store.Reader) { row, _ = People.Get(r, store.Key(id), "") })
	return row
}

func (m memory) changePerson(ctx context.Context, id work.PersonID, change func(*person)) {
	m.update(ctx, store.Key(id), func(tx store.Tx) {
		row, _ := People.Get(tx, tx.Key(), "")
		change(&row)
		People.Put(tx, "", row)
	})
}

func (m memory) keepChat(ctx context.Context, id work.PersonID, chatID string) {
	if m.person(ctx, id).Chat != chatID {
		m.changePerson(ctx, id, func(row *person) { row.Chat = chatID })
	}
}

func (m memory) keepForm(ctx context.Context, id work.PersonID, action chat.Action) {
	if !slices.Contains(m.person(ctx, id).Forms, action) {
		m.changePerson(ctx, id, func(row *person) {
			row.Forms = append([]chat.Action{action}, row.Forms[:min(len(row.Forms), formsKept-1)]...)
		})
	}
}

func (m memory) form(ctx context.Context, id work.PersonID, mark string) chat.Action {
	for _, action := range m.person(ctx, id).Forms {
		if cards.FormMark(action) == mark {
			return action
		}
	}
	return chat.Action{}
}
