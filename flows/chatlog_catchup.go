package flows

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
	"daybook/store"
)

// A HistoryReader is a platform that can list what people wrote in a channel.
type HistoryReader interface {
	Posts(ctx context.Context, channel work.ChannelID, since time.Time) ([]chat.Event, error)
}

var (
	// missedTask widens a channel's backlog, and catchUpTask reads it once for everyone.
	missedTask  = bot.NewTask[missed]("chat.missed", bot.Silent)
	catchUpTask = bot.NewTask[work.ChannelID]("chat.catch_up", bot.Silent)
)

type missed struct {
	Channel work.ChannelID `json:"channel"`
	Since   time.Time      `json:"since"`
}

// backlogs holds how far each channel's history has been read, by channel.
var backlogs = store.Declare[backlog]("chatlog_backlog", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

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

func (f *Flows) registerCatchUp() {
	missedTask.Step(f.bot, requestBackfill)
	catchUpTask.Work(f.bot, bot.Scheduled, f.catchUp)
}

// catchUpOnChat fetches what a person who has just consented wrote since their last working day began.
func (t *turn) catchUpOnChat() {
	for _, channel := range chatChannels(t.me) {
		missedTask.Now(t.step, chatKey, loggedID(channel, string(t.key)), missed{channel, t.spanOf(t.lastWorkday(t.today())).From})
	}
}

// resumeChat has each channel that someone consents to read from when it was last heard.
func (f *Flows) resumeChat(s *bot.Step) {
	heard := map[work.ChannelID]time.Time{}
	for key, person := range work.People.All(s) {
		if !slices.Contains(person.Connected, work.ChatConsent) {
			continue
		}
		for _, channel := range chatChannels(f.member(s, work.PersonID(key))) {
			b, _ := backlogs.Get(s, chatKey, string(channel))
			heard[channel] = latest(heard[channel], b.Read)
			for _, post := range chatLog.Scan(s, key, store.Range{Prefix: loggedID(channel, "")}) {
				heard[channel] = latest(heard[channel], post.Heard)
			}
		}
	}
	for channel, last := range heard {
		requestBackfill(s, missed{channel, cmp.Or(last, s.Now).Add(-overlap)})
	}
}

func requestBackfill(s *bot.Step, m missed) {
	b, _ := backlogs.Get(s, chatKey, string(m.Channel))
	if b.Since.IsZero() || m.Since.Before(b.Since) {
		b.Since = m.Since
	}
	b.Asked++
	backlogs.Put(s, string(m.Channel), b)
	catchUpTask.Now(s, chatKey, string(m.Channel), m.Channel)
}

func (f *Flows) catchUp(ctx context.Context, job *bot.Job, channel work.ChannelID) error {
	owed, err := f.backlog(ctx, channel)
	if err != nil || owed.Since.IsZero() {
		return err
	}
	began := f.bot.Now()
	if err := f.readHistory(ctx, channel, owed.Since); errors.Is(err, chat.ErrShed) {
		return job.Finish(ctx, func(s *bot.Step) { catchUpTask.At(s, chatKey, string(channel), s.Now.Add(24*time.Hour), channel) })
	} else if err != nil {
		return err
	}
	return job.Finish(ctx, func(s *bot.Step) {
		b, _ := backlogs.Get(s, chatKey, string(channel))
		if b.Read = began; b.Asked == owed.Asked {
			b.Since = time.Time{}
		}
		backlogs.Put(s, string(channel), b)
	})
}

// freshen reads what a channel has had since its last reading, since no platform tells of events that it
// gave up on. Drafts that fall due together share one reading, and go on without it if it fails.
func (c channelSource) freshen(ctx context.Context) {
	_, err, _ := c.readings.Do(string(c.channel), func() (any, error) {
		ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
		defer cancel()
		last, err := c.backlog(ctx, c.channel)
		began := c.bot.Now()
		if err != nil || last.Read.IsZero() || began.Sub(last.Read) < freshFor {
			return nil, err
		}
		if err := c.readHistory(ctx, c.channel, last.Read.Add(-freshenOverlap)); err != nil {
			return nil, err
		}
		return nil, c.bot.Update(ctx, chatKey, func(s *bot.Step) {
			b, _ := backlogs.Get(s, chatKey, string(c.channel))
			b.Read = latest(b.Read, began)
			backlogs.Put(s, string(c.channel), b)
		})
	})
	if err != nil && !errors.Is(err, chat.ErrShed) {
		c.bot.Log.WarnContext(ctx, "a channel's history was not read", "channel", c.channel, "error", err)
	}
}

func (f *Flows) backlog(ctx context.Context, channel work.ChannelID) (b backlog, err error) {
	err = f.bot.Store.View(ctx, func(r store.Reader) error {
		b, _ = backlogs.Get(r, chatKey, string(channel))
		return nil
	})
	return b, err
}

// readHistory makes the log of everyone who consents agree with the channel from a time on.
func (f *Flows) readHistory(ctx context.Context, channel work.ChannelID, since time.Time) error {
	platform, _ := f.bot.Platform(string(channel))
	history, kept := platform.(HistoryReader)
	if !kept {
		return nil
	}
	var people []store.Key
	err := f.bot.Store.View(ctx, func(r store.Reader) error {
		for key, person := range work.People.All(r) {
			if person.ID = work.PersonID(key); isLogged(f.Org.Member(person), channel) {
				people = append(people, key)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	h := reread{channel: channel, began: f.bot.Now(), present: map[string]bool{}, written: map[work.PersonID][]chat.Event{}}
	h.since = latest(since, h.began.Add(-keepPosts))
	events, err := history.Posts(ctx, channel, h.since)
	if err != nil {
		return err
	}
	for _, event := range events {
		h.present[event.Post.ID], h.written[event.From] = true, append(h.written[event.From], event)
	}
	for _, key := range people {
		if err := f.bot.Update(ctx, key, func(s *bot.Step) { f.turn(s).reconcile(h) }); err != nil {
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
func (t *turn) reconcile(h reread) {
	if !isLogged(t.me, h.channel) {
		return
	}
	prefix, newer := loggedID(h.channel, ""), map[string]bool{}
	for row, post := range chatLog.Scan(t, t.key, store.Range{Prefix: prefix}) {
		id := strings.TrimPrefix(row, prefix)
		newer[id] = post.Heard.After(h.began)
		// History may leave out a whole thread that began earlier, so only a listed thread can lack a reply.
		covered := post.At.After(h.since) && post.Heard.Before(h.began) && (post.Thread == "" || h.present[post.Thread])
		if covered && !h.present[id] {
			chatLog.Delete(t.step, row)
		}
	}
	for _, event := range h.written[t.me.ID] {
		if !newer[event.Post.ID] {
			t.logPost(event)
		}
	}
}
