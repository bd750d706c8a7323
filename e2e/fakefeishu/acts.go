package fakefeishu

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"daybook/e2e/screen"
)

// Say implements screen.Workspace. Feishu acknowledges a message with nothing to see.
func (w *Workspace) Say(user, text string) (screen.Ack, error) {
	kind, content := typed(text)
	return screen.Ack{}, w.SendRaw(user, kind, content)
}

// typed is a text message, or a post if a text message would make a link of it.
func typed(text string) (kind string, content Object) {
	if !strings.Contains(text, "](") {
		return "text", Object{"text": text}
	}
	var lines [][]Object
	for line := range strings.SplitSeq(text, "\n") {
		lines = append(lines, []Object{{"tag": "text", "text": line}})
	}
	return "post", Object{"title": "", "content": lines}
}

// SendRaw sends the bot a DM of any type, such as "image" or "post".
func (w *Workspace) SendRaw(user, kind string, content Object) error {
	_, err := w.write(directID(openID(user)), "", "im:message.p2p_msg:readonly", &message{sender: openID(user), kind: kind, content: encode(content)})
	return err
}

// Mention says text to the bot in a channel.
func (w *Workspace) Mention(channel, user, text string) error {
	_, err := w.write(groupID(channel), "", "im:message.group_at_msg:readonly", &message{
		sender: openID(user), kind: "text", content: encode(Object{"text": "@_user_1 " + text}),
		mentions: []Object{{"key": "@_user_1", "name": "Daybook", "id": Object{"open_id": BotID}}},
	})
	return err
}

// Post writes in a channel, in the thread of a message unless thread is empty, and returns the new message's id.
// Before a bot has connected it only adds to history.
func (w *Workspace) Post(channel, user, thread, text string) (string, error) {
	kind, content := typed(text)
	return w.write(groupID(channel), thread, "im:message.group_msg", &message{sender: openID(user), kind: kind, content: encode(content)})
}

// write adds a user's message, and tells the bot if it has the scope to hear it.
func (w *Workspace) write(chatID, thread, scope string, m *message) (string, error) {
	w.mu.Lock()
	if m.chat = w.chats[chatID]; m.chat == nil || w.users[m.sender] == nil {
		w.mu.Unlock()
		return "", fmt.Errorf("no chat %s or no user %s", chatID, m.sender)
	}
	if root := w.messages[thread]; root != nil {
		w.thread(m, root)
	}
	w.add(m)
	heard := w.granted(scope) && (w.met || m.chat.direct || m.mentions != nil)
	body := Object{
		"sender": Object{"sender_id": Object{"open_id": m.sender}, "sender_type": "user", "tenant_key": tenantKey},
		"message": Object{
			"message_id": m.id, "root_id": m.root, "thread_id": m.thread, "chat_id": chatID,
			"chat_type":    map[bool]string{true: "p2p", false: "group"}[m.chat.direct],
			"message_type": m.kind, "content": m.content, "create_time": millis(m.created), "mentions": m.mentions,
		},
	}
	w.mu.Unlock()
	if !heard {
		return m.id, nil
	}
	return m.id, w.Emit("im.message.receive_v1", body)
}

// Recall takes back a message, whoever sent it.
func (w *Workspace) Recall(id string) error {
	var m *message
	var met bool
	w.locked(func() {
		if m, met = w.messages[id], w.met; m != nil {
			m.deleted = true
		}
	})
	if m == nil {
		return fmt.Errorf("no message %s", id)
	}
	if !met {
		return nil
	}
	return w.Emit("im.message.recalled_v1", Object{"message_id": id, "chat_id": m.chat.id, "recall_time": millis(w.options.Now()), "recall_type": "message_owner"})
}

// Menu clicks an item of the bot's menu.
func (w *Workspace) Menu(user, key string) error {
	return w.Emit("application.bot.menu_v6", Object{"operator": Object{"operator_id": Object{"open_id": openID(user)}}, "event_key": key})
}

// Tap implements screen.Workspace. A form that takes the message's place comes back
// as Ack.Form, and its buttons, Back among them, are then the message's.
func (w *Workspace) Tap(user string, message screen.Message, label string) (screen.Ack, error) {
	i := slices.IndexFunc(message.Buttons, func(button screen.Button) bool { return button.Label == label })
	if i < 0 {
		return screen.Ack{}, fmt.Errorf("no button %q on %q", label, message.Text)
	}
	var p press
	if err := json.Unmarshal([]byte(message.Buttons[i].Payload), &p); err != nil || p.URL != "" {
		return screen.Ack{}, err
	}
	if open := w.Form(message); p.Submits && open != nil {
		return w.submit(user, *open, &p)
	}
	return w.press(user, message.ID, p, nil)
}

