// Package chatlog keeps the channel messages of people who consent to it, as a source of evidence.
package chatlog

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/mask"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/store"
)

// chatKey owns what is known of channels rather than of people.
const chatKey store.Key = "chat"

var (
	// chatLog holds a person's own messages, by channel and id.
	chatLog = store.Declare[loggedPost]("chatlog", store.Policy{
		Owner: store.Person, Keep: store.Retention{For: keepPosts}, Age: store.AgeOf(func(p loggedPost) time.Time { return p.At }), Erase: store.Deleted,
	})
	// deletedPosts holds when messages were deleted, under their author's key or, where the
	// platform does not name one, chatKey. It stops a late copy from bringing one back.
	deletedPosts = store.Declare[time.Time]("chatlog_deleted", store.Policy{
		Owner: store.Any, Keep: store.Retention{For: keepPosts}, Age: store.TimeValue, Erase: store.Deleted,
	})
)

// findAuthorTask finds a deleted message's author, and deletePostTask then runs under their key.
var (
	findAuthorTask = bot.NewTask[string]("chat.recall", bot.Silent)
	deletePostTask = bot.NewTask[string]("chat.delete", bot.Silent)
)

const (
	keepPosts     = 14 * 24 * time.Hour
	maxPostLength = 500
	// maxDowntime is how many days BlankOld looks back, in case it has not run for a while.
	maxDowntime = 31
)

type loggedPost struct {
	Thread  string    `json:"thread,omitempty"`
	Text    string    `json:"text"`
	URL     string    `json:"url,omitempty"`
	Private bool      `json:"private,omitempty"`
	At      time.Time `json:"at"`
	Heard   time.Time `json:"heard"` // when this version arrived
}

// Register adds the subject to the engine.
func Register(e *engine.Engine) {
	engine.OnJob(e, findAuthorTask, bot.Scheduled, findAuthor)
	engine.OnTx(e, deletePostTask, func(t *engine.Tx, id string) { chatLog.Delete(t.Step, id) })
	registerBackfill(e)
	// This runs at start, before a new message can hide how far each channel was read.
	e.Hooks.Start = append(e.Hooks.Start, func(ctx context.Context) error { return resume(ctx, e) })
	e.Hooks.Disconnected = append(e.Hooks.Disconnected, func(t *engine.Tx, consent work.Consent) {
		if consent == work.ChatConsent {
			chatLog.Clear(t.Step, store.Range{})
		}
	})
}

// Channels lists the channels that the person's teams name under chat, on the person's platform.
func Channels(m work.Member) (channels []work.ChannelID) {
	for _, team := range m.Teams {
		channels = append(channels, team.Chat...)
	}
	return slices.DeleteFunc(channels, func(c work.ChannelID) bool { return c.Platform() != m.ID.Platform() })
}

// isLogged reports whether what the person writes in a channel is kept.
func isLogged(m work.Member, channel work.ChannelID) bool {
	return slices.Contains(m.Connected, work.ChatConsent) && slices.Contains(Channels(m), channel)
}

func loggedID(channel work.ChannelID, post string) string { return string(channel) + " " + post }

// Posted logs a new, edited or deleted channel message, if its author consents.
func Posted(t *engine.Tx) {
	event := t.Step.Event
	id := loggedID(event.Channel, event.Post.ID)
	switch {
	case event.From == "":
		if event.Post.Deleted && slices.ContainsFunc(t.Org.Teams, func(team work.Team) bool { return slices.Contains(team.Chat, event.Channel) }) {
			findAuthorTask.Now(t.Step, chatKey, id, id)
		}
	case event.Post.Deleted && (isLogged(t.Me, event.Channel) || chatLog.Has(t, t.Key, id)):
		chatLog.Delete(t.Step, id)
		deletedPosts.Put(t.Step, id, t.Now)
	case isLogged(t.Me, event.Channel):
		logPost(t, event)
	}
}

// logPost keeps a new or edited message.
func logPost(t *engine.Tx, event chat.Event) {
	id := loggedID(event.Channel, event.Post.ID)
	text, _ := mask.Text(mask.CalendarAddresses(event.Post.Text))
	post := loggedPost{
		Thread: event.Post.Thread, Text: textutil.Clip(strings.Join(strings.Fields(text), " "), maxPostLength),
		URL: event.Post.URL, Private: event.Post.Private, At: cmp.Or(event.At, t.Now), Heard: t.Now,
	}
	switch {
	case deletedPosts.Has(t, t.Key, id), deletedPosts.Has(t, chatKey, id), t.Now.Sub(post.At) > keepPosts:
	case textutil.HasWords(post.Text):
		chatLog.Put(t.Step, id, post)
	default:
		chatLog.Delete(t.Step, id)
	}
}

// findAuthor finds who wrote a deleted message. It records the deletion first, so that no copy is logged during the search.
func findAuthor(ctx context.Context, j engine.Job, id string) error {
	if err := j.Step(ctx, func(s *bot.Step) { deletedPosts.Put(s, id, s.Now) }); err != nil {
		return err
	}
	var authors []store.Key
	err := j.Read(ctx, func(v *engine.View) {
		for row := range v.Scan(string(chatLog), "", store.Range{From: id, To: id + "\x00"}) {
			authors = append(authors, row.Key)
		}
	})
	if err != nil {
		return err
	}
	return j.Finish(ctx, func(t *engine.Tx) {
		for _, key := range authors {
			deletePostTask.Now(t.Step, key, id, id)
		}
	})
}

// BlankOld takes the text of expired messages out of the evidence that the job's person has in drafts and reports.
func BlankOld(ctx context.Context, j engine.Job) error {
	oldest := j.Bot.Now().Add(-keepPosts)
	days := store.Range{From: string(workday.DateOf(oldest).Add(-maxDowntime))}
	return j.BlankEvidence(ctx, days, func(e work.Evidence) bool { return e.Kind == work.Chat && e.At.Before(oldest) })
}
