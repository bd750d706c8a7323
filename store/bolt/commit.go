package bolt

import (
	"cmp"
	"context"
	"errors"
	"runtime/debug"

	"go.etcd.io/bbolt"

	"daybook/store"
)

// maxGroup bounds how long the first update of a group waits for the others.
const maxGroup = 256

// fillPercent is how full a page is left when it splits. Most rows are added after their owner's last.
const fillPercent = 0.9

var (
	errNoWrites = errors.New("nothing to commit")
	errExited   = errors.New("an update ended its goroutine")
)

// update is a transaction on its way through the writer.
type update struct {
	tx
	ctx    context.Context
	fn     func(*tx) error
	result error
	done   chan error
}

// submit runs fn in the next group. Once taken, it waits for the outcome
// whatever ctx does, so that an error always means that nothing was stored.
func (s *Store) submit(ctx context.Context, key store.Key, fn func(*tx) error) error {
	if s.format < store.Format {
		return store.ErrOlderFormat
	}
	u := &update{tx: tx{key: key, now: s.now, live: &s.live}, ctx: ctx, fn: fn, done: make(chan error, 1)}
	select {
	case s.updates <- u:
		return <-u.done
	case <-s.open.Done():
		return ErrClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

// change is an update of the store's own.
func (s *Store) change(fn func(*tx) error) error { return s.submit(context.Background(), "", fn) }

// commitGroups is the writer. Updates that arrive during one commit share the next.
func (s *Store) commitGroups() {
	debug.SetPanicOnFault(true)
	for {
		select {
		case first := <-s.updates:
			s.commitGroup(first)
		case fn := <-s.pauses:
			fn()
		case <-s.open.Done():
			return
		}
	}
}

func (s *Store) commitGroup(first *update) {
	group, err := []*update{first}, errExited
	defer func() {
		if errors.Is(err, errExited) { // runtime.Goexit, which cannot be recovered from
			s.writer.Go(s.commitGroups)
		}
		for _, u := range group {
			if s.changed != nil {
				for _, e := range u.undo {
					s.changed[string(e.key)] = true
				}
			}
			if err == nil && u.result == nil {
				s.announce(&u.tx)
			}
			u.done <- cmp.Or(err, u.result)
		}
	}()
	err = commit(s.db.DB, func(t *bbolt.Tx) error {
		if err := s.db.checkInPlace(t); err != nil {
			return err
		}
		id, data, outcome := t.ID(), t.Bucket([]byte(bucket)), errNoWrites
		data.FillPercent = fillPercent
		for i := 0; i < len(group); i++ {
			u := group[i]
			if err := u.apply(data); err != nil {
				return err
			}
			if u.result == nil && len(u.undo) > 0 {
				outcome = nil
			}
			if len(group) < maxGroup {
				group = s.gather(group)
			}
		}
		t.OnCommit(func() { s.db.lastTx = id })
		return outcome
	})
}

// gather adds a waiting update to the group, if there is one.
func (s *Store) gather(group []*update) []*update {
	select {
	case u := <-s.updates:
		return append(group, u)
	default:
		return group
	}
}

// apply runs the update and keeps its result. An error from apply spoils the whole group.
func (u *update) apply(data *bbolt.Bucket) error {
	u.data = data
	u.result = u.ctx.Err()
	if u.result == nil {
		u.result = u.run(func() error { return u.fn(&u.tx) })
	}
	if u.result != nil {
		return u.rollBack()
	}
	return nil
}

// commit runs a bbolt transaction. It leaves the disk alone if fn returns errNoWrites.
func commit(db *bbolt.DB, fn func(*bbolt.Tx) error) error {
	err := guard(func() error { return db.Update(fn) })
	if errors.Is(err, errNoWrites) {
		return nil
	}
	return explainWrite(err)
}

// announce tells the workers what a committed transaction did to jobs.
func (s *Store) announce(t *tx) {
	for _, a := range t.cancelled {
		s.live.interrupt(a)
	}
	for _, a := range t.completed {
		a.completed.Store(true)
	}
	if t.movedJobs {
		s.jobsMoved()
	}
}
