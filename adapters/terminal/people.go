package terminal

import (
	"context"
	"slices"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/store/retry"
)

// SetProfile adds or changes a person.
func (p *Platform) SetProfile(profile chat.Profile) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.profiles[profile.ID] = profile
}

// Join adds people to a channel, and creates it if need be.
func (p *Platform) Join(channel work.ChannelID, people ...work.PersonID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	members := p.members[channel]
	for _, person := range people {
		if !slices.Contains(members, person) {
			members = append(members, person)
		}
	}
	p.members[channel] = members
}

// Leave takes a person out of a channel.
func (p *Platform) Leave(channel work.ChannelID, person work.PersonID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if i := slices.Index(p.members[channel], person); i >= 0 {
		p.members[channel] = slices.Delete(p.members[channel], i, i+1)
	}
}

// Block makes a person unreachable.
func (p *Platform) Block(person work.PersonID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.blocked[person] = true
}

// Members lists a channel's people in the order in which they joined.
func (p *Platform) Members(_ context.Context, channel work.ChannelID) ([]chat.Profile, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	members, exists := p.members[channel]
	if !exists {
		return nil, retry.Permanent(chat.ErrUnreachable)
	}
	profiles := make([]chat.Profile, len(members))
	for i, person := range members {
		profiles[i] = p.profiles[person]
		profiles[i].ID = person
	}
	return profiles, nil
}

// Profiles implements chat.Directory.
func (p *Platform) Profiles(_ context.Context, ids []work.PersonID) (profiles []chat.Profile, _ error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, id := range ids {
		if profile, known := p.profiles[id]; known {
			profiles = append(profiles, profile)
		}
	}
	return profiles, nil
}
