// Package restore loads a backup, so that the bot then repeats no message and revives nothing that was withdrawn or erased.
package restore

import (
	"context"
	"io"
	"time"

	"daybook/bot"
	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/flows/report"
	"daybook/store"
	"daybook/store/backup"
	"daybook/store/migrate"
)

// Options say what to restore, and into what.
type Options struct {
	// From is a backup that has been verified, and Taken is when it was made.
	From  io.Reader
	Taken time.Time
	// Replace allows erasing what the store holds. Moved says that the old bot has not run since the backup.
	Replace, Moved bool
	// Open migrates the loaded rows, and makes an engine on them.
	Open func() (*engine.Engine, error)
}

// Result is what a restore did besides loading rows.
type Result struct {
	// Skipped counts the jobs that fell due since the backup, which the old bot may have run.
	Skipped int `json:"skipped"`
	// Erased and Withdrawn count the erasures and withdrawals since the backup that were repeated.
	Erased    int `json:"erased"`
	Withdrawn int `json:"withdrawn"`
	// Unverified says that nothing is known of what followed the backup.
	Unverified bool `json:"unverified"`
	// ToCheck lists who was erased or withdrew a report in a replaced store that is not the backup's. None of that is repeated.
	ToCheck []work.PersonID `json:"to_check,omitempty"`
}

// Run restores a backup into a store that nothing else is using. If it is interrupted, run it again.
func Run(ctx context.Context, db store.Store, o Options) (result Result, err error) {
	since, err := historyOf(ctx, db, o)
	if err != nil {
		return result, err
	}
	err = backup.Restore(ctx, db, o.From, o.Replace, func() error {
		loaded, err := migrate.Inspect(ctx, db)
		if err != nil {
			return err
		}
		e, err := o.Open()
		if err != nil {
			return err
		}
		sameStore := since.follows(loaded)
		err = db.View(ctx, func(r store.Reader) error {
			result.Unverified = !o.Moved && (!sameStore || since.hasGap(r))
			return nil
		})
		if err != nil {
			return err
		}
		result.Skipped, err = resume(ctx, e, o, result.Unverified)
		if err != nil {
			return err
		}
		if !sameStore {
			result.ToCheck = since.takenBack()
			return nil
		}
		result.Erased, result.Withdrawn, err = since.replay(ctx, e)
		return err
	})
	if err != nil {
		return result, err
	}
	return result, db.Update(ctx, backup.Key, func(tx store.Tx) error {
		histories.Delete(tx, "")
		return nil
	})
}

// resume readies the restored outboxes, jobs and timers, and counts the jobs that it skipped.
func resume(ctx context.Context, e *engine.Engine, o Options, unverified bool) (skipped int, err error) {
	err = e.Bot.Restored(ctx, o.Taken, unverified)
	if err == nil && unverified {
		err = e.Bot.EachOwner(ctx, string(work.Reports), func(s *bot.Step) { report.MarkUnverified(s, "") })
	}
	if err == nil && unverified {
		err = engine.Audit(ctx, e.Bot, engine.AuditEntry{Who: "restore", Action: gap, Subject: "since " + o.Taken.UTC().Format(time.RFC3339)})
	}
	if err == nil && !o.Moved {
		err = e.Bot.Update(ctx, engine.AdminsKey, func(s *bot.Step) {
			skipped = 0
			for job := range s.Jobs() {
				if !job.At.After(s.Now) && bot.SpeechOf(job.Kind) == bot.SendsMessage {
					s.Cancel(job.ID)
					skipped++
				}
			}
		})
	}
	for _, hook := range e.Hooks.Restored {
		if err == nil {
			err = hook(ctx, o.Moved)
		}
	}
	return skipped, err
}
