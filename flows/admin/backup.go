package admin

import (
	"context"
	"errors"
	"time"

	"daybook/bot"
	"daybook/bot/mask"
	"daybook/bot/trace"
	"daybook/flows/engine"
	"daybook/flows/incident"
	"daybook/flows/words"
	"daybook/store"
	"daybook/store/backup"
)

// The incidents of scheduled backups.
const (
	backupFailed incident.Kind = "backup"
	// otherBackups is often the only sign that the bot has started on an empty folder, such as an unmounted volume.
	otherBackups incident.Kind = "other_backups"
)

var backupJob = string(backupTask) + "/" + string(engine.AdminsKey)

var backupTask = bot.NewTask[bot.None]("backup", bot.Silent)

func registerBackups(e *engine.Engine) {
	engine.OnJob(e, backupTask, bot.Scheduled, backUp)
	e.Hooks.Start = append(e.Hooks.Start, func(ctx context.Context) error { return startBackups(ctx, e) })
}

// startBackups refuses to start on a half-restored store, and backs up now unless a backup is due within the interval.
func startBackups(ctx context.Context, e *engine.Engine) error {
	return e.Bot.Update(ctx, engine.AdminsKey, func(s *bot.Step) {
		next, _ := s.Job(backupJob)
		if err := backup.Whole(s); err != nil {
			s.Fail(err)
		} else if e.Backups.Folder != "" && (!backupTask.Pending(s, engine.AdminsKey, "") || next.At.Sub(s.Now) > e.Backups.Every) {
			scheduleBackup(e, s, s.Now)
		}
	})
}

// scheduleBackup enqueues the next backup. Its timeout is the whole interval, since a backup takes longer as the archive grows.
func scheduleBackup(e *engine.Engine, s *bot.Step, at time.Time) {
	s.Enqueue(store.Job{
		ID: backupJob, Queue: bot.Scheduled, Kind: string(backupTask), Key: engine.AdminsKey, Args: []byte("{}"),
		At: at, Timeout: max(e.Backups.Every, time.Hour),
	})
}

func backUp(ctx context.Context, j engine.Job, _ bot.None) error {
	plan, began := j.Backups, j.Bot.Now()
	if plan.Folder == "" {
		return nil
	}
	others, failed := backup.Rotate(ctx, j.Bot.Store, plan.Folder, plan.Keep, began)
	if errors.Is(ctx.Err(), context.Canceled) {
		return failed
	}
	return j.Job.Finish(context.WithoutCancel(ctx), func(s *bot.Step) {
		if failed != nil {
			reason, _ := mask.Text(failed.Error())
			s.Trace(trace.Entry{Stage: trace.Verdict, Name: "backup", Outcome: "not written", Error: reason})
			incident.Raise(s, incident.Incident{ID: "backup", Kind: backupFailed, Args: words.Args{words.Arg("Reason", reason)}})
			scheduleBackup(j.Engine, s, s.Now.Add(min(time.Hour, plan.Every)))
			return
		}
		incident.Resolve(s, "backup")
		if others > 0 {
			incident.Raise(s, incident.Incident{ID: string(otherBackups), Kind: otherBackups, Args: words.Args{words.Arg("Folder", plan.Folder)}})
		} else {
			incident.Resolve(s, string(otherBackups))
		}
		scheduleBackup(j.Engine, s, began.Add(plan.Every))
	})
}
