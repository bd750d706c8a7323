package fakeslack

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"daybook/e2e/screen"
)

// A message's exported fields are what history lists.
type message struct {
	Type        string          `json:"type"`
	Subtype     string          `json:"subtype,omitempty"`
	User        string          `json:"user"`
	BotID       string          `json:"bot_id,omitempty"`
	TS          string          `json:"ts"`
	Thread      string          `json:"thread_ts,omitempty"`
	ReplyCount  int             `json:"reply_count,omitempty"`
	LatestReply string          `json:"latest_reply,omitempty"`
	Text        string          `json:"text"`
	Blocks      json.RawMessage `json:"blocks,omitempty"`
	Metadata    *metadata       `json:"metadata,omitempty"`
	Files       []file          `json:"files,omitempty"`

	shown  screen.Message
	tooOld bool
}

type metadata struct {
	Type    string          `json:"event_type"`
	Payload json.RawMessage `json:"event_payload,omitempty"`
}

func messageID(c *channel, ts string) string { return "slack:" + c.id + "/" + ts }

// add gives a message its timestamp, and puts it in its thread if that exists.
func (w *Workspace) add(c *channel, m *message, at time.Time, thread string) {
	micros := at.UnixMicro()
	for w.stamps[micros] {
		micros++
	}
	w.stamps[micros] = true
	m.Type, m.TS = "message", fmt.Sprintf("%d.%06d", micros/1e6, micros%1e6)
	m.shown.ID, m.shown.Version = messageID(c, m.TS), 1
	if parent := c.message(thread); parent != nil {
		m.Thread, m.shown.Thread = parent.TS, parent.shown.ID
		parent.Thread, parent.LatestReply = parent.TS, max(parent.LatestReply, m.TS)
		parent.ReplyCount++
	}
	c.messages = append(c.messages, m)
}

func (c *channel) message(ts string) *message {
	for i := len(c.messages) - 1; i >= 0 && ts != ""; i-- {
		if c.messages[i].TS == ts {
			return c.messages[i]
		}
	}
	return nil
}

func (c *channel) remove(m *message) {
	c.messages = slices.DeleteFunc(c.messages, func(other *message) bool { return other == m })
}

func splitID(id string) (channel, ts string) {
	channel, ts, _ = strings.Cut(strings.TrimPrefix(id, "slack:"), "/")
	return channel, ts
}

func (w *Workspace) find(id string) (*channel, *message, error) {
	channel, ts := splitID(id)
	if c := w.channels[channel]; c != nil && c.message(ts) != nil {
		return c, c.message(ts), nil
	}
	return nil, nil, fmt.Errorf("no message %q", id)
}

// conversation reads a user id as their DM, which only chat.postMessage does.
func (w *Workspace) conversation(id string) string {
	if u := w.users[id]; u != nil && u.id == id {
		return u.dm.id
	}
	return id
}

func (w *Workspace) chatPostMessage(args url.Values) (object, error) {
	c, err := w.channelFor(w.conversation(args.Get("channel")), "")
	if err != nil {
		return nil, err
	}
	m := &message{User: BotUser, BotID: botID}
	if err := w.write(m, args); err != nil {
		return nil, err
	}
	if len(m.shown.Links) > 0 && (args.Get("unfurl_links") != "false" || args.Get("unfurl_media") != "false") {
		w.fault("chat.postMessage: links may unfurl")
	}
	var meta metadata
	if json.Unmarshal([]byte(args.Get("metadata")), &meta) == nil && !strings.Contains(meta.Type, ".") {
		m.Metadata = &meta
	}
	w.add(c, m, time.Now(), args.Get("thread_ts"))
	return object{"channel": c.id, "ts": m.TS}, nil
}

func (w *Workspace) chatUpdate(args url.Values) (object, error) {
	c, m, err := w.ownMessage(args, "cant_update_message")
	switch {
	case err != nil:
		return nil, err
	case m.tooOld:
		return nil, refusal{code: "edit_window_closed"}
	case !args.Has("parse"):
		args.Set("parse", "client")
	}
	if err := w.write(m, args); err != nil {
		return nil, err
	}
	m.shown.Version++
	return object{"channel": c.id, "ts": m.TS}, nil
}

func (w *Workspace) chatDelete(args url.Values) (object, error) {
	c, m, err := w.ownMessage(args, "cant_delete_message")
	if err != nil {
		return nil, err
	}
	c.remove(m)
	return object{"channel": c.id, "ts": m.TS}, nil
}

func (w *Workspace) ownMessage(args url.Values, otherwise string) (*channel, *message, error) {
	c, err := w.channelFor(args.Get("channel"), "")
	if err != nil {
		return nil, nil, err
	}
	switch m := c.message(args.Get("ts")); {
	case m == nil:
		return nil, nil, refusal{code: "message_not_found"}
	case m.User != BotUser:
		return nil, nil, broken(otherwise, "it is someone else's")
	default:
		return c, m, nil
	}
}

// write checks a call's text and blocks, and makes them the message's.
func (w *Workspace) write(m *message, args url.Values) error {
	linksNames := cmp.Or(args.Get("parse"), "none") != "none" || args.Has("link_names")
	shown, err := w.readMessage(args.Get("text"), []byte(args.Get("blocks")), linksNames)
	if err != nil {
		return err
	}
	m.Text, m.Blocks = args.Get("text"), json.RawMessage(args.Get("blocks"))
	m.shown.Text, m.shown.Links, m.shown.Buttons = shown.Text, shown.Links, shown.Buttons
	return nil
}

func (w *Workspace) conversationsHistory(args url.Values) (object, error) {
	c, err := w.channelFor(args.Get("channel"), "history")
	if err != nil {
		return nil, err
	}
	found := c.since(args, func(m *message) bool { return m.Thread == "" || m.Thread == m.TS })
	slices.Reverse(found)
	return w.list(args, found)
}

func (w *Workspace) conversationsReplies(args url.Values) (object, error) {
	c, err := w.channelFor(args.Get("channel"), "history")
	if err != nil {
		return nil, err
	}
	parent := c.message(args.Get("ts"))
	if parent == nil {
		return nil, refusal{code: "thread_not_found"}
	}
	replies := c.since(args, func(m *message) bool { return m.Thread == parent.TS && m != parent })
	return w.list(args, append([]*message{parent}, replies...))
}

func (c *channel) since(args url.Values, keep func(*message) bool) (found []*message) {
	oldest := fmt.Sprintf("%017s", args.Get("oldest"))
	for _, m := range c.messages {
		if keep(m) && (m.TS > oldest || m.TS == oldest && isTrue(args.Get("inclusive"))) {
			found = append(found, m)
		}
	}
	slices.SortFunc(found, func(a, b *message) int { return strings.Compare(a.TS, b.TS) })
	return found
}

func (w *Workspace) list(args url.Values, messages []*message) (object, error) {
	return page(w, args, "messages", messages, func(m *message) message {
		listed := *m
		if m.Metadata != nil && !isTrue(args.Get("include_all_metadata")) {
			listed.Metadata = &metadata{Type: m.Metadata.Type}
		}
		return listed
	})
}

func isTrue(arg string) bool { return arg == "1" || arg == "true" }
