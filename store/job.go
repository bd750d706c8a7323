package store

import (
	"context"
	"encoding/json"
	"time"

	"daybook/store/retry"
)

// Queue names a group of jobs that share workers.
type Queue string

// Job is work to do outside a transaction. A timer is a job with a future time.
type Job struct {
	ID      string          `json:"id"`
	Queue   Queue           `json:"queue"`
	Kind    string          `json:"kind"`
	Key     Key             `json:"key"`
	At      time.Time       `json:"at"` // zero means now
	Timeout time.Duration   `json:"timeout,omitempty"`
	Args    json.RawMessage `json:"args,omitempty"`
	Trace   string          `json:"trace,omitempty"`
}

// DefaultTimeout bounds an attempt of a job that sets no Timeout.
const DefaultTimeout = 2 * time.Minute

// MaxAttempts bounds the tries of a job that keeps failing.
const MaxAttempts = 10

// How long ended jobs are kept before the store prunes them. A job that needs an operator stays.
const (
	KeepDone   = time.Hour
	KeepFailed = 14 * 24 * time.Hour
)

// JobState is where a job stands.
type JobState string

// The states of a job.
const (
	Queued        JobState = "queued"
	Running       JobState = "running"
	Done          JobState = "done"
	Failed        JobState = "failed"
	NeedsOperator JobState = "needs-person"
)

// JobRecord is a job with its progress. While it waits, At is the time of its next attempt.
type JobRecord struct {
	Job
	State   JobState  `json:"state"`
	Changed time.Time `json:"changed"`
	Attempt int       `json:"attempt"`
	Error   string    `json:"error,omitempty"`
}

// Claim is one attempt at a job. Its Job is as it was enqueued, with the original At.
type Claim struct {
	Job
	// Attempt counts from 1. Past MaxAttempts the earlier workers died or
	// overran, and the handler is called only so that it can say so.
	Attempt int
	// Token tells this attempt from every other.
	Token int64
}

// GivesUp reports whether the job ends for good if this attempt returns err.
func (c Claim) GivesUp(err error) bool {
	switch retry.AdviceOf(err).Kind {
	case retry.KindSnooze:
		return false
	case retry.KindTransient:
		return c.Attempt >= MaxAttempts
	default:
		return true
	}
}

// Handler runs an attempt. Nil ends the job; package retry says what an error does.
// A panic fails the job for good.
type Handler func(context.Context, Claim) error
