package flows

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/singleflight"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/mask"
	"daybook/bot/textutil"
	"daybook/bot/work"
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

func (f *Flows) registerChatLog() {
	recallTask.Step(f.bot, f.recall)
	onTurn(f, deletePostTask, func(t *turn, id string) { chatLog.Delete(t.step, id) })
	f.registerCatchUp()
	f.Sources = slices.Clip(f.Sources)
	readings := new(singleflight.Group)
	for _, team := range f.Org.Teams {
		for _, channel := range team.Chat {
			f.Sources = append(f.Sources, work.Listing{Source: channelSource{f, readings, channel}, Teams: work.Audience{team.Name}, Needs: work.ChatConsent})
		}
	}
}

// chatChannels are those that the person's teams list on their platform.
func chatChannels(m work.Member) (channels []work.ChannelID) {
	for _, team := range m.Teams {
		channels = append(channels, team.Chat...)
	}
	return slices.DeleteFunc(channels, func(c work.ChannelID) bool { return c.Platform() != m.ID.Platform() })
}

// isLogged reports whether what the person writes in a channel is kept.
func isLogged(m work.Member, channel work.ChannelID) bool {
	return slices.Contains(m.Connected, work.ChatConsent) && slices.Contains(chatChannels(m), channel)
}

func loggedID(channel work.ChannelID, post string) string { return string(channel) + " " + post }

func (t *turn) posted() {
	event := t.step.Event
	id := loggedID(event.Channel, event.Post.ID)
	switch {
	case event.From == "":
		if event.Post.Deleted && slices.ContainsFunc(t.Org.Teams, func(team work.Team) bool { return slices.Contains(team.Chat, event.Channel) }) {
			recallTask.Now(t.step, chatKey, id, id)
		}
	case event.Post.Deleted && (isLogged(t.me, event.Channel) || chatLog.Has(t, t.key, id)):
		chatLog.Delete(t.step, id)
		noteDeletion(t.step, id)
	case isLogged(t.me, event.Channel):
		t.logPost(event)
	}
}

// logPost keeps a new or edited message.
func (t *turn) logPost(event chat.Event) {
	id := loggedID(event.Channel, event.Post.ID)
	text, _ := mask.Text(withoutCalendarAddresses(event.Post.Text))
	post := loggedPost{
		Thread: event.Post.Thread, Text: textutil.Clip(strings.Join(strings.Fields(text), " "), longestPost),
		URL: event.Post.URL, Private: event.Post.Private, At: cmp.Or(event.At, t.now), Heard: t.now,
	}
	switch {
	case deletedPosts.Has(t, t.key, id), deletedPosts.Has(t, chatKey, id), t.now.Sub(post.At) > keepPosts:
	case textutil.HasWords(post.Text):
		chatLog.Put(t.step, id, post)
	default:
		chatLog.Delete(t.step, id)
	}
}

func (f *Flows) recall(s *bot.Step, id string) {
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

func (t *turn) dropOldPosts() {
	for id, post := range chatLog.Scan(t, t.key, store.Range{}) {
		if t.now.Sub(post.At) > keepPosts {
			chatLog.Delete(t.step, id)
		}
	}
	from := t.dayOf(t.now.Add(-keepPosts)).Add(-maxDowntime)
	t.blankEvidence(store.Range{From: string(from)}, func(e work.Evidence) bool { return e.Kind == work.Chat && t.now.Sub(e.At) > keepPosts })
}

// A channelSource is the work.Source of one channel's logged messages.
type channelSource struct {
	*Flows
	readings *singleflight.Group
	channel  work.ChannelID
}

func (channelSource) Name() string { return "chat" }

func (c channelSource) Evidence(ctx context.Context, q work.Query) (found []work.Evidence, err error) {
	if q.Who.ID == "" {
		return nil, nil
	}
	c.freshen(ctx)
	prefix, person := loggedID(c.channel, ""), work.Member{Person: work.Person{ID: q.Who.ID}, Identity: q.Who}.Address()
	err = c.bot.Store.View(ctx, func(r store.Reader) error {
		for id, post := range chatLog.Scan(r, store.Key(q.Who.ID), store.Range{Prefix: prefix}) {
			if id = id[len(prefix):]; q.Span.Contains(post.At) && c.bot.Now().Sub(post.At) <= keepPosts {
				found = append(found, work.Evidence{
					ID: "chat:" + id, Source: c.Name(), Kind: work.Chat, Person: person, At: post.At,
					Title: post.Text, URL: post.URL, Private: post.Private, Ties: []string{"thread:" + cmp.Or(post.Thread, id)},
				})
			}
		}
		return nil
	})
	return found, err
}
