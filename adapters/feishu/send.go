package feishu

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	larkcore "github.com/larksuite/oapi-sdk-go/v3/core"

	"daybook/adapters/feishu/cards"
	"daybook/adapters/feishu/openapi"
	"daybook/adapters/internal/ratelimit"
	"daybook/bot/chat"
	"daybook/store/retry"
)

const (
	messagesPath = "im/v1/messages"
	messagePath  = "im/v1/messages/:id"
	maxFile      = 30 << 20
	// uuidTTL is a little under the hour for which Feishu remembers a message's uuid.
	uuidTTL = 55 * time.Minute
)

// messageBody is the body of a new message or reply.
type messageBody struct {
	To       string `json:"receive_id,omitempty"`
	Type     string `json:"msg_type"`
	Content  string `json:"content"`
	UUID     string `json:"uuid,omitempty"`
	InThread bool   `json:"reply_in_thread,omitempty"`
}

// fivePerSecond is the limit on each user, each group and each message.
func fivePerSecond(id string) ratelimit.Limit {
	return ratelimit.Limit{Subject: id, Calls: 5, Per: time.Second}
}

// Send implements chat.Platform.
func (p *Platform) Send(ctx context.Context, m chat.Outgoing) (chat.MessageID, error) {
	group := cmp.Or(parseMessage(m.Thread).group, native(m.Channel))
	chatID := group
	uuidExpired := !m.Tried.IsZero() && p.now().Sub(m.Tried).Abs() > uuidTTL
	if uuidExpired && group == "" {
		chatID = p.memory.person(ctx, m.Person).Chat
	}
	if uuidExpired && chatID != "" {
		if id, err := p.findSent(ctx, m, chatID, ""); id != "" || err != nil {
			return message{group, id}.ID(), err
		}
	}
	body, err := p.compose(ctx, m, group)
	if err != nil {
		return "", err
	}
	sent, err := p.post(ctx, m, group, body)
	if err != nil {
		return "", err
	}
	if group == "" && m.Person != "" {
		p.memory.keepChat(ctx, m.Person, sent.Chat)
	}
	if uuidExpired && chatID == "" {
		// The DM's id was unknown until this send, so a duplicate can only be found now, and recalled.
		if first, _ := p.findSent(ctx, m, sent.Chat, sent.ID); first != "" && p.Delete(ctx, chat.MessageID(sent.ID)) == nil {
			sent.ID = first
		}
	}
	return message{group, sent.ID}.ID(), nil
}

func (p *Platform) compose(ctx context.Context, m chat.Outgoing, group string) (messageBody, error) {
	if m.File == nil {
		content := cards.Render(m.Card, cards.Place{Shared: group != "", Mark: cards.Mark(m.Key)})
		return messageBody{Type: "interactive", Content: string(content), UUID: m.Key}, nil
	}
	content := m.File.Content
	if len(content) > maxFile {
		return messageBody{}, retry.Permanent(fmt.Errorf("feishu: %s is larger than the 30 MB that a file may be", m.File.Name))
	}
	if len(content) == 0 {
		content = []byte("\n") // Feishu refuses an empty file
	}
	form := larkcore.NewFormdata().AddField("file_type", "stream").AddField("file_name", m.File.Name).
		AddFileWithName("file", "upload", bytes.NewReader(content))
	uploaded, err := openapi.Call[struct {
		Key string `json:"file_key"`
	}](ctx, p.api, openapi.Request{Method: http.MethodPost, Path: "im/v1/files", Body: form, Priority: m.Card.Priority, Timeout: 90 * time.Second})
	if err != nil {
		return messageBody{}, err
	}
	reference, err := openapi.JSON(uploaded)
	return messageBody{Type: "file", Content: string(reference), UUID: m.Key}, err
}

func (p *Platform) post(ctx context.Context, m chat.Outgoing, group string, body messageBody) (apiMessage, error) {
	to := cmp.Or(group, native(m.Person))
	req := openapi.Request{Method: http.MethodPost, Body: &body, Priority: m.Card.Priority, Limit: fivePerSecond(to)}
	if m.Thread != "" {
		req.Path, req.ID, body.InThread = messagePath+"/reply", parseMessage(m.Thread).id, true
		sent, err := openapi.Call[apiMessage](ctx, p.api, req)
		if openapi.CodeOf(err) == openapi.CodeNoThreads {
			body.InThread = false
			sent, err = openapi.Call[apiMessage](ctx, p.api, req)
		}
		// A reply to a message that someone has recalled is still worth showing.
		if !errors.Is(err, chat.ErrTooOld) {
			return sent, err
		}
	}
	idType := "chat_id"
	if group == "" {
		idType = "open_id"
	}
	req.Path, req.Query, body.To, body.InThread = messagesPath, url.Values{"receive_id_type": {idType}}, to, false
	return openapi.Call[apiMessage](ctx, p.api, req)
}

// Update implements chat.Platform. If the answer to a click replaces the message
// meanwhile, that answer stands, and the error asks for the latest card at once.
func (p *Platform) Update(ctx context.Context, id chat.MessageID, card chat.Card) error {
	m := parseMessage(id)
	return p.clicks.update(ctx, m.id, cards.Render(card, cards.Place{Shared: m.group != ""}), func(content []byte) error {
		return p.api.Do(ctx, openapi.Request{
			Method: http.MethodPatch, Path: messagePath, ID: m.id, Body: map[string]string{"content": string(content)},
			Priority: card.Priority, Limit: fivePerSecond(m.id),
		}, nil)
	})
}

// Delete implements chat.Platform. A card past the tenant's time for recalls is emptied instead.
func (p *Platform) Delete(ctx context.Context, id chat.MessageID) error {
	err := p.api.Do(ctx, openapi.Request{Method: http.MethodDelete, Path: messagePath, ID: parseMessage(id).id}, nil)
	switch openapi.CodeOf(err) {
	case openapi.CodeRecalled, openapi.CodeDeleted:
		return nil
	case openapi.CodeRecallExpired:
		return p.Update(ctx, id, chat.Text("—"))
	}
	return err
}
