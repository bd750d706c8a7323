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
	"daybook/flows/engine"
	"daybook/store"
)

// chatKey owns what is known of channels rather than of people.
const chatKey store.Key = "chat"

var (
	// chatLog holds a person's own messages, by channel and id.
	chatLog = store.Declare[loggedPost]("chatlog", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})
	// deletedPosts holds when messages were deleted, under their author's key or, where the
	// platform does not name one, chatKey. It stops a late copy from bringing one back.
	deletedPosts = store.Declare[time.Time]("chatlog_deleted", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})
)

// recallTask finds a deleted message's author, and deletePostTask then runs under their key.
var (
	recallTask     = bot.NewTask[string]("chat.recall", bot.Silent)
	deletePostTask = bot.NewTask[string]("chat.delete", bot.Silent)
)

const (
	keepPosts   = 14 * 24 * time.Hour
	longestPost = 500
	// maxDowntime is how many missed days of upkeep are made up for, in drafts and reports.
	maxDowntime = 31
)

type loggedPost struct {
	Thread  string    `json:"thread,omitempty"`
	Text    string    `json:"text"`
	URL     string    `json:"url,omitempty"`
	Private bool      `json:"private,omitempty"`
	At      time.Time `json:"at"`
	Heard   time.Time `json:"heard"` // when this version was
}

// Register adds the subject to the engine.
func Register(e *engine.Engine) {
	recallTask.Step(e.Bot, recall)
	engine.OnTx(e, deletePostTask, func(t *engine.Tx, id string) { chatLog.Delete(t.Step, id) })
	registerBackfill(e)
	// Note where each channel was left off, before any new message moves that mark.
	e.Hooks.Start = append(e.Hooks.Start, func(ctx context.Context) error {
		return e.Bot.Update(ctx, chatKey, func(s *bot.Step) { resume(e, s) })
	})
	e.Hooks.Disconnected = append(e.Hooks.Disconnected, func(t *engine.Tx, consent work.Consent) {
		if consent == work.ChatConsent {
			chatLog.Clear(t.Step, store.Range{})
		}
	})
}

// Channels are those that the person's teams list on their platform.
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

func Posted(t *engine.Tx) {
	event := t.Step.Event
	id := loggedID(event.Channel, event.Post.ID)
	switch {
	case event.From == "":
		if event.Post.Deleted && slices.ContainsFunc(t.Org.Teams, func(team work.Team) bool { return slices.Contains(team.Chat, event.Channel) }) {
			recallTask.Now(t.Step, chatKey, id, id)
		}
	case event.Post.Deleted && (isLogged(t.Me, event.Channel) || chatLog.Has(t, t.Key, id)):
		chatLog.Delete(t.Step, id)
		noteDeletion(t.Step, id)
	case isLogged(t.Me, event.Channel):
		logPost(t, event)
	}
}

// logPost keeps a new or edited message.
func logPost(t *engine.Tx, event chat.Event) {
	id := loggedID(event.Channel, event.Post.ID)
	text, _ := mask.Text(mask.CalendarAddresses(event.Post.Text))
	post := loggedPost{
		Thread: event.Post.Thread, Text: textutil.Clip(strings.Join(strings.Fields(text), " "), longestPost),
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

func recall(s *bot.Step, id string) {
	noteDeletion(s, id)
	for key, person := range work.People.All(s) {
		if len(person.Connected) > 0 && chatLog.Has(s, key, id) {
			deletePostTask.Now(s, key, id, id)
		}
	}
}

func noteDeletion(s *bot.Step, id string) {
	for old, at := range deletedPosts.Scan(s, s.Key(), store.Range{}) {
		if s.Now.Sub(at) > keepPosts {
			deletedPosts.Delete(s, old)
		}
	}
	deletedPosts.Put(s, id, s.Now)
}

func DropOld(t *engine.Tx) {
	for id, post := range chatLog.Scan(t, t.Key, store.Range{}) {
		if t.Now.Sub(post.At) > keepPosts {
			chatLog.Delete(t.Step, id)
		}
	}
	from := t.DayOf(t.Now.Add(-keepPosts)).Add(-maxDowntime)
	t.BlankEvidence(store.Range{From: string(from)}, func(e work.Evidence) bool { return e.Kind == work.Chat && t.Now.Sub(e.At) > keepPosts })
}
