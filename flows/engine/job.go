package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/flows/words"
	"daybook/store"
	"daybook/store/retry"
)

// Job is a job on one person's behalf.
type Job struct {
	*Engine
	*bot.Job
}

// Read calls fn with the person's view of a snapshot.
func (j Job) Read(ctx context.Context, fn func(*View)) error {
	return j.Bot.Store.View(ctx, func(r store.Reader) error {
		fn(j.ViewOf(r, work.PersonID(j.Key), j.Bot.Now()))
		return nil
	})
}

// Finish commits the job's result. If someone whose work it read has been erased meanwhile, it starts again.
func (j Job) Finish(ctx context.Context, fn func(*Tx)) error {
	return j.Job.Finish(ctx, func(s *bot.Step) {
		if len(j.About) > 0 {
			for key := range Erasures.All(s) {
				if slices.Contains(j.About, work.PersonID(key)) {
					s.Fail(retry.Snooze(errors.New("someone that it read of is being erased"), time.Second))
				}
			}
		}
		fn(j.Tx(s))
	})
}

// Answer sends the card that render makes, reading outside any transaction.
func (j Job) Answer(ctx context.Context, render func(*View) chat.Card) error {
	var card chat.Card
	if err := j.Read(ctx, func(v *View) { card = render(v) }); err != nil {
		return err
	}
	return j.Finish(ctx, func(t *Tx) { t.Send(card) })
}

// OnJob registers slow work for a person. If they are waiting for it, they hear of its failure.
func OnJob[A any](e *Engine, task bot.Task[A], queue store.Queue, run func(context.Context, Job, A) error) {
	task.Work(e.Bot, queue, func(ctx context.Context, job *bot.Job, args A) error { return run(ctx, Job{e, job}, args) })
	if queue == bot.Interactive {
		task.OnFailure(e.Bot, func(s *bot.Step, _ A) { e.Tx(s).Tell("failure.job", words.Arg("Trace", s.TraceID)) })
	}
}

// BlankEvidence takes the text out of the chosen evidence, wherever some days' rows of the job's person keep it.
func (j Job) BlankEvidence(ctx context.Context, days store.Range, chosen func(work.Evidence) bool) (err error) {
	for _, hook := range j.Hooks.BlankEvidence {
		err = errors.Join(err, hook(ctx, j.Bot.Store, j.Key, days, chosen))
	}
	return err
}
