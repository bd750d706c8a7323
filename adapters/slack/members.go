package slack

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/slack-go/slack"

	"daybook/bot/chat"
	"daybook/bot/work"
)

const (
	slackbot = "USLACKBOT"
	// profileTTL lets one listing of the workspace serve every team of a sync.
	profileTTL = 5 * time.Minute
	// pageCost is a page of users.list in calls of users.info, by their rates.
	pageCost = 5
)

// Members implements chat.Platform.
func (p *Platform) Members(ctx context.Context, channel work.ChannelID) ([]chat.Profile, error) {
	self, err := p.identity(ctx)
	if err != nil {
		return nil, err
	}
	var ids []work.PersonID
	err = pages(ctx, p.callInSeries, "conversations.members", func(cursor string) (string, error) {
		users, next, err := p.api.GetUsersInConversationContext(ctx,
			&sdk.GetUsersInConversationParameters{ChannelID: bare(channel), Cursor: cursor, Limit: pageSize})
		for _, user := range users {
			ids = append(ids, personID(user))
		}
		return next, err
	})
	if err == nil {
		err = p.readProfiles(ctx, self, ids)
	}
	if err != nil {
		return nil, err
	}
	return p.people.profiles(ids), nil
}

// Profiles implements chat.Directory.
func (p *Platform) Profiles(ctx context.Context, ids []work.PersonID) ([]chat.Profile, error) {
	self, err := p.identity(ctx)
	if err != nil {
		return nil, err
	}
	if err := p.readProfiles(ctx, self, ids); err != nil {
		return nil, err
	}
	return p.people.profiles(ids), nil
}

// readProfiles fills the cache. It pages through users.list while that has cost less than calling
// users.info for each missing person would, and then calls users.info for the rest.
// External users are never in users.list.
func (p *Platform) readProfiles(ctx context.Context, self *sdk.AuthTestResponse, ids []work.PersonID) error {
	select {
	case p.people.fetching <- struct{}{}:
		defer func() { <-p.people.fetching }()
	case <-ctx.Done():
		return ctx.Err()
	}
	start := time.Now()
	missing := p.people.stale(slices.Clone(ids), start)
	if cost := pageCost; len(missing) > cost {
		err := pages(ctx, p.callInSeries, "users.list", func(cursor string) (string, error) {
			requested := time.Now()
			page, err := p.api.GetUsersPaginated(sdk.GetUsersOptionLimit(pageSize), sdk.GetUsersOptionCursor(cursor),
				sdk.GetUsersOptionTeamID(self.TeamID), sdk.GetUsersOptionIncludeLocale(true)).Next(ctx)
			for _, user := range page.Users {
				p.people.put(profileOf(user, self), requested)
			}
			missing, cost = p.people.stale(missing, start), cost+pageCost
			if len(missing) <= cost {
				return "", err
			}
			return page.Cursor, err
		})
		if err != nil {
			return err
		}
	}
	for _, id := range missing {
		err := p.callInSeries(ctx, "users.info", func() error {
			requested := time.Now()
			user, err := p.api.GetUserInfoContext(ctx, bare(id))
			if err == nil {
				p.people.put(profileOf(*user, self), requested)
			}
			return err
		})
		if code := codeOf(err); code == "user_not_found" || code == "user_not_visible" {
			p.people.put(chat.Profile{ID: id, Outsider: true}, time.Now())
		} else if err != nil {
			return err
		}
	}
	return nil
}

func profileOf(user sdk.User, self *sdk.AuthTestResponse) chat.Profile {
	sameOrg := self.EnterpriseID != "" && user.Enterprise.EnterpriseID == self.EnterpriseID
	external := user.IsStranger || user.TeamID != "" && user.TeamID != self.TeamID && !sameOrg
	bot := user.IsBot || user.ID == slackbot || user.ID == self.UserID
	profile := chat.Profile{
		ID:       personID(user.ID),
		Name:     cmp.Or(user.Profile.RealName, user.RealName, user.Profile.DisplayName, user.Name),
		Email:    user.Profile.Email,
		Zone:     user.TZ,
		Outsider: external || bot || user.Deleted || user.IsRestricted || user.IsUltraRestricted,
	}
	// English is Slack's default, so it says nothing of what a person reads.
	if strings.HasPrefix(user.Locale, "zh") {
		profile.Language = work.Chinese
	}
	return profile
}

// A profileCache keeps each person's latest profile.
type profileCache struct {
	fetching chan struct{} // held while profiles are fetched, so that teams share the work

	mu    sync.RWMutex
	known map[work.PersonID]cachedProfile
}

type cachedProfile struct {
	profile chat.Profile
	at      time.Time
}

func newProfileCache() profileCache {
	return profileCache{fetching: make(chan struct{}, 1), known: map[work.PersonID]cachedProfile{}}
}

// put keeps a profile unless a later one is known.
func (c *profileCache) put(profile chat.Profile, at time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.known[profile.ID].at.After(at) {
		c.known[profile.ID] = cachedProfile{profile, at}
	}
}

// stale keeps the ids that have no recent profile.
func (c *profileCache) stale(ids []work.PersonID, now time.Time) []work.PersonID {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return slices.DeleteFunc(ids, func(id work.PersonID) bool { return now.Sub(c.known[id].at) < profileTTL })
}

func (c *profileCache) profiles(ids []work.PersonID) []chat.Profile {
	c.mu.RLock()
	defer c.mu.RUnlock()
	profiles := make([]chat.Profile, len(ids))
	for i, id := range ids {
		profiles[i] = c.known[id].profile
		profiles[i].ID = id
	}
	return profiles
}

func (c *profileCache) name(id work.PersonID) string {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.known[id].profile.Name
}
