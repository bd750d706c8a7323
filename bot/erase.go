package bot

import (
	"bytes"
	"context"
	"slices"
	"time"

	"daybook/bot/work"
	"daybook/store"
)

// Erase drops a person's jobs and rows, and what other keys' jobs, rows and private cards hold of them.
// It is safe to repeat.
func (b *Bot) Erase(ctx context.Context, person work.PersonID) error {
	var jobs []string
	cards := map[store.Key][]string{}
	err := b.Store.View(ctx, func(r store.Reader) error {
		for job := range r.Jobs() {
			if about := b.tasks[job.Kind].about; job.Key == store.Key(person) || about != nil && about(job.Args) == person {
				jobs = append(jobs, job.ID)
			}
		}
		for raw := range r.Scan(string(messages), "", store.Range{}) {
			if !bytes.Contains(raw.Value, []byte(person)) {
				continue
			}
			if row, _ := messages.Get(r, raw.Key, raw.ID); row.Channel == "" && slices.Contains(row.About, string(person)) {
				cards[raw.Key] = append(cards[raw.Key], raw.ID)
			}
		}
		return nil
	})
	if err == nil {
		err = b.Update(ctx, store.Key(person), func(s *Step) {
			for _, id := range jobs {
				s.Cancel(id)
			}
		})
	}
	for key, names := range cards {
		if err == nil {
			err = b.Update(ctx, key, func(s *Step) { s.discard(names) })
		}
	}
	if err != nil {
		return err
	}
	return store.Erase(ctx, b.Store, store.Key(person))
}

// discard deletes the rows of some messages, and removes those that are still being delivered.
func (s *Step) discard(names []string) {
	for _, name := range names {
		if row, _ := s.message(name); row.Queued {
			s.Remove(Message{Name: name})
		} else {
			s.deleteMessage(row)
		}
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
