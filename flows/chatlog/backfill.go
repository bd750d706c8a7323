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

// A HistoryReader is a platform that can list what people wrote in a channel.
type HistoryReader interface {
	Posts(ctx context.Context, channel work.ChannelID, since time.Time) ([]chat.Event, error)
}

var (
	// missedTask widens a channel's backlog, and catchUpTask reads it once for everyone.
	missedTask   = bot.NewTask[missed]("chat.missed", bot.Silent)
	backfillTask = bot.NewTask[work.ChannelID]("chat.catch_up", bot.Silent)
)

type missed struct {
	Channel work.ChannelID `json:"channel"`
	Since   time.Time      `json:"since"`
}

// backlogs holds how far each channel's history has been read, by channel.
var backlogs = store.Declare[backlog]("chatlog_backlog", store.Policy{Owner: store.Installation, Keep: store.WhileNeeded, Erase: store.Impersonal})

type backlog struct {
	Since time.Time `json:"since,omitzero"` // zero when nothing is owed
	Read  time.Time `json:"read,omitzero"`
	Asked int       `json:"asked"` // grows with each request, so that a reading clears only those it saw
}

const (
	// overlap is read again after downtime, for the edits and deletions of recent messages.
	overlap = 12 * time.Hour
	// A draft rereads a channel that was last read over freshFor ago. Its overlap is short, since Feishu bills each thread.
	freshFor       = 30 * time.Minute
	freshenOverlap = time.Hour
	refreshTimeout = 10 * time.Second
)

func registerBackfill(e *engine.Engine) {
	missedTask.Step(e.Bot, requestBackfill)
	engine.OnJob(e, backfillTask, bot.Scheduled, backfill)
}

// Backfill fetches what a person who has just consented wrote since their last working day began.
func Backfill(t *engine.Tx) {
	for _, channel := range Channels(t.Me) {
		missedTask.Now(t.Step, chatKey, loggedID(channel, string(t.Key)), missed{channel, t.SpanOf(t.LastWorkday(t.Today())).From})
	}
}

// resume has each channel that someone consents to read again from when it was last heard.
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
			requestBackfill(s, missed{channel, cmp.Or(last, s.Now).Add(-overlap)})
		}
	})
}

func requestBackfill(s *bot.Step, m missed) {
	b, _ := backlogs.Get(s, chatKey, string(m.Channel))
	if b.Since.IsZero() || m.Since.Before(b.Since) {
		b.Since = m.Since
	}
	b.Asked++
	backlogs.Put(s, string(m.Channel), b)
	backfillTask.Now(s, chatKey, string(m.Channel), m.Channel)
}

func backfill(ctx context.Context, j engine.Job, channel work.ChannelID) error {
	owed, err := backlogOf(ctx, j.Engine, channel)
	if err != nil || owed.Since.IsZero() {
		return err
	}
	began := j.Bot.Now()
	if err := readHistory(ctx, j.Engine, channel, owed.Since); errors.Is(err, chat.ErrShed) {
		return j.Job.Finish(ctx, func(s *bot.Step) { backfillTask.At(s, chatKey, string(channel), s.Now.Add(24*time.Hour), channel) })
	} else if err != nil {
		return err
	}
	return j.Job.Finish(ctx, func(s *bot.Step) {
		b, _ := backlogs.Get(s, chatKey, string(channel))
		if b.Read = began; b.Asked == owed.Asked {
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

// readHistory makes the log of everyone who consents agree with the channel from a time on.
func readHistory(ctx context.Context, e *engine.Engine, channel work.ChannelID, since time.Time) error {
	platform, _ := e.Bot.Platform(string(channel))
	history, kept := platform.(HistoryReader)
	if !kept {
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
	h := reread{channel: channel, began: e.Bot.Now(), present: map[string]bool{}, written: map[work.PersonID][]chat.Event{}}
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

// A reread is a channel's history as it stood.
type reread struct {
	channel      work.ChannelID
	since, began time.Time
	present      map[string]bool
	written      map[work.PersonID][]chat.Event
}

// reconcile makes the person's log agree with history, except where an event has been heard since.
func reconcile(t *engine.Tx, h reread) {
	if !isLogged(t.Me, h.channel) {
		return
	}
	prefix, newer := loggedID(h.channel, ""), map[string]bool{}
	for row, post := range chatLog.Scan(t, t.Key, store.Range{Prefix: prefix}) {
		id := strings.TrimPrefix(row, prefix)
		newer[id] = post.Heard.After(h.began)
		// History may leave out a whole thread that began earlier, so only a listed thread can lack a reply.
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
