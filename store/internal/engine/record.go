// Package engine is what the stores have in common: how a job moves from
// state to state, and how an attempt at it is run.
package engine

import (
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

	"daybook/store"
	"daybook/store/retry"
)

// Record is a job as stored. The zero Record is no job.
type Record struct {
	store.JobRecord
	Asked time.Time  `json:"asked"`           // At as enqueued; retries move At
	Token int64      `json:"token,omitempty"` // of the latest attempt
	Next  *store.Job `json:"next,omitempty"`  // enqueued while this job ran
}

// Check refuses a job whose names JSON would change.
func Check(job store.Job) error {
	if !utf8.ValidString(job.ID) || !utf8.ValidString(string(job.Queue)) || !utf8.ValidString(string(job.Key)) {
		return fmt.Errorf("job %q: its id, queue and key must be UTF-8", job.ID)
	}
	return nil
}

func waiting(job store.Job, now time.Time) Record {
	return Record{JobRecord: store.JobRecord{Job: job, State: store.Queued, Changed: now}, Asked: job.At}
}

// Enqueued replaces r with job, or queues job behind r if r is running.
func (r Record) Enqueued(job store.Job, now time.Time) Record {
	if job.At.IsZero() {
		job.At = now
	}
	if r.State != store.Running {
		return waiting(job, now)
	}
	r.Next = &job
	return r
}

// Started begins an attempt at a queued job.
func (r Record) Started(token int64, now time.Time) Record {
	r.State, r.Changed, r.At, r.Token = store.Running, now, r.Asked, token
	r.Attempt++
	return r
}

// Claim is the latest attempt.
func (r Record) Claim() store.Claim {
	return store.Claim{Job: r.Job, Attempt: r.Attempt, Token: r.Token}
}

// Runs reports whether claim is the current attempt.
func (r Record) Runs(claim store.Claim) bool {
	return r.State == store.Running && r.Token == claim.Token
}

// Finished records the outcome of a running job's attempt.
func (r Record) Finished(outcome error, now time.Time) Record {
	advice := retry.AdviceOf(outcome)
	switch {
	case outcome == nil, errors.Is(outcome, store.ErrStale):
		return r.ended(store.Done, "", now)
	// A dead worker's job always runs again, so that its handler gets to report giving up.
	case errors.Is(outcome, ErrDied), errors.Is(outcome, errOverran) && r.Attempt <= store.MaxAttempts:
		return r.requeued(0, outcome, now)
	case advice.Kind == retry.KindSnooze:
		r.Attempt--
		return r.requeued(advice.Wait, outcome, now)
	case !r.Claim().GivesUp(outcome):
		return r.requeued(advice.Delay(r.Attempt), outcome, now)
	case advice.Kind == retry.KindNeedsOperator:
		return r.ended(store.NeedsOperator, outcome.Error(), now)
	default:
		return r.ended(store.Failed, outcome.Error(), now)
	}
}

// Rewritten applies change to r's job, and to any that waits behind it.
// A running job is requeued first. If no job is left, the result is the zero Record.
func (r Record) Rewritten(change func(store.Job) store.Job, now time.Time) Record {
	if r.State == store.Running {
		r = r.Finished(ErrDied, now)
	}
	job, next := change(r.Job), store.Job{}
	if r.Next != nil {
		next = change(*r.Next)
		next.At = r.Next.At
	}
	switch {
	case job.ID == "" && next.ID == "":
		return Record{}
	case job.ID == "":
		return waiting(next, now)
	}
	job.At = r.At
	r.Job, r.Next = job, nil
	if next.ID != "" {
		r.Next = &next
	}
	return r
}

// ended closes a running job, or makes way for the one enqueued while it ran.
func (r Record) ended(state store.JobState, reason string, now time.Time) Record {
	if r.Next != nil {
		return waiting(*r.Next, now)
	}
	r.State, r.Changed, r.Error = state, now, reason
	return r
}

// requeued makes a running job wait for another try. A job enqueued meanwhile
// replaces it if due by then, and otherwise keeps waiting behind it.
func (r Record) requeued(wait time.Duration, cause error, now time.Time) Record {
	r.State, r.Changed, r.At, r.Error = store.Queued, now, now.Add(wait), cause.Error()
	if r.Next != nil && !r.Next.At.After(r.At) {
		return waiting(*r.Next, now)
	}
	return r
}
