package bolt

import (
	"errors"
	"fmt"
	"math"
	"time"
	"unicode/utf8"

	"daybook/store"
	"daybook/store/retry"
)

// Ways for an attempt to end without an answer from its handler.
var (
	errShutdown = errors.New("interrupted by a shutdown")
	errOverran  = errors.New("the attempt overran its deadline")
	errDied     = errors.New("the process stopped during the attempt")
)

func waiting(job store.Job) record {
	return record{JobRecord: store.JobRecord{Job: job, State: store.Queued}, Asked: job.At}
}

func (t *tx) Enqueue(job store.Job) {
	if !utf8.ValidString(job.ID) || !utf8.ValidString(string(job.Queue)) || !utf8.ValidString(string(job.Key)) {
		t.Fail(fmt.Errorf("job %q: its id, queue and key must be UTF-8", job.ID))
	}
	if job.At.IsZero() {
		job.At = t.now()
	}
	old, _ := t.record(job.ID)
	next := waiting(job)
	if old.State == store.Running {
		next = old
		next.Next = &job
	}
	t.save(old, next)
}

func (t *tx) Cancel(id string) {
	t.remove(id)
	if a := t.live.find(id); a != nil {
		t.cancelled = append(t.cancelled, a)
	}
}

func (t *tx) Hold(claim store.Claim) {
	if _, current := t.claimed(claim); !current {
		t.Fail(store.ErrStale)
	}
}

func (t *tx) Complete(claim store.Claim) {
	if job, current := t.claimed(claim); current {
		t.end(job, store.Done, "")
	} else {
		t.Fail(store.ErrStale)
	}
}

// claimed finds a claim's job, and reports whether the claim is current.
func (t *tx) claimed(claim store.Claim) (record, bool) {
	job, _ := t.record(claim.ID)
	return job, job.State == store.Running && job.Token == claim.Token
}

// claim starts an attempt at a queued job.
func (t *tx) claim(id string) store.Claim {
	old, found := t.record(id)
	if !found {
		t.Fail(damaged("the agenda lists a missing job, " + id))
	}
	job := old
	job.State, job.At = store.Running, job.Asked
	job.Attempt++
	t.touch(func() error {
		token, err := t.data.NextSequence()
		job.Token = int64(token)
		return err
	})
	t.save(old, job)
	return store.Claim{Job: job.Job, Attempt: job.Attempt, Token: job.Token}
}

// finish records how an attempt ended, unless it is no longer current.
func (t *tx) finish(claim store.Claim, err error) {
	job, current := t.claimed(claim)
	advice := retry.AdviceOf(err)
	unanswered := errors.Is(err, errOverran) || errors.Is(err, errDied)
	switch {
	case !current:
	case err == nil, errors.Is(err, store.ErrStale):
		t.end(job, store.Done, "")
	case unanswered && claim.Attempt <= store.MaxAttempts:
		t.requeue(job, claim.Attempt, 0, err)
	case advice.Verdict == retry.Later:
		t.requeue(job, claim.Attempt-1, advice.Wait, err)
	case !claim.GivesUp(err):
		t.requeue(job, claim.Attempt, advice.Delay(claim.Attempt), err)
	case advice.Verdict == retry.AskHelp:
		t.end(job, store.NeedsPerson, err.Error())
	default:
		t.end(job, store.Failed, err.Error())
	}
}

// end closes a running job, or makes way for the one enqueued while it ran.
func (t *tx) end(old record, state store.JobState, reason string) {
	job := old
	job.State, job.Error = state, reason
	if old.Next != nil {
		job = waiting(*old.Next)
	}
	t.save(old, job)
}

// requeue makes a running job wait for another try. A job enqueued meanwhile
// replaces it if due by then, and otherwise keeps waiting behind it.
func (t *tx) requeue(old record, attemptsUsed int, wait time.Duration, cause error) {
	job := old
	job.State, job.At, job.Attempt, job.Error = store.Queued, t.now().Add(wait), attemptsUsed, cause.Error()
	if old.Next != nil && !old.Next.At.After(job.At) {
		job = waiting(*old.Next)
	}
	t.save(old, job)
}

// resume tidies up after the last process.
func (t *tx) resume() error {
	for id := range t.agenda(store.Running, "") {
		job, _ := t.record(id)
		t.finish(store.Claim{Job: job.Job, Attempt: job.Attempt, Token: job.Token}, errDied)
	}
	t.prune(math.MaxInt)
	return nil
}
