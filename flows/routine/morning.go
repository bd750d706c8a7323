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
			return gatherMorning(ctx, j, day, task == morningTask)
		})
	}
}

// startMorning first brings the last working day's draft up to date, if it still needs confirming.
func startMorning(t *engine.Tx, day workday.Date) {
	d := report.DraftOf(t.View, t.LastWorkday(day))
	switch {
	case mornings.Has(t, t.Key, string(day)): // they checked in early
	case d.Editions == 0 && d.State != work.Cancelled && d.State != work.Drafting && day.Since(d.Days.First) <= engine.LateDays:
		report.Begin(t, d, report.BeforeMorning)
		// Drafting brings this forward. If it fails or is cancelled, the card still comes.
		morningTask.At(t.Step, t.Key, "", t.Now.Add(headStart), day)
	default:
		morningTask.Now(t.Step, t.Key, "", day)
	}
}

func gatherMorning(ctx context.Context, j engine.Job, day workday.Date, scheduled bool) error {
	var me work.Member
	var span workday.Span
	recent := workday.Days{First: day.Add(-engine.LateDays), Last: day}
	if err := j.Read(ctx, func(r *engine.View) { me, span = r.Me, r.SpanOf(recent) }); err != nil {
		return err
	}
	collected, gaps := collect.From(ctx, j.Sources.For(me), work.Query{Span: span, Who: me.Identity})
	return j.Finish(ctx, func(t *engine.Tx) {
		m, shown := mornings.Get(t, t.Key, string(day))
		if scheduled && t.OnLeave(day, collected) {
			t.GoAway(workday.Only(day))
			return
		}
		if scheduled && (shown || t.Now.After(t.Me.Settings.Hours.Shift(day, t.Me.Settings.Zone).To)) {
			return
		}
		m.Gaps, m.Meetings = gaps, slices.DeleteFunc(report.BelongingTo(t.View, day, collected), func(e work.Evidence) bool {
			return e.Kind != work.Meeting || e.AllDay
		})
		for _, o := range report.MakeOffers(t, workday.Days{First: recent.First, Last: day.Add(-1)}, collected) {
			m.Offers = append(m.Offers, o.ID)
		}
		mornings.Put(t.Step, string(day), m)
		message := morningMessage(t.View, day, m)
		if scheduled {
			message.Card.Priority, message.Until = chat.Routine, t.Now.Add(report.LeastReview)
		}
		t.Step.Repost(message)
	})
}

// RefreshMorning redraws a morning card after one of its buttons was used.
func RefreshMorning(t *engine.Tx, card string) {
	if day, ok := strings.CutPrefix(card, "morning/"); ok {
		if m, found := mornings.Get(t, t.Key, day); found {
			t.Step.Refresh(morningMessage(t.View, workday.Date(day), m))
		}
	}
}

func morningMessage(r *engine.View, day workday.Date, m morning) bot.Message {
	card := chat.Card{Title: r.T("morning.title", words.Arg("Day", r.Date(day))), Subtitle: strings.Join(CheckInTimes(r, day), " · "), Notes: report.GapNotes(r, m.Gaps)}
	check := r.Button("button.check_in", chat.Active, chat.Action{Name: "checkin.in", Target: string(day)})
	in, _ := work.CheckIns.Get(r, r.Key, string(day))
	if !in.In.IsZero() {
		check.Label, check.Tone = r.T("button.set_plan"), ""
	}
	card.Buttons = []chat.Button{check}
	unconfirmed := addLastWorkday(r, &card, day)
	for _, id := range m.Offers {
		if o, found := report.Offers.Get(r, r.Key, id); found {
			section, buttons := report.OfferSection(r, o)
			card.Sections, card.Buttons = append(card.Sections, section), append(card.Buttons, buttons...)
		}
	}
	add := func(heading string, items []chat.Item) {
		if len(items) > 0 {
			card.Sections = append(card.Sections, chat.Section{Heading: r.T(heading), Items: items})
		}
	}
	add("morning.meetings", meetingItems(r, m.Meetings))
	if in.Planned || !unconfirmed { // an unconfirmed draft shows its own plan
		add("morning.plan", r.Page(nil).Items(report.PlanFor(r, day)))
	}
	add("morning.blockers", report.BlockerItems(r, day))
	if len(card.Sections) == 0 {
		card.Sections = []chat.Section{{Text: r.T("morning.blank")}}
	}
	return bot.Message{Name: "morning/" + string(day), Card: card}
}

// addLastWorkday sums up the last working day's report, or else shows its whole draft to confirm.
func addLastWorkday(r *engine.View, card *chat.Card, day workday.Date) (unconfirmed bool) {
	const shortList = 5
	days := r.LastWorkday(day)
	date := words.Arg("Day", r.Date(days.First))
	if report, found := work.Reports.Get(r, r.Key, days.String()); found {
		section := chat.Section{Heading: r.T("morning.last", date), Text: report.Summary}
		section.Items = r.Page(report.Evidence).Items(work.In(work.Done, report.Lines))
		if more := len(section.Items) - shortList; more > 0 {
			section.Items = append(section.Items[:shortList], chat.Item{Text: r.T("list.more", words.Count(more))})
		}
		if section.Text != "" || len(section.Items) > 0 {
			card.Sections = append(card.Sections, section)
		}
		return false
	}
	d := report.DraftOf(r, days)
	if !d.State.Reviewable() || len(d.Lines) == 0 {
		return false
	}
	card.Sections = slices.Concat(card.Sections, []chat.Section{{Heading: r.T("morning.unconfirmed", date)}}, report.DraftSections(r, d))
	card.Buttons = append(card.Buttons,
		r.Button("button.confirm", "", report.DraftAction("confirm", d)), r.Button("button.edit", "", report.DraftAction("edit", d)))
	return true
}

func meetingItems(r *engine.View, meetings []work.Evidence) (items []chat.Item) {
	for _, m := range meetings {
		item := chat.Item{Lead: workday.ClockOf(m.At.In(r.Me.Settings.Zone)).String(), Text: cmp.Or(m.Title, r.T("morning.private"))}
		if m.Minutes > 0 {
			item.Aside = r.Minutes(m.Minutes)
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
