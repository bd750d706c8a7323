package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/words"
	"daybook/store"
)

// ShownForms holds what each form showed, so that what comes back can be read
// as changes to it, however the draft has moved on.
var ShownForms = store.Declare[ShownForm]("forms", store.Policy{
	Owner: store.Person, Keep: engine.KeepRecent, Age: store.AgeOf(func(f ShownForm) time.Time { return f.Opened.Midnight() }), Erase: store.Deleted,
})

type ShownForm struct {
	Summary string       `json:"summary,omitempty"`
	Lines   []work.Line  `json:"lines,omitempty"`
	Layout  work.Layout  `json:"layout,omitempty"`
	Opened  workday.Date `json:"opened"`
}

const maxSummaryLength = chat.MaxFormText - work.MaxLineLength

func registerEdit(e *engine.Engine) {
	onDraft(e, "draft.edit", work.State.Reviewable, openEditor)
	e.OnAction("draft.save", saveEdit)
}

// editPages cuts the lines, in the card's order, into stretches that fit a form.
func editPages(r *engine.View, d work.Draft) [][]work.Line {
	pages, size := [][]work.Line{nil}, 0
	for _, line := range r.Me.Layout().Order(d.Lines) {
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
	shown := ShownForm{Lines: pages[page], Layout: t.Me.Layout().Complete(d.Lines...)}
	form := t.Form("form.edit", DraftAction("save", d))
	form.Intro = t.T("form.edit_intro")
	if page == 0 && len(d.Lines) > 0 {
		shown.Summary = textutil.Clip(d.Summary, maxSummaryLength)
		form.Fields = []chat.Field{{Name: "summary", Label: t.T("form.summary"), Value: shown.Summary}}
	}
	for i, heading := range shown.Layout {
		form.Fields = append(form.Fields, LinesField(sectionField(i, heading), t.Page(nil).Title(heading), work.In(heading.Section, shown.Lines)))
	}
	OpenForm(t, form, page, shown)
}

func tappedPage(t *engine.Tx, pages int) int {
	page, _ := strconv.Atoi(t.Step.Event.Action.Arg)
	return min(max(page, 0), pages-1)
}

func OpenForm(t *engine.Tx, form chat.Form, page int, shown ShownForm) {
	shown.Opened = t.Today()
	form.Action.Arg = strconv.Itoa(page)
	ShownForms.Put(t.Step, FormID(form.Action), shown)
	t.Step.Open(form)
}

func FormID(a chat.Action) string {
	return fmt.Sprintf("%s/%s/%d/%s", a.Name, a.Target, a.Revision, a.Arg)
}

func sectionField(index int, heading work.Heading) string {
	if heading.Section.Standard() {
		return string(heading.Section)
	}
	return "section" + strconv.Itoa(index)
}

func LinesField(name, label string, lines []work.Line) chat.Field {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	return chat.Field{Name: name, Label: label, Value: strings.Join(texts, "\n"), Multiline: true}
}

// TypedIn reads a field of lines, or refuses the form.
func TypedIn(t *engine.Tx, field string, section work.Section, shown []work.Line) (lines []work.Line, ok bool) {
	for _, text := range typedLines(t.Step.Event.Values[field]) {
		if !slices.ContainsFunc(shown, func(l work.Line) bool { return l.Text == text }) {
			text = unbulleted(text)
		}
		if tooLong(text) {
			t.Step.Refuse(field, t.T("input.long_line", words.Arg("Limit", work.MaxLineLength)))
			return nil, false
		}
		lines = append(lines, work.Line{Section: section, Text: text, Origin: work.ByPerson, Audience: t.Me.Audience()})
	}
	if len(lines) > len(shown)+maxNoteLines {
		t.Step.Refuse(field, t.T("input.too_many_lines", words.Arg("Limit", maxNoteLines)))
		return nil, false
	}
	return lines, true
}

func saveEdit(t *engine.Tx, a chat.Action) {
	shown, found := ShownForms.Get(t, t.Key, FormID(a))
	if !found {
		shown.Layout = t.Me.Layout().Complete()
	}
	var typed []work.Line
	for i, heading := range shown.Layout {
		lines, ok := TypedIn(t, sectionField(i, heading), heading.Section, shown.Lines)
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

// ApplyEdit keeps what the person typed, whatever has become of the draft, and shows the result.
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
		d = Begin(t, d, inPlace)
	}
	t.Step.Repost(draftMessage(t.View, d))
	t.Step.Toast(t.T("form.saved"))
}
