package slack

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	sdk "github.com/slack-go/slack"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/store/retry"
)

// threadLookback is how far back Posts looks for threads that have new replies.
const threadLookback = 14 * 24 * time.Hour

type messageEvent struct {
	sdk.Msg
	ChannelType string  `json:"channel_type"`
	Edited      sdk.Msg `json:"message"`
	Previous    sdk.Msg `json:"previous_message"`
}

func (p *Platform) fromMessage(m messageEvent) chat.Event {
	direct, private := m.ChannelType == "im" || m.ChannelType == "app_home", m.ChannelType == "group"
	rest, toBot := p.cutBotMention(m.Msg)
	switch {
	case direct && toBot:
		return p.messageToBot(m.Msg, "", p.unescape(rest))
	case direct:
		return p.messageToBot(m.Msg, "", p.textOf(m.Msg))
	case m.ChannelType != "channel" && !private: // a group DM
		return chat.Event{}
	case m.SubType == "message_deleted", m.Edited.SubType == "tombstone":
		m.Previous.Timestamp = cmp.Or(m.DeletedTimestamp, m.Previous.Timestamp)
		event := p.channelPost(m.Channel, private, m.Previous)
		event.Post.Text, event.Post.Deleted = "", true
		return event
	case m.SubType == "message_changed":
		if m.Edited.Text == m.Previous.Text { // a link was unfurled, or the thread grew
			return chat.Event{}
		}
		return p.channelPost(m.Channel, private, m.Edited)
	case toBot:
		return p.messageToBot(m.Msg, channelID(m.Channel), p.unescape(rest))
	}
	return p.channelPost(m.Channel, private, m.Msg)
}

// cutBotMention returns what follows a leading mention of the bot.
func (p *Platform) cutBotMention(m sdk.Msg) (string, bool) {
	return strings.CutPrefix(m.Text, "<@"+p.self.Load().UserID+">")
}

// byPerson is false for posts by this bot or another, and for Slack's own notices.
func (p *Platform) byPerson(m sdk.Msg) bool {
	written := slices.Contains([]string{"", "file_share", "me_message", "thread_broadcast"}, m.SubType)
	return written && m.BotID == "" && m.User != "" && m.User != slackbot && m.User != p.self.Load().UserID
}

func (p *Platform) messageToBot(m sdk.Msg, channel work.ChannelID, text string) chat.Event {
	if !p.byPerson(m) {
		return chat.Event{}
	}
	return chat.Event{
		Kind: chat.Message, From: personID(m.User), At: timeOf(m.Timestamp), Channel: channel,
		Text: strings.TrimSpace(text), Attached: len(m.Files) > 0 || m.SubType == "file_share",
	}
}

func (p *Platform) channelPost(channel string, private bool, m sdk.Msg) chat.Event {
	if _, toBot := p.cutBotMention(m); toBot || !p.byPerson(m) {
		return chat.Event{}
	}
	post := chat.Post{ID: string(messageID(channel, m.Timestamp)), Text: p.textOf(m), Private: private}
	post.URL = strings.TrimSuffix(p.self.Load().URL, "/") + "/archives/" + channel + "/p" + strings.Replace(m.Timestamp, ".", "", 1)
	if m.ThreadTimestamp != "" && m.ThreadTimestamp != m.Timestamp {
		post.Thread = string(messageID(channel, m.ThreadTimestamp))
		post.URL += "?thread_ts=" + m.ThreadTimestamp + "&cid=" + channel
	}
	return chat.Event{Kind: chat.Posted, From: personID(m.User), At: timeOf(m.Timestamp), Channel: channelID(channel), Post: post}
}

// Posts returns what people have written in a channel and its threads since a time, oldest first.
func (p *Platform) Posts(ctx context.Context, id work.ChannelID, since time.Time) ([]chat.Event, error) {
	if _, err := p.identity(ctx); err != nil {
		return nil, err
	}
	channel, err := p.channelInfo(ctx, id)
	if err != nil {
		return nil, err
	}
	if channel.IsIM || channel.IsMpIM {
		return nil, retry.Permanent(errors.New("slack: direct messages are never read as posts"))
	}
	var events []chat.Event
	var threads []string
	seen := map[string]bool{} // a parent or a broadcast reply is listed twice
	keep := func(m sdk.Msg) {
		if event := p.channelPost(bare(id), channel.IsPrivate, m); event.Kind != "" && !event.At.Before(since) && !seen[m.Timestamp] {
			seen[m.Timestamp] = true
			events = append(events, event)
		}
	}
	err = p.history(ctx, p.callInSeries, bare(id), "", since.Add(-threadLookback), func(m sdk.Msg) {
		keep(m)
		if m.ReplyCount > 0 && (m.LatestReply == "" || !timeOf(m.LatestReply).Before(since)) {
			threads = append(threads, m.Timestamp)
		}
	})
	for i := 0; err == nil && i < len(threads); i++ {
		err = p.history(ctx, p.callInSeries, bare(id), threads[i], since, keep)
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(events, func(a, b chat.Event) int { return a.At.Compare(b.At) })
	return events, nil
}

// history visits a conversation's messages since a time, or with a thread, that thread's.
func (p *Platform) history(ctx context.Context, call caller, channel, thread string, since time.Time, visit func(sdk.Msg)) error {
	method := "conversations.history"
	if thread != "" {
		method = "conversations.replies"
	}
	err := pages(ctx, call, method, func(cursor string) (string, error) {
		messages, next, err := p.historyPage(ctx, channel, thread, timestamp(since), cursor)
		for _, m := range messages {
			visit(m.Msg)
		}
		return next, err
	})
	if codeOf(err) == "thread_not_found" {
		return nil
	}
	return err
}

func (p *Platform) historyPage(ctx context.Context, channel, thread, oldest, cursor string) ([]sdk.Message, string, error) {
	if thread != "" {
		messages, _, next, err := p.api.GetConversationRepliesContext(ctx, &sdk.GetConversationRepliesParameters{
			ChannelID: channel, Timestamp: thread, Oldest: oldest, Inclusive: true, Cursor: cursor, Limit: pageSize, IncludeAllMetadata: true,
		})
		return messages, next, err
	}
	page, err := p.api.GetConversationHistoryContext(ctx, &sdk.GetConversationHistoryParameters{
		ChannelID: channel, Oldest: oldest, Inclusive: true, Cursor: cursor, Limit: pageSize, IncludeAllMetadata: true,
	})
	if err != nil {
		return nil, "", err
	}
	return page.Messages, page.ResponseMetaData.NextCursor, nil
}
