package bot

import (
	"context"
	"time"

	"daybook/bot/chat"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/store"
)

// Step is one transaction of one key. It reads and writes rows, shows cards and
// enqueues jobs, and does no I/O. It may be rerun; only the committed run counts.
type Step struct {
	store.Tx
	Now     time.Time
	TraceID string
	// Event is zero in the step of a job.
	Event chat.Event
	// Masked reports that a secret was taken out of the event.
	Masked bool

	bot     *Bot
	reply   chat.Reply
	entries []trace.Entry
	touched []string        // names of the messages that the step changed, in order
	about   []work.PersonID // the others whose work its job has read
	wrote   bool
	ignored bool
}

func (b *Bot) step(ctx context.Context, key store.Key, run *trace.Run, event chat.Event, fn func(*Step)) (chat.Reply, error) {
	var s *Step
	now, earlier := b.Now(), run.Take()
	err := b.Store.Update(ctx, key, func(tx store.Tx) error {
		s = &Step{Tx: tx, Now: now, TraceID: run.ID, Event: event, bot: b}
		fn(s)
		s.answerInPlace()
		s.queueTouched()
		s.keepTrace(earlier)
		return nil
	})
	if err != nil {
		run.Restore(earlier)
		return chat.Reply{}, err
	}
	return s.reply, nil
}

// Put implements store.Tx.
func (s *Step) Put(table, id string, value []byte) {
	s.wrote = true
	s.Tx.Put(table, id, value)
}

// Trace adds an entry to the run's timeline, if the step commits.
func (s *Step) Trace(entry trace.Entry) {
	entry.At = s.Now
	s.entries = append(s.entries, entry)
}

// Ignore marks the event as rejected. Unless the step writes, nothing of it is stored.
func (s *Step) Ignore() { s.ignored = true }

// Toast shows text briefly in the acknowledgement. Where the platform cannot, nothing is shown.
func (s *Step) Toast(text string) {
	if !s.Event.CanToast {
		return
	}
	if s.reply.Toast != "" {
		text = s.reply.Toast + "\n" + text
	}
	s.reply.Toast = text
}

// Tell makes sure that the person sees text: in the acknowledgement, or else by DM.
func (s *Step) Tell(text string) {
	if s.Event.CanToast {
		s.Toast(text)
	} else {
		s.Send(Message{Card: chat.Text(text)})
	}
}

// Open answers a tap with a form.
func (s *Step) Open(form chat.Form) {
	form.Action.Owner, form.Action.Card = s.Event.From, s.Event.Action.Card
	s.reply.Form = &form
}

// Refuse keeps a submitted form open and says what is wrong with a field.
func (s *Step) Refuse(field, text string) {
	s.reply.Invalid = &chat.FieldError{Field: field, Text: text}
}

// Home answers chat.OpenedHome.
func (s *Step) Home(card chat.Card) {
	card = card.Owned(s.Event.From, "")
	s.reply.Home = &card
}

// NextID is an unused id in a table of the step's key that sorts at t, after
// any rows already made for t.
func (s *Step) NextID(table string, t time.Time) string {
	for ; ; t = t.Add(time.Nanosecond) {
		if _, taken := s.Get(table, s.Key(), store.Stamp(t)); !taken {
			return store.Stamp(t)
		}
	}
}
