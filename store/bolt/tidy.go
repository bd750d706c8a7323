package bolt

import (
	"cmp"
	"context"

	"go.etcd.io/bbolt"

	"daybook/store/atomicfile"
)

const (
	// slack is the share of the file that may go unused before it is worth rewriting.
	// Pages split as rows are added between others, so it comes back with use.
	slack = 0.2
	// leastSlack keeps a small store from being rewritten for nothing.
	leastSlack = 1 << 20
	// lastChanges is how few changed keys may be left to copy while the writer waits.
	lastChanges = 128
)

// Tidy implements store.Store. It copies a snapshot to a new file, then what has changed
// meanwhile, and holds the writer only for the last few changes and the swap.
// With too little room for the copy, or on Windows, it leaves the file as it is.
func (s *Store) Tidy(ctx context.Context) error {
	s.tidying.Lock()
	defer s.tidying.Unlock()
	old := s.acquire()
	defer old.readers.Done()
	if worth, err := worthRewriting(old); !worth {
		return err
	}
	var changed map[string]bool
	track := func() error {
		changed, s.changed = s.changed, map[string]bool{}
		return nil
	}
	if err := s.pause(ctx, track); err != nil {
		return err
	}
	defer s.pause(context.Background(), func() error { s.changed = nil; return nil }) //nolint:errcheck,unparam // it fails only once closed
	fresh, err := copyLive(ctx, old)
	if err != nil {
		return err
	}
	for round := 0; err == nil && round < 10 && (round == 0 || len(changed) > lastChanges); round++ {
		if err = s.pause(ctx, track); err == nil {
			err = copyKeys(old, fresh, changed)
		}
	}
	if err == nil {
		err = s.pause(ctx, func() error { return s.swap(old, fresh) })
	}
	if err != nil {
		fresh.discard()
	}
	return err
}

func worthRewriting(f *file) (worth bool, err error) {
	err = guard(func() error {
		return f.View(func(t *bbolt.Tx) error {
			data := t.Bucket([]byte(bucket))
			stats := data.Stats()
			used := int64(stats.LeafInuse + stats.BranchInuse)
			wasteful := t.Size()-used > max(int64(slack*float64(t.Size())), leastSlack)
			// The copy must not fill the disk under the events that keep coming.
			worth = (wasteful || data.Get([]byte(scrubKey)) != nil) && roomForCopy(f.path) > 2*t.Size()
			return nil
		})
	})
	return worth, err
}

// copyKeys gives some keys in fresh the values that they now have in old.
func copyKeys(old, fresh *file, keys map[string]bool) error {
	return guard(func() error {
		return old.View(func(source *bbolt.Tx) error {
			from := source.Bucket([]byte(bucket))
			return commit(fresh.DB, func(t *bbolt.Tx) error {
				to := tx{reader: reader{data: t.Bucket([]byte(bucket))}}
				for key := range keys {
					if err := to.write(entry{[]byte(key), from.Get([]byte(key))}); err != nil {
						return err
					}
				}
				return to.data.SetSequence(from.Sequence())
			})
		})
	})
}

// swap runs while the writer is paused. Until the rename, a crash leaves the old file whole.
func (s *Store) swap(old, fresh *file) error {
	if err := cmp.Or(old.View(old.checkInPlace), copyKeys(old, fresh, s.changed)); err != nil {
		return err
	}
	err := atomicfile.Rename(fresh.path, old.path)
	if err != nil && old.View(old.checkInPlace) == nil { // else only the folder's sync failed, and the copy is in place
		return err
	}
	fresh.path, fresh.format = old.path, old.format
	s.swapping.Lock()
	s.db = fresh
	s.swapping.Unlock()
	s.writer.Go(func() {
		old.readers.Wait()
		old.Close()
	})
	return nil
}

// pause runs fn on the writer, between two commits.
func (s *Store) pause(ctx context.Context, fn func() error) error {
	done := make(chan error, 1)
	select {
	case s.pauses <- func() { done <- guard(fn) }:
		return <-done
	case <-s.open.Done():
		return ErrClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

// acquire returns the present file, which stays open until its readers are done.
func (s *Store) acquire() *file {
	s.swapping.RLock()
	defer s.swapping.RUnlock()
	s.db.readers.Add(1)
	return s.db
}
