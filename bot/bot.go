// Package bot is the runtime: events in, one transaction, jobs out. It knows
// how to deliver a card exactly once, and nothing about what the card says.
package bot

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"daybook/bot/chat"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/store"
	"daybook/store/retry"
)

// The queues have separate workers, so that a stuck model never delays a click.
const (
	Steps       store.Queue = "steps"       // no I/O: timers, and one key reaching another
	Interactive store.Queue = "interactive" // slow work that a person waits for
	Scheduled   store.Queue = "scheduled"   // slow work that nobody watches
	Delivery    store.Queue = "delivery"
)

// Bot joins a store, its platforms and a Flow.
type Bot struct {
	Store store.Store
	Now   func() time.Time
	Log   *slog.Logger
	// Retention is how long rows last whose policy names a setting. With none they stay.
	Retention map[store.Retention]time.Duration
	// BeforePrune runs before old traces go, and OnDone in the last step of each job that succeeds.
	BeforePrune func(context.Context) error
	OnDone      func(s *Step, kind string)

	platforms map[string]chat.Platform
	tasks     map[string]task
	flow      Flow
	shares    shares
}

// Flow is what the bot says and does.
type Flow interface {
	// Start enqueues what must happen whenever the bot starts.
	Start(ctx context.Context) error
	// Event answers the step's event.
	Event(*Step)
	// Foreign answers a tap on someone else's card.
	Foreign(*Step)
	// Failed is told of a job or message that was given up, in a step of its key.
	Failed(*Step, Failure)
	// Channel is the channel that a team's key has now, or empty if the team is gone.
	Channel(store.Key) work.ChannelID
	// Stranded takes back a message that was still waiting when its team moved to another channel.
	Stranded(*Step, Message)
}

// Failure is work that was given up.
type Failure struct {
	Kind string // the task
	Err  error
	// Undelivered is set when a platform refused one message for good.
	Undelivered *Message
	// Undeleted names a message in a channel that the platform would not take back.
	Undeleted string
}

// New makes a bot. Give it a Flow with Use before anything else.
func New(st store.Store, now func() time.Time, log *slog.Logger, platforms ...chat.Platform) *Bot {
	b := &Bot{
		Store: st, Now: now, Log: log, Retention: map[store.Retention]time.Duration{KeepTraces: 14 * day},
		platforms: map[string]chat.Platform{}, tasks: map[string]task{},
		BeforePrune: func(context.Context) error { return nil }, OnDone: func(*Step, string) {},
	}
	for _, p := range platforms {
		b.platforms[p.Name()] = p
	}
	deliverTask.Work(b, Delivery, b.deliver)
	deliverTask.OnFailure(b, b.deliverLater)
	reconcileTask.Work(b, Delivery, b.reconcile)
	resumeTask.Work(b, Scheduled, b.resumeDeliveries)
	pruneTask.Work(b, Scheduled, b.prune)
	pruneTask.OnFailure(b, schedulePrune)
	return b
}

// Use sets the flow.
func (b *Bot) Use(flow Flow) { b.flow = flow }

// Platform finds the platform of a person or channel id.
func (b *Bot) Platform(id string) (chat.Platform, error) {
	name, _, _ := strings.Cut(id, ":")
	if p, ok := b.platforms[name]; ok {
		return p, nil
	}
	return nil, retry.NeedsOperator(fmt.Errorf("%s is not configured", name))
}

// Start enqueues the start-up jobs. Call it once, before Run.
func (b *Bot) Start(ctx context.Context) error {
	err := b.Update(ctx, runtimeKey, func(s *Step) {
		resumeTask.Now(s, runtimeKey, "", None{})
		if !pruneTask.Pending(s, runtimeKey, "") {
			schedulePrune(s, None{})
		}
	})
	if err != nil {
		return err
	}
	return b.flow.Start(ctx)
}

// Run serves until ctx ends, then lets running jobs finish.
func (b *Bot) Run(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	for queue, workers := range map[store.Queue]int{Steps: 64, Interactive: 32, Scheduled: 64, Delivery: 128} {
		group.Go(func() error { return b.Store.Work(ctx, queue, workers, b.runJob) })
	}
	for _, p := range b.platforms {
		group.Go(func() error { return p.Run(ctx, b.Handle) })
	}
	return group.Wait()
}

// Update runs a step that no event or job caused, such as an operator's command.
func (b *Bot) Update(ctx context.Context, key store.Key, fn func(*Step)) error {
	ctx, run := trace.Start(ctx, trace.NewID(), b.Now)
	_, err := b.step(ctx, key, run, chat.Event{}, fn)
	return err
}

// runtimeKey owns the runtime's own jobs.
const runtimeKey store.Key = "runtime"

const day = 24 * time.Hour

// EachOwner runs a step of each key that has rows in a table.
func (b *Bot) EachOwner(ctx context.Context, table string, step func(*Step)) error {
	owners := map[store.Key]bool{}
	err := b.Store.View(ctx, func(r store.Reader) error {
		for row := range r.Scan(table, "", store.Range{}) {
			owners[row.Key] = true
		}
		return nil
	})
	for key := range owners {
		if err == nil {
			err = b.Update(ctx, key, step)
		}
	}
	return err
}
