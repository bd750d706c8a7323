package fakeslack

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"daybook/bot/work"
	"daybook/e2e/screen"
)

// AddUser implements screen.Workspace.
func (w *Workspace) AddUser(account screen.User) work.PersonID {
	w.mu.Lock()
	_, existed := w.users[account.Handle]
	u := w.user(account.Handle)
	changed := existed && u.User != account && w.link.up() && !w.losing
	u.User = account
	event := object{"type": "user_change", "user": w.describe(u)}
	w.mu.Unlock()
	if changed {
		_ = w.emit("user_change", event) // one that fails is kept for the next connection
	}
	return u.personID()
}

// AddExternalUser creates a member of another organisation, whom users.list leaves out.
func (w *Workspace) AddExternalUser(handle string) work.PersonID {
	defer w.lock()()
	u := w.user(handle)
	u.external = true
	return u.personID()
}

// AddChannel implements screen.Workspace. A name such as C0000001 is its own id.
func (w *Workspace) AddChannel(name string, members ...string) work.ChannelID {
	defer w.lock()()
	c := &channel{id: w.idFor("C", name), name: name, members: []*user{w.user(BotUser)}}
	for _, handle := range members {
		c.members = append(c.members, w.user(handle))
	}
	w.channels[name], w.channels[c.id] = c, c
	return work.ChannelID("slack:" + c.id)
}

// MakePrivate converts a channel.
func (w *Workspace) MakePrivate(channel string) {
	defer w.lock()()
	w.channels[channel].private = true
}

// Join implements screen.Workspace.
func (w *Workspace) Join(channel, user string) error { return w.move(channel, user, true) }

// Leave implements screen.Workspace. BotUser may leave too.
func (w *Workspace) Leave(channel, user string) error { return w.move(channel, user, false) }

func (w *Workspace) move(name, handle string, join bool) error {
	w.mu.Lock()
	c, u := w.channels[name], w.user(handle)
	if c == nil {
		w.mu.Unlock()
		return fmt.Errorf("no channel %q", name)
	}
	kind := "member_left_channel"
	if c.members = slices.DeleteFunc(c.members, func(member *user) bool { return member == u }); join {
		kind, c.members = "member_joined_channel", append(c.members, u)
	}
	heard := c.hasBot()
	w.mu.Unlock()
	if !heard {
		return nil
	}
	return w.notify(kind, object{"type": kind, "user": u.id, "channel": c.id, "team": teamID})
}

// Block implements screen.Workspace.
func (w *Workspace) Block(user string) {
	defer w.lock()()
	w.user(user).blocked = true
}

func (c *channel) hasBot() bool {
	return c.owner != nil || slices.ContainsFunc(c.members, func(u *user) bool { return u.id == BotUser })
}

// family starts the names of the scopes that cover the channel.
func (c *channel) family() string {
	switch {
	case c.owner != nil:
		return "im"
	case c.private:
		return "groups"
	}
	return "channels"
}

func (w *Workspace) describe(u *user) object {
	profile := object{"real_name": u.Name}
	if u.Email != "" && w.granted("users:read.email") {
		profile["email"] = u.Email
	}
	account := object{
		"id": u.id, "team_id": teamID, "name": u.Handle, "profile": profile, "locale": "en-US",
		"is_bot": u.id == BotUser, "is_restricted": u.Outsider,
	}
	if u.Zone != "" {
		account["tz"] = u.Zone
	}
	if u.external {
		account["team_id"] = "T0OTHER1"
	}
	return account
}

func (c *channel) describe() object {
	return object{"id": c.id, "name": c.name, "is_im": c.owner != nil, "is_private": c.private, "is_member": c.hasBot()}
}

// channelFor finds the channel of a call that needs the given access, such as "read".
func (w *Workspace) channelFor(id, access string) (*channel, error) {
	c := w.channels[id]
	if c == nil || c.id != id || c.private && !c.hasBot() || c.owner != nil && c.owner.blocked {
		return nil, refusal{code: "channel_not_found"}
	}
	if access != "read" && !c.hasBot() {
		return nil, refusal{code: "not_in_channel"}
	}
	if access == "" {
		return c, nil
	}
	return c, w.need(c.family() + ":" + access)
}

func (w *Workspace) usersInfo(args url.Values) (object, error) {
	u := w.users[args.Get("user")]
	if u == nil {
		return nil, refusal{code: "user_not_found"}
	}
	return object{"user": w.describe(u)}, nil
}

func (w *Workspace) usersList(args url.Values) (object, error) {
	listed := slices.DeleteFunc(slices.Clone(w.roster), func(u *user) bool { return u.external })
	return page(w, args, "members", listed, w.describe)
}

func (w *Workspace) conversationsList(args url.Values) (object, error) {
	private := strings.Contains(args.Get("types"), "private_channel")
	if err := w.need("groups:read"); private && err != nil {
		return nil, err
	}
	var visible []*channel
	for key, c := range w.channels {
		if key == c.id && c.owner == nil && (!c.private || private && c.hasBot()) {
			visible = append(visible, c)
		}
	}
	slices.SortFunc(visible, func(a, b *channel) int { return strings.Compare(a.id, b.id) })
	return page(w, args, "channels", visible, (*channel).describe)
}

func (w *Workspace) conversationsInfo(args url.Values) (object, error) {
	c, err := w.channelFor(args.Get("channel"), "read")
	if err != nil {
		return nil, err
	}
	return object{"channel": c.describe()}, nil
}

func (w *Workspace) conversationsMembers(args url.Values) (object, error) {
	c, err := w.channelFor(args.Get("channel"), "read")
	if err != nil {
		return nil, err
	}
	return page(w, args, "members", c.members, func(u *user) string { return u.id })
}

func (w *Workspace) conversationsOpen(args url.Values) (object, error) {
	switch u := w.users[args.Get("users")]; {
	case u == nil:
		return nil, refusal{code: "user_not_found"}
	case u.blocked:
		return nil, refusal{code: "user_disabled"}
	default:
		return object{"channel": object{"id": u.dm.id}}, nil
	}
}

// page answers with the part of a listing that the call's cursor and limit ask for.
func page[T, R any](w *Workspace, args url.Values, key string, all []T, describe func(T) R) (object, error) {
	from, _ := strconv.Atoi(args.Get("cursor"))
	limit, _ := strconv.Atoi(args.Get("limit"))
	switch {
	case limit > 999:
		return nil, broken("invalid_limit", "limit %d", limit)
	case limit <= 0:
		limit = 100
	}
	if w.options.PageSize > 0 {
		limit = min(limit, w.options.PageSize)
	}
	items, next := []R{}, ""
	for _, item := range all[min(from, len(all)):min(from+limit, len(all))] {
		items = append(items, describe(item))
	}
	if from+limit < len(all) {
		next = strconv.Itoa(from + limit)
	}
	return object{key: items, "has_more": next != "", "response_metadata": object{"next_cursor": next}}, nil
}
