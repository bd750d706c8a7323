package terminal

import (
	"context"
	"fmt"

	"daybook/bot/chat"
)

// Run lets Deliver reach handle until ctx ends. It may be called again afterwards.
func (p *Platform) Run(ctx context.Context, handle chat.Handler) error {
	p.connect(handle)
	defer p.connect(nil)
	<-ctx.Done()
	return nil
}

func (p *Platform) connect(handle chat.Handler) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.handle = handle
	p.wake()
}

// Connected reports whether a bot is running on the platform.
func (p *Platform) Connected() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.handle != nil
}

// Deliver hands an event to the bot, with its sender's profile, and returns the
// acknowledgement. It waits for Run to be called.
func (p *Platform) Deliver(ctx context.Context, event chat.Event) (chat.Reply, error) {
	event.CanToast = true
	for {
		p.mu.Lock()
		handle, next := p.handle, p.next
		if profile, known := p.profiles[event.From]; known {
			event.Profile = profile
		}
		p.mu.Unlock()
		if handle != nil {
			return handle(ctx, event)
		}
		select {
		case <-next:
		case <-ctx.Done():
			return chat.Reply{}, fmt.Errorf("waiting for the bot to start: %w", ctx.Err())
		}
	}
}
