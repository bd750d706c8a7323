package report

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/words"
)

const maxSummaryLength = chat.MaxFormText - work.MaxLineLength

func registerEdit(e *engine.Engine) {
	onDraft(e, "draft.edit", work.State.Reviewable, openEditor)
	e.OnAction("draft.save", saveEdit)
}

// editPages cuts the lines, in the card's order, into stretches that fit a form.
func editPages(v *engine.View, d work.Draft) [][]work.Line {
	pages, size := [][]work.Line{nil}, 0
	for _, line := range v.Me.Layout().Order(d.Lines) {
		length := utf8.RuneCountInString(line.Text) + 1
		if size > 0 && size+length > work.MaxLineLength {
			pages, size = append(pages, nil), 0
		}
		pages[len(pages)-1], size = append(pages[len(pages)-1], line), size+length
	}
	return pages
}

func openEditor(t *engine.Tx, d work.Draft) {
	pages := editPages(t.View, d)
	page := tappedPage(t, len(pages))
	shown := shownForm{Lines: pages[page], Layout: t.Me.Layout().Complete(d.Lines...)}
	form := t.Form("form.edit", draftAction("save", d))
	form.Intro = t.T("form.edit_intro")
	if page == 0 && len(d.Lines) > 0 {
		shown.Summary = textutil.Clip(d.Summary, maxSummaryLength)
		form.Fields = []chat.Field{{Name: "summary", Label: t.T("form.summary"), Value: shown.Summary}}
	}
	for i, heading := range shown.Layout {
		form.Fields = append(form.Fields, linesField(sectionField(i, heading), t.Page(nil).Title(heading), work.In(heading.Section, shown.Lines)))
	}
	openForm(t, form, page, shown)
}

func sectionField(index int, heading work.Heading) string {
	if heading.Section.Standard() {
		return string(heading.Section)
	}
	return "section" + strconv.Itoa(index)
}

func saveEdit(t *engine.Tx, a chat.Action) {
	shown, found := shownForms.Get(t, t.Key, formID(a))
	if !found {
		shown.Layout = t.Me.Layout().Complete()
	}
	var typed []work.Line
	for i, heading := range shown.Layout {
		lines, ok := readLinesField(t, sectionField(i, heading), heading.Section, shown.Lines)
		if !ok {
			return
		}
		typed = append(typed, lines...)
	}
	edit := work.Edit{Before: shown.Lines, After: work.Retype(shown.Lines, typed)}
	if summary := strings.Join(typedLines(t.Step.Event.Values["summary"]), " "); summary != shown.Summary {
		if utf8.RuneCountInString(summary) > maxSummaryLength {
			t.Step.Refuse("summary", t.T("input.long_line", words.Arg("Limit", maxSummaryLength)))
			return
		}
		edit.Summary = &summary
	}
	if t.Step.Masked {
		t.Tell("input.masked")
	}
	ApplyEdit(t, workday.ParseDays(a.Target), edit)
}

// ApplyEdit applies the person's edit to their draft of those days, whatever its state, and shows the result.
func ApplyEdit(t *engine.Tx, days workday.Days, edit work.Edit) {
	d := DraftOf(t.View, days)
	if edit.Empty() || !roomInDraft(t, d, edit) {
		return
	}
	unwritten := false
	switch {
	case d.State == work.Confirmed:
		d.Amend()
	case !d.State.Open():
		d.Begin(t.Now)
		fallthrough
	case d.State == work.Drafting:
		unwritten = !d.Redrafting
		stopRun(t, days)
	}
	d.Apply(edit)
	t.AuditReport("edit", days)
	if !edit.OnlyAdds() {
		dropSummary(&d)
	}
	saveDraft(t, d)
	currentDays.Put(t.Step, "", days)
	if unwritten {
		d = begin(t, d, inPlace)
	}
	t.Step.Repost(draftMessage(t.View, d))
	t.Step.Toast(t.T("form.saved"))
}
