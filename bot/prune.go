package bot

import (
	"cmp"
	"context"

	"daybook/store"
)

// pruneTask deletes expired rows once a day, as each table's policy says.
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
	return job.Finish(ctx, func(s *Step) { planPrune(s, None{}) })
}

func planPrune(s *Step, _ None) { pruneTask.At(s, runtimeKey, "", s.Now.Add(day), None{}) }
