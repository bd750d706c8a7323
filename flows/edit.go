package flows

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/words"
	"daybook/store"
)

// openForms holds what each form showed, so that what comes back can be read
// as changes to it, however the draft has moved on.
var openForms = store.Declare[openForm]("forms", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

type openForm struct {
	Summary string       `json:"summary,omitempty"`
	Lines   []work.Line  `json:"lines,omitempty"`
	Layout  work.Layout  `json:"layout,omitempty"`
	Opened  workday.Date `json:"opened"`
}

const maxSummaryLength = chat.MaxFormText - work.MaxLineLength

func (f *Flows) registerEdit() {
	f.onDraft("draft.edit", work.State.Reviewable, (*turn).openEditor)
	f.onAction("draft.save", (*turn).saveEdit)
}

// editPages cuts the lines, in the card's order, into stretches that fit a form.
func (r *reading) editPages(d work.Draft) [][]work.Line {
	pages, size := [][]work.Line{nil}, 0
	for _, line := range r.me.Layout().Order(d.Lines) {
		length := utf8.RuneCountInString(line.Text) + 1
		if size > 0 && size+length > work.MaxLineLength {
			pages, size = append(pages, nil), 0
		}
		pages[len(pages)-1], size = append(pages[len(pages)-1], line), size+length
	}
	return pages
}

func (t *turn) openEditor(d work.Draft) {
	pages := t.editPages(d)
	page := t.tappedPage(len(pages))
	shown := openForm{Lines: pages[page], Layout: t.me.Layout().Complete(d.Lines...)}
	form := t.form("form.edit", draftAction("save", d))
	form.Intro = t.T("form.edit_intro")
	if page == 0 && len(d.Lines) > 0 {
		shown.Summary = textutil.Clip(d.Summary, maxSummaryLength)
		form.Fields = []chat.Field{{Name: "summary", Label: t.T("form.summary"), Value: shown.Summary}}
	}
	for i, heading := range shown.Layout {
		form.Fields = append(form.Fields, linesField(sectionField(i, heading), t.page(nil).title(heading), work.In(heading.Section, shown.Lines)))
	}
	t.openForm(form, page, shown)
}

func (t *turn) tappedPage(pages int) int {
	page, _ := strconv.Atoi(t.step.Event.Action.Arg)
	return min(max(page, 0), pages-1)
}

func (t *turn) openForm(form chat.Form, page int, shown openForm) {
	shown.Opened = t.today()
	for id, old := range openForms.Scan(t, t.key, store.Range{}) {
		if old.Opened < shown.Opened.Add(-lateDays) {
			openForms.Delete(t.step, id)
		}
	}
	form.Action.Arg = strconv.Itoa(page)
	openForms.Put(t.step, formID(form.Action), shown)
	t.step.Open(form)
}

func formID(a chat.Action) string {
	return fmt.Sprintf("%s/%s/%d/%s", a.Name, a.Target, a.Revision, a.Arg)
}

func sectionField(index int, heading work.Heading) string {
	if heading.Section.Standard() {
		return string(heading.Section)
	}
	return "section" + strconv.Itoa(index)
}

func linesField(name, label string, lines []work.Line) chat.Field {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	return chat.Field{Name: name, Label: label, Value: strings.Join(texts, "\n"), Multiline: true}
}

// typedIn reads a field of lines, or refuses the form.
func (t *turn) typedIn(field string, section work.Section, shown []work.Line) (lines []work.Line, ok bool) {
	for _, text := range typedLines(t.step.Event.Values[field]) {
		if !slices.ContainsFunc(shown, func(l work.Line) bool { return l.Text == text }) {
			text = unbulleted(text)
		}
		if tooLong(text) {
			t.step.Refuse(field, t.T("input.long_line", words.Arg("Limit", work.MaxLineLength)))
			return nil, false
		}
		lines = append(lines, work.Line{Section: section, Text: text, Origin: work.ByPerson, Audience: t.me.Audience()})
	}
	if len(lines) > len(shown)+maxNoteLines {
		t.step.Refuse(field, t.T("input.too_many_lines", words.Arg("Limit", maxNoteLines)))
		return nil, false
	}
	return lines, true
}

func (t *turn) saveEdit(a chat.Action) {
	shown, found := openForms.Get(t, t.key, formID(a))
	if !found {
		shown.Layout = t.me.Layout().Complete()
	}
	var typed []work.Line
	for i, heading := range shown.Layout {
		lines, ok := t.typedIn(sectionField(i, heading), heading.Section, shown.Lines)
		if !ok {
			return
		}
		typed = append(typed, lines...)
	}
	edit := work.Edit{Before: shown.Lines, After: work.Retype(shown.Lines, typed)}
	if summary := strings.Join(typedLines(t.step.Event.Values["summary"]), " "); summary != shown.Summary {
		if utf8.RuneCountInString(summary) > maxSummaryLength {
			t.step.Refuse("summary", t.T("input.long_line", words.Arg("Limit", maxSummaryLength)))
			return
		}
		edit.Summary = &summary
	}
	if t.step.Masked {
		t.tell("input.masked")
	}
	t.applyEdit(workday.ParseDays(a.Target), edit)
}

// applyEdit keeps what the person typed, whatever has become of the draft, and shows the result.
func (t *turn) applyEdit(days workday.Days, edit work.Edit) {
	d := t.draft(days)
	if edit.Empty() || !t.roomInDraft(d, edit) {
		return
	}
	unwritten := false
	switch {
	case d.State == work.Confirmed:
		d.Amend()
	case !d.State.Open():
		d.Begin(t.now)
		fallthrough
	case d.State == work.Drafting:
		unwritten = !d.Redrafting
		t.stopRun(days)
	}
	d.Apply(edit)
	t.audit("edit", days)
	t.resummarise(&d, d.Mode != work.ModePlain && edit.OnlyAdds())
	t.save(d)
	currentDraft.Put(t.step, "", days)
	if unwritten {
		d = t.begin(d, inPlace)
	}
	t.step.Repost(t.draftMessage(d))
	t.step.Toast(t.T("form.saved"))
}
