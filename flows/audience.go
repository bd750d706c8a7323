package flows

import (
	"slices"
	"strconv"

	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
)

func (f *Flows) registerAudience() {
	f.onDraft("draft.audience", work.State.Reviewable, (*turn).openAudience)
	f.onAction("draft.share", (*turn).saveAudience)
}

// audienceMatters reports whether the lines could go to different readers.
func (r *reading) audienceMatters(d work.Draft) bool {
	mine := r.me.Audience()
	return len(mine) > 1 || slices.ContainsFunc(d.Lines, func(l work.Line) bool { return !slices.Equal(l.Audience, mine) }) ||
		len(mine) > 0 && slices.ContainsFunc(d.Evidence, func(e work.Evidence) bool { return e.Private && e.Kind == work.Chat })
}

func (r *reading) audiencePages(d work.Draft) [][]work.Line {
	return slices.Collect(slices.Chunk(r.me.Layout().Order(d.Lines), chat.MaxFormFields))
}

func (r *reading) audienceButtons(d work.Draft) (buttons []chat.Button) {
	if !r.audienceMatters(d) {
		return nil
	}
	action, pages := draftAction("audience", d), r.audiencePages(d)
	if len(pages) == 1 {
		return []chat.Button{r.button("button.audience", "", action)}
	}
	for i, lines := range pages {
		buttons = append(buttons, r.pageButton("button.audience_lines", action, i, i*chat.MaxFormFields+1, len(lines)))
	}
	return buttons
}

// audienceChoices are where a line may go: where it goes now, all the person's teams, one of them, or nowhere.
func (r *reading) audienceChoices(line work.Line) []work.Audience {
	choices := []work.Audience{line.Audience}
	add := func(a work.Audience) {
		if !slices.ContainsFunc(choices, func(known work.Audience) bool { return slices.Equal(known, a) }) {
			choices = append(choices, a)
		}
	}
	add(r.me.Audience())
	for _, team := range r.me.Audience() {
		add(work.Audience{team})
	}
	add(nil)
	return choices
}

func (t *turn) openAudience(d work.Draft) {
	pages := t.audiencePages(d)
	if len(pages) == 0 {
		return
	}
	page := t.tappedPage(len(pages))
	form := t.form("form.audience", draftAction("share", d))
	for i, line := range pages[page] {
		field := chat.Field{Name: lineField(i), Label: strconv.Itoa(page*chat.MaxFormFields+i+1) + ". " + textutil.Clip(line.Text, 80)}
		for _, choice := range t.audienceChoices(line) {
			field.Options = append(field.Options, chat.Option{Value: t.audienceValue(choice), Label: t.teamNames(choice)})
		}
		field.Value = field.Options[0].Value
		form.Fields = append(form.Fields, field)
	}
	t.openForm(form, page, openForm{Lines: pages[page]})
}

func lineField(index int) string { return "line" + strconv.Itoa(index) }

// audienceValue names a choice so that it means the same if the person's teams change meanwhile.
func (r *reading) audienceValue(a work.Audience) string { return textutil.Clip(r.teamNames(a), 70) }

func (t *turn) saveAudience(a chat.Action) {
	shown, _ := openForms.Get(t, t.key, formID(a))
	days := workday.ParseDays(a.Target)
	current := t.draft(days).Lines
	var edit work.Edit
	for i, line := range shown.Lines {
		choices := t.audienceChoices(line)
		chosen := slices.IndexFunc(choices, func(c work.Audience) bool { return t.audienceValue(c) == t.step.Event.Values[lineField(i)] })
		if at := slices.IndexFunc(current, func(l work.Line) bool { return l.ID == line.ID }); at >= 0 {
			line = current[at]
		}
		edit.Before = append(edit.Before, line)
		if chosen > 0 {
			line.Audience = choices[chosen]
		}
		edit.After = append(edit.After, line)
	}
	t.applyEdit(days, edit)
}
