package report

import (
	"slices"
	"strconv"

	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
)

func registerAudience(e *engine.Engine) {
	onDraft(e, "draft.audience", work.State.Reviewable, openAudience)
	e.OnAction("draft.share", saveAudience)
}

// audienceMatters reports whether the lines could go to different readers.
func audienceMatters(v *engine.View, d work.Draft) bool {
	mine := v.Me.Audience()
	return len(mine) > 1 || slices.ContainsFunc(d.Lines, func(l work.Line) bool { return !slices.Equal(l.Audience, mine) }) ||
		len(mine) > 0 && slices.ContainsFunc(d.Evidence, func(e work.Evidence) bool { return e.Private && e.Kind == work.Chat })
}

func audiencePages(v *engine.View, d work.Draft) [][]work.Line {
	return slices.Collect(slices.Chunk(v.Me.Layout().Order(d.Lines), chat.MaxFormFields))
}

func audienceButtons(v *engine.View, d work.Draft) (buttons []chat.Button) {
	if !audienceMatters(v, d) {
		return nil
	}
	action, pages := draftAction("audience", d), audiencePages(v, d)
	if len(pages) == 1 {
		return []chat.Button{v.Button("button.audience", "", action)}
	}
	for i, lines := range pages {
		buttons = append(buttons, pageButton(v, "button.audience_lines", action, i, i*chat.MaxFormFields+1, len(lines)))
	}
	return buttons
}

// audienceChoices are where a line may go: where it goes now, all the person's teams, one of them, or nowhere.
func audienceChoices(v *engine.View, line work.Line) []work.Audience {
	choices := []work.Audience{line.Audience}
	add := func(a work.Audience) {
		if !slices.ContainsFunc(choices, func(known work.Audience) bool { return slices.Equal(known, a) }) {
			choices = append(choices, a)
		}
	}
	add(v.Me.Audience())
	for _, team := range v.Me.Audience() {
		add(work.Audience{team})
	}
	add(nil)
	return choices
}

func openAudience(t *engine.Tx, d work.Draft) {
	pages := audiencePages(t.View, d)
	if len(pages) == 0 {
		return
	}
	page := tappedPage(t, len(pages))
	form := t.Form("form.audience", draftAction("share", d))
	for i, line := range pages[page] {
		field := chat.Field{Name: lineField(i), Label: strconv.Itoa(page*chat.MaxFormFields+i+1) + ". " + textutil.Clip(line.Text, 80)}
		for _, choice := range audienceChoices(t.View, line) {
			field.Options = append(field.Options, chat.Option{Value: audienceValue(t.View, choice), Label: t.TeamNames(choice)})
		}
		field.Value = field.Options[0].Value
		form.Fields = append(form.Fields, field)
	}
	openForm(t, form, page, shownForm{Lines: pages[page]})
}

func lineField(index int) string { return "line" + strconv.Itoa(index) }

// audienceValue names a choice so that it means the same if the person's teams change meanwhile.
func audienceValue(v *engine.View, a work.Audience) string { return textutil.Clip(v.TeamNames(a), 70) }

func saveAudience(t *engine.Tx, a chat.Action) {
	shown, _ := shownForms.Get(t, t.Key, formID(a))
	days := workday.ParseDays(a.Target)
	current := DraftOf(t.View, days).Lines
	var edit work.Edit
	for i, line := range shown.Lines {
		choices := audienceChoices(t.View, line)
		chosen := slices.IndexFunc(choices, func(c work.Audience) bool { return audienceValue(t.View, c) == t.Step.Event.Values[lineField(i)] })
		if at := slices.IndexFunc(current, func(l work.Line) bool { return l.ID == line.ID }); at >= 0 {
			line = current[at]
		}
		edit.Before = append(edit.Before, line)
		if chosen > 0 {
			line.Audience = choices[chosen]
		}
		edit.After = append(edit.After, line)
	}
	ApplyEdit(t, days, edit)
}
