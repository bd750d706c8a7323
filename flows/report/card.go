package report

import (
	"slices"
	"strconv"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/drafting"
	"daybook/flows/engine"
	"daybook/flows/words"
)

func draftCard(v *engine.View, d work.Draft) chat.Card {
	card := chat.Card{Title: engine.ReportTitle(v.Localizer, d.Days)}
	again := v.Button("button.start_again", "", chat.Action{Name: "draft.open", Target: d.Days.String()})
	switch d.State {
	case work.Drafting:
		card.Subtitle, card.Busy = v.T("card.drafting"), true
		card.Buttons = []chat.Button{v.Button("button.cancel", "", draftAction("cancel", d))}
	case work.Confirmed:
		card.Tone, card.Subtitle = chat.Good, confirmedSubtitle(v, d)
		card.Sections, card.Notes = draftSections(v, d), GapNotes(v, d.Gaps)
		card.Buttons = []chat.Button{
			v.Button("button.amend", "", draftAction("amend", d)),
			v.Button("button.copy", "", draftAction("copy", d)),
			v.Button("button.withdraw", chat.Warning, draftAction("withdraw", d)),
		}
	case work.Failed:
		card.Tone, card.Buttons = chat.Warning, []chat.Button{again}
		card.Sections = []chat.Section{{Text: v.T("card.failed", words.Arg("Trace", d.Trace))}}
	case work.Cancelled, work.Withdrawn:
		card.Sections, card.Buttons = []chat.Section{{Text: v.T("card." + string(d.State))}}, []chat.Button{again}
	default:
		fillReviewCard(v, &card, d)
	}
	return card
}

func confirmedSubtitle(v *engine.View, d work.Draft) string {
	subtitle := v.T("card.archived")
	if teams := (work.Report{Lines: d.Lines}).Audience().Within(v.Me.Audience()); len(teams) > 0 {
		subtitle = v.T("card.posted", words.Arg("Teams", v.TeamNames(teams)))
	}
	if d.Editions > 1 {
		subtitle += " · " + v.T("card.edition", words.Arg("Edition", d.Editions))
	}
	return subtitle
}

func fillReviewCard(v *engine.View, card *chat.Card, d work.Draft) {
	card.Tone, card.Subtitle = chat.Active, v.T("card.draft")
	if d.LastConfirmed != nil {
		card.Subtitle = v.T("card.amendment")
	}
	card.Sections, card.Notes = draftSections(v, d), draftNotes(v, d)
	rest := append(undoButtons(v, d),
		v.Button("button.redraft", "", draftAction("redraft", d)),
		v.Button("button.cancel", "", draftAction("cancel", d)),
	)
	if len(d.Lines) == 0 {
		sections, buttons := emptyDay(v, d)
		card.Sections = sections
		card.Buttons = slices.Concat([]chat.Button{v.Button("button.fill_in", chat.Active, draftAction("edit", d))}, buttons, rest)
		return
	}
	editorOf(v, d).AddButtons(v, card.Sections, draftAction("edit", d))
	addTickButtons(v, card.Sections, d)
	card.Buttons = slices.Concat([]chat.Button{
		v.Button("button.confirm", chat.Active, draftAction("confirm", d)),
		v.Button("button.edit", "", draftAction("edit", d)),
	}, planButtons(v, d), audienceButtons(v, d), rest)
}

func draftSections(v *engine.View, d work.Draft) []chat.Section {
	p := v.Page(d.Evidence).For(d.Days)
	if audienceMatters(v, d) {
		p.Audience = v.TeamNames
	}
	if !d.Days.Single() && d.State != work.Confirmed {
		p.Remark = unreportedMark(v, d)
	}
	return p.Sections(d.Summary, d.Lines)
}

func pageButton(v *engine.View, sentence string, action chat.Action, page, first, count int) chat.Button {
	action.Arg = strconv.Itoa(page)
	return chat.Button{Label: v.T(sentence, words.Arg("From", strconv.Itoa(first)), words.Arg("To", strconv.Itoa(first+count-1))), Action: action}
}

func draftNotes(v *engine.View, d work.Draft) []string {
	notes := GapNotes(v, d.Gaps)
	if slices.ContainsFunc(d.Evidence, func(e work.Evidence) bool { return e.Masked }) {
		notes = append(notes, v.T("input.masked"))
	}
	drafted := len(d.Kept()) < len(d.Lines)
	if d.Mode == work.ModeEarlier || d.Mode == work.ModePlain && v.Drafter.Model != nil && drafted {
		notes = append(notes, v.T("card.mode_"+string(d.Mode)))
	}
	if drafted {
		notes = append(notes, drafting.Notes(v.Localizer, d.Caveats)...)
	}
	if !d.Days.Single() {
		return append(notes, rollupNote(v, d))
	}
	span := d.Span.In(v.Me.Settings.Zone)
	return append(notes, v.T("card.span", words.Arg("From", v.Moment(span.From)), words.Arg("To", v.Moment(span.To)), words.Arg("Zone", v.Me.Settings.Zone.String())))
}

// GapNotes says which sources could not be read, as notes for a card.
func GapNotes(v *engine.View, gaps []work.Gap) (notes []string) {
	const named = 5
	for _, gap := range gaps[:min(len(gaps), named)] {
		notes = append(notes, v.T("card.gap", words.Arg("Source", gap.Source), words.Arg("Reason", textutil.Clip(gap.Reason, 200))))
	}
	if len(gaps) > named {
		var others []string
		for _, gap := range gaps[named:] {
			others = append(others, gap.Source)
		}
		notes = append(notes, v.T("card.more_gaps", words.Arg("Sources", textutil.Clip(v.List(others), 1000))))
	}
	return notes
}

func draftMessage(v *engine.View, d work.Draft) bot.Message {
	return bot.Message{Name: "draft/" + d.Days.String(), Card: draftCard(v, d), Formless: d.State == work.Confirmed}
}

func draftAction(name string, d work.Draft) chat.Action {
	return chat.Action{Name: "draft." + name, Target: d.Days.String(), Revision: d.Revision}
}

// OpenButton opens the draft or report of some days. The label's message takes the argument Day.
func OpenButton(v *engine.View, sentence string, days workday.Days) chat.Button {
	return chat.Button{Label: v.T(sentence, words.Arg("Day", v.Days(days))), Action: chat.Action{Name: "draft.open", Target: days.String()}}
}

// copyOf is a report as plain text.
func copyOf(v *engine.View, d work.Draft) string {
	title := v.Days(d.Days)
	if !d.Days.Single() {
		title = engine.ReportTitle(v.Localizer, d.Days)
	}
	return v.Page(d.Evidence).For(d.Days).Text(title, d.Summary, d.Lines)
}
