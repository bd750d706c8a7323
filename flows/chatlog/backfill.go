package chatlog

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/store"
)

// A historyReader is a platform that can list what people wrote in a channel.
type historyReader interface {
	Posts(ctx context.Context, channel work.ChannelID, since time.Time) ([]chat.Event, error)
}

var (
	// requestBackfillTask widens a channel's backlog, and backfillTask reads it once for everyone.
	requestBackfillTask = bot.NewTask[backfillRequest]("chat.missed", bot.Silent)
	backfillTask        = bot.NewTask[work.ChannelID]("chat.catch_up", bot.Silent)
)

type backfillRequest struct {
	Channel work.ChannelID `json:"channel"`
	Since   time.Time      `json:"since"`
}

// backlogs holds how far each channel's history has been read, by channel.
var backlogs = store.Declare[backlog]("chatlog_backlog", store.Policy{Owner: store.Installation, Keep: store.WhileNeeded, Erase: store.Impersonal})

type backlog struct {
	Since time.Time `json:"since,omitzero"` // zero when nothing is left to read
	Read  time.Time `json:"read,omitzero"`
	Asked int       `json:"asked"` // grows with each request, so that a backfill clears only the requests that it saw
}

const (
	// overlap is read again after downtime, for the edits and deletions of recent messages.
	overlap = 12 * time.Hour
	// freshFor is how long after reading a channel a draft reads it again.
	freshFor = 30 * time.Minute
	// refreshOverlap is short, since Feishu bills each thread that is read.
	refreshOverlap = time.Hour
	refreshTimeout = 10 * time.Second
)

func registerBackfill(e *engine.Engine) {
	requestBackfillTask.Step(e.Bot, requestBackfill)
	engine.OnJob(e, backfillTask, bot.Scheduled, backfill)
}

// Backfill fetches what a person who has just consented wrote since their last working day began.
func Backfill(t *engine.Tx) {
	for _, channel := range Channels(t.Me) {
		requestBackfillTask.Now(t.Step, chatKey, loggedID(channel, string(t.Key)), backfillRequest{channel, t.SpanOf(t.LastWorkday(t.Today())).From})
	}
}

// resume requests a backfill of each logged channel, from shortly before its last known message.
func resume(ctx context.Context, e *engine.Engine) error {
	heard := map[work.ChannelID]time.Time{}
	err := e.Bot.Store.View(ctx, func(r store.Reader) error {
		for key, person := range work.People.All(r) {
			if !slices.Contains(person.Connected, work.ChatConsent) {
				continue
			}
			for _, channel := range Channels(e.Roles(person)) {
				b, _ := backlogs.Get(r, chatKey, string(channel))
				heard[channel] = engine.Latest(heard[channel], b.Read)
				for _, post := range chatLog.Scan(r, key, store.Range{Prefix: loggedID(channel, "")}) {
					heard[channel] = engine.Latest(heard[channel], post.Heard)
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return e.Bot.Update(ctx, chatKey, func(s *bot.Step) {
		for channel, last := range heard {
			requestBackfill(s, backfillRequest{channel, cmp.Or(last, s.Now).Add(-overlap)})
		}
	})
}

func requestBackfill(s *bot.Step, m backfillRequest) {
	b, _ := backlogs.Get(s, chatKey, string(m.Channel))
	if b.Since.IsZero() || m.Since.Before(b.Since) {
		b.Since = m.Since
	}
	b.Asked++
	backlogs.Put(s, string(m.Channel), b)
	backfillTask.Now(s, chatKey, string(m.Channel), m.Channel)
}

func backfill(ctx context.Context, j engine.Job, channel work.ChannelID) error {
	pending, err := backlogOf(ctx, j.Engine, channel)
	if err != nil || pending.Since.IsZero() {
		return err
	}
	began := j.Bot.Now()
	if err := readHistory(ctx, j.Engine, channel, pending.Since); errors.Is(err, chat.ErrShed) {
		return j.Job.Finish(ctx, func(s *bot.Step) { backfillTask.At(s, chatKey, string(channel), s.Now.Add(24*time.Hour), channel) })
	} else if err != nil {
		return err
	}
	return j.Job.Finish(ctx, func(s *bot.Step) {
		b, _ := backlogs.Get(s, chatKey, string(channel))
		b.Read = began
		if b.Asked == pending.Asked {
			b.Since = time.Time{}
		}
		backlogs.Put(s, string(channel), b)
	})
}

func backlogOf(ctx context.Context, e *engine.Engine, channel work.ChannelID) (b backlog, err error) {
	err = e.Bot.Store.View(ctx, func(r store.Reader) error {
		b, _ = backlogs.Get(r, chatKey, string(channel))
		return nil
	})
	return b, err
}

// readHistory fetches a channel's messages since a time, and reconciles the log of everyone who consents.
func readHistory(ctx context.Context, e *engine.Engine, channel work.ChannelID, since time.Time) error {
	platform, _ := e.Bot.Platform(string(channel))
	history, ok := platform.(historyReader)
	if !ok {
		return nil
	}
	var people []store.Key
	err := e.Bot.Store.View(ctx, func(r store.Reader) error {
		for key, person := range work.People.All(r) {
			if isLogged(e.Roles(person), channel) {
				people = append(people, key)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	h := channelHistory{channel: channel, began: e.Bot.Now(), present: map[string]bool{}, written: map[work.PersonID][]chat.Event{}}
	h.since = engine.Latest(since, h.began.Add(-keepPosts))
	events, err := history.Posts(ctx, channel, h.since)
	if err != nil {
		return err
	}
	for _, event := range events {
		h.present[event.Post.ID], h.written[event.From] = true, append(h.written[event.From], event)
	}
	for _, key := range people {
		if err := e.Bot.Update(ctx, key, func(s *bot.Step) { reconcile(e.Tx(s), h) }); err != nil {
			return err
		}
	}
	return nil
}

// A channelHistory is a channel's history as it stood.
type channelHistory struct {
	channel      work.ChannelID
	since, began time.Time
	present      map[string]bool
	written      map[work.PersonID][]chat.Event
}

// reconcile makes the person's log agree with history, except where an event has been heard since.
func reconcile(t *engine.Tx, h channelHistory) {
	if !isLogged(t.Me, h.channel) {
		return
	}
	prefix, newer := loggedID(h.channel, ""), map[string]bool{}
	for row, post := range chatLog.Scan(t, t.Key, store.Range{Prefix: prefix}) {
		id := strings.TrimPrefix(row, prefix)
		newer[id] = post.Heard.After(h.began)
		// History omits threads that began earlier, so a reply counts as deleted only if its thread is listed.
		covered := post.At.After(h.since) && post.Heard.Before(h.began) && (post.Thread == "" || h.present[post.Thread])
		if covered && !h.present[id] {
			chatLog.Delete(t.Step, row)
		}
	}
	for _, event := range h.written[t.Me.ID] {
		if !newer[event.Post.ID] {
			logPost(t, event)
		}
	}
}
