package bot

import (
	"context"
	"iter"
	"slices"
	"time"

	"daybook/bot/chat"
	"daybook/store"
)

// Messages yields what every key has shown or means to, where its stored form passes a quick test.
func Messages(r store.Reader, worth func(stored []byte) bool) iter.Seq2[store.Key, Message] {
	return func(yield func(store.Key, Message) bool) {
		for raw := range r.Scan(string(messages), "", store.Range{}) {
			if !worth(raw.Value) {
				continue
			}
			if row, found := messages.Get(r, raw.Key, raw.ID); found && !yield(raw.Key, row.Message) {
				return
			}
		}
	}
}

// Redact changes a message's card where it stands. One that is too old to change is not sent anew.
func (s *Step) Redact(name string, change func(chat.Card) chat.Card) {
	if row, found := messages.Get(s, s.Key(), name); found && !row.Removed {
		row.Card, row.InPlace = change(row.Card), true
		s.touch(row)
	}
}

// Discard keeps nothing of a message, and calls it back if it is still on its way.
func (s *Step) Discard(name string) {
	if row, found := messages.Get(s, s.Key(), name); found && row.Queued {
		row.Removed, row.Card, row.File = true, chat.Card{}, nil
		s.touch(row)
	} else {
		messages.Delete(s, name)
	}
}

// AwaitOutbox waits, no longer than timeout, until the key has nothing left to deliver.
func (b *Bot) AwaitOutbox(ctx context.Context, key store.Key, timeout time.Duration) {
	for deadline, waiting := time.Now().Add(timeout), true; time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		err := b.Store.View(ctx, func(r store.Reader) error {
			waiting = deliverTask.Pending(r, key, "")
			return nil
		})
		if err != nil || !waiting {
			return
		}
	}
}

// Erase drops the key's jobs, and its rows in every table but those whose policy is one of kept.
func (s *Step) Erase(kept ...store.Erasure) {
	for job := range s.Jobs() {
		if job.Key == s.Key() {
			s.Cancel(job.ID)
		}
	}
	for _, table := range s.Tables() {
		if !slices.Contains(kept, store.PolicyOf(table).Erase) {
			store.Table[None](table).Clear(s, store.Range{})
		}
	}
	s.Scrub()
}
