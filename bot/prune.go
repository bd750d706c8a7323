package bot

import (
	"context"
	"time"

	"daybook/store"
)

var pruneTask = NewTask[None]("prune", Silent)

const (
	// keepEvents outlasts every platform's redelivery.
	keepEvents = 3 * day
	// keepCards is how long a private card can be changed in place. A team's
	// posts are kept, since an amendment must find them.
	keepCards = 30 * day
)

// prune drops the runtime's old rows once a day.
func (b *Bot) prune(ctx context.Context, job *Job, _ None) error {
	if err := b.BeforePrune(ctx); err != nil {
		return err
	}
	owners := map[store.Key]bool{}
	err := b.Store.View(ctx, func(r store.Reader) error {
		for _, table := range []string{string(Traces), string(seenEvents), string(messages)} {
			for row := range r.Scan(table, "", store.Range{}) {
				owners[row.Key] = true
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for key := range owners {
		if err := b.Update(ctx, key, (*Step).prune); err != nil {
			return err
		}
	}
	return job.Finish(ctx, func(s *Step) { pruneTask.At(s, runtimeKey, "", s.Now.Add(day), None{}) })
}

func (s *Step) prune() {
	older := func(t time.Time, age time.Duration) bool { return s.Now.Sub(t) > age }
	Traces.Clear(s, store.Range{To: store.Stamp(s.Now.Add(-s.bot.KeepTraces))})
	for id, at := range seenEvents.Scan(s, s.Key(), store.Range{}) {
		if older(at, keepEvents) {
			seenEvents.Delete(s, id)
		}
	}
	for name, row := range messages.Scan(s, s.Key(), store.Range{}) {
		if row.Channel == "" && !row.Queued && older(row.Changed, keepCards) {
			messages.Delete(s, name)
		}
	}
}
