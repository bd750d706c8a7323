package postgres

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"daybook/store/internal/engine"
	"daybook/store/retry"
)

// steadyBeats is how many heartbeats in a row a replica needs before it judges
// others: after an outage of the database, everyone has been silent.
const steadyBeats = 3

// Replicas is how many stores were working jobs at the last heartbeat, and at least one. It does no I/O.
func (s *Store) Replicas() int { return max(int(s.replicas.Load()), 1) }

// Serving counts the other replicas that the database has heard from lately.
func (s *Store) Serving(ctx context.Context) (count int, err error) {
	err = s.pool.QueryRow(ctx, `SELECT count(*) FROM daybook_replicas WHERE name <> $1 AND seen > now() - $2::interval`,
		s.name, s.timing.silence).Scan(&count)
	return count, err
}

// Alone fails while other replicas are serving.
func (s *Store) Alone(ctx context.Context) error {
	count, err := s.Serving(ctx)
	if count > 0 {
		return fmt.Errorf("the store is in use (running replicas: %d); stop them all, and allow a killed one a few seconds", count)
	}
	return err
}

// join makes this store a replica. One that only reads and writes, as a command does, is none.
func (s *Store) join() {
	var steady atomic.Int64
	beat := func() {
		steady.Add(1)
		if s.beat() != nil {
			steady.Store(0)
		}
	}
	beat()
	s.every(s.timing.beat, beat)
	s.every(s.timing.beat, func() {
		s.interruptFenced(s.open)
		if steady.Load() >= steadyBeats {
			s.sweep(s.open)
		}
	})
	s.every(pollInterval, func() { _ = s.prune(s.open) })
	s.dispatching.Store(true)
	s.loops.Go(s.dispatch)
	s.loops.Go(func() {
		for s.open.Err() == nil {
			s.listen()
			retry.Sleep(s.open, s.timing.beat/4)
		}
	})
}

func (s *Store) every(period time.Duration, do func()) {
	s.loops.Go(func() {
		for retry.Sleep(s.open, period) {
			do()
		}
	})
}

// beat goes by the database's clock, which all replicas share.
func (s *Store) beat() error {
	ctx, cancel := context.WithTimeout(s.open, s.timing.silence/2)
	defer cancel()
	var others int64
	err := s.heartbeat.QueryRow(ctx, `
		WITH beat AS (INSERT INTO daybook_replicas VALUES ($1, now()) ON CONFLICT (name) DO UPDATE SET seen = now())
		SELECT count(*) FROM daybook_replicas WHERE name <> $1 AND seen > now() - $2::interval`, s.name, s.timing.silence).Scan(&others)
	if err == nil {
		s.replicas.Store(others + 1)
	}
	return err
}

// sweep takes over from silent replicas. What fails here is tried again at the next beat.
func (s *Store) sweep(ctx context.Context) {
	s.dismissSilent(ctx)
	s.requeueOrphans(ctx)
	_ = s.dropLostTickets(ctx)
}

// dismissSilent ends silent replicas' connections, since one that froze mid-message keeps its locks past
// any timeout. It then deletes their rows, in the same transaction so that both see the same replicas.
func (s *Store) dismissSilent(ctx context.Context) {
	const silent = `FROM daybook_replicas WHERE name <> $1 AND seen < now() - $2::interval`
	db := s.newSession(ctx)
	defer db.release()
	db.queue(`BEGIN`)
	db.queue(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND usename = current_user
		AND application_name = ANY(ARRAY(SELECT name `+silent+`))`, s.name, s.timing.silence)
	db.queue(`DELETE `+silent, s.name, s.timing.silence)
	db.queue(`COMMIT`)
	db.flush()
}

// requeueOrphans ends the attempts of replicas that are gone, which fences them.
func (s *Store) requeueOrphans(ctx context.Context) {
	_ = s.change(ctx, func(t *tx) error {
		for _, j := range t.lockWhere(`ticket = ANY(ARRAY(
			SELECT ticket FROM daybook_jobs WHERE ticket IS NOT NULL AND holder IS NOT NULL AND holder NOT IN (SELECT name FROM daybook_replicas)))`) {
			t.notifications = append(t.notifications, fenced(j.ticket))
			t.finish(j, engine.ErrDied)
		}
		return nil
	})
}

// leave hands this replica's jobs over at once, so that the others need not wait for its heartbeat to expire.
func (s *Store) leave() {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if s.replicas.Load() > 0 {
		if _, err := s.pool.Exec(ctx, `DELETE FROM daybook_replicas WHERE name = $1`, s.name); err == nil {
			s.requeueOrphans(ctx)
		}
		s.notifier.add(jobDue) // dispatch has stopped, and may have left some
	}
	s.flushNotifications(ctx)
}
