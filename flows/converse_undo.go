package flows

import (
	"slices"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/store"
)

// undos holds the draft as it was before the latest change made by conversation.
var undos = store.Declare[undo]("undo", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

type undo struct {
	Days     workday.Days `json:"days"`
	Revision int          `json:"revision"` // that the change made
	Before   work.Content `json:"before"`
	Remark   string       `json:"remark,omitempty"` // the handled message that asked for it
}

func (f *Flows) registerUndo() {
	f.onDraft("draft.undo", work.State.Reviewable, (*turn).undo)
	f.onCommand("undo 撤销 撤銷", func(t *turn, _ string) {
		d, _ := t.openDraft()
		t.undo(d)
	})
}

// allowUndo is called just before the draft's next revision.
func (t *turn) allowUndo(d work.Draft, remark string) {
	d.Evidence = nil // an edit leaves it alone
	undos.Put(t.step, "", undo{d.Days, d.Revision + 1, d.Content, remark})
}

func (r *reading) undoOf(d work.Draft) (undo, bool) {
	u, found := undos.Get(r, r.key, "")
	return u, found && u.Days == d.Days && u.Revision == d.Revision && d.State.Reviewable()
}

func (r *reading) undoButtons(d work.Draft) []chat.Button {
	if _, possible := r.undoOf(d); !possible {
		return nil
	}
	return []chat.Button{r.button("button.undo", "", draftAction("undo", d))}
}

func (t *turn) undo(d work.Draft) {
	u, possible := t.undoOf(d)
	if !possible {
		t.tell("assistant.nothing_to_undo")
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
	undos.Delete(t.step, "")
	t.save(d)
	if h, found := handledRemarks.Get(t, t.key, u.Remark); found {
		t.send(chat.Text(t.T("assistant.undone"), t.noteButtons(h)...))
	}
	t.step.Repost(t.draftMessage(d))
}
