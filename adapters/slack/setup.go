package slack

import (
	"context"
	_ "embed"
	"errors"
	"net/url"
	"slices"
	"strings"

	sdk "github.com/slack-go/slack"

	"daybook/bot/chat"
	"daybook/bot/work"
)

//go:generate cp ../../app-manifest.yaml manifest.yaml

//go:embed manifest.yaml
var manifest string

// Manifest is the text of app-manifest.yaml.
func Manifest() string { return manifest }

// CreateAppURL opens Slack's page for a new app, filled in from the manifest.
func CreateAppURL() string {
	return "https://api.slack.com/apps?new_app=1&manifest_yaml=" + strings.ReplaceAll(url.QueryEscape(manifest), "+", "%20")
}

// A scope is a permission, and what goes without it.
type scope struct {
	name, purpose string
	optional      bool
}

func scopes() []scope {
	return []scope{
		{"channels:history", "read a public team channel and avoid posting twice there", false},
		{"channels:read", "list a public channel's members", false},
		{"chat:write", "send messages", false},
		{"commands", "receive /report and /checkin", false},
		{"files:write", "send exports", true},
		{"groups:history", "read a private team channel and avoid posting twice there", true},
		{"groups:read", "list a private channel's members", true},
		{"im:history", "read direct messages", false},
		{"im:write", "open direct messages", false},
		{"users:read", "read names and time zones", false},
		{"users:read.email", "match people to their commits", true},
	}
}

// Check examines the tokens and each scope.
func (p *Platform) Check(ctx context.Context) []work.Check {
	self, err := p.authenticate(ctx)
	checks := []work.Check{finding("slack bot_token", err, findBotToken)}
	if p.config.AppToken != "" {
		_, err := p.socketURL(ctx)
		checks = append(checks, finding("slack app_token", err, findAppToken))
	}
	if err != nil {
		return checks
	}
	header := self.Header.Get("X-OAuth-Scopes")
	if header == "" {
		return append(checks, work.Check{
			Subject: "slack scopes", Problem: "the answer did not list the token's scopes", Warning: true,
			Fix: "compare the app's OAuth & Permissions page with app-manifest.yaml",
		})
	}
	granted := strings.Split(strings.ReplaceAll(header, " ", ""), ",")
	for _, scope := range scopes() {
		check := work.Check{Subject: "slack scope " + scope.name}
		if !slices.Contains(granted, scope.name) {
			check.Problem, check.Warning = "not granted, so Daybook cannot "+scope.purpose, scope.optional
			check.Fix = "add it under OAuth & Permissions, Bot Token Scopes, and reinstall the app"
		}
		checks = append(checks, check)
	}
	return checks
}

// finding reports the outcome of a call. The fix applies if Slack refused it.
func finding(subject string, err error, fix string) work.Check {
	switch {
	case err == nil:
		return work.Check{Subject: subject}
	case refused(err), errors.Is(err, chat.ErrUnreachable):
		return work.Check{Subject: subject, Problem: "Slack answered " + codeOf(err), Fix: fix}
	}
	return work.Check{Subject: subject, Problem: err.Error(), Fix: "check the network, any proxy and slack.api_url, then try again"}
}

// CheckChannel examines whether a channel can be a team's.
func (p *Platform) CheckChannel(ctx context.Context, id work.ChannelID) work.Check {
	const invite = "type /invite @Daybook in the channel"
	check := work.Check{Subject: "channel " + string(id)}
	switch channel, err := p.channelInfo(ctx, id); {
	case refused(err):
		return finding(check.Subject, err, "fix the bot token and its scopes first")
	case err != nil:
		return finding(check.Subject, err, "copy the id from the foot of the channel's details; if the channel is private, "+invite)
	case channel.IsIM, channel.IsMpIM:
		check.Problem, check.Fix = "it is a direct message", "use a channel"
	case channel.IsArchived:
		check.Problem, check.Fix = "#"+channel.Name+" is archived", "unarchive it, or use another channel"
	case !channel.IsMember:
		check.Problem, check.Fix = "the bot is not in #"+channel.Name, invite
	case channel.IsExtShared:
		check.Problem, check.Warning = "#"+channel.Name+" is shared with another organisation, whose people will see the reports", true
		check.Fix = "use an internal channel unless that is intended"
	}
	return check
}

func (p *Platform) channelInfo(ctx context.Context, id work.ChannelID) (channel *sdk.Channel, err error) {
	err = p.callInSeries(ctx, "conversations.info", func() (err error) {
		channel, err = p.api.GetConversationInfoContext(ctx, &sdk.GetConversationInfoInput{ChannelID: bare(id)})
		return err
	})
	return channel, err
}

// Channels lists the channels that the bot is in, by name.
func (p *Platform) Channels(ctx context.Context) ([]chat.Channel, error) {
	channels, err := p.channelsOf(ctx, "public_channel", "private_channel")
	if codeOf(err) == "missing_scope" { // groups:read is optional
		channels, err = p.channelsOf(ctx, "public_channel")
	}
	slices.SortFunc(channels, func(a, b chat.Channel) int { return strings.Compare(a.Name, b.Name) })
	return channels, err
}

func (p *Platform) channelsOf(ctx context.Context, types ...string) (channels []chat.Channel, err error) {
	err = pages(ctx, p.callInSeries, "conversations.list", func(cursor string) (string, error) {
		page, next, err := p.api.GetConversationsContext(ctx,
			&sdk.GetConversationsParameters{Types: types, ExcludeArchived: true, Cursor: cursor, Limit: pageSize})
		for _, channel := range page {
			if channel.IsMember {
				channels = append(channels, chat.Channel{ID: channelID(channel.ID), Name: channel.Name})
			}
		}
		return next, err
	})
	return channels, err
}
