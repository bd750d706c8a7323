package postgres

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivertype"

	"daybook/store/retry"
)

const (
	// pollInterval bounds how late a job is if its notification is lost or the clock is set.
	pollInterval = time.Second
	// batch bounds the jobs that one statement gives tickets, checks or prunes.
	batch = 500
	// cooldown is the least time between River's fetches, and between its notifications of inserts.
	cooldown = river.FetchCooldownMin
)

// ticket is the River job for one attempt. The row of daybook_jobs that bears its
// number says what to do; if none does, the job was replaced or cancelled.
type ticket struct {
	Timeout time.Duration `json:"timeout"`
}

func (ticket) Kind() string { return "ticket" }

// newRiver makes a client that inserts and lists tickets. Each call of Work has its own to fetch them.
func (s *Store) newRiver() (*river.Client[pgx.Tx], error) {
	return river.NewClient(riverpgxv5.New(s.pool), &river.Config{Schema: s.schema, FetchCooldown: cooldown, Logger: slog.New(slog.DiscardHandler)})
}

// dispatch gives jobs their tickets as they fall due. River's own scheduler
// would be up to five seconds late, and knows only the database's clock.
func (s *Store) dispatch() {
	for {
		due, wait := s.due.Next(), pollInterval
		if next, err := s.issueTickets(s.open); err == nil && next != nil {
			wait = min(max(next.Sub(s.now()), time.Millisecond), wait)
		}
		if !retry.SleepOrWake(s.open, wait, due) {
			return
		}
	}
}

// issueTickets serves a batch of due jobs, earliest first. It returns when the next is due, if any.
func (s *Store) issueTickets(ctx context.Context) (next *time.Time, err error) {
	s.issuing.Lock()
	defer s.issuing.Unlock()
	// River wakes no worker for an insert that follows another within the cooldown.
	time.Sleep(cooldown - time.Since(s.issued))
	// If a crash loses this commit, the jobs are still due and get other tickets.
	err = pgx.BeginTxFunc(ctx, s.pool, pgx.TxOptions{BeginQuery: `BEGIN; SET LOCAL synchronous_commit = off`}, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `SELECT id, queue, timeout FROM daybook_jobs WHERE ticket IS NULL AND state = 'queued' AND at <= $1
			ORDER BY at LIMIT $2 FOR UPDATE SKIP LOCKED`, s.now(), batch)
		due, err := pgx.CollectRows(rows, pgx.RowToStructByPos[dueJob])
		if err != nil {
			return err
		}
		ids, tickets, err := s.insertTickets(ctx, tx, due)
		if err != nil {
			return err
		}
		var rest pgx.Batch
		rest.Queue(`UPDATE daybook_jobs SET ticket = ($2::bigint[])[array_position($1::bytea[], id)] WHERE id = ANY($1)`, ids, tickets)
		rest.Queue(`SELECT min(at) FROM daybook_jobs WHERE ticket IS NULL AND state = 'queued'`).QueryRow(func(row pgx.Row) error { return row.Scan(&next) })
		return tx.SendBatch(ctx, &rest).Close()
	})
	return next, err
}

type dueJob struct {
	ID      []byte
	Queue   string
	Timeout int64
}

func (s *Store) insertTickets(ctx context.Context, tx pgx.Tx, due []dueJob) (ids [][]byte, tickets []int64, err error) {
	if len(due) == 0 {
		return nil, nil, nil
	}
	var wanted []river.InsertManyParams
	for _, j := range due {
		ids = append(ids, j.ID)
		wanted = append(wanted, river.InsertManyParams{Args: ticket{time.Duration(j.Timeout)}, InsertOpts: &river.InsertOpts{Queue: j.Queue}})
	}
	inserted, err := s.river.InsertManyTx(ctx, tx, wanted)
	s.issued = time.Now()
	for _, result := range inserted {
		tickets = append(tickets, result.Job.ID)
	}
	return ids, tickets, err
}

// dropLostTickets frees the jobs whose tickets were fetched and never claimed, so that they get
// others. River hands out a queue's tickets in order, so the lost ones are among its oldest.
func (s *Store) dropLostTickets(ctx context.Context) error {
	rows, _ := s.pool.Query(ctx, `SELECT ticket FROM (
		SELECT ticket, row_number() OVER (PARTITION BY queue ORDER BY ticket) AS place FROM daybook_jobs WHERE ticket IS NOT NULL AND holder IS NULL
		) AS waiting ORDER BY place LIMIT $1`, batch)
	unclaimed, err := pgx.CollectRows(rows, pgx.RowTo[int64])
	if err != nil || len(unclaimed) == 0 {
		return err
	}
	known, err := s.river.JobList(ctx, river.NewJobListParams().IDs(unclaimed...).First(batch))
	if err != nil {
		return err
	}
	live := map[int64]bool{}
	for _, t := range known.Jobs {
		live[t.ID] = t.State == rivertype.JobStateAvailable || t.AttemptedAt != nil && time.Since(*t.AttemptedAt) < s.timing.idle
	}
	lost := slices.DeleteFunc(unclaimed, func(id int64) bool { return live[id] })
	_, err = s.pool.Exec(ctx, `UPDATE daybook_jobs SET ticket = NULL WHERE id = ANY(ARRAY(
		SELECT id FROM daybook_jobs WHERE ticket = ANY($1) AND holder IS NULL FOR UPDATE SKIP LOCKED))`, lost)
	return err
}
