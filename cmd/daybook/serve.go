package main

import (
	"context"
	"errors"
	"net"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"daybook/cmd/daybook/app"
	"daybook/cmd/daybook/config"
	"daybook/cmd/daybook/registry"
)

func serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "serve",
		Short:   "Run the bot in Slack and Feishu",
		Example: "  daybook serve\n  daybook serve --config /etc/daybook/daybook.yaml",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			c, err := loadConfig(command)
			if err != nil {
				return err
			}
			if len(c.Platforms) == 0 {
				return refusedf("neither %s is configured; run daybook init, pass --config FILE, or try daybook chat", strings.Join(registry.PlatformNames(), " nor "))
			}
			return unlessStopped(command.Context(), serve(command, c))
		},
	}
}

func serve(command *cobra.Command, c *config.Config) (err error) {
	ctx, log := command.Context(), app.NewLog(command.ErrOrStderr(), c.LogLevel)
	db, err := app.OpenStore(ctx, c)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	a, err := app.New(ctx, c, db, log, nil)
	if err != nil {
		return refused(err)
	}
	about := []any{"version", buildVersion(), "teams", len(c.Teams)}
	var listener net.Listener
	if c.Listen != "" {
		listener, err = app.Listen(ctx, c.Listen)
		if err != nil {
			return err
		}
		defer listener.Close()
		about = append(about, "listen", listener.Addr().String())
	}
	if err := a.Start(ctx); err != nil {
		return err
	}
	log.InfoContext(ctx, "serving", about...)
	defer log.InfoContext(ctx, "stopped")
	return withOperators(ctx, a, func(ctx context.Context) error { return a.Serve(ctx, listener) })
}

// withOperators answers operators' commands for as long as run runs.
func withOperators(ctx context.Context, a *app.App, run func(context.Context) error) error {
	var operators sync.WaitGroup
	defer operators.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	operators.Go(func() { installation{Config: a.Config, Bot: a.Bot, Flows: a.Flows, Running: true}.serveOperators(ctx) })
	return run(ctx)
}

// unlessStopped drops the error of work that a signal interrupted, since that is how a bot ends.
func unlessStopped(ctx context.Context, err error) error {
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}
