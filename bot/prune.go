package bot

import (
	"cmp"
	"context"
	"encoding/json"

	"daybook/store"
)

// pruneTask is the daily housekeeping. It deletes expired rows, as each table's policy says, and gives back their space.
var pruneTask = NewTask[None]("prune", Silent)

func (b *Bot) prune(ctx context.Context, job *Job, _ None) error {
	if err := b.BeforePrune(ctx); err != nil {
		return err
	}
	for _, table := range store.Declared() {
		if keep := cmp.Or(table.Keep.For, b.Retention[table.Keep]); keep > 0 {
			if err := store.Expire(ctx, b.Store, table, b.Now().Add(-keep)); err != nil {
				return err
			}
		}
	}
	if err := cmp.Or(b.trimCards(ctx), b.Store.Tidy(ctx)); err != nil {
		return err
	}
	return job.Finish(ctx, func(s *Step) { schedulePrune(s, None{}) })
}

// trimCards stops keeping the cards that were delivered over a day ago and cannot be needed again.
func (b *Bot) trimCards(ctx context.Context) error {
	settled := b.Now().Add(-day)
	return store.Sweep(ctx, b.Store, string(messages), "", store.Range{}, func(raw store.Row) []byte {
		var row messageState
		if json.Unmarshal(raw.Value, &row) != nil || row.Queued || row.Changed.After(settled) {
			return raw.Value
		}
		if row.Channel != "" {
			return nil // its placement is enough
		}
		if !row.Formless {
			return raw.Value
		}
		trimmed, _ := json.Marshal(messageState{Message: Message{Name: row.Name}, Parts: row.Parts, Changed: row.Changed, Trimmed: true})
		return trimmed
	})
}

func schedulePrune(s *Step, _ None) { pruneTask.At(s, runtimeKey, "", s.Now.Add(day), None{}) }
