package postgres

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"daybook/store"
	"daybook/store/retry"
)

const (
	// agendaPoll bounds how late a timer is if its notice is lost or the clock is set.
	agendaPoll = time.Second
	// settlePoll is the same for Settle.
	settlePoll = 50 * time.Millisecond
)

// keepTime gives timers their tickets as they fall due. River's own scheduler
// would be up to five seconds late, and knows only the database's clock.
func (s *Store) keepTime() {
	for {
		set, wait := s.timerSet.Next(), agendaPoll
		if next, err := s.advance(s.open); err == nil && next != nil {
			wait = min(max(next.Sub(s.now()), time.Millisecond), wait)
		}
		if !retry.SleepOrWake(s.open, wait, set) {
			return
		}
	}
}

// advance offers some due jobs, earliest first, and prunes some old ones. It returns when the next is due, if any.
func (s *Store) advance(ctx context.Context) (next *time.Time, err error) {
	s.offering.Lock()
	defer s.offering.Unlock()
	now, db := s.now(), s.newSession(ctx)
	defer db.release()
	for state, keep := range map[store.JobState]time.Duration{store.Done: store.KeepDone, store.Failed: store.KeepFailed} {
		db.queue(`DELETE FROM daybook_jobs WHERE id = ANY(ARRAY(
			SELECT id FROM daybook_jobs WHERE ticket IS NULL AND state = $1 AND at <= $2 LIMIT 5000 FOR UPDATE SKIP LOCKED))`, string(state), now.Add(-keep))
	}
	for _, queue := range query(&db, pgx.RowTo[store.Queue], `
		WITH due AS MATERIALIZED (
			SELECT id, queue, timeout FROM daybook_jobs WHERE ticket IS NULL AND state = 'queued' AND at <= $1
			ORDER BY at LIMIT 1000 FOR UPDATE SKIP LOCKED),
		tickets AS MATERIALIZED (SELECT id, daybook_ticket(queue, timeout) AS ticket FROM due)
		UPDATE daybook_jobs SET ticket = tickets.ticket FROM tickets WHERE daybook_jobs.id = tickets.id RETURNING queue`, now) {
		s.outbox.add(ticketIn(queue))
	}
	for _, at := range query(&db, pgx.RowTo[time.Time], `SELECT at FROM daybook_jobs WHERE ticket IS NULL AND state = 'queued' ORDER BY at LIMIT 1`) {
		next = &at
	}
	return next, db.err
}

// Settle implements store.Store, for the jobs of all replicas. A due job counts even
// if nobody works its queue yet; if ctx ends first, the error says what was still to do.
func (s *Store) Settle(ctx context.Context) error {
	for {
		moved := s.progress.Next()
		pending, overdue, err := s.pending(ctx)
		if err != nil {
			return err
		}
		if pending == "" || overdue {
			if _, err := s.advance(ctx); err != nil || pending == "" {
				return err
			}
		}
		if !retry.SleepOrWake(ctx, settlePoll, moved) {
			return fmt.Errorf("%s: %w", pending, ctx.Err())
		}
	}
}

// pending describes some work that is due or running, or is empty. A job is overdue if it still lacks a ticket.
func (s *Store) pending(ctx context.Context) (what string, overdue bool, err error) {
	// The table forgets a cancelled handler, which may yet enqueue: count on both sides of the look.
	running := s.live.count()
	r := reader{s.newSession(ctx)}
	defer r.release()
	for _, j := range r.selectJobs(`id = ANY(ARRAY[
		(SELECT id FROM daybook_jobs WHERE ticket IS NOT NULL ORDER BY ticket DESC LIMIT 1),
		(SELECT id FROM daybook_jobs WHERE ticket IS NULL AND state = 'queued' AND at <= $1 LIMIT 1)])`, s.now()) {
		what, overdue = fmt.Sprintf("job %q is due or running in queue %q", j.ID, j.Queue), overdue || j.ticket == 0
	}
	if running = max(running, s.live.count()); running > 0 && what == "" {
		what = fmt.Sprintf("jobs still running: %d", running)
	}
	return what, overdue, r.err
}
