package bot

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"daybook/bot/chat"
	"daybook/bot/mask"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/store"
	"daybook/store/retry"
)

// Job is one attempt at a task.
type Job struct {
	Key store.Key
	// About lists the other people whose work the job has read. Its traces and cards go when one of them is erased.
	About []work.PersonID

	bot     *Bot
	claim   store.Claim
	run     *trace.Run
	started time.Time
	waited  time.Duration
}

// Step commits progress. It fails with store.ErrStale if the job was cancelled or taken over.
func (j *Job) Step(ctx context.Context, fn func(*Step)) error {
	_, err := j.bot.step(ctx, j.Key, j.run, chat.Event{}, func(s *Step) {
		s.Hold(j.claim)
		s.about = j.About
		fn(s)
	})
	return err
}

// Finish commits the result and ends the job, both or neither.
func (j *Job) Finish(ctx context.Context, fn func(*Step)) error {
	return j.Step(ctx, func(s *Step) {
		fn(s)
		j.end(s)
	})
}

func (j *Job) end(s *Step) {
	s.Complete(j.claim)
	j.bot.OnDone(s, j.claim.Kind)
	s.Trace(j.entry(string(store.Done), nil))
}

func (j *Job) entry(outcome string, err error) trace.Entry {
	entry := trace.Entry{
		Stage: trace.Job, Name: j.claim.Kind, Outcome: outcome,
		Attempt: j.claim.Attempt, Took: time.Since(j.started), Waited: j.waited,
	}
	if err != nil {
		entry.Error, _ = mask.Text(err.Error())
	}
	return entry
}

func (b *Bot) runJob(ctx context.Context, claim store.Claim) error {
	ctx, run := trace.Start(ctx, cmp.Or(claim.Trace, trace.NewID()), b.Now)
	job := &Job{Key: claim.Key, bot: b, claim: claim, run: run, started: time.Now(), waited: max(b.Now().Sub(claim.At), 0)}
	err := job.attempt(ctx)
	interrupted := errors.Is(err, store.ErrStale) || errors.Is(ctx.Err(), context.Canceled)
	if err == nil || interrupted || retry.AdviceOf(err).Kind == retry.KindSnooze {
		b.Log.DebugContext(ctx, "job", "id", claim.ID, "took", time.Since(job.started), "error", err)
		return err
	}
	b.Log.WarnContext(ctx, "job failed", "id", claim.ID, "attempt", claim.Attempt, "final", claim.GivesUp(err), "error", err)
	if stepErr := job.Step(context.WithoutCancel(ctx), func(s *Step) { job.recordFailure(s, err) }); stepErr != nil {
		b.Log.WarnContext(ctx, "failure not recorded", "id", claim.ID, "error", stepErr)
	}
	return err
}

func (j *Job) attempt(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			j.bot.Log.ErrorContext(ctx, "job panicked", "id", j.claim.ID, "stack", string(debug.Stack()))
			err = retry.Permanent(fmt.Errorf("panic: %v", cause))
		}
	}()
	registered, known := j.bot.tasks[j.claim.Kind]
	switch {
	case !known:
		return retry.NeedsOperator(fmt.Errorf("this version has no task %s", j.claim.Kind))
	// A step does no I/O, so it did not cause the crashes. Giving it up would lose its work.
	case j.claim.Attempt > store.MaxAttempts && registered.queue != Steps:
		return retry.Permanent(errors.New("its workers kept dying or overrunning"))
	case registered.queue == Interactive:
		done, err := j.bot.shares.take(j.Key)
		if err != nil {
			return err
		}
		defer done()
	}
	return registered.run(ctx, j)
}

func (j *Job) recordFailure(s *Step, err error) {
	if !j.claim.GivesUp(err) {
		s.Trace(j.entry("retry", err))
		return
	}
	s.Trace(j.entry(string(store.Failed), err))
	// The store ends the job in a later commit, and a crash between the two runs it again.
	failure := "failed/" + j.claim.ID + "/" + j.claim.Trace + "/" + store.Stamp(j.claim.At)
	if j.claim.Attempt > 1 && seenEvents.Has(s, j.Key, failure) {
		return
	}
	seenEvents.Put(s, failure, s.Now)
	if failed := j.bot.tasks[j.claim.Kind].failed; failed != nil {
		failed(s, j.claim.Args)
	}
	j.bot.flow.Failed(s, Failure{Kind: j.claim.Kind, Err: err})
}
