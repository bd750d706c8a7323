package app

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"daybook/adapters/driver"
	"daybook/bot/chat"
)

// Await runs a platform without the bot until the wanted event comes, and calls answer while still
// connected. Any other event goes unacknowledged, so that the platform can offer it to the bot later.
// With an address in listen, it takes webhooks too.
func Await(ctx context.Context, p driver.Client, listen string, wanted func(chat.Event) bool, answer func(context.Context, chat.Event) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	if listen != "" {
		listener, err := Listen(ctx, listen)
		if err != nil {
			return err
		}
		group.Go(func() error { return serveHTTP(ctx, listener, webhooks(p)) })
	}
	first := make(chan chat.Event, 1)
	group.Go(func() error {
		return p.Run(ctx, func(_ context.Context, event chat.Event) (chat.Reply, error) {
			if !wanted(event) {
				return chat.Reply{}, errors.New("the bot is not running")
			}
			select {
			case first <- event:
			default:
			}
			return chat.Reply{}, nil
		})
	})
	group.Go(func() error {
		select {
		case event := <-first:
			defer stop()
			return answer(ctx, event)
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	return group.Wait()
}
