package report

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/flows/words"
)

const maxSummaryLength = chat.MaxFormText - work.MaxLineLength

// Editor is the form that edits a draft, one item a line. A long draft takes several, and an action's Arg says which.
type Editor struct {
	Page  engine.ReportPage
	Draft work.Draft
}

// pages cuts the lines, in the card's order, into stretches that fit a form.
func (e Editor) pages() [][]work.Line {
	pages, size := [][]work.Line{nil}, 0
	for _, line := range e.Page.Layout.Order(e.Draft.Lines) {
		length := utf8.RuneCountInString(line.Text) + 1
		if size > 0 && size+length > work.MaxLineLength {
			pages, size = append(pages, nil), 0
		}
		pages[len(pages)-1], size = append(pages[len(pages)-1], line), size+length
	}
	return pages
}

// AddButtons gives each stretch but the first a button on its first line.
func (e Editor) AddButtons(v *engine.View, sections []chat.Section, open chat.Action) {
	starts, first := map[int]chat.Button{}, 1
	for i, lines := range e.pages() {
		if i > 0 {
			starts[first] = pageButton(v, "button.edit_lines", open, i, first, len(lines))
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

// tapped is the stretch that the event is about, and what its form shows.
func (e Editor) tapped(t *engine.Tx) (page int, shown shownForm) {
	pages := e.pages()
	page = tappedPage(t, len(pages))
	shown = shownForm{Lines: pages[page], Layout: e.Page.Layout.Complete(e.Draft.Lines...)}
	if page == 0 {
		shown.Summary = textutil.Clip(e.Draft.Summary, maxSummaryLength)
	}
	return page, shown
}

// Form is the form of the stretch that was tapped.
func (e Editor) Form(t *engine.Tx, save chat.Action) chat.Form {
	page, shown := e.tapped(t)
	save.Arg = strconv.Itoa(page)
	form := t.Form("form.edit", save)
	form.Intro = t.T("form.edit_intro")
	if page == 0 && (len(e.Draft.Lines) > 0 || shown.Summary != "") {
		form.Fields = []chat.Field{{Name: "summary", Label: t.T("form.summary"), Value: shown.Summary}}
	}
	for i, heading := range shown.Layout {
		form.Fields = append(form.Fields, linesField(sectionField(i, heading), e.Page.Title(heading), work.In(heading.Section, shown.Lines)))
	}
	return form
}

// Read reads a form that was made from this very revision. If the form is over a limit, it refuses it and returns false.
func (e Editor) Read(t *engine.Tx) (work.Edit, bool) {
	_, shown := e.tapped(t)
	edit, ok := readEdit(t, shown)
	return edit, ok && roomInDraft(t, e.Draft, edit)
}

func sectionField(index int, heading work.Heading) string {
	if heading.Section.Standard() {
		return string(heading.Section)
	}
	return "section" + strconv.Itoa(index)
}

// readEdit reads a submitted form as changes to what it showed.
func readEdit(t *engine.Tx, shown shownForm) (edit work.Edit, ok bool) {
	var typed []work.Line
	for i, heading := range shown.Layout {
		lines, ok := readLinesField(t, sectionField(i, heading), heading.Section, shown.Lines)
		if !ok {
			return edit, false
		}
		typed = append(typed, lines...)
	}
	edit = work.Edit{Before: shown.Lines, After: work.Retype(shown.Lines, typed)}
	if summary := strings.Join(typedLines(t.Step.Event.Values["summary"]), " "); summary != shown.Summary {
		if utf8.RuneCountInString(summary) > maxSummaryLength {
			t.Step.Refuse("summary", t.T("input.long_line", words.Arg("Limit", maxSummaryLength)))
			return edit, false
		}
		edit.Summary = &summary
	}
	if t.Step.Masked {
		t.Tell("input.masked")
	}
	return edit, true
}
