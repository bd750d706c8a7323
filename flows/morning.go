package flows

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
	"daybook/flows/words"
	"daybook/store"
)

var (
	morningTask      = bot.NewTask[workday.Date]("morning", bot.SendsMessage)
	askedMorningTask = bot.NewTask[workday.Date]("morning.asked", bot.SendsMessage)
)

// mornings holds what the sources said for a morning card, by date. The rest
// of the card is read from the store each time that it is drawn.
var mornings = store.Declare[morning]("mornings", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

type morning struct {
	Meetings []work.Evidence `json:"meetings,omitempty"`
	Offers   []string        `json:"offers,omitempty"`
	Gaps     []work.Gap      `json:"gaps,omitempty"`
}

func (f *Flows) registerMorning() {
	for task, queue := range map[bot.Task[workday.Date]]store.Queue{morningTask: bot.Scheduled, askedMorningTask: bot.Interactive} {
		onErrand(f, task, queue, func(e errand, ctx context.Context, day workday.Date) error {
			return e.gatherMorning(ctx, day, task == morningTask)
		})
	}
}

func (r *reading) lastWorkday(before workday.Date) workday.Days {
	return workday.Only(r.me.NextWorkday(before.Add(-1), -1))
}

// startMorning first brings the last working day's draft up to date, if it still needs confirming.
func (t *turn) startMorning(day workday.Date) {
	d := t.draft(t.lastWorkday(day))
	switch {
	case mornings.Has(t, t.key, string(day)): // they checked in early
	case d.Editions == 0 && d.State != work.Cancelled && d.State != work.Drafting && day.Since(d.Days.First) <= lateDays:
		t.begin(d, beforeMorning)
		// Drafting brings this forward. If it fails or is cancelled, the card still comes.
		morningTask.At(t.step, t.key, "", t.now.Add(headStart), day)
	default:
		morningTask.Now(t.step, t.key, "", day)
	}
}

func (e errand) gatherMorning(ctx context.Context, day workday.Date, scheduled bool) error {
	var me work.Member
	var span workday.Span
	recent := workday.Days{First: day.Add(-lateDays), Last: day}
	if err := e.look(ctx, func(r *reading) { me, span = r.me, r.spanOf(recent) }); err != nil {
		return err
	}
	collected, gaps := collect.From(ctx, e.Sources.For(me), work.Query{Span: span, Who: me.Identity})
	return e.finish(ctx, func(t *turn) {
		m, shown := mornings.Get(t, t.key, string(day))
		if scheduled && t.onLeave(day, collected) {
			t.goAway(workday.Only(day))
			return
		}
		if scheduled && (shown || t.now.After(t.me.Settings.Hours.Shift(day, t.me.Settings.Zone).To)) {
			return
		}
		m.Gaps, m.Meetings = gaps, slices.DeleteFunc(t.belongingTo(day, collected), func(e work.Evidence) bool {
			return e.Kind != work.Meeting || e.AllDay
		})
		for _, o := range t.makeOffers(workday.Days{First: recent.First, Last: day.Add(-1)}, collected) {
			m.Offers = append(m.Offers, o.ID)
		}
		mornings.Clear(t.step, store.Range{To: string(recent.First)})
		mornings.Put(t.step, string(day), m)
		message := t.morningMessage(day, m)
		if scheduled {
			message.Card.Priority, message.Until = chat.Routine, t.now.Add(leastReview)
		}
		t.step.Repost(message)
	})
}

// refreshMorning redraws a morning card after one of its buttons was used.
func (t *turn) refreshMorning(card string) {
	if day, ok := strings.CutPrefix(card, "morning/"); ok {
		if m, found := mornings.Get(t, t.key, day); found {
			t.step.Refresh(t.morningMessage(workday.Date(day), m))
		}
	}
}

func (r *reading) morningMessage(day workday.Date, m morning) bot.Message {
	card := chat.Card{Title: r.T("morning.title", words.Arg("Day", r.Date(day))), Subtitle: strings.Join(r.checkInTimes(day), " · "), Notes: r.gapNotes(m.Gaps)}
	check := r.button("button.check_in", chat.Active, chat.Action{Name: "checkin.in", Target: string(day)})
	in, _ := work.CheckIns.Get(r, r.key, string(day))
	if !in.In.IsZero() {
		check.Label, check.Tone = r.T("button.set_plan"), ""
	}
	card.Buttons = []chat.Button{check}
	unconfirmed := r.addLastWorkday(&card, day)
	for _, id := range m.Offers {
		if o, found := offers.Get(r, r.key, id); found {
			section, buttons := r.offerSection(o)
			card.Sections, card.Buttons = append(card.Sections, section), append(card.Buttons, buttons...)
		}
	}
	add := func(heading string, items []chat.Item) {
		if len(items) > 0 {
			card.Sections = append(card.Sections, chat.Section{Heading: r.T(heading), Items: items})
		}
	}
	add("morning.meetings", r.meetingItems(m.Meetings))
	if in.Planned || !unconfirmed { // an unconfirmed draft shows its own plan
		add("morning.plan", r.page(nil).items(r.plan(day)))
	}
	add("morning.blockers", r.blockerItems(day))
	if len(card.Sections) == 0 {
		card.Sections = []chat.Section{{Text: r.T("morning.blank")}}
	}
	return bot.Message{Name: "morning/" + string(day), Card: card}
}

// addLastWorkday sums up the last working day's report, or else shows its whole draft to confirm.
func (r *reading) addLastWorkday(card *chat.Card, day workday.Date) (unconfirmed bool) {
	const shortList = 5
	days := r.lastWorkday(day)
	date := words.Arg("Day", r.Date(days.First))
	if report, found := work.Reports.Get(r, r.key, days.String()); found {
		section := chat.Section{Heading: r.T("morning.last", date), Text: report.Summary}
		section.Items = r.page(report.Evidence).items(work.In(work.Done, report.Lines))
		if more := len(section.Items) - shortList; more > 0 {
			section.Items = append(section.Items[:shortList], chat.Item{Text: r.T("list.more", words.Count(more))})
		}
		if section.Text != "" || len(section.Items) > 0 {
			card.Sections = append(card.Sections, section)
		}
		return false
	}
	d := r.draft(days)
	if !d.State.Reviewable() || len(d.Lines) == 0 {
		return false
	}
	card.Sections = slices.Concat(card.Sections, []chat.Section{{Heading: r.T("morning.unconfirmed", date)}}, r.draftSections(d))
	card.Buttons = append(card.Buttons,
		r.button("button.confirm", "", draftAction("confirm", d)), r.button("button.edit", "", draftAction("edit", d)))
	return true
}

func (r *reading) meetingItems(meetings []work.Evidence) (items []chat.Item) {
	for _, m := range meetings {
		item := chat.Item{Lead: workday.ClockOf(m.At.In(r.me.Settings.Zone)).String(), Text: cmp.Or(m.Title, r.T("morning.private"))}
		if m.Minutes > 0 {
			item.Aside = r.Minutes(m.Minutes)
		}
		items = append(items, item)
	}
	return items
}
