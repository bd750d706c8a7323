package report

import (
	"slices"
	"time"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/store"
)

// undos holds the draft as it was before the latest change made by conversation.
var undos = store.Declare[undo]("undo", store.Policy{
	Owner: store.Person, Keep: engine.KeepRecent, Age: store.AgeOf(func(u undo) time.Time { return u.Days.Last.Midnight() }), Erase: store.Deleted,
})

type undo struct {
	Days     workday.Days `json:"days"`
	Revision int          `json:"revision"` // the revision that the change produced
	Before   work.Content `json:"before"`
	Message  string       `json:"remark,omitempty"` // the id of the message that asked for the change
}

func registerUndo(e *engine.Engine) {
	onDraft(e, "draft.undo", work.State.Reviewable, undoEdit)
	e.OnCommand("undo 撤销 撤銷", func(t *engine.Tx, _ string) {
		d, _ := CurrentDraft(t.View)
		undoEdit(t, d)
	})
}

// AllowUndo saves a draft so that its next revision can be undone. Call it just before that change.
// message is the id of the message that asked for the change, if any, and is passed to Hooks.EditUndone.
func AllowUndo(t *engine.Tx, d work.Draft, message string) {
	d.Evidence = nil // an edit leaves it alone
	undos.Put(t.Step, "", undo{d.Days, d.Revision + 1, d.Content, message})
}

func undoOf(v *engine.View, d work.Draft) (undo, bool) {
	u, found := undos.Get(v, v.Key, "")
	return u, found && u.Days == d.Days && u.Revision == d.Revision && d.State.Reviewable()
}

func undoButtons(v *engine.View, d work.Draft) []chat.Button {
	if _, possible := undoOf(v, d); !possible {
		return nil
	}
	return []chat.Button{v.Button("button.undo", "", draftAction("undo", d))}
}

func undoEdit(t *engine.Tx, d work.Draft) {
	u, possible := undoOf(t.View, d)
	if !possible {
		t.Tell("assistant.nothing_to_undo")
		return
	}
	// A note that is undone needs a tombstone, or a redraft would bring it back.
	for _, line := range d.Lines {
		if len(line.Evidence) > 0 && !slices.ContainsFunc(u.Before.Lines, func(l work.Line) bool { return l.ID == line.ID }) {
			u.Before.Removed = append(u.Before.Removed, line)
		}
	}
	u.Before.Evidence = d.Evidence
	d.Content, d.Revision = u.Before, d.Revision+1
	undos.Delete(t.Step, "")
	saveDraft(t, d)
	for _, hook := range t.Hooks.EditUndone {
		hook(t, u.Message)
	}
	t.Step.Repost(draftMessage(t.View, d))
}
