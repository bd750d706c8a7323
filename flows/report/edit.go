package report

import (
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
)

func registerEdit(e *engine.Engine) {
	onDraft(e, "draft.edit", work.State.Reviewable, openEditor)
	e.OnAction("draft.save", saveEdit)
}

func editorOf(v *engine.View, d work.Draft) Editor { return Editor{v.Page(nil).For(d.Days), d} }

func openEditor(t *engine.Tx, d work.Draft) {
	editor := editorOf(t.View, d)
	page, shown := editor.tapped(t)
	openForm(t, editor.Form(t, draftAction("save", d)), page, shown)
}

func saveEdit(t *engine.Tx, a chat.Action) {
	shown, found := shownForms.Get(t, t.Key, formID(a))
	if !found {
		shown.Layout = t.Me.Layout().Complete()
	}
	if edit, ok := readEdit(t, shown); ok {
		ApplyEdit(t, workday.ParseDays(a.Target), edit)
	}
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
	untickMoved(t, d)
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
