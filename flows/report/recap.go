package report

import (
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/words"
)

// recapLines is how many lines of a confirmed report the morning card repeats.
const recapLines = 5

// Recap is the part of a day's morning card that looks back: the last working day's
// report or unconfirmed draft, and the offers of late work with those ids.
func Recap(v *engine.View, day workday.Date, offerIDs []string) (sections []chat.Section, buttons []chat.Button) {
	last := v.LastWorkday(day)
	date := words.Arg("Day", v.Date(last.First))
	if report, found := work.Reports.Get(v, v.Key, last.String()); found {
		p := v.Page(report.Evidence)
		items := p.Truncate(p.Items(work.In(work.Done, report.Lines)), recapLines)
		if report.Summary != "" || len(items) > 0 {
			sections = []chat.Section{{Heading: v.T("morning.last", date), Text: report.Summary, Items: items}}
		}
	} else if d, found := unconfirmedDraft(v, last); found {
		sections = append([]chat.Section{{Heading: v.T("morning.unconfirmed", date)}}, draftSections(v, d)...)
		buttons = []chat.Button{v.Button("button.confirm", "", draftAction("confirm", d)), v.Button("button.edit", "", draftAction("edit", d))}
	}
	for _, id := range offerIDs {
		if o, found := offers.Get(v, v.Key, id); found {
			section, add := offerSection(v, o)
			sections, buttons = append(sections, section), append(buttons, add...)
		}
	}
	return sections, buttons
}

// Outlook is the part of a day's morning card that looks ahead: the plan and the open blockers.
func Outlook(v *engine.View, day workday.Date) (sections []chat.Section) {
	add := func(heading string, items []chat.Item) {
		if len(items) > 0 {
			sections = append(sections, chat.Section{Heading: v.T(heading), Items: items})
		}
	}
	in, _ := work.CheckIns.Get(v, v.Key, string(day))
	if _, unconfirmed := unconfirmedDraft(v, v.LastWorkday(day)); in.Planned || !unconfirmed { // such a draft shows its own plan
		add("morning.plan", planItems(v, day))
	}
	add("morning.blockers", blockerItems(v, day))
	return sections
}

// unconfirmedDraft returns the draft of days that have no report, if it has lines to confirm.
func unconfirmedDraft(v *engine.View, days workday.Days) (work.Draft, bool) {
	if work.Reports.Has(v, v.Key, days.String()) {
		return work.Draft{}, false
	}
	d := DraftOf(v, days)
	return d, d.State.Reviewable() && len(d.Lines) > 0
}

// blockerItems lists the person's open blockers, and those they have noted that day.
func blockerItems(v *engine.View, day workday.Date) (items []chat.Item) {
	for _, b := range OpenBlockers(v, v.Me.ID) {
		items = append(items, chat.Item{Text: b.asLine().Text, Aside: v.T("blocker.since", words.Arg("Day", v.Date(b.Since))), Button: new(resolveButton(v, b))})
	}
	if !work.Reports.Has(v, v.Key, string(day)) {
		items = append(items, v.Page(nil).Items(work.In(work.Blockers, work.NoteLines(notesIn(v, v.Span(day)))))...)
	}
	return items
}
