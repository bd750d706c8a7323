package report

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
	"daybook/flows/engine"
	"daybook/flows/words"
	"daybook/store"
)

// LateTask looks for work that arrived after the reports of some days.
var LateTask = bot.NewTask[workday.Days]("late", bot.SendsMessage)

// Offers holds late work that one tap adds to its own day's report.
var Offers = store.Declare[offer]("offers", store.Policy{Owner: store.Person, Keep: store.Days(30), Age: store.DateID, Erase: store.Deleted})

type offer struct {
	ID       string          `json:"id"`
	Day      workday.Date    `json:"day"`
	Lines    []work.Line     `json:"lines"`
	Evidence []work.Evidence `json:"evidence"`
	Taken    bool            `json:"taken,omitempty"`
}

func registerLate(e *engine.Engine) {
	engine.OnJob(e, LateTask, bot.Scheduled, findLate)
	e.OnAction("late.add", takeOffer)
}

func findLate(ctx context.Context, j engine.Job, days workday.Days) error {
	var me work.Member
	var span workday.Span
	err := j.Read(ctx, func(r *engine.View) {
		me, span = r.Me, r.SpanOf(workday.Days{First: r.Covered(days.First).First, Last: days.Last})
	})
	if err != nil {
		return err
	}
	collected, _ := collect.From(ctx, j.Sources.For(me), work.Query{Span: span, Who: me.Identity})
	return j.Finish(ctx, func(t *engine.Tx) {
		for _, o := range MakeOffers(t, days, collected) {
			sendOffer(t, o)
		}
	})
}

// MakeOffers offers, once, the evidence that each day's confirmed report has not considered.
func MakeOffers(t *engine.Tx, days workday.Days, collected []work.Evidence) (made []offer) {
	oldest := t.Today().Add(-engine.LateDays)
	for day := range (workday.Days{First: max(days.First, oldest), Last: days.Last}).Each() {
		if !work.Reports.Has(t, t.Key, string(day)) {
			continue
		}
		d := DraftOf(t.View, workday.Only(day))
		late := d.Unknown(BelongingTo(t.View, day, collected))
		if len(late) == 0 {
			continue
		}
		result := drafting.Plain(drafting.Input{Language: t.Language, Span: t.Span(day), Now: t.Now, Evidence: late, Preferences: t.Me.Preferences})
		if lines := work.In(work.Done, result.Lines); len(lines) > 0 {
			made = append(made, makeOffer(t, d, lines, late))
		}
	}
	return made
}

func makeOffer(t *engine.Tx, d work.Draft, lines []work.Line, evidence []work.Evidence) offer {
	for _, e := range evidence {
		d.Offered = append(d.Offered, e.ID)
	}
	o := offer{ID: fmt.Sprintf("%s/%d", d.Days, len(d.Offered)), Day: d.Days.First, Lines: lines, Evidence: evidence}
	Offers.Put(t.Step, o.ID, o)
	saveDraft(t, d)
	return o
}

// offerAgain keeps the notes and late work that had joined an amendment which was then dropped.
func offerAgain(t *engine.Tx, d work.Draft, dropped work.Content) {
	orphans := slices.DeleteFunc(d.Undecided(work.Report{Lines: d.Lines}.Uncited(dropped.Evidence)), func(e work.Evidence) bool {
		return e.Kind != work.Note && !slices.Contains(d.Offered, e.ID)
	})
	if lines := citing(dropped.Lines, orphans); len(lines) > 0 {
		sendOffer(t, makeOffer(t, d, lines, orphans))
	}
}

// citing returns the lines that cite any of the evidence.
func citing(lines []work.Line, evidence []work.Evidence) []work.Line {
	index := engine.ByID(evidence)
	return slices.DeleteFunc(slices.Clone(lines), func(l work.Line) bool {
		return !slices.ContainsFunc(l.Evidence, func(id string) bool { return index[id].ID != "" })
	})
}

func sendOffer(t *engine.Tx, o offer) { t.Step.Send(offerMessage(t.View, o)) }

func offerMessage(r *engine.View, o offer) bot.Message {
	section, buttons := OfferSection(r, o)
	return bot.Message{Name: "offer/" + o.ID, Card: chat.Card{Sections: []chat.Section{section}, Buttons: buttons}}
}

func OfferSection(r *engine.View, o offer) (chat.Section, []chat.Button) {
	p, day := r.Page(o.Evidence), words.Arg("Day", r.Date(o.Day))
	if audienceMatters(r, work.Draft{Content: work.Content{Lines: o.Lines}}) {
		p.Audience = r.TeamNames
	}
	if o.Taken {
		return chat.Section{Heading: r.T("late.added", day), Items: p.Items(o.Lines)}, nil
	}
	add := chat.Button{Label: r.T("button.add_late", day), Action: chat.Action{Name: "late.add", Target: o.ID}}
	return chat.Section{Heading: r.T("late.heading", day), Items: p.Items(o.Lines)}, []chat.Button{add}
}

// takeOffer amends the report with exactly the lines that were shown.
func takeOffer(t *engine.Tx, a chat.Action) {
	o, found := Offers.Get(t, t.Key, a.Target)
	d := DraftOf(t.View, workday.Only(o.Day))
	if !found || d.State != work.Confirmed && !d.State.Open() {
		t.Tell("access.old_button")
		return
	}
	// A redraft may have taken some of it in since.
	lines := citing(o.Lines, work.Report{Lines: slices.Concat(d.Lines, d.Removed)}.Uncited(o.Evidence))
	o.Taken = true
	Offers.Put(t.Step, o.ID, o)
	t.Step.Refresh(offerMessage(t.View, o))
	switch {
	case len(lines) == 0:
	case d.State == work.Confirmed:
		d.Amend()
		d.Add(lines, o.Evidence)
		confirmDraft(t, d)
	default:
		d.Add(lines, o.Evidence)
		saveDraft(t, d)
		t.Step.Repost(draftMessage(t.View, d))
	}
}
