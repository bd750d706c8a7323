package app

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"time"

	"golang.org/x/sync/errgroup"

	"daybook/adapters/driver"
	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/cmd/daybook/config"
	"daybook/flows"
	"daybook/flows/admin"
	"daybook/flows/engine"
	"daybook/flows/eval"
	"daybook/store"
	"daybook/store/retry"
)

// connectTimeout is how long start-up waits to hear whether credentials are good.
const connectTimeout = 15 * time.Second

// App is a bot with all its parts.
type App struct {
	Config    *config.Config
	Bot       *bot.Bot
	Flows     *engine.Engine
	Platforms []driver.Client
	Models    Models

	drift   *eval.Watch
	outages chan outage // holds the latest one
}

// New assembles the bot on a store, which the caller closes. It reads only prompts, its key and the teams' ids, so its
// errors are the configuration's. Local platforms, such as the terminal, join those that are configured.
func New(ctx context.Context, c *config.Config, db store.Store, log *slog.Logger, progress Progress, local ...chat.Platform) (a *App, err error) {
	a = &App{Config: c, outages: make(chan outage, 1)}
	a.Platforms, err = Platforms(c, db, log)
	if err != nil {
		return nil, err
	}
	a.Models, err = NewModels(c, db, a.noteOutage)
	if err != nil {
		return nil, err
	}
	personal, connectable, err := connections(c, db, a.Platforms)
	if err != nil {
		return nil, err
	}
	for _, p := range a.Platforms {
		local = append(local, p)
	}
	a.Bot = bot.New(db, time.Now, log, local...)
	a.Bot.Retention[bot.KeepTraces] = time.Duration(c.TraceDays) * 24 * time.Hour
	a.Bot.Retention[work.KeepReports] = time.Duration(c.KeepReports)
	a.Flows, err = flows.New(ctx, a.Bot, engine.Config{
		Org: c.Org, Sources: append(Sources(c, db, progress), connectable...), Connections: personal, Erasers: Erasers(),
		Drafter: a.Models.Drafter, Model: a.Models.Model, Prompts: a.Models.Prompts, Backups: engine.Backups(c.Backup),
	})
	if err != nil {
		return nil, err
	}
	a.drift = a.newWatch()
	return a, nil
}

// Start fails if a platform refuses its credentials. If one is only unreachable, Run keeps trying it.
func (a *App) Start(ctx context.Context) error {
	waiting, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	group, waiting := errgroup.WithContext(waiting)
	for _, p := range a.Platforms {
		group.Go(func() error {
			err := p.Connect(waiting)
			if retry.AdviceOf(err).Kind == retry.KindNeedsOperator {
				return err
			}
			if err != nil && !errors.Is(waiting.Err(), context.Canceled) {
				a.Bot.Log.WarnContext(ctx, "not reachable yet; still trying", "platform", p.Name(), "error", err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return errors.Join(a.Bot.Start(ctx), a.drift.Start(ctx))
}

// Run works until ctx ends, and then drains.
func (a *App) Run(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return a.Bot.Run(ctx) })
	group.Go(func() error {
		a.relayOutages(ctx)
		return nil
	})
	return group.Wait()
}

// Serve is Run on a server. It also watches for stuck work, and answers monitors and webhooks. listener may be nil.
func (a *App) Serve(ctx context.Context, listener net.Listener) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return a.Run(ctx) })
	group.Go(func() error { return a.serveMetrics(ctx) })
	group.Go(func() error {
		admin.Watch(ctx, a.Flows)
		return nil
	})
	if a.Config.Metrics != "" {
		group.Go(func() error {
			a.keepTallying(ctx)
			return nil
		})
	}
	if listener != nil {
		routes := webhooks(a.Platforms...)
		a.probes(routes, a.Config.Listen)
		group.Go(func() error { return serveHTTP(ctx, listener, routes) })
	}
	return group.Wait()
}
