package fakeslack

import (
	"encoding/json"
	"fmt"

	"github.com/slack-go/slack/slackutilsx"
)

// written is text as Slack's composer sends it: escaped, and again as rich text.
func written(text string) *message {
	m := &message{Text: slackutilsx.EscapeMessage(text)}
	if text != "" {
		section := object{"type": "rich_text_section", "elements": []object{{"type": "text", "text": text}}}
		m.Blocks, _ = json.Marshal([]object{{"type": "rich_text", "elements": []object{section}}})
	}
	return m
}

type messageEvent struct {
	message
	Channel     string   `json:"channel"`
	ChannelType string   `json:"channel_type"`
	Edited      *message `json:"message,omitempty"`
	Previous    *message `json:"previous_message,omitempty"`
	DeletedTS   string   `json:"deleted_ts,omitempty"`
}

func (c *channel) event(m *message) messageEvent {
	kind := map[string]string{"im": "im", "groups": "group", "channels": "channel"}[c.family()]
	return messageEvent{message: *m, Channel: c.id, ChannelType: kind}
}

// Post writes a user's message in a channel, as a reply if thread is a message's id, and returns its id.
func (w *Workspace) Post(channel, handle, text, thread string) (string, error) {
	m, now := written(text), w.options.Now()
	w.mu.Lock()
	c := w.channels[channel]
	if c == nil {
		w.mu.Unlock()
		return "", fmt.Errorf("no channel %q", channel)
	}
	_, parent := splitID(thread)
	m.User = w.user(handle).id
	w.add(c, m, now, parent)
	event, subscription := c.event(m), "message."+c.family()
	w.mu.Unlock()
	return messageID(c, event.TS), w.notify(subscription, event)
}

// EditPost changes a user's message.
func (w *Workspace) EditPost(id, text string) error {
	return w.change(id, func(_ *channel, m *message, event *messageEvent) {
		fresh := written(text)
		m.Text, m.Blocks = fresh.Text, fresh.Blocks
		event.Subtype, event.Edited = "message_changed", new(*m)
	})
}

// DeletePost removes anyone's message. The first of a thread leaves a tombstone.
func (w *Workspace) DeletePost(id string) error {
	return w.change(id, func(c *channel, m *message, event *messageEvent) {
		if m.ReplyCount == 0 {
			c.remove(m)
			event.Subtype, event.DeletedTS = "message_deleted", m.TS
			return
		}
		m.Subtype, m.User, m.BotID, m.Text, m.Blocks, m.Metadata = "tombstone", "USLACKBOT", "", "This message was deleted.", nil, nil
		event.Subtype, event.Edited = "message_changed", new(*m)
	})
}

func (w *Workspace) change(id string, apply func(*channel, *message, *messageEvent)) error {
	w.mu.Lock()
	c, m, err := w.find(id)
	if err != nil {
		w.mu.Unlock()
		return err
	}
	event, subscription := c.event(&message{Type: "message"}), "message."+c.family()
	event.Previous = new(*m)
	apply(c, m, &event)
	w.mu.Unlock()
	return w.notify(subscription, event)
}
