// Package flows joins the subjects to the bot, and routes each event and command to one of them.
package flows

import (
	"context"
	"slices"

	"daybook/bot"
	"daybook/flows/admin"
	"daybook/flows/archive"
	"daybook/flows/chatlog"
	"daybook/flows/connect"
	"daybook/flows/converse"
	"daybook/flows/engine"
	"daybook/flows/erase"
	"daybook/flows/incident"
	"daybook/flows/report"
	"daybook/flows/routine"
	"daybook/flows/settings"
	"daybook/flows/solo"
	"daybook/flows/team"
	"daybook/store"
)

// New registers every subject with the bot. It is the one place that decides what the terminal's one-person mode has.
// It fails with team.ErrAmbiguous if a configured team could be either of two stored ones.
func New(ctx context.Context, b *bot.Bot, config engine.Config) (*engine.Engine, error) {
	err := b.Store.View(ctx, func(r store.Reader) (err error) {
		config, err = team.Identify(r, config)
		return err
	})
	if err != nil {
		return nil, err
	}
	e := engine.New(b, config)
	e.Sources = slices.Concat(e.Sources, chatlog.Sources(e))
	chatlog.Register(e)
	incident.Register(e)
	report.Register(e)
	routine.Register(e)
	settings.Register(e)
	team.RegisterPosts(e)
	archive.Register(e)
	converse.Register(e)
	connect.Register(e)
	admin.Register(e)
	erase.Register(e)
	registerHelp(e)
	if config.Org.Solo {
		solo.Register(e)
		e.NoRoster = len(config.Org.Former) == 0 // an operator's --data may name the store of a bot with teams
		b.Use(router{e, solo.Introduce})
	} else {
		team.Register(e)
		b.Use(router{e, flooded})
	}
	return e, nil
}
