package postgres

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"daybook/store"
	"daybook/store/internal/engine"
)

// job is a row of daybook_jobs. With the zero Record, there is no such job.
type job struct {
	engine.Record
	ticket int64  // also the token of the attempt that it becomes
	holder string // set until the handler returns, which may be after the job is complete

	stored, changed bool
}

// queueName is what River accepts. One job with another name would fail its whole batch of tickets.
var queueName = regexp.MustCompile(`^[a-z0-9]+([_-][a-z0-9]+)*$`)

type jobChange struct {
	id    string
	apply func(*job)
}

func (r *reader) selectJobs(where string, args ...any) []*job {
	return query(&r.session, func(row pgx.CollectableRow) (*job, error) {
		j := &job{stored: true}
		var record []byte
		if err := row.Scan(&record, &j.ticket, &j.holder); err != nil {
			return nil, err
		}
		return j, json.Unmarshal(record, &j.Record)
	}, `SELECT record, coalesce(ticket, 0), coalesce(holder, '') FROM daybook_jobs WHERE `+where, args...)
}

// lockJobs locks the jobs with changes waiting and those named, in one round trip, and makes the changes.
func (t *tx) lockJobs(ids ...string) {
	for _, c := range t.changes {
		ids = append(ids, c.id)
	}
	var wanted [][]byte
	for _, id := range ids {
		if t.jobs[id] == nil {
			t.jobs[id], wanted = &job{}, append(wanted, []byte(id))
		}
	}
	if wanted != nil {
		t.lockWhere(`id = ANY($1)`, wanted)
	}
	for _, c := range t.changes {
		c.apply(t.jobs[c.id])
		t.jobs[c.id].changed = true
	}
	t.changes = nil
}

func (t *tx) lockWhere(condition string, args ...any) []*job {
	found := t.selectJobs(condition+` ORDER BY id FOR UPDATE`, args...)
	for _, j := range found {
		t.jobs[j.ID] = j
	}
	return found
}

func (t *tx) job(id string) *job {
	t.lockJobs(id)
	return t.jobs[id]
}

func (t *tx) Job(id string) (store.JobRecord, bool) {
	if j := t.job(id); t.err == nil && j.State != "" {
		return j.JobRecord, true
	}
	return store.JobRecord{}, false
}

// Jobs reads them all first, so that a loop which moves jobs meets each once.
func (t *tx) Jobs(states ...store.JobState) iter.Seq[store.JobRecord] {
	return func(yield func(store.JobRecord) bool) {
		t.lockJobs()
		t.writeJobs()
		for _, record := range slices.Collect(t.reader.Jobs(states...)) {
			if t.err != nil || !yield(record) {
				return
			}
		}
	}
}

func (t *tx) Enqueue(next store.Job) {
	t.Fail(engine.Check(next))
	if len(next.Queue) > 64 || !queueName.MatchString(string(next.Queue)) {
		t.Fail(fmt.Errorf("job %q: its queue's name must be up to 64 bytes of lower-case words, joined by - or _", next.ID))
	}
	now := t.now()
	next.Args = slices.Clone(next.Args)
	t.changes = append(t.changes, jobChange{next.ID, func(j *job) {
		if j.holder == "" && (next.Queue != j.Queue || next.Timeout != j.Timeout || next.At.After(now)) {
			j.ticket = 0
		}
		j.Record = j.Enqueued(next, now)
	}})
}

func (t *tx) Cancel(id string) {
	t.changes = append(t.changes, jobChange{id, func(j *job) {
		if j.holder != "" {
			t.notifications = append(t.notifications, fenced(j.ticket))
		}
		*j = job{stored: j.stored}
	}})
}

func (t *tx) RewriteJob(id string, change func(store.Job) store.Job) {
	old := t.job(id)
	if old.State == "" {
		return
	}
	record := old.Rewritten(change, t.now())
	*old = job{stored: old.stored, changed: true}
	if record.ID != "" {
		t.Fail(engine.Check(record.Job))
		j := t.job(record.ID)
		*j = job{Record: record, stored: j.stored, changed: true}
	}
}

func (t *tx) Hold(claim store.Claim) {
	if !t.job(claim.ID).Runs(claim) {
		t.Fail(store.ErrStale)
	}
}

func (t *tx) Complete(claim store.Claim) {
	t.Hold(claim)
	if t.err == nil {
		j := t.job(claim.ID)
		j.Record, j.changed = j.Finished(nil, t.now()), true
	}
}

// finish frees a held job, and records how its attempt ended unless it is complete already.
func (t *tx) finish(j *job, outcome error) {
	if j.State == store.Running {
		j.Record = j.Finished(outcome, t.now())
	}
	j.ticket, j.holder, j.changed = 0, "", true
}

func (t *tx) writeJobs() {
	for id, j := range t.jobs {
		switch {
		case !j.changed:
		case j.State != "":
			t.writeJob(j)
		case j.stored:
			t.queue(`DELETE FROM daybook_jobs WHERE id = $1`, []byte(id))
			t.notifications = append(t.notifications, jobMoved)
		}
		j.stored, j.changed = j.State != "", false
	}
}

func (t *tx) writeJob(j *job) {
	record, err := json.Marshal(j.Record)
	if err != nil {
		t.Fail(fmt.Errorf("encode job %s: %w", j.ID, err))
	}
	at := j.Changed
	if j.State == store.Queued {
		at = j.At
	}
	if j.State == store.Queued && j.ticket == 0 && at.Sub(t.now()) < 2*pollInterval {
		t.notifications = append(t.notifications, jobDue)
	}
	if j.stored && j.holder == "" {
		t.notifications = append(t.notifications, jobMoved)
	}
	const (
		columns = `record, queue, state, at, timeout, holder, ticket`
		values  = `$2, $3, $4, $5, $6, nullif($7, ''), nullif($8::bigint, 0)`
	)
	sql := `INSERT INTO daybook_jobs (id, ` + columns + `) VALUES ($1, ` + values + `)`
	if j.stored {
		sql = `UPDATE daybook_jobs SET (` + columns + `) = (` + values + `) WHERE id = $1`
	}
	t.queue(sql, []byte(j.ID), record, string(j.Queue), string(j.State), at, int64(cmp.Or(j.Timeout, store.DefaultTimeout)), j.holder, j.ticket)
}

// prune removes a batch of the jobs that ended long enough ago. It waits for no lock.
func (s *Store) prune(ctx context.Context) error {
	db := s.newSession(ctx)
	defer db.release()
	for state, keep := range map[store.JobState]time.Duration{store.Done: store.KeepDone, store.Failed: store.KeepFailed} {
		db.queue(`DELETE FROM daybook_jobs WHERE id = ANY(ARRAY(
			SELECT id FROM daybook_jobs WHERE ticket IS NULL AND state = $1 AND at <= $2 LIMIT $3 FOR UPDATE SKIP LOCKED))`, string(state), s.now().Add(-keep), batch)
	}
	db.flush()
	return db.err
}
