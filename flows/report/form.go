package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/words"
	"daybook/store"
)

// shownForms holds what each form showed, so that what comes back can be read
// as changes to it, however the draft has moved on.
var shownForms = store.Declare[shownForm]("forms", store.Policy{
	Owner: store.Person, Keep: engine.KeepRecent, Age: store.AgeOf(func(f shownForm) time.Time { return f.Opened.Midnight() }), Erase: store.Deleted,
})

type shownForm struct {
	Summary string       `json:"summary,omitempty"`
	Lines   []work.Line  `json:"lines,omitempty"`
	Layout  work.Layout  `json:"layout,omitempty"`
	Opened  workday.Date `json:"opened"`
}

// openForm opens one page of a form, and remembers what it showed.
func openForm(t *engine.Tx, form chat.Form, page int, shown shownForm) {
	shown.Opened = t.Today()
	form.Action.Arg = strconv.Itoa(page)
	shownForms.Put(t.Step, formID(form.Action), shown)
	t.Step.Open(form)
}

func formID(a chat.Action) string {
	return fmt.Sprintf("%s/%s/%d/%s", a.Name, a.Target, a.Revision, a.Arg)
}

func tappedPage(t *engine.Tx, pages int) int {
	page, _ := strconv.Atoi(t.Step.Event.Action.Arg)
	return min(max(page, 0), pages-1)
}

func linesField(name, label string, lines []work.Line) chat.Field {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	return chat.Field{Name: name, Label: label, Value: strings.Join(texts, "\n"), Multiline: true}
}

// readLinesField reads a submitted field of lines. If it is over a limit, it refuses the form and returns false.
func readLinesField(t *engine.Tx, field string, section work.Section, shown []work.Line) (lines []work.Line, ok bool) {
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
