package routine

import (
	"context"
	"time"

	"daybook/bot"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/report"
)

var (
	// prepareTask drafts shortly before the evening run, which then finds the model's answer waiting.
	prepareTask = bot.NewTask[timer]("draft.prepare", bot.Silent)
	// postponedTask holds a draft that downtime made late until the person is at work.
	postponedTask = bot.NewTask[timer]("draft.postponed", bot.SendsMessage)
)

// headStart is how long before a routine its draft is begun.
const headStart = 5 * time.Minute

func registerEvening(e *engine.Engine) {
	engine.OnJob(e, prepareTask, bot.Scheduled, prepare)
	engine.OnTx(e, postponedTask, draftDue)
}

func prepareAhead(t *engine.Tx, due timer) {
	if at := due.Due.Add(-headStart); t.Drafter.Model != nil && at.After(t.Now) {
		prepareTask.At(t.Step, t.Key, "", at, due)
	}
}

func prepare(ctx context.Context, j engine.Job, due timer) error {
	var d work.Draft
	wanted := false
	err := j.Read(ctx, func(v *engine.View) {
		d = report.DraftOf(v, workday.Only(due.Day))
		wanted = v.Now.Before(due.Due) && v.Me.Prompted() && v.Me.Settings.Has(work.Evening) && !v.Me.IsAway(due.Day) && needsDraft(v, d)
	})
	if err != nil || !wanted {
		return err
	}
	return report.DraftAhead(ctx, j, d)
}

// needsDraft reports whether a scheduled draft is still of use, because the person has not dealt with those days.
func needsDraft(v *engine.View, d work.Draft) bool {
	if d.Editions > 0 || d.State == work.Drafting && report.IsRunning(v, d.Days) {
		return false
	}
	if !d.Days.Single() {
		// Someone who gets daily drafts and confirmed none would not want them all again.
		return !v.Me.Settings.Has(work.Evening) || len(report.DailyReports(v, v.Me.ID, d.Days)) > 0
	}
	in, _ := work.CheckIns.Get(v, v.Key, d.Days.String())
	return in.Out.IsZero()
}

// draftDue starts a scheduled draft or roll-up.
func draftDue(t *engine.Tx, due timer) {
	if (t.Now.Sub(due.Due) >= engine.OnTime || t.Me.IsAway(due.Day)) && !t.AtWork(t.Now) {
		postponedTask.At(t.Step, t.Key, runID(due), t.NextAtWork(t.Now), due)
		return
	}
	days := workday.Only(due.Day)
	switch due.Routine {
	case work.Weekly:
		days = due.Day.Week()
	case work.Monthly:
		days = due.Day.Month()
	default:
		if !t.Me.Settings.Has(work.Morning) {
			earlier := workday.Days{First: due.Day.Add(-engine.LateDays), Last: due.Day.Add(-1)}
			report.CheckForLateWork(t, earlier)
		}
	}
	if d := report.DraftOf(t.View, days); t.Me.Prompted() && needsDraft(t.View, d) {
		report.BeginScheduled(t, d)
	}
}
