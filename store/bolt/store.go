// Package bolt keeps a store in one bbolt file, for one process.
//
// Everything lives in one ordered bucket (keys.go). One goroutine runs all
// updates and commits them in groups (commit.go). Jobs are records with an
// index (jobindex.go), which workers claim from (work.go). Values are compressed.
package bolt

import (
	"context"
	"runtime/debug"
	"sync"
	"time"

	"go.etcd.io/bbolt"

	"daybook/store"
	"daybook/store/internal/engine"
)

// Store is a store.Store in a folder.
type Store struct {
	db       *file // only the writer changes it; others use acquire
	format   int
	swapping sync.RWMutex
	tidying  sync.Mutex
	now      func() time.Time

	updates chan *update
	pauses  chan func()
	changed map[string]bool // while Tidy copies the file, the keys that the writer changes
	open    context.Context // ends when Close is called
	close   context.CancelFunc
	writer  sync.WaitGroup

	live     attempts
	wake     engine.Signal // tells workers to look at the job index
	progress engine.Signal // tells Settle that a job has moved
}

var _ store.Store = (*Store)(nil)

// Open opens the store in dir for a bot, or creates it. It closes the file to older releases, removes
// erased data, and requeues the jobs that an earlier process left running. Jobs fall due by the clock now.
func Open(dir string, now func() time.Time) (*Store, error) { return start(dir, now, false) }

// OpenAsIs opens the store for a command. It never rewrites the file, and one in an older format takes no updates.
func OpenAsIs(dir string, now func() time.Time) (*Store, error) { return start(dir, now, true) }

func start(dir string, now func() time.Time, asIs bool) (*Store, error) {
	db, err := openFolder(dir, asIs)
	if err != nil {
		return nil, err
	}
	s := &Store{db: db, now: now, format: db.format, updates: make(chan *update), pauses: make(chan func())}
	s.open, s.close = context.WithCancel(context.Background())
	s.writer.Go(s.commitGroups)
	// A command can read a store that it cannot write, such as one on a full disk.
	if err := s.change((*tx).resume); err != nil && !asIs {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Exclusively implements store.Store. The file's lock already keeps other processes out.
func (s *Store) Exclusively(_ context.Context, fn func() error) error { return fn() }

// Update implements store.Store. All updates are serial, whatever their key.
func (s *Store) Update(ctx context.Context, key store.Key, fn func(store.Tx) error) error {
	return s.submit(ctx, key, func(t *tx) error { return fn(t) })
}

// View implements store.Store.
func (s *Store) View(ctx context.Context, fn func(store.Reader) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return s.read(func(r *reader) error { return fn(r) })
}

func (s *Store) read(fn func(*reader) error) error {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	f := s.acquire()
	defer f.readers.Done()
	return guard(func() error {
		return f.View(func(t *bbolt.Tx) error {
			r := &reader{data: t.Bucket([]byte(bucket))}
			return r.run(func() error { return fn(r) })
		})
	})
}

// Close waits for open transactions. Jobs still running are interrupted, and resume on the next Open.
func (s *Store) Close() error {
	s.close()
	s.writer.Wait()
	return s.db.Close()
}
