package terminal

import (
	"context"
	"crypto/rand"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"daybook/bot/chat"
)

var (
	mei    = PersonID("mei")
	labels = Labels{
		Saved: "Saved as", Which: "Which one?", FormHelp: "2: TEXT, -2, + TEXT", Unclear: "Not understood:",
		Placeholder: "Type a note, or /report", Keys: "Tab picks a button · Ctrl-C quits", FormKeys: "Ctrl-S saves · Esc goes back",
	}
)

func button(label, action string, tone chat.Tone) chat.Button {
	return chat.Button{Label: label, Tone: tone, Action: chat.Action{Name: action}}
}

func draftCard() chat.Card {
	return chat.Card{
		Title: "日报", Subtitle: "3月10日", Tone: chat.Active,
		Sections: []chat.Section{{Heading: "完成", Items: []chat.Item{
			{Number: 1, Text: "修复登录", Aside: "2h", Links: []chat.Link{{Label: "3f2a9c1", URL: "https://git.example.com/3f2a9c1"}}},
		}}},
		Buttons: []chat.Button{
			button("确认", "draft.confirm", chat.Active), button("编辑", "draft.edit", ""), button("取消", "draft.cancel", chat.Warning),
		},
	}
}

func editForm() chat.Form {
	return chat.Form{Title: "Edit", Submit: "保存", Back: "返回", Action: chat.Action{Name: "draft.save"}, Fields: []chat.Field{
		{Name: "done", Label: "完成", Multiline: true, Value: "one\ntwo"},
		{Name: "plan", Label: "Plan", Multiline: true},
		{Name: "lang", Label: "Language", Value: "en", Options: []chat.Option{{Value: "en", Label: "English"}, {Value: "zh", Label: "中文"}}},
	}}
}

// testBot drafts on /report, and finishes the draft only when it is settled.
type testBot struct {
	*Platform
	mu       sync.Mutex
	events   []chat.Event
	drafting chat.MessageID
}

func startBot(t *testing.T) *testBot {
	bot := &testBot{Platform: New()}
	go func() { assert.NoError(t, bot.Run(t.Context(), bot.handle)) }()
	return bot
}

func (b *testBot) handle(ctx context.Context, event chat.Event) (reply chat.Reply, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.events = append(b.events, event)
	message := chat.Outgoing{Key: rand.Text(), Person: event.From}
	switch {
	case event.Text == "/report":
		message.Card = chat.Card{Title: "Drafting", Busy: true, Buttons: draftCard().Buttons[2:]}
		b.drafting, err = b.Send(ctx, message)
	case event.Text == "/export":
		message.File = &chat.File{Name: "../report.md", Content: []byte("text")}
		_, err = b.Send(ctx, message)
	case event.Kind == chat.Message:
		reply.Toast = "Noted."
	case event.Action.Name == "draft.edit":
		reply.Form = new(editForm())
	case event.Values["plan"] == "bad":
		reply.Invalid = &chat.FieldError{Field: "plan", Text: "not a plan"}
	case event.Kind == chat.Click:
		b.drafting = ""
		err = b.Update(ctx, event.Message, chat.Text("Closed."))
	}
	return reply, err
}

func (b *testBot) settle(ctx context.Context) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	id := b.drafting
	b.drafting = ""
	if id == "" {
		return nil
	}
	return b.Update(ctx, id, draftCard())
}

// heard lists the texts and actions that reached the bot.
func (b *testBot) heard() (all []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, event := range b.events {
		all = append(all, event.Text+event.Action.Name)
	}
	return all
}

func (b *testBot) submitted() (values chat.Values) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, event := range b.events {
		if event.Kind == chat.Submitted {
			values = event.Values
		}
	}
	return values
}
