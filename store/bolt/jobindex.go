package bolt

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"time"

	"daybook/store"
	"daybook/store/internal/engine"
	"daybook/store/internal/pack"
)

// indexKey files a queued job by queue and due time, and any other by when it changed.
func indexKey(j engine.Record) []byte {
	queue, at := store.Queue(""), j.Changed
	if j.State == store.Queued {
		queue, at = j.Queue, j.At
	}
	return append(appendTime(indexPrefix(j.State, queue), at), j.ID...)
}

// jobIndex yields job ids with their times, earliest first.
func (r *reader) jobIndex(state store.JobState, queue store.Queue) iter.Seq2[string, time.Time] {
	return func(yield func(string, time.Time) bool) {
		prefix := indexPrefix(state, queue)
		for e := range r.walker(false).entries(under(prefix)) {
			if at, id := cutTime(e.key[len(prefix):]); !yield(string(id), at) {
				return
			}
		}
	}
}

// queues yields the queues under which the job index files jobs in a state.
func (r *reader) queues(state store.JobState) iter.Seq[string] {
	return r.walker(false).names(statePrefix(state))
}

func (r *reader) record(id string) (job engine.Record, found bool) {
	value, found := r.unpack(r.get(jobKey(id)))
	if !found {
		return job, false
	}
	if err := json.Unmarshal(value, &job); err != nil {
		r.Fail(damaged(fmt.Errorf("job %s: %w", id, err)))
		return engine.Record{}, false
	}
	return job, true
}

func (r *reader) Job(id string) (store.JobRecord, bool) {
	job, found := r.record(id)
	return job.JobRecord, found
}

func (r *reader) Jobs(states ...store.JobState) iter.Seq[store.JobRecord] {
	return func(yield func(store.JobRecord) bool) {
		// Ids come first, so that a loop which moves jobs meets each once.
		var ids []string
		for state := range r.walker(false).names([]byte{indexSpace}) {
			if state := store.JobState(state); len(states) == 0 || slices.Contains(states, state) {
				for queue := range r.queues(state) {
					for id := range r.jobIndex(state, store.Queue(queue)) {
						ids = append(ids, id)
					}
				}
			}
		}
		for _, id := range ids {
			if job, found := r.Job(id); found && !yield(job) {
				return
			}
		}
	}
}

// save replaces the record old, which is zero for a new job, keeping the job index in step.
func (t *tx) save(old, job engine.Record) {
	value, err := json.Marshal(job)
	if err != nil {
		t.Fail(fmt.Errorf("encode job %s: %w", job.ID, err))
		return
	}
	if old.State != "" {
		t.set(indexKey(old), nil)
	}
	t.set(indexKey(job), []byte{})
	t.set(jobKey(job.ID), pack.Encode(value))
	t.movedJobs = true
}

func (t *tx) remove(id string) {
	if job, found := t.record(id); found {
		t.set(indexKey(job), nil)
		t.set(jobKey(id), nil)
		t.movedJobs = true
	}
}

// prune removes up to limit jobs that ended long enough ago.
func (t *tx) prune(limit int) {
	for state, keep := range map[store.JobState]time.Duration{store.Done: store.KeepDone, store.Failed: store.KeepFailed} {
		oldest := t.now().Add(-keep)
		for id, ended := range t.jobIndex(state, "") {
			if limit == 0 || ended.After(oldest) {
				break
			}
			t.remove(id)
			limit--
		}
	}
}
