package app

import (
	"context"
	"log/slog"
	"time"

	"daybook/adapters/driver"
	"daybook/bot"
	"daybook/cmd/daybook/config"
	"daybook/cmd/daybook/registry"
	"daybook/flows/inspect"
	"daybook/store"
)

// Platforms opens those that are configured. It does no I/O; db may be nil.
func Platforms(c *config.Config, db store.Store, log *slog.Logger) (all []driver.Client, err error) {
	env := driver.Env{Store: db, Now: time.Now, Log: log}
	if shared, ok := db.(interface{ Replicas() int }); ok {
		env.Replicas = shared.Replicas
	}
	for _, name := range registry.PlatformNames() {
		if section := c.Platforms[name]; section != nil {
			client, err := section.Open(env)
			if err != nil {
				return nil, err
			}
			all = append(all, client)
		}
	}
	return all, nil
}

// Quotas is this month's use of each platform that bills by the call.
func Quotas(ctx context.Context, c *config.Config, b *bot.Bot) []inspect.Quota {
	quotas := []inspect.Quota{}
	for _, name := range registry.PlatformNames() {
		if metered, ok := c.Platforms[name].(driver.MeteredConfig); ok {
			used, limit := metered.Usage(ctx, driver.Env{Store: b.Store, Now: b.Now, Log: b.Log})
			quotas = append(quotas, inspect.Quota{Platform: name, Used: used, Limit: limit})
		}
	}
	return quotas
}
