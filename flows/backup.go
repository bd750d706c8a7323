package flows

import (
	"context"
	"errors"
	"time"

	"daybook/bot"
	"daybook/bot/mask"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/flows/words"
	"daybook/store"
	"daybook/store/backup"
)

// Backups says where scheduled backups go. With no Folder there are none.
type Backups struct {
	Folder string
	Every  time.Duration
	Keep   int
}

// BackupFailed is the incident of a scheduled backup.
const BackupFailed IncidentKind = "backup"

var backupJob = string(backupTask) + "/" + string(adminsKey)

var backupTask = bot.NewTask[bot.None]("backup", bot.Silent)

func (f *Flows) registerBackups() { backupTask.Work(f.bot, bot.Scheduled, f.backUp) }

// startBackups refuses a half-restored store, and keeps the next backup no further off than its interval.
func (f *Flows) startBackups(ctx context.Context) error {
	return f.bot.Update(ctx, adminsKey, func(s *bot.Step) {
		next, _ := s.Job(backupJob)
		if err := backup.Whole(s); err != nil {
			s.Fail(err)
		} else if f.Backups.Folder != "" && (!backupTask.Pending(s, adminsKey, "") || next.At.Sub(s.Now) > f.Backups.Every) {
			f.planBackup(s, s.Now)
		}
	})
}

// planBackup lets a backup take as long as its interval, since its time grows with the archive.
func (f *Flows) planBackup(s *bot.Step, at time.Time) {
	s.Enqueue(store.Job{
		ID: backupJob, Queue: bot.Scheduled, Kind: string(backupTask), Key: adminsKey, Args: []byte("{}"),
		At: at, Timeout: max(f.Backups.Every, time.Hour),
	})
}

func (f *Flows) backUp(ctx context.Context, job *bot.Job, _ bot.None) error {
	plan, began := f.Backups, f.bot.Now()
	if plan.Folder == "" {
		return nil
	}
	failed := backup.Rotate(ctx, f.bot.Store, plan.Folder, plan.Keep, began)
	if errors.Is(ctx.Err(), context.Canceled) {
		return failed
	}
	return job.Finish(context.WithoutCancel(ctx), func(s *bot.Step) {
		if failed != nil {
			reason, _ := mask.Text(failed.Error())
			s.Trace(trace.Entry{Stage: trace.Verdict, Name: "backup", Outcome: "not written", Error: reason})
			raise(s, Incident{ID: "backup", Kind: BackupFailed, Args: words.Args{words.Arg("Reason", reason)}})
			f.planBackup(s, s.Now.Add(min(time.Hour, plan.Every)))
		} else {
			resolve(s, "backup")
			f.planBackup(s, began.Add(plan.Every))
		}
	})
}

// Restored readies a store that has just been loaded from a backup, and counts the jobs that it skipped.
// Unless the old bot is known to have stopped at the backup, it may have run whatever has fallen due since.
func (f *Flows) Restored(ctx context.Context, taken time.Time, stopped bool) (skipped int, err error) {
	if err := f.bot.Restored(ctx, taken); err != nil {
		return 0, err
	}
	now := f.bot.Now()
	if !stopped {
		err = f.bot.Update(ctx, adminsKey, func(s *bot.Step) {
			skipped = 0
			for job := range s.Jobs() {
				if !job.At.After(now) && bot.SpeechOf(job.Kind) == bot.SendsMessage {
					s.Cancel(job.ID)
					skipped++
				}
			}
		})
	}
	if err == nil && !stopped {
		// The first start then enrols everyone, under the configuration that it has.
		err = f.bot.EachOwner(ctx, string(synced), func(s *bot.Step) { synced.Put(s, "", "") })
	}
	if err != nil {
		return 0, err
	}
	return skipped, f.bot.EachOwner(ctx, string(timers), func(s *bot.Step) {
		t := f.turn(s)
		for name, set := range timers.Scan(t, t.key, store.Range{}) {
			if stopped || set.Due.After(now) {
				routineTask.At(s, t.key, name, set.Due, set) // it may have been waiting behind a running job
			} else {
				t.recordRun(set, "restored")
				t.arm(work.Routine(name), now)
			}
		}
	})
}
