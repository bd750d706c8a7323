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
	// profileLife lets one reading of the workspace serve every team of a sync.
	profileLife = 5 * time.Minute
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

// readProfiles pages through the workspace for as long as that has cost less than
// asking for the missing people one by one, and then asks. External users are never listed.
func (p *Platform) readProfiles(ctx context.Context, self *sdk.AuthTestResponse, ids []work.PersonID) error {
	select {
	case p.people.reading <- struct{}{}:
		defer func() { <-p.people.reading }()
	case <-ctx.Done():
		return ctx.Err()
	}
	start := time.Now()
	missing := p.people.stale(slices.Clone(ids), start)
	if spent := pageCost; len(missing) > spent {
		err := pages(ctx, p.callInSeries, "users.list", func(cursor string) (string, error) {
			asked := time.Now()
			page, err := p.api.GetUsersPaginated(sdk.GetUsersOptionLimit(pageSize), sdk.GetUsersOptionCursor(cursor),
				sdk.GetUsersOptionTeamID(self.TeamID), sdk.GetUsersOptionIncludeLocale(true)).Next(ctx)
			for _, user := range page.Users {
				p.people.learn(profileOf(user, self), asked)
			}
			missing, spent = p.people.stale(missing, start), spent+pageCost
			if len(missing) <= spent {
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
			asked := time.Now()
			user, err := p.api.GetUserInfoContext(ctx, bare(id))
			if err == nil {
				p.people.learn(profileOf(*user, self), asked)
			}
			return err
		})
		if code := codeOf(err); code == "user_not_found" || code == "user_not_visible" {
			p.people.learn(chat.Profile{ID: id, Outsider: true}, time.Now())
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

// A directory remembers profiles.
type directory struct {
	reading chan struct{} // held while profiles are fetched, so that teams share the work

	mu    sync.RWMutex
	known map[work.PersonID]sighting
}

type sighting struct {
	profile chat.Profile
	at      time.Time
}

func newDirectory() directory {
	return directory{reading: make(chan struct{}, 1), known: map[work.PersonID]sighting{}}
}

// learn keeps a profile unless a later one is known.
func (d *directory) learn(profile chat.Profile, at time.Time) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.known[profile.ID].at.After(at) {
		d.known[profile.ID] = sighting{profile, at}
	}
}

// stale keeps the ids that have no recent profile.
func (d *directory) stale(ids []work.PersonID, now time.Time) []work.PersonID {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return slices.DeleteFunc(ids, func(id work.PersonID) bool { return now.Sub(d.known[id].at) < profileLife })
}

func (d *directory) profiles(ids []work.PersonID) []chat.Profile {
	d.mu.RLock()
	defer d.mu.RUnlock()
	profiles := make([]chat.Profile, len(ids))
	for i, id := range ids {
		profiles[i] = d.known[id].profile
		profiles[i].ID = id
	}
	return profiles
}

func (d *directory) name(id work.PersonID) string {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.known[id].profile.Name
}
