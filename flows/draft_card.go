package flows

import (
	"slices"
	"strconv"

	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/words"
)

func (r *reading) draftCard(d work.Draft) chat.Card {
	card := chat.Card{Title: reportTitle(r.Localizer, d.Days)}
	again := r.button("button.start_again", "", chat.Action{Name: "draft.open", Target: d.Days.String()})
	switch d.State {
	case work.Drafting:
		card.Subtitle, card.Busy = r.T("card.drafting"), true
		card.Buttons = []chat.Button{r.button("button.cancel", "", draftAction("cancel", d))}
	case work.Confirmed:
		card.Tone, card.Subtitle = chat.Good, r.confirmedSubtitle(d)
		card.Sections, card.Notes = r.draftSections(d), r.gapNotes(d.Gaps)
		card.Buttons = []chat.Button{
			r.button("button.amend", "", draftAction("amend", d)),
			r.button("button.copy", "", draftAction("copy", d)),
			r.button("button.withdraw", chat.Warning, draftAction("withdraw", d)),
		}
	case work.Failed:
		card.Tone, card.Buttons = chat.Warning, []chat.Button{again}
		card.Sections = []chat.Section{{Text: r.T("card.failed", words.Arg("Trace", d.Trace))}}
	case work.Cancelled, work.Withdrawn:
		card.Sections, card.Buttons = []chat.Section{{Text: r.T("card." + string(d.State))}}, []chat.Button{again}
	default:
		r.fillReviewCard(&card, d)
	}
	return card
}

func reportTitle(v words.Localizer, days workday.Days) string {
	kind := "rollup"
	switch days {
	case workday.Only(days.First):
		kind = "daily"
	case days.First.Week():
		kind = "weekly"
	case days.First.Month():
		kind = "monthly"
	}
	return v.T("card."+kind, words.Arg("Days", v.Days(days)))
}

func (r *reading) confirmedSubtitle(d work.Draft) string {
	subtitle := r.T("card.archived")
	if teams := (work.Report{Lines: d.Lines}).Audience().Within(r.me.Audience()); len(teams) > 0 {
		subtitle = r.T("card.posted", words.Arg("Teams", r.teamNames(teams)))
	}
	if d.Editions > 1 {
		subtitle += " · " + r.T("card.edition", words.Arg("Edition", d.Editions))
	}
	return subtitle
}

func (r *reading) fillReviewCard(card *chat.Card, d work.Draft) {
	card.Tone, card.Subtitle = chat.Active, r.T("card.draft")
	if d.LastConfirmed != nil {
		card.Subtitle = r.T("card.amendment")
	}
	card.Sections, card.Notes = r.draftSections(d), r.draftNotes(d)
	rest := append(r.undoButtons(d),
		r.button("button.redraft", "", draftAction("redraft", d)),
		r.button("button.cancel", "", draftAction("cancel", d)),
	)
	if len(d.Lines) == 0 {
		sections, buttons := r.emptyDay(d)
		card.Sections = sections
		card.Buttons = slices.Concat([]chat.Button{r.button("button.fill_in", chat.Active, draftAction("edit", d))}, buttons, rest)
		return
	}
	r.addEditButtons(card.Sections, d)
	card.Buttons = slices.Concat([]chat.Button{
		r.button("button.confirm", chat.Active, draftAction("confirm", d)),
		r.button("button.edit", "", draftAction("edit", d)),
	}, r.audienceButtons(d), rest)
}

func (r *reading) draftSections(d work.Draft) []chat.Section {
	p := r.page(d.Evidence)
	if r.audienceMatters(d) {
		p.audience = r.teamNames
	}
	return p.sections(d.Summary, d.Lines)
}

// addEditButtons gives a draft that is too long for one form a button for each further stretch.
func (r *reading) addEditButtons(sections []chat.Section, d work.Draft) {
	starts, first := map[int]chat.Button{}, 1
	for i, lines := range r.editPages(d) {
		if i > 0 {
			starts[first] = r.pageButton("button.edit_lines", draftAction("edit", d), i, first, len(lines))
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

func (r *reading) pageButton(sentence string, action chat.Action, page, first, count int) chat.Button {
	action.Arg = strconv.Itoa(page)
	return chat.Button{Label: r.T(sentence, words.Arg("From", strconv.Itoa(first)), words.Arg("To", strconv.Itoa(first+count-1))), Action: action}
}

func (r *reading) draftNotes(d work.Draft) []string {
	notes := r.gapNotes(d.Gaps)
	if slices.ContainsFunc(d.Evidence, func(e work.Evidence) bool { return e.Masked }) {
		notes = append(notes, r.T("input.masked"))
	}
	drafted := len(d.Kept()) < len(d.Lines)
	if d.Mode == work.ModeEarlier || d.Mode == work.ModePlain && r.Drafter.Model != nil && drafted {
		notes = append(notes, r.T("card.mode_"+string(d.Mode)))
	}
	if !d.Days.Single() {
		if waiting := r.unconfirmedIn(d.Days); len(waiting) > 0 {
			notes = append(notes, r.T("rollup.unconfirmed", words.Arg("Days", textutil.Clip(r.List(waiting), 300))))
		}
		return append(notes, r.T("card.from_reports"))
	}
	span := d.Span.In(r.me.Settings.Zone)
	return append(notes, r.T("card.span", words.Arg("From", r.Moment(span.From)), words.Arg("To", r.Moment(span.To)), words.Arg("Zone", r.me.Settings.Zone.String())))
}

func (r *reading) gapNotes(gaps []work.Gap) (notes []string) {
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
