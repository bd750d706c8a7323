// Package postgres keeps a store in PostgreSQL, for any number of replicas.
//
// An update takes its key's advisory lock and sends its writes with its commit
// (tx.go). Jobs are rows of our own table (jobs.go). One that is due gets a
// ticket (tickets.go), a River job that some replica's worker trades for an
// attempt (work.go). Replicas tell each other what moved (notify.go), and take
// over from one that falls silent (replicas.go).
package postgres

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"

	"daybook/store"
	"daybook/store/internal/engine"
)

// ErrClosed is what a closed store answers.
var ErrClosed = errors.New("the store is closed")

// Store is one replica's store.Store in a shared database.
type Store struct {
	pool      *pgxpool.Pool
	heartbeat *pgxpool.Pool // one connection that no load can take, for heartbeats
	now       func() time.Time
	timing    timing
	name      string
	schema    string
	format    int

	open    context.Context // ends when Close is called
	close   context.CancelFunc
	closing sync.Once
	working sync.RWMutex // each Work holds it for reading
	joined  sync.Once
	loops   sync.WaitGroup

	keys     keyLocks
	live     attempts
	notifier notifier
	replicas atomic.Int64
	progress engine.Signal // tells Settle that a job has moved

	river       *river.Client[pgx.Tx]
	dispatching atomic.Bool
	due         engine.Signal // tells dispatch that a job is due, or soon will be
	issuing     sync.Mutex    // keeps tickets in the order of their jobs
	issued      time.Time     // when the last were inserted
}

var _ store.Store = (*Store)(nil)

// timing is how soon a frozen or dead replica is noticed.
type timing struct {
	beat    time.Duration // between heartbeats
	silence time.Duration // without one, after which a replica's jobs are taken over
	idle    time.Duration // after which the server ends a transaction whose client says nothing
}

func defaultTiming() timing {
	return timing{beat: 2 * time.Second, silence: 10 * time.Second, idle: 5 * time.Second}
}

// Open connects a bot to the database at a postgres:// address. It creates or upgrades the tables,
// and removes erased data if no other replica is serving. Jobs fall due by the clock now.
func Open(ctx context.Context, address string, now func() time.Time) (*Store, error) {
	return open(ctx, address, now, defaultTiming(), false)
}

// OpenAsIs connects a command. It neither upgrades nor rewrites the tables, and in an older format they take no updates.
func OpenAsIs(ctx context.Context, address string, now func() time.Time) (*Store, error) {
	return open(ctx, address, now, defaultTiming(), true)
}

func open(ctx context.Context, address string, now func() time.Time, timing timing, asIs bool) (*Store, error) {
	s := &Store{now: now, timing: timing, name: "daybook-" + rand.Text()}
	config, err := poolConfig(address, s.name, timing.idle)
	if err != nil {
		return nil, err
	}
	single := config.Copy()
	single.MaxConns, single.MinConns, single.MinIdleConns = 1, 0, 0
	s.pool, err = pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	s.heartbeat, err = pgxpool.NewWithConfig(ctx, single)
	if err != nil {
		s.pool.Close()
		return nil, err
	}
	s.open, s.close = context.WithCancel(context.Background())
	if err := s.prepare(ctx, asIs); err != nil {
		s.Close()
		return nil, fmt.Errorf("open PostgreSQL: %w", err)
	}
	s.loops.Go(s.sendNotifications)
	return s, nil
}

func (s *Store) prepare(ctx context.Context, asIs bool) (err error) {
	if err := s.upgrade(ctx, migrations(), asIs); err != nil {
		return err
	}
	if err := s.heartbeat.QueryRow(ctx, `SELECT current_schema()`).Scan(&s.schema); err != nil {
		return err
	}
	s.river, err = s.newRiver()
	if err != nil || asIs {
		return err
	}
	return s.scrub(ctx)
}

// Update implements store.Store. It waits out a short absence of the database.
// If the connection drops during the commit, it cannot know the outcome, and says so.
func (s *Store) Update(ctx context.Context, key store.Key, fn func(store.Tx) error) error {
	if s.format < store.Format {
		return store.ErrOlderFormat
	}
	unlock, err := s.keys.lock(ctx, key)
	if err != nil {
		return err
	}
	defer unlock()
	return s.change(ctx, func(t *tx) error {
		t.lockKey(key)
		return fn(t)
	})
}

// change runs a transaction, again if it is sure to have left nothing behind.
func (s *Store) change(ctx context.Context, fn func(*tx) error) error {
	return persist(ctx, func() (bool, error) {
		t := s.newTx(ctx)
		defer t.release()
		err := t.run(func() error { return fn(t) })
		if err == nil {
			err = t.commit()
		}
		if err == nil {
			s.notify(t.notifications)
		}
		return err != nil && t.rerunnable, err
	})
}

// View implements store.Store. It never reruns fn.
func (s *Store) View(ctx context.Context, fn func(store.Reader) error) error {
	r := &reader{session: s.newSession(ctx)}
	defer r.release()
	r.queue(`BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY`)
	// A view holds up no update, and a backup may pause to write.
	r.queue(`SET LOCAL idle_in_transaction_session_timeout = '10min'`)
	return r.run(func() error { return fn(r) })
}

// Close waits for open transactions. Jobs still running are interrupted, and handed to other replicas.
func (s *Store) Close() error {
	s.closing.Do(func() {
		s.close()
		s.working.Lock()
		defer s.working.Unlock()
		s.loops.Wait()
		s.leave()
		s.pool.Close()
		s.heartbeat.Close()
	})
	return nil
}

// Tidy implements store.Store. PostgreSQL's own autovacuum reuses space, and a rewrite would lock every replica out.
func (s *Store) Tidy(context.Context) error { return nil }
