package chatlog

import (
	"cmp"
	"context"
	"errors"

	"golang.org/x/sync/singleflight"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/store"
)

// Sources lists a source for each channel that a team names under chat.
func Sources(e *engine.Engine) (catalog work.Catalog) {
	reads := new(singleflight.Group)
	for _, team := range e.Org.Teams {
		for _, channel := range team.Chat {
			catalog = append(catalog, work.Listing{Source: channelSource{e, reads, channel}, Teams: work.Audience{team.ID}, Needs: work.ChatConsent})
		}
	}
	return catalog
}

// A channelSource is the work.Source of one channel's logged messages.
type channelSource struct {
	*engine.Engine
	reads   *singleflight.Group
	channel work.ChannelID
}

// Name implements work.Source.
func (channelSource) Name() string { return "chat" }

// Evidence implements work.Source.
func (c channelSource) Evidence(ctx context.Context, q work.Query) (found []work.Evidence, err error) {
	if q.Who.ID == "" {
		return nil, nil
	}
	c.refresh(ctx)
	prefix, person := loggedID(c.channel, ""), work.Member{Person: work.Person{ID: q.Who.ID}, Identity: q.Who}.Address()
	err = c.Bot.Store.View(ctx, func(r store.Reader) error {
		for id, post := range chatLog.Scan(r, store.Key(q.Who.ID), store.Range{Prefix: prefix}) {
			id = id[len(prefix):]
			if q.Span.Contains(post.At) && c.Bot.Now().Sub(post.At) <= keepPosts {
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

// refresh reads a channel's messages since it was last read, because platforms drop events without saying so.
// Drafts that are due together share one read, and go on without it if it fails.
func (c channelSource) refresh(ctx context.Context) {
	_, err, _ := c.reads.Do(string(c.channel), func() (any, error) {
		ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
		defer cancel()
		last, err := backlogOf(ctx, c.Engine, c.channel)
		began := c.Bot.Now()
		if err != nil || last.Read.IsZero() || began.Sub(last.Read) < freshFor {
			return nil, err
		}
		if err := readHistory(ctx, c.Engine, c.channel, last.Read.Add(-refreshOverlap)); err != nil {
			return nil, err
		}
		return nil, c.Bot.Update(ctx, chatKey, func(s *bot.Step) {
			b, _ := backlogs.Get(s, chatKey, string(c.channel))
			b.Read = engine.Latest(b.Read, began)
			backlogs.Put(s, string(c.channel), b)
		})
	})
	if err != nil && !errors.Is(err, chat.ErrShed) {
		c.Bot.Log.WarnContext(ctx, "a channel's history was not read", "channel", c.channel, "error", err)
	}
}
