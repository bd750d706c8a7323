package flows

import (
	"context"
	"encoding/json"
	"errors"

	"daybook/bot"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/inspect"
	"daybook/store"
)

// JobAction is something to do to a job.
type JobAction string

// The mends.
const (
	RetryJob  JobAction = "retry"
	CancelJob JobAction = "cancel"
)

// Why a job cannot be mended.
var (
	ErrNoJob = errors.New("no such job is waiting, running or failed")
	ErrTimer = errors.New("it is a timer that has not come due; change the schedule instead")
)

// ActOnJob retries or cancels a job, for the person or operator who.
func (f *Flows) ActOnJob(ctx context.Context, action JobAction, id, who string) error {
	var record store.JobRecord
	var refusal error
	err := f.bot.Store.View(ctx, func(r store.Reader) error {
		record, refusal = f.actionable(r, id)
		return refusal
	})
	if err != nil {
		return err
	}
	err = f.bot.Update(ctx, record.Key, func(s *bot.Step) {
		if record, refusal = f.actionable(s, id); refusal != nil {
			return
		}
		s.Cancel(id)
		audit(s, AuditEntry{Who: who, Action: "job." + string(action), Subject: id})
		if record.Trace != "" {
			s.TraceID = record.Trace // one timeline shows the failure and its mend
		}
		s.Trace(trace.Entry{Stage: trace.Trigger, Name: string(action), Outcome: record.Kind})
		if action == RetryJob {
			f.retry(s, record.Job)
		} else {
			f.drop(s, record.Job)
		}
	})
	return errors.Join(err, refusal)
}

func (f *Flows) actionable(r store.Reader, id string) (store.JobRecord, error) {
	record, found := r.Job(id)
	switch {
	case !found || record.State == store.Done:
		return record, ErrNoJob
	case inspect.JobOf(record, f.bot.Now()).State == inspect.Timer:
		return record, ErrTimer
	}
	return record, nil
}

func (f *Flows) retry(s *bot.Step, job store.Job) {
	// A draft that has given up on its run would ignore the same job again.
	if r, drafts := runOf(job); drafts {
		t := f.turn(s)
		if d := t.draft(r.Days); d.Run == r.Number && (d.State == work.Failed || d.State.Reviewable()) {
			t.begin(d, asked)
			return
		}
	}
	job.At = s.Now
	s.Enqueue(job)
}

// drop leaves nothing waiting for a job that has been cancelled.
func (f *Flows) drop(s *bot.Step, job store.Job) {
	var due timer
	if r, drafts := runOf(job); drafts {
		f.turn(s).runFailed(r)
	} else if job.Kind == string(routineTask) && json.Unmarshal(job.Args, &due) == nil {
		t := f.turn(s)
		t.recordRun(due, "cancelled")
		t.arm(due.Routine, latest(t.now, due.Due))
	}
}

func runOf(job store.Job) (r run, drafts bool) {
	drafts = job.Kind == string(askedDraftTask) || job.Kind == string(scheduledDraftTask)
	return r, drafts && json.Unmarshal(job.Args, &r) == nil
}

// Freed is a draft that was reset.
type Freed struct {
	Days  workday.Days `json:"days"`
	Was   work.State   `json:"was"`
	State work.State   `json:"state"`
	Lines int          `json:"lines"`
}

// Reset frees a person's draft of those days. With none named it frees the draft that they
// last saw, and any that is being written. Each keeps its lines, and its card is sent anew.
func (f *Flows) Reset(ctx context.Context, person work.PersonID, days workday.Days, who string) (freed []Freed, err error) {
	err = f.bot.Update(ctx, store.Key(person), func(s *bot.Step) {
		t := f.turn(s)
		freed = nil
		for _, days := range t.toFree(days) {
			if d := t.draft(days); d.State != work.None {
				audit(s, AuditEntry{Who: who, Action: "reset", Subject: string(person) + " " + days.String()})
				freed = append(freed, t.free(d))
			}
		}
	})
	return freed, err
}

func (t *turn) toFree(named workday.Days) (all []workday.Days) {
	if named.First != "" {
		return []workday.Days{named}
	}
	current, found := currentDraft.Get(t, t.key, "")
	if !found {
		current = workday.Only(t.today())
	}
	for _, head := range draftHeads.Scan(t, t.key, store.Range{}) {
		if head.State == work.Drafting && head.Days != current {
			all = append(all, head.Days)
		}
	}
	return append(all, current)
}

// free puts a draft that has lines up for review. One with none offers to start again, and a confirmed report stands.
func (t *turn) free(d work.Draft) Freed {
	was := d.State
	t.step.Trace(trace.Entry{Stage: trace.Trigger, Name: inspect.ResetTrigger, Outcome: string(was)})
	t.stopRun(d.Days)
	awaited.Delete(t.step, d.Days.String())
	switch {
	case len(d.Lines) > 0 && !was.Reviewable() && was != work.Confirmed:
		content := d.Content
		d.Begin(t.now)
		d.Content, d.Redrafting = content, true
		d.Fail()
		d.Revision++
		t.resummarise(&d, true)
		t.awaitReview(d, asked)
	case was == work.Drafting:
		d.Fail()
	}
	t.save(d)
	currentDraft.Put(t.step, "", d.Days)
	t.step.Repost(t.draftMessage(d))
	return Freed{d.Days, was, d.State, len(d.Lines)}
}
