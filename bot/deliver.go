package bot

import (
	"cmp"
	"context"
	"errors"
	"time"

	"daybook/bot/chat"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/store"
	"daybook/store/retry"
)

var (
	// deliverTask drains one key's outbox, so each conversation keeps its order and holds up no other.
	deliverTask = NewTask[None]("deliver", Silent)
	resumeTask  = NewTask[None]("deliver.resume", Silent)
)

// deliver alternates steps and calls. Each step records the last call and notes
// the next before it is made, so a crash at any point leaves enough to go on from.
func (b *Bot) deliver(ctx context.Context, job *Job, _ None) (err error) {
	var last call
	defer func() {
		if err != nil && last.verb != "" && retry.AdviceOf(err).Kind != retry.KindSnooze {
			b.reconcileIfStale(ctx, job, last)
		}
	}()
	record := func(*Step) {}
	for {
		var next call
		var more bool
		err := job.Step(ctx, func(s *Step) {
			record(s)
			next, more = s.planCall()
			if !more {
				job.end(s)
			} else if last.verb != "" && job.claim.Attempt > 1 {
				deliverTask.Now(s, s.Key(), "", None{}) // a call succeeded, so reset the count of attempts
			}
		})
		if err != nil || !more {
			return err
		}
		last = next
		began := time.Now()
		id, err := next.do(ctx)
		if mustWait(next, err) {
			// Nothing was shown, so the next attempt need not look for a copy.
			refused := retry.AdviceOf(err).Kind == retry.KindSnooze || errors.Is(err, chat.ErrUnreachable)
			if next.verb == send && next.part.Tried.IsZero() && refused {
				return cmp.Or(job.Step(ctx, next.forgetAttempt), err)
			}
			return err
		}
		took := time.Since(began)
		record = func(s *Step) { s.recordCall(next, id, err, took) }
	}
}

// mustWait reports whether the outbox stays as it is, to be tried again.
func mustWait(c call, err error) bool {
	switch {
	case err == nil, errors.Is(err, chat.ErrTooOld), errors.Is(err, chat.ErrShed):
		return false
	case errors.Is(err, chat.ErrUnreachable):
		// A team's posts wait for the bot to be invited back.
		return c.outgoing.Channel != "" && c.verb != remove && !c.bestEffort
	default:
		return retry.AdviceOf(err).Kind != retry.KindPermanent
	}
}

// planCall finds the first call that the outbox needs, clearing the messages that need none.
func (s *Step) planCall() (call, bool) {
	for number, name := range outbox.Scan(s, s.Key(), store.Range{}) {
		row, found := s.message(name)
		if s.stranded(row) {
			outbox.Delete(s, number)
			s.deleteMessage(row)
			s.bot.flow.Stranded(s, row.Message)
			continue
		}
		row.BestEffort = row.Channel != "" && row.Channel != s.bot.flow.Channel(s.Key())
		platform, err := s.bot.Platform(destination(row.Channel, s.Key()))
		if found && err != nil && !row.BestEffort {
			s.Fail(err)
			break
		}
		if err == nil && row.Queued && !row.FormOpen && s.worthSending(row) {
			var wanted []chat.Card
			if !row.Removed {
				wanted = chat.Split(row.Card, platform.Fits)
			}
			if c, needed := row.nextCall(wanted); needed {
				row.begin(c)
				s.putMessage(row)
				return s.address(c, row, platform), true
			}
		}
		outbox.Delete(s, number)
		row.Queued, row.Background = false, false
		if row.Once || row.Removed {
			s.deleteMessage(row)
		} else if found {
			s.putMessage(row)
		}
	}
	return call{}, false
}

// stranded reports whether a message waits for a channel that its team has moved from, with nothing shown there yet.
func (s *Step) stranded(row messageState) bool {
	mayBeShown := len(row.Parts) > 0 || len(row.Retired) > 0 || !row.Since.IsZero()
	if row.Channel == "" || !row.Queued || row.Removed || mayBeShown {
		return false
	}
	present := s.bot.flow.Channel(s.Key())
	return present != "" && present != row.Channel
}

func destination(channel work.ChannelID, key store.Key) string {
	return cmp.Or(string(channel), string(key))
}

func (s *Step) worthSending(row messageState) bool {
	overdue := !row.Until.IsZero() && s.Now.After(row.Until) && len(row.Retired) == 0 &&
		(len(row.Parts) == 0 || row.Parts[0].ID == "")
	return !overdue && !Unreachable(s, s.Key())
}

func (s *Step) address(c call, row messageState, platform chat.Platform) call {
	c.name, c.platform, c.outgoing.Channel = row.Name, platform, row.Channel
	c.once, c.bestEffort, c.began = row.Once, row.BestEffort, row.part(c.part.Key).Tried
	if row.Channel == "" {
		c.outgoing.Person = work.PersonID(s.Key())
	}
	if parent, found := s.message(row.Thread); found && len(parent.Parts) > 0 {
		c.outgoing.Thread = parent.Parts[0].ID
	}
	return c
}

func (s *Step) recordCall(c call, id chat.MessageID, err error, took time.Duration) {
	entry := trace.Entry{Stage: trace.Delivery, Name: c.name, Outcome: string(c.verb), Took: took}
	if err != nil {
		entry.Error = err.Error()
	}
	s.Trace(entry)
	if c.verb == send && !c.part.Tried.IsZero() {
		s.reconcileLater(c) // the earlier attempt may yet arrive
	}
	row, found := s.message(c.name)
	if !found {
		return
	}
	switch {
	case err == nil || c.verb == remove, row.InPlace && c.verb == update && errors.Is(err, chat.ErrTooOld):
		row.succeed(c, id, s.Now)
		if err != nil && c.verb == remove && row.Channel != "" {
			defer s.bot.flow.Failed(s, Failure{Kind: string(deliverTask), Err: err, Undeleted: row.Name})
		}
	case errors.Is(err, chat.ErrTooOld) && c.verb == update:
		row.retire()
	case errors.Is(err, chat.ErrUnreachable) && row.Channel == "":
		unreachable.Put(s, "", s.Now)
	default:
		if c.verb == send {
			row.drop(c.part.Key)
			row.Since = time.Time{}
		}
		if s.stranded(row) {
			break // planCall hands it back
		}
		row.Queued = false
		if !errors.Is(err, chat.ErrShed) {
			defer s.bot.flow.Failed(s, Failure{Kind: string(deliverTask), Err: err, Undelivered: &row.Message})
		}
	}
	s.putMessage(row)
}

// forgetAttempt drops the record of a send that is known to have shown nothing.
func (c call) forgetAttempt(s *Step) {
	if row, found := s.message(c.name); found {
		row.drop(c.part.Key)
		s.putMessage(row)
	}
}

// deliverLater schedules another try when an outage outlasts a delivery job's attempts.
func (b *Bot) deliverLater(s *Step, _ None) {
	if !resumeTask.Pending(s, runtimeKey, "") {
		resumeTask.At(s, runtimeKey, "", s.Now.Add(10*time.Minute), None{})
	}
}

func (b *Bot) resumeDeliveries(ctx context.Context, job *Job, _ None) error {
	return job.Finish(ctx, func(s *Step) {
		for stopped := range s.Jobs(store.Failed, store.NeedsOperator) {
			if stopped.Kind == string(deliverTask) {
				deliverTask.Now(s, stopped.Key, "", None{})
			}
		}
	})
}