// Form is the form that a message now shows, if any.
func (w *Workspace) Form(message screen.Message) (open *screen.Form) {
	w.locked(func() { open = w.messages[message.ID].openForm() })
	return open
}

func (m *message) openForm() *screen.Form {
	if m == nil || m.view.form == nil {
		return nil
	}
	state := *m.view.form
	state.Message, state.Fields = m.id, nil
	return &screen.Form{Title: state.Title, Fields: slices.Clone(m.view.form.Fields), State: encode(state)}
}

// Submit implements screen.Workspace.
func (w *Workspace) Submit(user string, open screen.Form) (screen.Ack, error) {
	return w.submit(user, open, nil)
}

func (w *Workspace) submit(user string, open screen.Form, button *press) (screen.Ack, error) {
	var state form
	if err := json.Unmarshal([]byte(open.State), &state); err != nil {
		return screen.Ack{}, err
	}
	values := Object{}
	for _, field := range open.Fields {
		choices, isChoice := state.Choices[field.Name]
		switch value, offered := choices[field.Value]; {
		case !isChoice && utf8.RuneCountInString(field.Value) > maxInput:
			return screen.Ack{}, fmt.Errorf("%s takes at most %d characters", field.Name, maxInput)
		case !isChoice:
			values[field.Name] = field.Value
		case offered:
			values[field.Name] = value
		case field.Value != "":
			return screen.Ack{}, fmt.Errorf("%s has no option %q", field.Name, field.Value)
		}
	}
	if button == nil {
		button = &state.Submit
	}
	if w.options.BareSubmits {
		button.Value = nil
	}
	return w.press(user, state.Message, *button, values)
}

// ErrCardExpired is the result of a tap on a card older than 14 days, which never reaches the bot.
var ErrCardExpired = errors.New("the card no longer takes clicks")

func (w *Workspace) press(user, messageID string, p press, values Object) (screen.Ack, error) {
	var m *message
	if w.locked(func() { m = w.messages[messageID] }); m == nil {
		return screen.Ack{}, fmt.Errorf("no message %s", messageID)
	}
	if w.age(m) > cardLife {
		return screen.Ack{}, ErrCardExpired
	}
	action := Object{"tag": "button"}
	if p.Value != nil {
		action["value"] = p.Value
	}
	if p.Submits {
		action["name"], action["form_value"] = p.Name, values
	}
	return w.deliver(w.newEvent("card.action.trigger", m, Object{
		"operator": Object{"open_id": openID(user), "tenant_key": tenantKey}, "token": "c-token", "host": "im_message",
		"action": action, "context": Object{"open_message_id": m.id, "open_chat_id": m.chat.id},
	}))
}

// apply shows the answer to a callback. It needs the lock held.
func (w *Workspace) apply(m *message, body []byte) (ack screen.Ack, err error) {
	var answer struct {
		Toast *struct{ Type, Content string }
		Card  *struct {
			Type string
			Data json.RawMessage
		}
	}
	if err := json.Unmarshal(body, &answer); err != nil {
		return ack, fmt.Errorf("200672: the answer is not JSON: %w", err)
	}
	if toast := answer.Toast; toast != nil {
		if !slices.Contains([]string{"info", "success", "warning", "error"}, toast.Type) {
			return ack, fmt.Errorf("200672: unknown toast type %q", toast.Type)
		}
		if ack.Toast = toast.Content; toast.Type == "error" {
			ack = screen.Ack{Invalid: toast.Content}
		}
	}
	if answer.Card == nil {
		return ack, nil
	}
	shown, err := w.show(string(answer.Card.Data))
	if err != nil || answer.Card.Type != "raw" {
		return ack, errors.Join(errors.New("200673: the answer's card is wrong"), err)
	}
	if shown.form != nil && !m.chat.direct {
		w.fault("a form was shown to all of %s", m.chat.id)
	}
	m.content, m.view, m.version = string(answer.Card.Data), shown, m.version+1
	ack.Form = m.openForm()
	return ack, nil
}

// LoseEvents runs acts in groups that the bot never hears of, as after an outage that outlasts the retries.
func (w *Workspace) LoseEvents(acts func()) {
	var met bool
	w.locked(func() { met, w.met = w.met, false })
	acts()
	w.locked(func() { w.met = met })
}
