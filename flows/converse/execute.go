package converse

import (
	"slices"

	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/converse/assistant"
	"daybook/flows/engine"
	"daybook/flows/report"
	"daybook/flows/words"
	"daybook/store"
)

// finishMessage takes a message out of the inbox in the same step that acts on it.
func finishMessage(t *engine.Tx, id string, outcome assistant.Outcome) {
	m, waiting := inbox.Get(t, t.Key, id)
	if !waiting {
		return
	}
	inbox.Delete(t.Step, id)
	d, _ := report.CurrentDraft(t.View)
	if len(outcome.Turn.Calls) == 0 {
		keepUnhandled(t, m, outcome.End)
	} else {
		execute(t, m, outcome)
	}
	// Messages that were written meanwhile still mean the lines that their writer saw.
	for id, next := range inbox.Scan(t, t.Key, store.Range{}) {
		if next.Days == d.Days && next.Revision == d.Revision {
			next.Revision = report.DraftOf(t.View, d.Days).Revision
			inbox.Put(t.Step, id, next)
		}
	}
	scheduleNext(t)
}

// keepUnhandled keeps a message as a note. If it may have been an instruction, the person hears so and can undo it.
func keepUnhandled(t *engine.Tx, m message, end assistant.End) {
	if end != assistant.Finished && t.Me.Reports {
		if d := report.DraftOf(t.View, workday.Only(t.DayOf(m.At))); d.State.Reviewable() {
			report.AllowUndo(t, d, "")
		}
		t.Tell("assistant.unhandled")
	}
	noteFrom(t, m, m.Text)
}

// noteFrom keeps text as if it had been a note when the message arrived.
func noteFrom(t *engine.Tx, m message, text string) {
	t.Step.Event.At, t.Step.Event.Attached, t.Step.Masked = m.At, m.Attached, m.Masked
	if t.WritesReports() {
		report.AddNotes(t, text)
	}
}

// execute carries out what the assistant decided, and replies.
func execute(t *engine.Tx, m message, outcome assistant.Outcome) {
	c := recallConversation(t.View, m)
	c.Memory = c.With(outcome.Turn)
	conversations.Put(t.Step, "", c)
	// An edit stands only if the draft is still the one that the person and the model saw.
	d := report.DraftOf(t.View, m.Days)
	unchanged := d.State.Reviewable() && d.Revision == m.Revision
	h := keepHandled(t, handled{message: m, Leave: outcome.AfterTap.Leave, Noted: outcome.Now.Note != ""})
	if h.Noted {
		noteFrom(t, m, outcome.Now.Note)
	} else if m.Masked {
		t.Tell("input.masked")
	}
	switch edit := outcome.Now.Edit; {
	case edit.Empty():
	case unchanged:
		applyEdit(t, h, edit)
	default:
		handleStaleEdit(t, h, edit)
	}
	sendReply(t, h, outcome)
}

func applyEdit(t *engine.Tx, h handled, edit work.Edit) {
	edit.After = slices.Clone(edit.After)
	for i, line := range edit.After {
		if line.ID == 0 {
			edit.After[i].Audience = t.Me.Audience()
		}
	}
	report.AllowUndo(t, report.DraftOf(t.View, h.Days), h.ID)
	report.ApplyEdit(t, h.Days, edit)
	// A model's summary may mention a line that some team must not see. It does not count as the
	// person's own, so that it is rewritten when the lines change.
	narrower := func(l work.Line) bool { return !slices.Equal(l.Audience, t.Me.Audience()) }
	if d := report.DraftOf(t.View, h.Days); edit.Summary != nil && slices.ContainsFunc(d.Lines, narrower) {
		d.OwnSummary = false
		work.SaveDraft(t.Step, d)
	}
}

// handleStaleEdit handles an edit of a draft that has changed since. New lines become notes, and any other change waits for a tap.
func handleStaleEdit(t *engine.Tx, h handled, edit work.Edit) {
	added := slices.DeleteFunc(edit.Typed(), func(l work.Line) bool { return l.ID != 0 })
	for _, line := range added {
		noteFrom(t, h.message, string(line.Section)+": "+line.Text)
	}
	if edit.OnlyAdds() && edit.Summary == nil {
		return
	}
	card := chat.Text(t.T("assistant.too_late", words.Arg("Message", textutil.Clip(h.Text, 80))))
	if len(added) == 0 && !h.Noted { // a retry would repeat the notes
		card.Buttons = noteButtons(t.View, h)
		if report.DraftOf(t.View, h.Days).State.Reviewable() {
			card.Buttons = append(card.Buttons, t.Button("assistant.retry", "", chat.Action{Name: "converse.retry", Target: h.ID}))
		}
	}
	t.Send(card)
}
