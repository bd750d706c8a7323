package postgres

import (
	"context"
	"fmt"
	"time"

	"daybook/store"
)

// tx is a store.Tx. It keeps its writes in memory (rows.go, jobs.go) until it commits.
type tx struct {
	reader
	key store.Key
	now func() time.Time

	rows          map[string]map[string]cell // the key's rows as read or written, by table and id
	jobs          map[string]*job            // those that it has locked
	changes       []jobChange                // to jobs that it may not have locked yet
	notifications []notification             // to send once it commits
}

func (s *Store) newTx(ctx context.Context) *tx {
	t := &tx{
		reader: reader{s.newSession(ctx)}, now: s.now,
		rows: map[string]map[string]cell{}, jobs: map[string]*job{},
	}
	t.queue(`BEGIN`)
	return t
}

// lockKey makes the transaction wait its turn for key before it reads or writes anything.
func (t *tx) lockKey(key store.Key) {
	t.key = key
	t.queue(`SELECT pg_advisory_xact_lock(hashtextextended(encode($1, 'hex'), 0))`, []byte(key))
}

func (t *tx) Key() store.Key { return t.key }

func (t *tx) Scrub() { t.queue(`INSERT INTO daybook_scrubs DEFAULT VALUES`) }

func (t *tx) commit() error {
	t.lockJobs()
	if t.conn == nil {
		t.flush() // the wait for the key's lock, unlike the commit, ends with the context
	}
	t.writeRows()
	t.writeJobs()
	t.Fail(t.ctx.Err())
	if t.err != nil {
		return t.err
	}
	t.queue(`COMMIT`)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(t.ctx), time.Minute)
	defer cancel()
	err := t.send(ctx)
	t.rerunnable = rolledBack(err)
	switch {
	case err == nil:
		return nil
	case disconnected(err):
		return fmt.Errorf("the connection to PostgreSQL was lost during a commit, which may have taken effect: %w", err)
	default:
		return fmt.Errorf("PostgreSQL: %w", err)
	}
}
