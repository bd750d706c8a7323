// Package store is the seam between Daybook and its database: typed tables,
// transactions and jobs. It knows nothing about reports.
package store

import (
	"context"
	"errors"
	"iter"
)

// Key names the owner of rows and jobs: a person, a team or a source.
type Key string

// Store keeps rows and runs jobs.
type Store interface {
	// Update runs fn atomically and durably, serial with other updates of key.
	// fn does no I/O and may be rerun. An error or panic drops all its writes.
	// So does a ctx that has ended: an interrupted job commits nothing with it.
	// Other keys' rows may change while fn runs. If a remote database is lost
	// during the commit, Update fails although the writes may stand.
	Update(ctx context.Context, key Key, fn func(Tx) error) error
	// View runs fn on one consistent snapshot.
	View(ctx context.Context, fn func(Reader) error) error
	// Work runs the queue's due jobs, at most workers at once. When ctx ends it
	// claims no more, lets running jobs finish for a few seconds, then
	// interrupts the rest, requeues them and returns.
	Work(ctx context.Context, queue Queue, workers int, handle Handler) error
	// Settle rereads the clock and waits until no job is due or running.
	Settle(ctx context.Context) error
	// Exclusively runs fn while no other process is inside Exclusively on the same store.
	Exclusively(ctx context.Context, fn func() error) error
	// Tidy gives back unused space, and removes deleted data, where the store can do so while it is in use.
	Tidy(ctx context.Context) error
	Close() error
}

// Reader reads any key's rows. Its errors are sticky: after a failure reads
// find nothing, and the enclosing Update or View returns the first error.
type Reader interface {
	// Get returns bytes that are valid until the transaction ends.
	Get(table string, key Key, id string) ([]byte, bool)
	// Scan yields rows in byte order of key, then id. An empty key scans every
	// owner. The loop may read and write; it does not see rows that it adds.
	Scan(table string, key Key, ids Range) iter.Seq[Row]
	// Tables names the tables that hold rows, in byte order.
	Tables() []string
	// Job finds one job by id.
	Job(id string) (JobRecord, bool)
	// Jobs yields the jobs in any of the states, or all jobs, in no set order.
	Jobs(states ...JobState) iter.Seq[JobRecord]
	// ScrubPending reports whether deleted data still awaits the rewrite that Scrub asked for.
	ScrubPending() bool
	// Fail makes the transaction end with err.
	Fail(err error)
}

// Tx writes the rows of its own key, and reads them back at once.
// It reaches another key only by enqueueing a job.
type Tx interface {
	Reader
	Key() Key
	Put(table, id string, value []byte)
	Delete(table, id string)
	// Enqueue replaces a waiting or ended job of that id; a running one runs again.
	// If the running attempt fails, it is retried only until the new job is due.
	Enqueue(Job)
	// Cancel removes a job and interrupts its running attempt.
	Cancel(id string)
	// RewriteJob changes a job but not its state or time, or removes it if the result has no ID.
	// It is for migrations, when no worker is running: an attempt under way counts as dead.
	RewriteJob(id string, change func(Job) Job)
	// Hold fails the transaction with ErrStale unless the claim is still current.
	Hold(Claim)
	// Complete is Hold, and ends the job together with this transaction's writes.
	Complete(Claim)
	// Scrub asks that deleted data be physically gone once the store is next rewritten.
	Scrub()
}

// Row is one stored value.
type Row struct {
	Key   Key
	ID    string
	Value []byte
}

// Range selects ids. The zero Range selects all, ascending.
type Range struct {
	Prefix  string
	From    string // inclusive
	To      string // exclusive; empty means no end
	Reverse bool
}

// ErrStale means that a job was cancelled or claimed again since this attempt began.
var ErrStale = errors.New("the job attempt is no longer current")
