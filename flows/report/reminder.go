package report

import (
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/words"
)

var (
	remindTask = bot.NewTask[untouched]("draft.remind", bot.SendsMessage)
	expireTask = bot.NewTask[workday.Days]("draft.expire", bot.Silent)
)

const (
	remindAfter = time.Hour
	// LeastReview is the shortest time that a person is given to act on a card.
	LeastReview = 4 * time.Hour
)

type untouched struct {
	Days     workday.Days `json:"days"`
	Revision int          `json:"revision"`
}

func registerReminders(e *engine.Engine) {
	engine.OnTx(e, remindTask, remind)
	engine.OnTx(e, expireTask, func(t *engine.Tx, days workday.Days) {
		if d := DraftOf(t.View, days); d.State == work.InReview {
			d.Expire()
			saveDraft(t, d)
		}
	})
}

// awaitReview sets a new draft's reminder and expiry. A reminder that would fall outside
// working hours waits for them, or is left out if the person gets a morning card.
func awaitReview(t *engine.Tx, d work.Draft, why occasion) {
	name, expiry := d.Days.String(), engine.Latest(t.Span(t.Today()).To, t.Now.Add(LeastReview))
	if why == onSchedule && d.Days.Single() && t.Me.Settings.Reminder {
		if at := t.Now.Add(remindAfter); t.AtWork(at) || !t.Me.Settings.Has(work.Morning) {
			at = t.NextAtWork(at)
			remindTask.At(t.Step, t.Key, name, at, untouched{d.Days, d.Revision})
			expiry = engine.Latest(expiry, at.Add(LeastReview))
		}
	}
	expireTask.At(t.Step, t.Key, name, expiry, d.Days)
}

func endReview(t *engine.Tx, days workday.Days) {
	remindTask.Cancel(t.Step, t.Key, days.String())
	expireTask.Cancel(t.Step, t.Key, days.String())
}

func remind(t *engine.Tx, u untouched) {
	d := DraftOf(t.View, u.Days)
	if d.State.Reviewable() && d.Revision == u.Revision && t.Me.Prompted() && t.AtWork(t.Now) {
		card := chat.Text(t.T("routine.reminder", words.Arg("Day", t.Date(d.Days.First))), OpenButton(t.View, "button.open", d.Days))
		card.Priority = chat.Optional
		t.Step.Send(bot.Message{Card: card, Until: t.Now.Add(engine.OnTime)})
	}
}
