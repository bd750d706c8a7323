package feishu

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"daybook/adapters/feishu/openapi"
	"daybook/bot/work"
	"daybook/store/retry"
)

// scope is a permission and what is lost without it.
type scope struct {
	name, without string
	optional      bool
	broader       []string // scopes that include it
}

func scopes() []scope {
	const messages, chats, directory = "im:message", "im:chat", "contact:contact:readonly_as_app"
	return []scope{
		{"im:message:send_as_bot", "the bot cannot send anything", false, []string{messages}},
		{"im:message.p2p_msg:readonly", "the bot does not hear direct messages", false, nil},
		{"im:message.group_at_msg:readonly", "the bot does not hear mentions in groups", false, []string{"im:message.group_msg"}},
		{"im:resource", "exports cannot be sent", false, nil},
		{"im:chat:read", "the bot cannot list its groups", false, []string{chats, "im:chat:readonly"}},
		{"im:chat.members:read", "the bot cannot tell who is in a team", false, []string{chats, "im:chat:readonly"}},
		{"tenant:tenant:readonly", "the bot cannot tell colleagues from external members", false, nil},
		{"im:message:readonly", "a message may repeat after an outage of an hour or more", true, []string{messages}},
		{"im:message.group_msg", "group messages are not evidence, and a post may repeat after an outage of an hour or more", true, nil},
		{"contact:contact.base:readonly", "profiles cannot be read", true, []string{directory}},
		{"contact:user.base:readonly", "a change of name is noticed only at the daily sync", true, []string{directory}},
		{"contact:user.email:readonly", "commits cannot be matched by a profile's email", true, nil},
		{"contact:user.employee:readonly", "work mailboxes and suspended accounts are not seen", true, []string{directory}},
		{"application:app_slash_command:write", `commands must be typed in full, with no "/" menu`, true, nil},
		{"attendance:task:readonly", "approved leave is not read", true, nil},
		{"contact:user.employee_id:readonly", "approved leave is not read", true, nil},
	}
}

// Check examines the credentials and each scope.
func (p *Platform) Check(ctx context.Context) []work.Check {
	console := p.api.Console()
	if err := p.Connect(ctx); err != nil {
		fix := "Check feishu.api_url and the network, then try again."
		if errors.Is(err, openapi.ErrCredentials) {
			fix = "Copy the App ID and App Secret from " + console + "/baseinfo. A Lark app needs api_url: https://open.larksuite.com."
		} else if retry.AdviceOf(err).Kind == retry.KindNeedsOperator {
			fix = "Fix it at " + console + " and publish a new version."
		}
		return []work.Check{{Subject: "Feishu credentials", Problem: err.Error(), Fix: fix}}
	}
	checks := []work.Check{{Subject: "Feishu credentials"}}
	granted, err := p.api.Scopes(ctx, openapi.AsApp)
	if err != nil {
		return append(checks, work.Check{Subject: "Feishu scopes", Problem: err.Error(), Fix: "Try again, or compare " + console + "/auth with deploy/feishu/scopes.json."})
	}
	for _, s := range scopes() {
		check := work.Check{Subject: "Feishu scope " + s.name}
		if !slices.ContainsFunc(append(s.broader, s.name), func(name string) bool { return granted[name] }) {
			check.Problem, check.Warning = "not granted, so "+s.without, s.optional
			check.Fix = fmt.Sprintf("Add it at %s/auth?q=%s and publish a new version.", console, s.name)
		}
		checks = append(checks, check)
	}
	return checks
}

// CheckChannel examines whether the bot is in a team's group.
func (p *Platform) CheckChannel(ctx context.Context, id work.ChannelID) work.Check {
	check := work.Check{Subject: "Feishu group " + string(id)}
	answer, err := openapi.Call[struct {
		In bool `json:"is_in_chat"`
	}](ctx, p.api, openapi.Request{Path: "im/v1/chats/:id/members/is_in_chat", ID: native(id)})
	if err != nil {
		check.Problem, check.Fix = err.Error(), "Check the group's id; `daybook init` lists the groups that the bot is in."
	} else if !answer.In {
		check.Problem, check.Fix = "the bot is not in the group", "In the group, open Settings > Bots > Add Bot and choose the app."
	}
	return check
}
