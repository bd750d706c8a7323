// Package migrate brings the rows and jobs of any store to the present format.
// It runs at start and after a restore, before anything else uses the store.
package migrate

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"

	"daybook/store"
)

// Step takes a store from the format before To.
type Step struct {
	To int
	// Run is called again from its start if the process dies. A Migration's methods go on
	// where they stopped; anything else that it does must be safe to repeat.
	Run func(*Migration) error
}

// Run applies, in order, the steps that the store lacks. An empty store needs none.
// Of several replicas that start together, one migrates while the others wait.
func Run(ctx context.Context, db store.Store, steps []Step) error {
	return db.Exclusively(ctx, func() error {
		info, err := Inspect(ctx, db)
		if err := cmp.Or(err, store.RefuseNewer(info.Target)); err != nil {
			return err
		}
		if info.Format == store.Format {
			return forgetProgress(ctx, db) // in case the last run died just before it did
		}
		if info.Format == 0 {
			info = store.Info{Format: store.Format, Origin: store.Format}
		}
		info.ID, info.Target = cmp.Or(info.ID, rand.Text()), store.Format
		if err := save(ctx, db, info, false); err != nil {
			return err
		}
		for _, step := range steps {
			if step.To != info.Format+1 {
				continue
			}
			if err := step.Run(&Migration{Context: ctx, Store: db, to: step.To}); err != nil {
				return fmt.Errorf("upgrade the store to format %d: %w", step.To, err)
			}
			info.Format = step.To
			if err := save(ctx, db, info, true); err != nil {
				return err
			}
		}
		if info.Format != store.Format {
			return fmt.Errorf("no step leads from format %d to format %d", info.Format, store.Format)
		}
		return forgetProgress(ctx, db)
	})
}

// Inspect reads a store's Info.
func Inspect(ctx context.Context, db store.Store) (info store.Info, err error) {
	err = db.View(ctx, func(r store.Reader) error {
		info = store.InfoOf(r)
		return nil
	})
	return info, err
}

// Check fails with store.ErrOlderFormat unless the rows can be read as they are.
func Check(ctx context.Context, db store.Store) error {
	info, err := Inspect(ctx, db)
	if err == nil && info.Format < store.Format {
		return store.ErrOlderFormat
	}
	return err
}

// save records how far the store has come. With scrub, it asks for the replaced rows' space back.
func save(ctx context.Context, db store.Store, info store.Info, scrub bool) error {
	return db.Update(ctx, store.InfoKey, func(tx store.Tx) error {
		store.Infos.Put(tx, "", info)
		if scrub {
			tx.Scrub()
		}
		return nil
	})
}
