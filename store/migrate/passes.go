package migrate

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"daybook/store"
)

// A transaction takes at most this many rows or jobs, and stops early at this many bytes.
const batchRows, batchBytes = 256, 1 << 20

// progress holds, under each key, where each pass goes on. It commits with the rows that it counts.
var progress = store.Declare[cursor]("migration", store.Policy{Owner: store.Any, Keep: store.WhileNeeded, Erase: store.Deleted})

type cursor struct {
	From []byte `json:"from,omitempty"`
	Done bool   `json:"done,omitempty"`
}

// Migration is a Step at work. Each call of Rows, Rewrite, Drop or Jobs is a pass. A pass commits
// its change to each row or job exactly once, however often the process dies, so the change
// need not recognise its own output. Passes are told apart by their order, which must not vary.
type Migration struct {
	Context context.Context
	Store   store.Store

	to, passes int
}

func (m *Migration) nextPass() string {
	m.passes++
	return fmt.Sprintf("%d/%d", m.to, m.passes)
}

// Rows shows visit each row of a table, by key and id, in a transaction of the row's key.
// It may read anything and write any table. Rows that it adds to this table at a later id may be visited too.
func (m *Migration) Rows(table string, visit func(store.Tx, store.Row) error) error {
	return eachRow(m.Context, m.Store, m.nextPass(), table, visit)
}

// Rewrite replaces each row of a table with what change makes of it, or deletes the row if that is nil.
func Rewrite[Old, New any](m *Migration, table string, change func(tx store.Tx, id string, old Old) *New) error {
	return m.Rows(table, func(tx store.Tx, row store.Row) error {
		var old Old
		if err := json.Unmarshal(row.Value, &old); err != nil {
			return err
		}
		if changed := change(tx, row.ID, old); changed != nil {
			store.Table[*New](table).Put(tx, row.ID, changed)
		} else {
			tx.Delete(table, row.ID)
		}
		return nil
	})
}

// Drop deletes every row of a table.
func (m *Migration) Drop(table string) error {
	return m.Rows(table, func(tx store.Tx, row store.Row) error {
		tx.Delete(table, row.ID)
		return nil
	})
}

// Jobs replaces each job that may yet run with what change makes of it, or removes the job if that
// has no ID. A job keeps its state and its time. One whose ID changes may be shown to change again.
func (m *Migration) Jobs(change func(store.Reader, store.Job) (store.Job, error)) error {
	pass := m.nextPass()
	var ids []string
	err := m.Store.View(m.Context, func(r store.Reader) error {
		at, _ := progress.Get(r, store.InfoKey, pass)
		for job := range r.Jobs(store.Queued, store.Running, store.Failed, store.NeedsOperator) {
			if !at.Done && job.ID >= string(at.From) {
				ids = append(ids, job.ID)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	slices.Sort(ids)
	for batch := range slices.Chunk(ids, batchRows) {
		err := m.Store.Update(m.Context, store.InfoKey, func(tx store.Tx) error {
			for _, id := range batch {
				tx.RewriteJob(id, func(job store.Job) store.Job {
					changed, err := change(tx, job)
					if err != nil {
						tx.Fail(fmt.Errorf("job %s: %w", id, err))
					}
					return changed
				})
			}
			last := batch[len(batch)-1]
			progress.Put(tx, pass, cursor{From: []byte(last + "\x00"), Done: last == ids[len(ids)-1]})
			return nil
		})
		if err != nil {
			return err
		}
	}
	if len(ids) > 0 {
		return nil
	}
	return finish(m.Context, m.Store, pass)
}

func eachRow(ctx context.Context, db store.Store, pass, table string, visit func(store.Tx, store.Row) error) error {
	var keys []store.Key
	err := db.View(ctx, func(r store.Reader) error {
		if at, _ := progress.Get(r, store.InfoKey, pass); !at.Done {
			keys = owners(r, table)
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, key := range keys {
		for done := false; !done; {
			err := db.Update(ctx, key, func(tx store.Tx) (err error) {
				done, err = visitBatch(tx, pass+"/"+table, table, visit)
				return err
			})
			if err != nil {
				return err
			}
		}
	}
	return finish(ctx, db, pass)
}

// visitBatch visits the next rows of the transaction's key, and reports whether they were its last.
func visitBatch(tx store.Tx, pass, table string, visit func(store.Tx, store.Row) error) (done bool, err error) {
	at, _ := progress.Get(tx, tx.Key(), pass)
	if at.Done {
		return true, nil
	}
	rows, size := 0, 0
	for row := range tx.Scan(table, tx.Key(), store.Range{From: string(at.From)}) {
		if rows == batchRows || size > batchBytes {
			progress.Put(tx, pass, cursor{From: []byte(row.ID)})
			return false, nil
		}
		rows, size = rows+1, size+len(row.Value)
		if err := visit(tx, row); err != nil {
			return false, fmt.Errorf("%s %s of %s: %w", table, row.ID, row.Key, err)
		}
	}
	progress.Put(tx, pass, cursor{Done: true})
	return true, nil
}

// finish marks a whole pass as done, so that it never meets rows or jobs that a later pass adds.
func finish(ctx context.Context, db store.Store, pass string) error {
	return db.Update(ctx, store.InfoKey, func(tx store.Tx) error {
		progress.Put(tx, pass, cursor{Done: true})
		return nil
	})
}

func owners(r store.Reader, table string) (keys []store.Key) {
	for row := range r.Scan(table, "", store.Range{}) {
		if len(keys) == 0 || keys[len(keys)-1] != row.Key {
			keys = append(keys, row.Key)
		}
	}
	return keys
}

func forgetProgress(ctx context.Context, db store.Store) error {
	var keys []store.Key
	err := db.View(ctx, func(r store.Reader) error {
		keys = owners(r, string(progress))
		return nil
	})
	if err != nil {
		return err
	}
	for _, key := range keys {
		err := db.Update(ctx, key, func(tx store.Tx) error {
			progress.Clear(tx, store.Range{})
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
