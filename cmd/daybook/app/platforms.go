package app

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"daybook/adapters/feishu"
	"daybook/adapters/slack"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/cmd/daybook/config"
	"daybook/store"
)

// Platform is a chat service with an account, as serve, init and doctor need it.
type Platform interface {
	chat.Platform
	work.Checker
	// Handler takes POST /NAME/events.
	http.Handler
	// Connect checks the credentials. A refusal has the verdict retry.AskHelp.
	Connect(ctx context.Context) error
	Channels(ctx context.Context) ([]chat.Channel, error)
	CheckChannel(ctx context.Context, id work.ChannelID) work.Check
}

// Platforms makes those that are configured. It does no I/O; db may be nil.
func Platforms(c *config.Config, db store.Store, log *slog.Logger) (all []Platform, err error) {
	var replicas func() int
	if shared, ok := db.(interface{ Replicas() int }); ok {
		replicas = shared.Replicas
	}
	if c.Slack != nil {
		settings := *c.Slack
		settings.Replicas = replicas
		p, err := slack.New(settings, log)
		if err != nil {
			return nil, err
		}
		all = append(all, p)
	}
	if c.Feishu != nil {
		settings := *c.Feishu
		settings.Replicas = replicas
		p, err := feishu.New(settings, db, time.Now, log)
		if err != nil {
			return nil, err
		}
		all = append(all, p)
	}
	return all, nil
}
