package engine

import (
	"context"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/flows/words"
	"daybook/store"
)

// Job is a job on one person's behalf.
type Job struct {
	*Engine
	*bot.Job
}

func (j Job) Read(ctx context.Context, fn func(*View)) error {
	return j.Bot.Store.View(ctx, func(r store.Reader) error {
		fn(j.ViewOf(r, work.PersonID(j.Key), j.Bot.Now()))
		return nil
	})
}

func (j Job) Finish(ctx context.Context, fn func(*Tx)) error {
	return j.Job.Finish(ctx, func(s *bot.Step) { fn(j.Tx(s)) })
}

// Answer sends the card that render makes, reading outside any transaction.
func (j Job) Answer(ctx context.Context, render func(*View) chat.Card) error {
	var card chat.Card
	if err := j.Read(ctx, func(r *View) { card = render(r) }); err != nil {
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
