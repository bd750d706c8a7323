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
	if c.Slack != nil {
		p, err := slack.New(*c.Slack, log)
		if err != nil {
			return nil, err
		}
		all = append(all, p)
	}
	if c.Feishu != nil {
		p, err := feishu.New(*c.Feishu, db, time.Now, log)
		if err != nil {
			return nil, err
		}
		all = append(all, p)
	}
	return all, nil
}
