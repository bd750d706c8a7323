package backup

import (
	"context"
	"errors"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

	"daybook/store"
)

// Key owns the rows that a restore leaves alone while it empties the store.
const Key store.Key = "restore"

// restoring marks a store from a restore's first write until its last.
var restoring = store.Declare[bool]("restoring", store.Policy{Owner: store.Installation, Keep: store.WhileNeeded, Erase: store.Impersonal})

// batchBytes bounds one transaction of a restore, counting perLine for what is not a value.
const batchBytes, perLine = 1 << 20, 200

// Why a store cannot be restored into, or used.
var (
	ErrNotEmpty   = errors.New("the store already holds data")
	ErrUnfinished = errors.New("a restore into this store did not finish; run daybook restore again")
)

// Whole refuses a store that holds part of a backup.
func Whole(r store.Reader) error {
	if restoring.Has(r, Key, "") {
		return ErrUnfinished
	}
	return nil
}

// Vacant refuses a store that holds data, other than part of a backup.
func Vacant(r store.Reader) error {
	holdsData := slices.ContainsFunc(r.Tables(), func(table string) bool { return table != string(store.Infos) })
	if holdsData && Whole(r) == nil {
		return ErrNotEmpty
	}
	return nil
}

// Restore loads a backup, which the caller has verified, into a store that nothing else is using.
// The store must be empty unless replace is set. The rows arrive in the backup's format, so
// adapt must begin with migrate.Run. The store counts as Whole only once adapt has returned.
func Restore(ctx context.Context, db store.Store, from io.Reader, replace bool, adapt func() error) error {
	var held bool
	err := db.Update(ctx, Key, func(tx store.Tx) error {
		held = len(tx.Tables()) > 0
		if !replace {
			tx.Fail(Vacant(tx))
		}
		for job := range tx.Jobs() {
			tx.Cancel(job.ID)
		}
		restoring.Put(tx, "", true)
		return nil
	})
	if err == nil && held {
		err = empty(ctx, db)
	}
	if err == nil {
		err = load(ctx, db, from)
	}
	if err == nil {
		err = adapt()
	}
	if err != nil {
		return err
	}
	return db.Update(ctx, Key, func(tx store.Tx) error {
		restoring.Delete(tx, "")
		return nil
	})
}

func empty(ctx context.Context, db store.Store) error {
	tables := map[store.Key][]string{}
	err := db.View(ctx, func(r store.Reader) error {
		for _, table := range r.Tables() {
			for row := range r.Scan(table, "", store.Range{}) {
				if row.Key != Key && !slices.Contains(tables[row.Key], table) {
					tables[row.Key] = append(tables[row.Key], table)
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	writes := newWriters(ctx, db)
	for key, tables := range tables {
		writes.update(key, func(tx store.Tx) {
			for _, table := range tables {
				store.Table[struct{}](table).Clear(tx, store.Range{})
			}
			tx.Scrub()
		})
	}
	return writes.Wait()
}

func load(ctx context.Context, db store.Store, from io.Reader) error {
	writes := newWriters(ctx, db)
	var batch []line
	key, size := Key, 0
	flush := func() {
		lines := batch
		batch, size = nil, 0
		writes.update(key, func(tx store.Tx) {
			for _, l := range lines {
				if row := l.row(); l.Job != nil {
					tx.Enqueue(*l.Job)
				} else {
					tx.Put(l.Table, row.ID, row.Value)
				}
			}
		})
	}
	_, err := read(writes.ctx, from, func(l line) error {
		row := l.row()
		if l.Job != nil {
			row = store.Row{Key: Key, Value: l.Job.Args}
		}
		if row.Key != key || size > batchBytes {
			flush()
		}
		key, batch, size = row.Key, append(batch, l), size+len(row.Value)+perLine
		return nil
	})
	flush()
	if failed := writes.Wait(); failed != nil {
		return failed
	}
	return err
}

// writers run several updates at once, so that they share commits.
type writers struct {
	*errgroup.Group
	ctx context.Context
	db  store.Store
}

func newWriters(ctx context.Context, db store.Store) writers {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(16)
	return writers{group, ctx, db}
}

func (w writers) update(key store.Key, write func(store.Tx)) {
	w.Go(func() error {
		return w.db.Update(w.ctx, key, func(tx store.Tx) error {
			write(tx)
			return nil
		})
	})
}
