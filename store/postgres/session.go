package postgres

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"daybook/store/internal/engine"
)

// session is one database transaction. Statements wait until an answer is
// needed and then share a round trip. It takes a connection only then.
type session struct {
	ctx     context.Context
	pool    *pgxpool.Pool
	conn    *pgxpool.Conn
	waiting []statement

	err        error
	rerunnable bool // it failed for a temporary reason, and nothing was committed
}

type statement struct {
	sql  string
	args []any
	read func(pgx.Rows) error
}

func (s *Store) newSession(ctx context.Context) session {
	return session{ctx: ctx, pool: s.pool, err: ctx.Err()}
}

// run calls fn and returns the transaction's first error.
func (s *session) run(fn func() error) error {
	if s.err != nil {
		return s.err
	}
	err := engine.Call(fn)
	return cmp.Or(s.err, err)
}

func (s *session) Fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *session) queue(sql string, args ...any) {
	s.waiting = append(s.waiting, statement{sql: sql, args: args})
}

// query finds nothing once the transaction has failed.
func query[T any](s *session, scan pgx.RowToFunc[T], sql string, args ...any) (found []T) {
	s.waiting = append(s.waiting, statement{sql, args, func(rows pgx.Rows) (err error) {
		found, err = pgx.CollectRows(rows, scan)
		return err
	}})
	s.flush()
	if s.err != nil {
		return nil
	}
	return found
}

// flush sends the waiting statements. The first batch is safe to repeat,
// so it is sent again if its connection died while idle.
func (s *session) flush() {
	if s.err != nil {
		s.waiting = nil
		return
	}
	first := s.conn == nil
	err := persist(s.ctx, func() (again bool, err error) {
		err = s.send(s.ctx)
		if first && disconnected(err) {
			s.release()
			return true, err
		}
		return false, err
	})
	s.waiting = nil
	if err != nil {
		s.Fail(fmt.Errorf("PostgreSQL: %w", cmp.Or(s.ctx.Err(), err)))
		s.rerunnable = rolledBack(err) || !first && disconnected(err)
	}
}

func (s *session) send(ctx context.Context) (err error) {
	if s.conn == nil {
		s.conn, err = s.pool.Acquire(ctx)
		if err != nil {
			return err
		}
	}
	var batch pgx.Batch
	for _, st := range s.waiting {
		if queued := batch.Queue(st.sql, st.args...); st.read != nil {
			queued.Query(st.read)
		}
	}
	return s.conn.SendBatch(ctx, &batch).Close()
}

// release rolls back what is not committed. If that fails the pool drops the connection, to the same effect.
func (s *session) release() {
	if s.conn == nil {
		return
	}
	if s.conn.Conn().PgConn().TxStatus() != 'I' {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_, _ = s.conn.Exec(ctx, `ROLLBACK`)
	}
	s.conn.Release()
	s.conn = nil
}
