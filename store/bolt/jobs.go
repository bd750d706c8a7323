package bolt

import (
	"math"

	"daybook/store"
	"daybook/store/internal/engine"
)

func (t *tx) Enqueue(job store.Job) {
	t.Fail(engine.Check(job))
	old, _ := t.record(job.ID)
	t.save(old, old.Enqueued(job, t.now()))
}

func (t *tx) Cancel(id string) {
	t.remove(id)
	if a := t.live.find(id); a != nil {
		t.cancelled = append(t.cancelled, a)
	}
}

func (t *tx) RewriteJob(id string, change func(store.Job) store.Job) {
	old, found := t.record(id)
	if !found {
		return
	}
	t.remove(id)
	if job := old.Rewritten(change, t.now()); job.ID != "" {
		t.Fail(engine.Check(job.Job))
		t.remove(job.ID)
		t.save(engine.Record{}, job)
	}
}

func (t *tx) Hold(claim store.Claim) {
	if job, _ := t.record(claim.ID); !job.Runs(claim) {
		t.Fail(store.ErrStale)
	}
}

func (t *tx) Complete(claim store.Claim) {
	if !t.finish(claim, nil) {
		t.Fail(store.ErrStale)
	} else if a := t.live.find(claim.ID); a != nil && a.Token == claim.Token {
		t.completed = append(t.completed, a)
	}
}

// claim starts an attempt at a queued job.
func (t *tx) claim(id string) store.Claim {
	old, found := t.record(id)
	if !found {
		t.Fail(damaged("the job index lists a missing job, " + id))
	}
	var token uint64
	t.touch(func() (err error) {
		token, err = t.data.NextSequence()
		return err
	})
	job := old.Started(int64(token), t.now())
	t.save(old, job)
	return job.Claim()
}

// finish records how an attempt ended, if it is still current.
func (t *tx) finish(claim store.Claim, outcome error) (current bool) {
	job, _ := t.record(claim.ID)
	if !job.Runs(claim) {
		return false
	}
	t.save(job, job.Finished(outcome, t.now()))
	return true
}

// resume requeues the jobs that the last process left running, and prunes before anyone waits for the writer.
func (t *tx) resume() error {
	for id := range t.jobIndex(store.Running, "") {
		job, _ := t.record(id)
		t.finish(job.Claim(), engine.ErrDied)
	}
	t.prune(math.MaxInt)
	return nil
}
