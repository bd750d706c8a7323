package report

import (
	"slices"
	"strconv"

	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/drafting"
	"daybook/flows/engine"
	"daybook/flows/words"
)

func draftCard(r *engine.View, d work.Draft) chat.Card {
	card := chat.Card{Title: engine.ReportTitle(r.Localizer, d.Days)}
	again := r.Button("button.start_again", "", chat.Action{Name: "draft.open", Target: d.Days.String()})
	switch d.State {
	case work.Drafting:
		card.Subtitle, card.Busy = r.T("card.drafting"), true
		card.Buttons = []chat.Button{r.Button("button.cancel", "", DraftAction("cancel", d))}
	case work.Confirmed:
		card.Tone, card.Subtitle = chat.Good, confirmedSubtitle(r, d)
		card.Sections, card.Notes = DraftSections(r, d), GapNotes(r, d.Gaps)
		card.Buttons = []chat.Button{
			r.Button("button.amend", "", DraftAction("amend", d)),
			r.Button("button.copy", "", DraftAction("copy", d)),
			r.Button("button.withdraw", chat.Warning, DraftAction("withdraw", d)),
		}
	case work.Failed:
		card.Tone, card.Buttons = chat.Warning, []chat.Button{again}
		card.Sections = []chat.Section{{Text: r.T("card.failed", words.Arg("Trace", d.Trace))}}
	case work.Cancelled, work.Withdrawn:
		card.Sections, card.Buttons = []chat.Section{{Text: r.T("card." + string(d.State))}}, []chat.Button{again}
	default:
		fillReviewCard(r, &card, d)
	}
	return card
}

func confirmedSubtitle(r *engine.View, d work.Draft) string {
	subtitle := r.T("card.archived")
	if teams := (work.Report{Lines: d.Lines}).Audience().Within(r.Me.Audience()); len(teams) > 0 {
		subtitle = r.T("card.posted", words.Arg("Teams", r.TeamNames(teams)))
	}
	if d.Editions > 1 {
		subtitle += " · " + r.T("card.edition", words.Arg("Edition", d.Editions))
	}
	return subtitle
}

func fillReviewCard(r *engine.View, card *chat.Card, d work.Draft) {
	card.Tone, card.Subtitle = chat.Active, r.T("card.draft")
	if d.LastConfirmed != nil {
		card.Subtitle = r.T("card.amendment")
	}
	card.Sections, card.Notes = DraftSections(r, d), draftNotes(r, d)
	rest := append(undoButtons(r, d),
		r.Button("button.redraft", "", DraftAction("redraft", d)),
		r.Button("button.cancel", "", DraftAction("cancel", d)),
	)
	if len(d.Lines) == 0 {
		sections, buttons := emptyDay(r, d)
		card.Sections = sections
		card.Buttons = slices.Concat([]chat.Button{r.Button("button.fill_in", chat.Active, DraftAction("edit", d))}, buttons, rest)
		return
	}
	addEditButtons(r, card.Sections, d)
	card.Buttons = slices.Concat([]chat.Button{
		r.Button("button.confirm", chat.Active, DraftAction("confirm", d)),
		r.Button("button.edit", "", DraftAction("edit", d)),
	}, audienceButtons(r, d), rest)
}

func DraftSections(r *engine.View, d work.Draft) []chat.Section {
	p := r.Page(d.Evidence)
	if audienceMatters(r, d) {
		p.Audience = r.TeamNames
	}
	return p.Sections(d.Summary, d.Lines)
}

// addEditButtons gives a draft that is too long for one form a button for each further stretch.
func addEditButtons(r *engine.View, sections []chat.Section, d work.Draft) {
	starts, first := map[int]chat.Button{}, 1
	for i, lines := range editPages(r, d) {
		if i > 0 {
			starts[first] = pageButton(r, "button.edit_lines", DraftAction("edit", d), i, first, len(lines))
		}
		first += len(lines)
	}
	for _, section := range sections {
		for i, item := range section.Items {
			if button, found := starts[item.Number]; found {
				section.Items[i].Button = &button
			}
		}
	}
}

func pageButton(r *engine.View, sentence string, action chat.Action, page, first, count int) chat.Button {
	action.Arg = strconv.Itoa(page)
	return chat.Button{Label: r.T(sentence, words.Arg("From", strconv.Itoa(first)), words.Arg("To", strconv.Itoa(first+count-1))), Action: action}
}

func draftNotes(r *engine.View, d work.Draft) []string {
	notes := GapNotes(r, d.Gaps)
	if slices.ContainsFunc(d.Evidence, func(e work.Evidence) bool { return e.Masked }) {
		notes = append(notes, r.T("input.masked"))
	}
	drafted := len(d.Kept()) < len(d.Lines)
	if d.Mode == work.ModeEarlier || d.Mode == work.ModePlain && r.Drafter.Model != nil && drafted {
		notes = append(notes, r.T("card.mode_"+string(d.Mode)))
	}
	if drafted {
		notes = append(notes, drafting.Notes(r.Localizer, d.Caveats)...)
	}
	if !d.Days.Single() {
		if waiting := unconfirmedIn(r, d.Days); len(waiting) > 0 {
			notes = append(notes, r.T("rollup.unconfirmed", words.Arg("Days", textutil.Clip(r.List(waiting), 300))))
		}
		return append(notes, r.T("card.from_reports"))
	}
	span := d.Span.In(r.Me.Settings.Zone)
	return append(notes, r.T("card.span", words.Arg("From", r.Moment(span.From)), words.Arg("To", r.Moment(span.To)), words.Arg("Zone", r.Me.Settings.Zone.String())))
}

func GapNotes(r *engine.View, gaps []work.Gap) (notes []string) {
	const named = 5
	for _, gap := range gaps[:min(len(gaps), named)] {
		notes = append(notes, r.T("card.gap", words.Arg("Source", gap.Source), words.Arg("Reason", textutil.Clip(gap.Reason, 200))))
	}
	if len(gaps) > named {
		var others []string
		for _, gap := range gaps[named:] {
			others = append(others, gap.Source)
		}
		notes = append(notes, r.T("card.more_gaps", words.Arg("Sources", textutil.Clip(r.List(others), 1000))))
	}
	return notes
}
