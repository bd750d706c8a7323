package admin

import (
	"context"
	"errors"
	"slices"

	"daybook/bot"
	"daybook/bot/trace"
	"daybook/flows/engine"
	"daybook/flows/inspect"
	"daybook/store"
)

// JobAction is something to do to a job.
type JobAction string

// The actions.
const (
	RetryJob  JobAction = "retry"
	CancelJob JobAction = "cancel"
)

// Why ActOnJob refuses.
var (
	ErrNoJob = errors.New("no such job is waiting, running or failed")
	ErrTimer = errors.New("it is a timer that has not come due; change the schedule instead")
)

// ActOnJob retries or cancels the job with that id. who goes in the audit log.
func ActOnJob(ctx context.Context, e *engine.Engine, action JobAction, id, who string) error {
	var record store.JobRecord
	var refusal error
	err := e.Bot.Store.View(ctx, func(r store.Reader) error {
		record, refusal = actionable(e, r, id)
		return refusal
	})
	if err != nil {
		return err
	}
	err = e.Bot.Update(ctx, record.Key, func(s *bot.Step) {
		record, refusal = actionable(e, s, id)
		if refusal != nil {
			return
		}
		s.Cancel(id)
		engine.AddAudit(s, engine.AuditEntry{Who: who, Action: "job." + string(action), Subject: id})
		if record.Trace != "" {
			s.TraceID = record.Trace // one timeline shows the failure and what was done about it
		}
		s.Trace(trace.Entry{Stage: trace.Trigger, Name: string(action), Outcome: record.Kind})
		t := e.Tx(s)
		if action == CancelJob {
			for _, hook := range e.Hooks.JobCancelled {
				hook(t, record.Job)
			}
		} else if !slices.ContainsFunc(e.Hooks.JobRetried, func(hook func(*engine.Tx, store.Job) bool) bool { return hook(t, record.Job) }) {
			record.At = s.Now
			s.Enqueue(record.Job)
		}
	})
	return errors.Join(err, refusal)
}

func actionable(e *engine.Engine, r store.Reader, id string) (store.JobRecord, error) {
	record, found := r.Job(id)
	switch {
	case !found || record.State == store.Done:
		return record, ErrNoJob
	case inspect.JobOf(record, e.Bot.Now()).State == inspect.Timer:
		return record, ErrTimer
	}
	return record, nil
}
