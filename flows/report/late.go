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

// lateTask looks for work that arrived after the reports of some days.
var lateTask = bot.NewTask[workday.Days]("late", bot.SendsMessage)

// offers holds late work that one tap adds to its own day's report.
var offers = store.Declare[offer]("offers", store.Policy{Owner: store.Person, Keep: store.Days(30), Age: store.DateID, Erase: store.Deleted})

type offer struct {
	ID       string          `json:"id"`
	Day      workday.Date    `json:"day"`
	Lines    []work.Line     `json:"lines"`
	Evidence []work.Evidence `json:"evidence"`
	Accepted bool            `json:"taken,omitempty"`
}

func registerLate(e *engine.Engine) {
	engine.OnJob(e, lateTask, bot.Scheduled, findLate)
	e.OnAction("late.add", acceptOffer)
}

// CheckForLateWork starts a job that offers the person any work that their reports of those days missed.
func CheckForLateWork(t *engine.Tx, days workday.Days) { lateTask.Now(t.Step, t.Key, "", days) }

// OfferLateWork stores offers of the collected work that those days' reports missed, and returns their ids for Recap.
func OfferLateWork(t *engine.Tx, days workday.Days, collected []work.Evidence) (ids []string) {
	for _, o := range makeOffers(t, days, collected) {
		ids = append(ids, o.ID)
	}
	return ids
}

func findLate(ctx context.Context, j engine.Job, days workday.Days) error {
	var me work.Member
	var span workday.Span
	err := j.Read(ctx, func(v *engine.View) {
		me, span = v.Me, v.SpanOf(workday.Days{First: v.Covered(days.First).First, Last: days.Last})
	})
	if err != nil {
		return err
	}
	collected, _ := collect.From(ctx, j.Sources.For(me), work.Query{Span: span, Who: me.Identity})
	return j.Finish(ctx, func(t *engine.Tx) {
		for _, o := range makeOffers(t, days, collected) {
			sendOffer(t, o)
		}
	})
}

// makeOffers offers, once, the evidence that each day's confirmed report has not considered.
func makeOffers(t *engine.Tx, days workday.Days, collected []work.Evidence) (made []offer) {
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
	offers.Put(t.Step, o.ID, o)
	saveDraft(t, d)
	return o
}

// offerAgain offers the notes and late work of a dropped amendment again, so that they are not lost.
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

func offerMessage(v *engine.View, o offer) bot.Message {
	section, buttons := offerSection(v, o)
	return bot.Message{Name: "offer/" + o.ID, Card: chat.Card{Sections: []chat.Section{section}, Buttons: buttons}}
}

func offerSection(v *engine.View, o offer) (chat.Section, []chat.Button) {
	p, day := v.Page(o.Evidence), words.Arg("Day", v.Date(o.Day))
	if audienceMatters(v, work.Draft{Content: work.Content{Lines: o.Lines}}) {
		p.Audience = v.TeamNames
	}
	if o.Accepted {
		return chat.Section{Heading: v.T("late.added", day), Items: p.Items(o.Lines)}, nil
	}
	add := chat.Button{Label: v.T("button.add_late", day), Action: chat.Action{Name: "late.add", Target: o.ID}}
	return chat.Section{Heading: v.T("late.heading", day), Items: p.Items(o.Lines)}, []chat.Button{add}
}

// acceptOffer amends the report with exactly the lines that were shown.
func acceptOffer(t *engine.Tx, a chat.Action) {
	o, found := offers.Get(t, t.Key, a.Target)
	d := DraftOf(t.View, workday.Only(o.Day))
	if !found || d.State != work.Confirmed && !d.State.Open() {
		t.Tell("access.old_button")
		return
	}
	// A redraft may have taken some of it in since.
	lines := citing(o.Lines, work.Report{Lines: slices.Concat(d.Lines, d.Removed)}.Uncited(o.Evidence))
	o.Accepted = true
	offers.Put(t.Step, o.ID, o)
	t.Step.Refresh(offerMessage(t.View, o))
	switch {
	case len(lines) == 0:
	case d.State == work.Confirmed && Unverified(t, t.Me.ID, o.Day):
		// The restored lines may have been taken back, so their author must see them before they are posted.
		d.Amend()
		d.Add(lines, o.Evidence)
		showAmendment(t, d)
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
