package routine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/collect"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/report"
	"daybook/flows/words"
	"daybook/store"
)

var (
	morningTask      = bot.NewTask[workday.Date]("morning", bot.SendsMessage)
	askedMorningTask = bot.NewTask[workday.Date]("morning.asked", bot.SendsMessage)
)

// mornings holds what the sources said for a morning card, by date. The rest
// of the card is read from the store each time that it is drawn.
var mornings = store.Declare[morning]("mornings", store.Policy{Owner: store.Person, Keep: engine.KeepRecent, Age: store.DateID, Erase: store.Deleted})

type morning struct {
	Meetings []work.Evidence `json:"meetings,omitempty"`
	Offers   []string        `json:"offers,omitempty"`
	Gaps     []work.Gap      `json:"gaps,omitempty"`
}

func registerMorning(e *engine.Engine) {
	e.Hooks.DraftFinished = append(e.Hooks.DraftFinished, func(t *engine.Tx, result engine.DraftResult) {
		if result.ForMorning {
			morningTask.Now(t.Step, t.Key, "", t.Today())
		}
	})
	e.Hooks.Disconnected = append(e.Hooks.Disconnected, dropMeetings)
	for task, queue := range map[bot.Task[workday.Date]]store.Queue{morningTask: bot.Scheduled, askedMorningTask: bot.Interactive} {
		engine.OnJob(e, task, queue, func(ctx context.Context, j engine.Job, day workday.Date) error {
			return sendMorning(ctx, j, day, task == morningTask)
		})
	}
}

// startMorning first brings the last working day's draft up to date, if it still needs confirming.
func startMorning(t *engine.Tx, day workday.Date) {
	d := report.DraftOf(t.View, t.LastWorkday(day))
	switch {
	case mornings.Has(t, t.Key, string(day)): // they checked in early
	case d.Editions == 0 && d.State != work.Cancelled && d.State != work.Drafting && day.Since(d.Days.First) <= engine.LateDays:
		report.BeginForMorning(t, d)
		// A finished draft sends the card sooner. This timer sends it if the draft fails or is cancelled.
		morningTask.At(t.Step, t.Key, "", t.Now.Add(headStart), day)
	default:
		morningTask.Now(t.Step, t.Key, "", day)
	}
}

func sendMorning(ctx context.Context, j engine.Job, day workday.Date, scheduled bool) error {
	var me work.Member
	var span workday.Span
	recent := workday.Days{First: day.Add(-engine.LateDays), Last: day}
	if err := j.Read(ctx, func(v *engine.View) { me, span = v.Me, v.SpanOf(recent) }); err != nil {
		return err
	}
	collected, gaps := collect.From(ctx, j.Sources.For(me), work.Query{Span: span, Who: me.Identity})
	return j.Finish(ctx, func(t *engine.Tx) {
		m, sent := mornings.Get(t, t.Key, string(day))
		if scheduled && t.OnLeave(day, collected) {
			t.GoAway(workday.Only(day))
			return
		}
		if scheduled && (sent || t.Now.After(t.Me.Settings.Hours.Shift(day, t.Me.Settings.Zone).To)) {
			return
		}
		m.Gaps, m.Meetings = gaps, slices.DeleteFunc(report.BelongingTo(t.View, day, collected), func(e work.Evidence) bool {
			return e.Kind != work.Meeting || e.AllDay
		})
		m.Offers = append(m.Offers, report.OfferLateWork(t, workday.Days{First: recent.First, Last: day.Add(-1)}, collected)...)
		mornings.Put(t.Step, string(day), m)
		message := morningMessage(t.View, day, m)
		if scheduled {
			message.Card.Priority, message.Until = chat.Routine, t.Now.Add(report.LeastReview)
		}
		t.Step.Repost(message)
	})
}

// RefreshMorning redraws the card of that name if it is a morning card. Call it after one of its buttons was used.
func RefreshMorning(t *engine.Tx, card string) {
	if day, ok := strings.CutPrefix(card, "morning/"); ok {
		if m, found := mornings.Get(t, t.Key, day); found {
			t.Step.Refresh(morningMessage(t.View, workday.Date(day), m))
		}
	}
}

func morningMessage(v *engine.View, day workday.Date, m morning) bot.Message {
	card := chat.Card{Title: v.T("morning.title", words.Arg("Day", v.Date(day))), Subtitle: strings.Join(CheckInTimes(v, day), " · "), Notes: report.GapNotes(v, m.Gaps)}
	check := v.Button("button.check_in", chat.Active, chat.Action{Name: "checkin.in", Target: string(day)})
	in, _ := work.CheckIns.Get(v, v.Key, string(day))
	if !in.In.IsZero() {
		check.Label, check.Tone = v.T("button.set_plan"), ""
	}
	recap, buttons := report.Recap(v, day, m.Offers)
	card.Sections, card.Buttons = recap, append([]chat.Button{check}, buttons...)
	if len(m.Meetings) > 0 {
		card.Sections = append(card.Sections, chat.Section{Heading: v.T("morning.meetings"), Items: meetingItems(v, m.Meetings)})
	}
	card.Sections = append(card.Sections, report.Outlook(v, day)...)
	if len(card.Sections) == 0 {
		card.Sections = []chat.Section{{Text: v.T("morning.blank")}}
	}
	// Once its day is over, only an unconfirmed draft on it has a form.
	return bot.Message{Name: "morning/" + string(day), Card: card, Formless: work.Reports.Has(v, v.Key, v.LastWorkday(day).String())}
}

func meetingItems(v *engine.View, meetings []work.Evidence) (items []chat.Item) {
	for _, m := range meetings {
		item := chat.Item{Lead: workday.ClockOf(m.At.In(v.Me.Settings.Zone)).String(), Text: cmp.Or(m.Title, v.T("morning.private"))}
		if m.Minutes > 0 {
			item.Aside = v.Minutes(m.Minutes)
		}
		items = append(items, item)
	}
	return items
}

func dropMeetings(t *engine.Tx, consent work.Consent) {
	if consent == work.CalendarConsent {
		for day, m := range mornings.Scan(t, t.Key, store.Range{}) {
			m.Meetings = nil
			mornings.Put(t.Step, day, m)
		}
	}
}
