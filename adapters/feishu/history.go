package feishu

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"daybook/adapters/feishu/cards"
	"daybook/adapters/feishu/openapi"
	"daybook/bot/chat"
	"daybook/bot/work"
)

const (
	historyPage = 50
	// clockSkew is how far our clock may be ahead of Feishu's.
	clockSkew = time.Minute
)

// apiMessage is a message as the API returns it.
type apiMessage struct {
	ID      string        `json:"message_id"`
	Chat    string        `json:"chat_id"`
	Root    string        `json:"root_id"`
	Thread  string        `json:"thread_id"`
	Type    string        `json:"msg_type"`
	Created openapi.Stamp `json:"create_time"`
	Deleted bool
	Sender  struct {
		ID   string
		Type string `json:"sender_type"`
	}
	Body     struct{ Content string }
	Mentions []struct{ Key, ID, Name string }
}

// history yields a chat's or a thread's messages, newest first. A chat's leave out replies in threads.
func (p *Platform) history(ctx context.Context, container, id string, since time.Time, priority chat.Priority) iter.Seq2[apiMessage, error] {
	query := url.Values{
		"container_id_type": {container}, "container_id": {id}, "sort_type": {"ByCreateTimeDesc"},
		"page_size": {strconv.Itoa(historyPage)}, "card_msg_content_type": {"user_card_content"},
	}
	if !since.IsZero() {
		query.Set("start_time", strconv.FormatInt(since.Unix(), 10))
	}
	return openapi.Items[apiMessage](ctx, p.api, openapi.Request{Path: messagesPath, Query: query, Priority: priority})
}

// findSent returns the id of m as an earlier attempt left it, if one did.
// Where the app may not read history it finds nothing: a repeat is better than a loss.
func (p *Platform) findSent(ctx context.Context, m chat.Outgoing, chatID, except string) (string, error) {
	id, err := p.search(ctx, m, chatID, except)
	if errors.Is(err, openapi.ErrScope) {
		p.log.WarnContext(ctx, "feishu: cannot tell whether a message was already sent", "error", err)
		return "", nil
	}
	return id, err
}

func (p *Platform) search(ctx context.Context, m chat.Outgoing, chatID, except string) (string, error) {
	container, id := "chat", chatID
	if m.Thread != "" {
		root, err := openapi.Call[struct{ Items []apiMessage }](ctx, p.api, openapi.Request{Path: messagePath, ID: parseMessage(m.Thread).id})
		if err != nil && !errors.Is(err, chat.ErrTooOld) {
			return "", err
		}
		if len(root.Items) > 0 && root.Items[0].Thread != "" {
			container, id = "thread", root.Items[0].Thread
		}
	}
	earliest, mark, seen := m.Tried.Add(-clockSkew), cards.Mark(m.Key), 0
	for old, err := range p.history(ctx, container, id, time.Time{}, chat.Essential) {
		if err != nil {
			return "", err
		}
		recent := old.Created.Time().After(earliest)
		if old.Sender.Type == "app" && old.Sender.ID == p.config.AppID && old.ID != except &&
			(strings.Contains(old.Body.Content, mark) || recent && m.File != nil && old.fileName() == m.File.Name) {
			return old.ID, nil
		}
		seen++
		// Finish the page: it costs nothing more, and the clocks may be wrong.
		if !recent && seen%historyPage == 0 {
			break
		}
	}
	return "", nil
}

func (s apiMessage) fileName() string {
	var file struct {
		Name string `json:"file_name"`
	}
	_ = json.Unmarshal([]byte(s.Body.Content), &file) // anything else has no name
	return file.Name
}

// Posts returns what people wrote in a group since a time, oldest first, with the replies in
// threads begun since then. It is optional work: near the budget it returns chat.ErrShed.
func (p *Platform) Posts(ctx context.Context, channel work.ChannelID, since time.Time) ([]chat.Event, error) {
	if err := p.Connect(ctx); err != nil {
		return nil, err
	}
	var events []chat.Event
	var threads []string
	seen := map[string]bool{}
	read := func(messages iter.Seq2[apiMessage, error]) error {
		for m, err := range messages {
			if err != nil {
				return err
			}
			if m.Thread != "" && !seen[m.Thread] {
				seen[m.Thread] = true
				threads = append(threads, m.Thread)
			}
			if event := p.fromMessage(m.asEvent(), m.Sender.ID); m.Sender.Type == "user" && !m.Deleted && !seen[m.ID] && event.Kind == chat.Posted {
				seen[m.ID] = true
				events = append(events, event)
			}
		}
		return nil
	}
	err := read(p.history(ctx, "chat", native(channel), since, chat.Optional))
	for i := 0; err == nil && i < len(threads); i++ {
		err = read(p.history(ctx, "thread", threads[i], time.Time{}, chat.Optional))
	}
	slices.Reverse(events)
	slices.SortStableFunc(events, func(a, b chat.Event) int { return a.At.Compare(b.At) })
	return slices.DeleteFunc(events, func(event chat.Event) bool { return event.At.Before(since) }), err
}

func (s apiMessage) asEvent() eventMessage {
	m := eventMessage{ID: s.ID, Chat: s.Chat, Root: s.Root, Type: s.Type, Created: s.Created, Content: s.Body.Content}
	for _, each := range s.Mentions {
		m.Mentions = append(m.Mentions, mention{each.Key, user{each.ID}, each.Name})
	}
	return m
}
