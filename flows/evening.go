package flows

import (
	"context"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/words"
)

var (
	// prepareTask drafts shortly before the evening run, which then finds the model's answer waiting.
	prepareTask = bot.NewTask[timer]("draft.prepare", bot.Silent)
	// postponedTask holds a draft that downtime made late until the person is at work.
	postponedTask = bot.NewTask[timer]("draft.postponed", bot.SendsMessage)
	remindTask    = bot.NewTask[untouched]("draft.remind", bot.SendsMessage)
	expireTask    = bot.NewTask[workday.Days]("draft.expire", bot.Silent)
)

type untouched struct {
	Days     workday.Days `json:"days"`
	Revision int          `json:"revision"`
}

const (
	headStart   = 5 * time.Minute
	remindAfter = time.Hour
	leastReview = 4 * time.Hour
)

func (f *Flows) registerEvening() {
	onErrand(f, prepareTask, bot.Scheduled, errand.prepare)
	onTurn(f, postponedTask, (*turn).draftDue)
	onTurn(f, remindTask, (*turn).remind)
	onTurn(f, expireTask, func(t *turn, days workday.Days) {
		if d := t.draft(days); d.State == work.InReview {
			d.Expire()
			t.save(d)
		}
	})
}

func (t *turn) prepareAhead(due timer) {
	if at := due.Due.Add(-headStart); t.Drafter.Model != nil && at.After(t.now) {
		prepareTask.At(t.step, t.key, "", at, due)
	}
}

func (e errand) prepare(ctx context.Context, due timer) error {
	var d work.Draft
	wanted := false
	err := e.look(ctx, func(r *reading) {
		d = r.draft(workday.Only(due.Day))
		wanted = r.now.Before(due.Due) && r.me.Prompted() && r.me.Settings.Has(work.Evening) && !r.me.IsAway(due.Day) && r.owes(d)
		if wanted {
			r.open(&d)
		}
	})
	if err != nil || !wanted {
		return err
	}
	c, err := e.write(ctx, d)
	if err != nil {
		return err
	}
	return e.finish(ctx, func(t *turn) { t.keepEarlier(d.Days, c.Result) })
}

// owes reports whether a scheduled draft is still of use: the person has not dealt with it already.
func (r *reading) owes(d work.Draft) bool {
	if d.Editions > 0 || d.State == work.Drafting && r.isRunning(d.Days) {
		return false
	}
	if !d.Days.Single() {
		return len(dailyReports(r, r.me.ID, d.Days)) > 0
	}
	in, _ := work.CheckIns.Get(r, r.key, d.Days.String())
	return in.Out.IsZero()
}

// draftDue starts a scheduled draft or roll-up.
func (t *turn) draftDue(due timer) {
	if (t.now.Sub(due.Due) >= onTime || t.me.IsAway(due.Day)) && !t.atWork(t.now) {
		postponedTask.At(t.step, t.key, runID(due), t.nextAtWork(t.now), due)
		return
	}
	days := workday.Only(due.Day)
	switch due.Routine {
	case work.Weekly:
		days = due.Day.Week()
	case work.Monthly:
		days = due.Day.Month()
	default:
		if !t.me.Settings.Has(work.Morning) {
			earlier := workday.Days{First: due.Day.Add(-lateDays), Last: due.Day.Add(-1)}
			lateTask.Now(t.step, t.key, "", earlier)
		}
	}
	if d := t.draft(days); t.me.Prompted() && t.owes(d) {
		t.begin(d, onSchedule)
	}
}

// awaitReview sets a new draft's reminder and expiry. The reminder keeps to
// the person's hours; where it would fall on the next morning, the morning card is the reminder.
func (t *turn) awaitReview(d work.Draft, why occasion) {
	name, expiry := d.Days.String(), latest(t.span(t.today()).To, t.now.Add(leastReview))
	if why == onSchedule && d.Days.Single() && t.me.Settings.Reminder {
		if at := t.now.Add(remindAfter); t.atWork(at) || !t.me.Settings.Has(work.Morning) {
			at = t.nextAtWork(at)
			remindTask.At(t.step, t.key, name, at, untouched{d.Days, d.Revision})
			expiry = latest(expiry, at.Add(leastReview))
		}
	}
	expireTask.At(t.step, t.key, name, expiry, d.Days)
}

func (t *turn) endReview(days workday.Days) {
	remindTask.Cancel(t.step, t.key, days.String())
	expireTask.Cancel(t.step, t.key, days.String())
}

func (t *turn) remind(u untouched) {
	d := t.draft(u.Days)
	if d.State.Reviewable() && d.Revision == u.Revision && t.me.Prompted() && t.atWork(t.now) {
		card := chat.Text(t.T("routine.reminder", words.Arg("Day", t.Date(d.Days.First))), t.openButton("button.open", d.Days))
		card.Priority = chat.Optional
		t.step.Send(bot.Message{Card: card, Until: t.now.Add(onTime)})
	}
}
