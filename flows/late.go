package flows

import (
	"context"
	"fmt"
	"slices"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/collect"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/drafting"
	"daybook/flows/words"
	"daybook/store"
)

// lateTask looks for work that arrived after the reports of some days.
var lateTask = bot.NewTask[workday.Days]("late", bot.SendsMessage)

// offers holds late work that one tap adds to its own day's report.
var offers = store.Declare[offer]("offers", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

type offer struct {
	ID       string          `json:"id"`
	Day      workday.Date    `json:"day"`
	Lines    []work.Line     `json:"lines"`
	Evidence []work.Evidence `json:"evidence"`
	Taken    bool            `json:"taken,omitempty"`
}

func (f *Flows) registerLate() {
	onErrand(f, lateTask, bot.Scheduled, errand.findLate)
	f.onAction("late.add", (*turn).takeOffer)
}

func (e errand) findLate(ctx context.Context, days workday.Days) error {
	var me work.Member
	var span workday.Span
	err := e.look(ctx, func(r *reading) {
		me, span = r.me, r.spanOf(workday.Days{First: r.covered(days.First).First, Last: days.Last})
	})
	if err != nil {
		return err
	}
	collected, _ := collect.From(ctx, e.Sources.For(me), work.Query{Span: span, Who: me.Identity})
	return e.finish(ctx, func(t *turn) {
		for _, o := range t.makeOffers(days, collected) {
			t.sendOffer(o)
		}
	})
}

// makeOffers offers, once, the evidence that each day's confirmed report has not considered.
func (t *turn) makeOffers(days workday.Days, collected []work.Evidence) (made []offer) {
	oldest := t.today().Add(-lateDays)
	for day := range (workday.Days{First: max(days.First, oldest), Last: days.Last}).Each() {
		if !work.Reports.Has(t, t.key, string(day)) {
			continue
		}
		d := t.draft(workday.Only(day))
		late := d.Unknown(t.belongingTo(day, collected))
		if len(late) == 0 {
			continue
		}
		result := drafting.Plain(drafting.Input{Language: t.Language, Span: t.span(day), Now: t.now, Evidence: late, Preferences: t.me.Preferences})
		if lines := work.In(work.Done, result.Lines); len(lines) > 0 {
			made = append(made, t.makeOffer(d, lines, late))
		}
	}
	return made
}

func (t *turn) makeOffer(d work.Draft, lines []work.Line, evidence []work.Evidence) offer {
	for _, e := range evidence {
		d.Offered = append(d.Offered, e.ID)
	}
	o := offer{ID: fmt.Sprintf("%s/%d", d.Days, len(d.Offered)), Day: d.Days.First, Lines: lines, Evidence: evidence}
	offers.Clear(t.step, store.Range{To: string(t.today().Add(-2 * lateDays))})
	offers.Put(t.step, o.ID, o)
	t.save(d)
	return o
}

// offerAgain keeps the notes and late work that had joined an amendment which was then dropped.
func (t *turn) offerAgain(d work.Draft, dropped work.Content) {
	orphans := slices.DeleteFunc(d.Undecided(work.Report{Lines: d.Lines}.Uncited(dropped.Evidence)), func(e work.Evidence) bool {
		return e.Kind != work.Note && !slices.Contains(d.Offered, e.ID)
	})
	if lines := citing(dropped.Lines, orphans); len(lines) > 0 {
		t.sendOffer(t.makeOffer(d, lines, orphans))
	}
}

// citing returns the lines that cite any of the evidence.
func citing(lines []work.Line, evidence []work.Evidence) []work.Line {
	index := byID(evidence)
	return slices.DeleteFunc(slices.Clone(lines), func(l work.Line) bool {
		return !slices.ContainsFunc(l.Evidence, func(id string) bool { return index[id].ID != "" })
	})
}

func (t *turn) sendOffer(o offer) { t.step.Send(t.offerMessage(o)) }

func (r *reading) offerMessage(o offer) bot.Message {
	section, buttons := r.offerSection(o)
	return bot.Message{Name: "offer/" + o.ID, Card: chat.Card{Sections: []chat.Section{section}, Buttons: buttons}}
}

func (r *reading) offerSection(o offer) (chat.Section, []chat.Button) {
	p, day := r.page(o.Evidence), words.Arg("Day", r.Date(o.Day))
	if r.audienceMatters(work.Draft{Content: work.Content{Lines: o.Lines}}) {
		p.audience = r.teamNames
	}
	if o.Taken {
		return chat.Section{Heading: r.T("late.added", day), Items: p.items(o.Lines)}, nil
	}
	add := chat.Button{Label: r.T("button.add_late", day), Action: chat.Action{Name: "late.add", Target: o.ID}}
	return chat.Section{Heading: r.T("late.heading", day), Items: p.items(o.Lines)}, []chat.Button{add}
}

// takeOffer amends the report with exactly the lines that were shown.
func (t *turn) takeOffer(a chat.Action) {
	o, found := offers.Get(t, t.key, a.Target)
	d := t.draft(workday.Only(o.Day))
	if !found || d.State != work.Confirmed && !d.State.Open() {
		t.tell("access.old_button")
		return
	}
	// A redraft may have taken some of it in since.
	lines := citing(o.Lines, work.Report{Lines: slices.Concat(d.Lines, d.Removed)}.Uncited(o.Evidence))
	o.Taken = true
	offers.Put(t.step, o.ID, o)
	t.step.Refresh(t.offerMessage(o))
	switch {
	case len(lines) == 0:
	case d.State == work.Confirmed:
		d.Amend()
		d.Add(lines, o.Evidence)
		t.confirm(d)
	default:
		d.Add(lines, o.Evidence)
		t.save(d)
		t.step.Repost(t.draftMessage(d))
	}
}
