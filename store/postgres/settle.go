package postgres

import (
	"context"
	"fmt"
	"time"

	"daybook/store/retry"
)

// settlePoll bounds how late Settle is if a notification is lost.
const settlePoll = 50 * time.Millisecond

// Settle implements store.Store, for the jobs of all replicas. A due job counts even
// if nobody works its queue yet; if ctx ends first, the error says what was still to do.
func (s *Store) Settle(ctx context.Context) error {
	for {
		moved := s.progress.Next()
		pending, overdue, err := s.pending(ctx)
		if err != nil {
			return err
		}
		if pending == "" {
			return s.prune(ctx)
		}
		if overdue {
			if _, err := s.issueTickets(ctx); err != nil {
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
	// A cancelled handler is not in the table but may still enqueue, so count handlers before and after the query.
	running := s.live.count()
	r := reader{s.newSession(ctx)}
	defer r.release()
	for _, j := range r.selectJobs(`id = ANY(ARRAY[
		(SELECT id FROM daybook_jobs WHERE ticket IS NOT NULL ORDER BY ticket DESC LIMIT 1),
		(SELECT id FROM daybook_jobs WHERE ticket IS NULL AND state = 'queued' AND at <= $1 LIMIT 1)])`, s.now()) {
		what, overdue = fmt.Sprintf("job %q is due or running in queue %q", j.ID, j.Queue), overdue || j.ticket == 0
	}
	running = max(running, s.live.count())
	if running > 0 && what == "" {
		what = fmt.Sprintf("jobs still running: %d", running)
	}
	return what, overdue, r.err
}
