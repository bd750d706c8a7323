package feishu

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"

	"daybook/adapters/feishu/openapi"
	"daybook/bot/chat"
	"daybook/bot/work"
)

const contactsPerCall = 50

type member struct {
	ID     string `json:"member_id"`
	Name   string
	Tenant string `json:"tenant_key"`
}

// contact is an entry of the tenant's directory. Each field depends on a scope.
type contact struct {
	user
	Name, Email string
	WorkEmail   string `json:"enterprise_email"`
	Zone        string `json:"time_zone"`
	Status      struct {
		Frozen   bool `json:"is_frozen"`
		Resigned bool `json:"is_resigned"`
		Exited   bool `json:"is_exited"`
	}
}

func (c contact) profile() chat.Profile {
	return chat.Profile{
		ID: personID(c.OpenID), Name: c.Name, Email: cmp.Or(c.WorkEmail, c.Email), Zone: c.Zone,
		Outsider: c.Status.Frozen || c.Status.Resigned || c.Status.Exited,
	}
}

// Members implements chat.Platform. It costs one billable call for each hundred people; Feishu lists no bots.
func (p *Platform) Members(ctx context.Context, channel work.ChannelID) ([]chat.Profile, error) {
	ownTenant, err := p.tenant(ctx)
	if err != nil {
		return nil, err
	}
	var members []member
	for m, err := range openapi.Items[member](ctx, p.api, openapi.Request{
		Path: "im/v1/chats/:id/members", ID: native(channel), Query: url.Values{"member_id_type": {"open_id"}, "page_size": {"100"}},
	}) {
		if err != nil {
			return nil, err
		}
		members = append(members, m)
	}
	var colleagues []string
	for _, m := range members {
		if m.Tenant == ownTenant {
			colleagues = append(colleagues, m.ID)
		}
	}
	directory, err := p.contacts(ctx, colleagues)
	if err != nil {
		return nil, err
	}
	profiles := make([]chat.Profile, len(members))
	for i, m := range members {
		profile := directory[m.ID].profile()
		profile.ID, profile.Name, profile.Outsider = personID(m.ID), cmp.Or(profile.Name, m.Name), profile.Outsider || m.Tenant != ownTenant
		profiles[i] = profile
	}
	return profiles, nil
}

// Profiles implements chat.Directory.
func (p *Platform) Profiles(ctx context.Context, ids []work.PersonID) (profiles []chat.Profile, _ error) {
	openIDs := make([]string, len(ids))
	for i, id := range ids {
		openIDs[i] = native(id)
	}
	directory, err := p.contacts(ctx, openIDs)
	for _, c := range directory {
		profiles = append(profiles, c.profile())
	}
	return profiles, err
}

// contacts leaves out those whom the app may not look up.
func (p *Platform) contacts(ctx context.Context, openIDs []string) (map[string]contact, error) {
	directory := map[string]contact{}
	for batch := range slices.Chunk(openIDs, contactsPerCall) {
		found, err := openapi.Call[struct{ Items []contact }](ctx, p.api, openapi.Request{
			Path: "contact/v3/users/batch", Query: url.Values{"user_id_type": {"open_id"}, "user_ids": batch},
		})
		if errors.Is(err, openapi.ErrScope) {
			break
		}
		if err != nil {
			return nil, err
		}
		for _, c := range found.Items {
			directory[c.OpenID] = c
		}
	}
	return directory, nil
}

// tenant is the key of the app's own organisation, by which external members are told apart.
func (p *Platform) tenant(ctx context.Context) (string, error) {
	if key := p.tenantKey.Load(); key != nil {
		return *key, nil
	}
	answer, err := openapi.Call[struct {
		Tenant struct {
			Key string `json:"tenant_key"`
		}
	}](ctx, p.api, openapi.Request{Path: "tenant/v2/tenant/query"})
	if err == nil {
		p.tenantKey.Store(&answer.Tenant.Key)
	}
	return answer.Tenant.Key, err
}

// Channels lists the groups that the bot is in.
func (p *Platform) Channels(ctx context.Context) ([]chat.Channel, error) {
	type group struct {
		ID   string `json:"chat_id"`
		Name string
	}
	var channels []chat.Channel
	for g, err := range openapi.Items[group](ctx, p.api, openapi.Request{Path: "im/v1/chats", Query: url.Values{"page_size": {"100"}}}) {
		if err != nil {
			return nil, err
		}
		channels = append(channels, chat.Channel{ID: channelID(g.ID), Name: g.Name})
	}
	return channels, nil
}
