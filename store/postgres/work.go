package postgres

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"daybook/store"
	"daybook/store/internal/engine"
	"daybook/store/retry"
)

const (
	// rescueMargin is how long past its job's timeout River leaves a ticket with a worker.
	rescueMargin = 30 * time.Second
	// lastWrites is how long a pool that has drained tries to record its outcomes.
	lastWrites = 3 * time.Second
)

// pool is one call of Work, and River's worker for it.
type pool struct {
	river.WorkerDefaults[ticket]
	store  *Store
	handle store.Handler

	claiming context.Context // ends when the pool is to claim no more
	handling context.Context // ends when its handlers are to be interrupted
	writing  context.Context // ends when it is to give up on the database
}

// Work implements store.Store. It waits out an absent database, however long.
func (s *Store) Work(ctx context.Context, queue store.Queue, workers int, handle store.Handler) error {
	s.working.RLock()
	defer s.working.RUnlock()
	if s.open.Err() != nil {
		return ErrClosed
	}
	claiming, stop := context.WithCancel(ctx)
	defer stop()
	handling, interrupt := context.WithCancelCause(context.WithoutCancel(ctx))
	defer interrupt(nil)
	writing, giveUp := context.WithCancel(s.open)
	defer giveUp()
	defer context.AfterFunc(s.open, func() { stop(); interrupt(engine.ErrDied) })()

	registry := river.NewWorkers()
	river.AddWorker(registry, &pool{store: s, handle: handle, claiming: claiming, handling: handling, writing: writing})
	client, err := river.NewClient(riverpgxv5.New(s.pool), &river.Config{
		Queues:                      map[string]river.QueueConfig{string(queue): {MaxWorkers: workers}},
		Workers:                     registry,
		Schema:                      s.schema,
		FetchCooldown:               cooldown,
		JobTimeout:                  rescueMargin,
		RescueStuckJobsAfter:        rescueMargin,
		CompletedJobRetentionPeriod: time.Minute,
		Logger:                      slog.New(slog.DiscardHandler),
	})
	if err != nil {
		return fmt.Errorf("queue %s: %w", queue, err)
	}
	s.joined.Do(s.join)
	// River's context outlives claiming, because a fetch that is cut short loses its tickets.
	err = client.Start(writing)
	for err != nil && claiming.Err() == nil {
		if !disconnected(err) {
			return fmt.Errorf("queue %s: %w", queue, err)
		}
		retry.Sleep(claiming, s.timing.beat/4)
		err = client.Start(writing)
	}
	if err == nil {
		<-claiming.Done()
		defer time.AfterFunc(engine.DrainTime, func() { interrupt(engine.ErrShutdown) }).Stop()
		defer time.AfterFunc(engine.DrainTime+lastWrites, giveUp).Stop()
		timeout, cancel := context.WithTimeout(context.Background(), engine.DrainTime+lastWrites)
		defer cancel()
		_ = client.Stop(timeout) // it runs out only while the database is away, and then others take over
	}
	if ctx.Err() != nil {
		return nil
	}
	return fmt.Errorf("queue %s: %w", queue, ErrClosed)
}

// Timeout tells River's rescuer when a ticket is stuck.
func (p *pool) Timeout(t *river.Job[ticket]) time.Duration { return t.Args.Timeout + rescueMargin }

// Work trades a ticket for an attempt, runs it and records the outcome.
func (p *pool) Work(_ context.Context, t *river.Job[ticket]) error {
	if p.claiming.Err() != nil {
		return river.JobSnooze(0)
	}
	s := p.store
	ctx, cancel := context.WithCancelCause(p.handling)
	defer cancel(nil)
	s.live.set(t.ID, attempt{cancel: cancel})
	defer s.progress.Send()
	defer s.live.remove(t.ID)

	var claim *store.Claim
	if err := p.write(func(tx *tx) { claim = tx.claim(t.ID, s.name) }); err != nil || claim == nil {
		return err
	}
	s.live.set(t.ID, attempt{cancel: cancel, claimed: true})
	outcome := engine.Run(ctx, *claim, p.handle)
	return p.write(func(tx *tx) {
		for _, j := range tx.lockWhere(`ticket = $1`, t.ID) {
			tx.finish(j, outcome)
		}
	})
}

// write tries until it succeeds, so fn must be safe to commit twice.
func (p *pool) write(fn func(*tx)) error {
	for {
		err := p.store.change(p.writing, func(t *tx) error { fn(t); return nil })
		if err == nil || !retry.Sleep(p.writing, p.store.timing.beat/4) {
			return err
		}
	}
}

// claim starts the attempt that a ticket stands for, if any.
func (t *tx) claim(ticket int64, replica string) *store.Claim {
	found := t.lockWhere(`ticket = $1`, ticket)
	if len(found) == 0 {
		return nil
	}
	j := found[0]
	if j.holder != "" { // River rescued the ticket, or the answer to an earlier claim was lost
		t.finish(j, engine.ErrDied)
		return nil
	}
	j.Record, j.holder, j.changed = j.Started(ticket, t.now()), replica, true
	return new(j.Claim())
}
