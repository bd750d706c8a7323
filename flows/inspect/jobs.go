package inspect

import (
	"cmp"
	"slices"
	"time"

	"daybook/bot/mask"
	"daybook/store"
)

// Job is a job without its arguments, which may hold what a person wrote.
type Job struct {
	ID      string      `json:"id"`
	Kind    string      `json:"kind"`
	Key     store.Key   `json:"key"`
	Queue   store.Queue `json:"queue"`
	State   JobState    `json:"state"`
	At      time.Time   `json:"at"` // when it is due; or when it began, or failed
	Attempt int         `json:"attempt"`
	Error   string      `json:"error,omitempty"`
	Trace   string      `json:"trace,omitempty"`
}

// JobState tells apart what the store calls queued or running.
type JobState string

// The states.
const (
	NeedsPerson JobState = "needs-person"
	Failed      JobState = "failed"
	Stuck       JobState = "stuck"
	Retrying    JobState = "retrying"
	Running     JobState = "running"
	Due         JobState = "due"
	Timer       JobState = "timer"
)

// JobStates lists the states, the most pressing first.
func JobStates() []JobState {
	return []JobState{NeedsPerson, Failed, Stuck, Retrying, Running, Due, Timer}
}

// GivenUp reports whether only an operator or a new request will run the job again.
func (s JobState) GivenUp() bool { return s == Failed || s == NeedsPerson }

// StuckAfter is how long a job may be due, or run unless its deadline allows more.
const StuckAfter = 15 * time.Minute

// Jobs lists the jobs that are not done, the most pressing first.
func Jobs(r store.Reader, now time.Time) (jobs []Job) {
	for record := range r.Jobs(store.Queued, store.Running, store.Failed, store.NeedsOperator) {
		jobs = append(jobs, JobOf(record, now))
	}
	order := JobStates()
	slices.SortFunc(jobs, func(a, b Job) int {
		return cmp.Or(slices.Index(order, a.State)-slices.Index(order, b.State), a.At.Compare(b.At), cmp.Compare(a.ID, b.ID))
	})
	return jobs
}

// JobOf describes a job that is not done.
func JobOf(record store.JobRecord, now time.Time) Job {
	job := Job{
		ID: record.ID, Kind: record.Kind, Key: record.Key, Queue: record.Queue, State: JobState(record.State),
		At: record.Changed, Attempt: record.Attempt, Error: masked(record.Error), Trace: record.Trace,
	}
	if record.State == store.Queued && record.At.After(job.At) {
		job.At = record.At
	}
	switch {
	case job.State.GivenUp():
	case record.State == store.Running && now.Sub(job.At) <= record.Timeout:
	case now.Sub(job.At) > StuckAfter:
		job.State = Stuck
	case record.State == store.Running:
	case record.Error != "":
		job.State = Retrying
	case job.At.After(now):
		job.State = Timer
	default:
		job.State = Due
	}
	return job
}

func masked(text string) string {
	if text != "" {
		text, _ = mask.Text(text)
	}
	return text
}
