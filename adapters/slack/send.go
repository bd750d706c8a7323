package slack

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	sdk "github.com/slack-go/slack"

	"daybook/bot/chat"
	"daybook/store/retry"
)

// keyEvent names the metadata that holds a message's key. With a dot in the name, Slack would drop it.
const keyEvent = "daybook_message"

// A target is where a message goes. Slack takes a user id for their DM, which saves opening it.
type target struct {
	user, channel, thread string
}

func targetOf(m chat.Outgoing) (to target, err error) {
	to = target{user: bare(m.Person), channel: bare(m.Channel)}
	if m.Thread != "" {
		to.channel, to.thread, err = parseMessageID(m.Thread)
	} else if to == (target{}) {
		err = retry.Permanent(errors.New("slack: the message has no recipient"))
	}
	return to, err
}

// Send implements chat.Platform.
func (p *Platform) Send(ctx context.Context, m chat.Outgoing) (chat.MessageID, error) {
	to, err := targetOf(m)
	if err == nil && to.channel == "" && m.File != nil {
		to.channel, err = p.dm(ctx, to.user)
	}
	if err != nil {
		return "", err
	}
	if !m.Tried.IsZero() {
		if id, err := p.findSent(ctx, m); id != "" || err != nil {
			return id, err
		}
	}
	if m.File != nil {
		return p.upload(ctx, to, m)
	}
	id, err := p.post(ctx, to, m)
	if to.thread != "" && threadClosed(err) {
		to.thread = ""
		return p.post(ctx, to, m)
	}
	return id, err
}

func threadClosed(err error) bool {
	return slices.Contains([]string{
		"thread_not_found", "invalid_thread_ts", "cannot_reply_to_message",
		"restricted_action_thread_locked", "restricted_action_non_threadable_channel",
	}, codeOf(err))
}

func (p *Platform) post(ctx context.Context, to target, m chat.Outgoing) (chat.MessageID, error) {
	options := []sdk.MsgOption{
		content(m.Card), sdk.MsgOptionDisableMarkdown(), sdk.MsgOptionDisableLinkUnfurl(), sdk.MsgOptionDisableMediaUnfurl(),
		sdk.MsgOptionMetadata(sdk.SlackMetadata{EventType: keyEvent, EventPayload: map[string]any{"key": m.Key}}),
	}
	if to.thread != "" {
		options = append(options, sdk.MsgOptionTS(to.thread))
	}
	var channel, ts string
	conversation := cmp.Or(bare(m.Channel), to.user, to.channel)
	err := p.callWithin(ctx, singleCallWait, "chat.postMessage", conversation, func() (err error) {
		channel, ts, err = p.api.PostMessageContext(ctx, cmp.Or(to.channel, to.user), options...)
		return err
	})
	if err != nil {
		return "", err
	}
	if to.channel == "" {
		p.dms.Store(to.user, channel)
	}
	return messageID(channel, ts), nil
}

// content is a card's blocks and fallback. An update must repeat parse=none, or Slack resets it.
func content(card chat.Card) sdk.MsgOption {
	return sdk.MsgOptionCompose(sdk.MsgOptionBlocks(render(card)...), sdk.MsgOptionText(fallback(card), false), sdk.MsgOptionParse(false))
}

func (p *Platform) dm(ctx context.Context, user string) (channel string, err error) {
	if known, ok := p.dms.Load(user); ok {
		return known.(string), nil
	}
	err = p.call(ctx, "conversations.open", func() error {
		opened, _, _, err := p.api.OpenConversationContext(ctx, &sdk.OpenConversationParameters{Users: []string{user}})
		if err == nil && opened != nil {
			channel = opened.ID
			p.dms.Store(user, channel)
		}
		return err
	})
	return channel, err
}

// findSent looks for what earlier attempts left, keeps the first copy and removes any others.
func (p *Platform) findSent(ctx context.Context, m chat.Outgoing) (chat.MessageID, error) {
	copies, err := p.Copies(ctx, m)
	if err != nil || len(copies) == 0 {
		return "", err
	}
	for _, extra := range copies[1:] {
		if err := p.Delete(ctx, extra); err != nil && !errors.Is(err, chat.ErrTooOld) {
			return "", err
		}
	}
	return copies[0], nil
}

// Copies implements chat.CopyLister.
func (p *Platform) Copies(ctx context.Context, m chat.Outgoing) (ids []chat.MessageID, err error) {
	to, err := targetOf(m)
	if err == nil && to.channel == "" {
		to.channel, err = p.dm(ctx, to.user)
	}
	if err != nil {
		return nil, err
	}
	self, err := p.identity(ctx)
	if err != nil {
		return nil, err
	}
	copies := map[string]string{} // by timestamp, the message's own or its file's id
	match := func(found sdk.Msg) {
		switch {
		case found.User != self.UserID && (found.BotID == "" || found.BotID != self.BotID):
		case m.File != nil && len(found.Files) == 1 && found.Files[0].Title == fileTitle(m):
			copies[found.Timestamp] = found.Files[0].ID
		case found.Metadata.EventType == keyEvent && found.Metadata.EventPayload["key"] == m.Key:
			copies[found.Timestamp] = found.Timestamp
		}
	}
	since := m.Tried.Add(-maxSkew)
	err = p.history(ctx, p.call, to.channel, to.thread, since, match)
	if err == nil && to.thread != "" && len(copies) == 0 { // the thread may have been closed
		err = p.history(ctx, p.call, to.channel, "", since, match)
	}
	for _, ts := range slices.Sorted(maps.Keys(copies)) {
		ids = append(ids, messageID(to.channel, copies[ts]))
	}
	return ids, err
}

// Update implements chat.Platform.
func (p *Platform) Update(ctx context.Context, id chat.MessageID, card chat.Card) error {
	channel, ts, err := parseMessageID(id)
	if err != nil {
		return err
	}
	return p.callWithin(ctx, singleCallWait, "chat.update", channel, func() error {
		_, _, _, err := p.api.UpdateMessageContext(ctx, channel, ts, content(card))
		return err
	})
}

// Delete implements chat.Platform.
func (p *Platform) Delete(ctx context.Context, id chat.MessageID) error {
	channel, item, err := parseMessageID(id)
	if err != nil {
		return err
	}
	if strings.HasPrefix(item, "F") {
		err = p.call(ctx, "files.delete", func() error { return p.api.DeleteFileContext(ctx, item) })
	} else {
		err = p.callWithin(ctx, singleCallWait, "chat.delete", channel, func() error {
			_, _, err := p.api.DeleteMessageContext(ctx, channel, item)
			return err
		})
	}
	if slices.Contains([]string{"message_not_found", "file_not_found", "file_deleted"}, codeOf(err)) {
		return nil
	}
	return err
}
