package bot

import (
	"context"
	"errors"
	"slices"
	"time"

	"daybook/bot/chat"
	"daybook/store"
	"daybook/store/retry"
)

// reconcileTask undoes a platform call that took effect late. When a job is taken over, the old
// worker can no longer write, but a call that it had begun may still arrive after the new worker's.
var reconcileTask = NewTask[uncertainCall]("mend", Silent)

// inFlightTime is how long a call that nobody waits for may still be on its way.
const inFlightTime = 10 * time.Second

type uncertainCall struct {
	Verb verb   `json:"verb"`
	Name string `json:"name"`
	// Once says that the message's row is deleted after sending, though the message is still wanted.
	Once     bool          `json:"once,omitempty"`
	Outgoing chat.Outgoing `json:"outgoing"` // without its content
}

// reconcileLater schedules a job to undo whatever a late attempt at c has done.
func (s *Step) reconcileLater(c call) {
	if _, lists := c.platform.(chat.CopyLister); c.verb == remove || c.verb == send && !lists {
		return
	}
	m := c.outgoing
	m.Key, m.Tried, m.Card = c.part.Key, c.began, (chat.Card{})
	if m.File != nil {
		m.File = &chat.File{Name: m.File.Name}
	}
	reconcileTask.At(s, s.Key(), string(c.verb)+"/"+m.Key, s.Now.Add(inFlightTime), uncertainCall{c.verb, c.name, c.once, m})
}

// reconcileIfStale schedules a reconciliation if the job was taken over during a call, which only this worker knows of.
func (b *Bot) reconcileIfStale(ctx context.Context, job *Job, c call) {
	ctx = context.WithoutCancel(ctx)
	if !errors.Is(job.Step(ctx, func(*Step) {}), store.ErrStale) {
		return
	}
	err := b.Update(ctx, job.Key, func(s *Step) { s.reconcileLater(c) })
	if err != nil {
		b.Log.WarnContext(ctx, "a message may be doubled or out of date", "key", job.Key, "error", err)
	}
}

func (b *Bot) reconcile(ctx context.Context, job *Job, uncertain uncertainCall) error {
	if uncertain.Verb == send {
		if err := b.deleteCopies(ctx, job, uncertain); !errors.Is(err, chat.ErrUnreachable) && !errors.Is(err, chat.ErrTooOld) {
			return err
		}
		return nil
	}
	return job.Finish(ctx, func(s *Step) {
		if row, found := messages.Get(s, s.Key(), uncertain.Name); found {
			row.part(uncertain.Outgoing.Key).Digest = ""
			s.touch(row)
		}
	})
}

// deleteCopies deletes all copies of a message but the one that its row names, or all of them if it is no longer wanted.
func (b *Bot) deleteCopies(ctx context.Context, job *Job, uncertain uncertainCall) error {
	platform, err := b.Platform(destination(uncertain.Outgoing.Channel, job.Key))
	if err != nil {
		return err
	}
	copies, err := platform.(chat.CopyLister).Copies(ctx, uncertain.Outgoing)
	if err != nil || len(copies) == 0 {
		return err
	}
	var row messageState
	if err := job.Step(ctx, func(s *Step) { row, _ = s.message(uncertain.Name) }); err != nil {
		return err
	}
	p := row.part(uncertain.Outgoing.Key)
	keep := p.ID
	switch unsettled := p.Key != "" && p.ID == ""; {
	case unsettled && row.Queued:
		return retry.Snooze(errors.New("the message is still being sent"), inFlightTime)
	case unsettled, uncertain.Once && keep == "":
		keep = copies[0]
	}
	for _, id := range slices.DeleteFunc(copies, func(id chat.MessageID) bool { return id == keep }) {
		if err := platform.Delete(ctx, id); err != nil {
			return err
		}
		b.Log.InfoContext(ctx, "deleted a second copy of a message", "key", job.Key, "name", uncertain.Name)
	}
	return nil
}
