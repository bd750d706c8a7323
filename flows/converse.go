package flows

import (
	"context"
	"slices"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/assistant"
	"daybook/flows/words"
	"daybook/store"
)

// converseTask handles the oldest message of the inbox. Only that one has a job, which keeps their order.
var converseTask = bot.NewTask[string]("converse", bot.Silent)

var (
	// inbox holds messages from their acknowledgement until they are acted on or kept as notes.
	inbox = store.Declare[remark]("inbox", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})
	// conversations holds what the assistant recalls of today.
	conversations = store.Declare[conversation]("conversation", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})
)

// A remark is a message, with the draft as the person saw it when they wrote.
type remark struct {
	Text     string    `json:"text"`
	At       time.Time `json:"at"`
	Masked   bool      `json:"masked,omitempty"`
	Attached bool      `json:"attached,omitempty"`
	// Note marks one that waits only to keep its place.
	Note bool `json:"note,omitempty"`

	Days     workday.Days `json:"days,omitzero"` // zero if no draft was in review
	Revision int          `json:"revision,omitempty"`
	Shown    []int        `json:"shown,omitempty"`
}

type conversation struct {
	assistant.Memory
	Day  workday.Date `json:"day"`
	Days workday.Days `json:"days,omitzero"`
}

func (f *Flows) registerConverse() {
	onErrand(f, converseTask, bot.Interactive, errand.converse)
	converseTask.OnFailure(f.bot, func(s *bot.Step, id string) {
		f.turn(s).conclude(id, assistant.Outcome{End: assistant.ToolFailed})
	})
	f.registerReplies()
	f.registerUndo()
	f.registerPreferences()
}

// converse takes on a message that may ask for something, and reports whether it did.
func (t *turn) converse(text string) bool {
	if t.Model == nil {
		return false
	}
	m := remark{Text: text, At: t.now, Masked: t.step.Masked, Attached: t.step.Event.Attached}
	if sent := t.step.Event.At; !sent.IsZero() && sent.Before(m.At) {
		m.At = sent
	}
	// An earlier day's draft that was left to expire must not draw in today's work.
	if d, _ := t.openDraft(); d.State == work.InReview || d.State == work.Expired && d.Days.Contains(t.today()) {
		m.Days, m.Revision = d.Days, d.Revision
		for _, line := range t.me.Layout().Order(d.Lines) {
			m.Shown = append(m.Shown, line.ID)
		}
	}
	section, _ := t.cutLabel(text)
	m.Note = section != "" || m.Attached || !t.situation(m).Concerns()
	if _, waiting := t.oldestRemark(); m.Note && !waiting {
		return false
	}
	t.enqueueRemark(m)
	return true
}

func (t *turn) enqueueRemark(m remark) {
	id := t.step.NextID(string(inbox), t.now)
	inbox.Put(t.step, id, m)
	t.attendToInbox()
}

func (t *turn) attendToInbox() {
	if id, waiting := t.oldestRemark(); waiting && !converseTask.Pending(t, t.key, id) {
		converseTask.Now(t.step, t.key, id, id)
	}
}

func (r *reading) oldestRemark() (string, bool) {
	for id := range inbox.Scan(r, r.key, store.Range{}) {
		return id, true
	}
	return "", false
}

func (r *reading) situation(m remark) assistant.Situation {
	s := assistant.Situation{Message: m.Text, Language: r.Language, Today: r.dayOf(m.At), Role: assistant.Reader, Memory: r.recall(m).Memory}
	if r.reports() {
		s.Role = assistant.Writer
	}
	if m.Days.First != "" {
		s.Draft = &assistant.Draft{Content: r.draft(m.Days).Content, Layout: r.me.Layout(), Shown: m.Shown}
	}
	return s
}

// recall starts afresh with each day and each draft.
func (r *reading) recall(m remark) conversation {
	if c, _ := conversations.Get(r, r.key, ""); c.Day == r.today() && c.Days == m.Days {
		return c
	}
	return conversation{Day: r.today(), Days: m.Days}
}

func (e errand) converse(ctx context.Context, id string) error {
	var m remark
	var s assistant.Situation
	err := e.look(ctx, func(r *reading) {
		if found, waiting := inbox.Get(r, r.key, id); waiting {
			m, s = found, r.situation(found)
		}
	})
	if err != nil {
		return err
	}
	s.Search = func(ctx context.Context, q assistant.Query) (page assistant.Page, err error) {
		err = e.look(ctx, func(r *reading) { page = r.find(q) })
		return page, err
	}
	outcome := assistant.Outcome{End: assistant.Finished}
	if e.Model != nil && !m.Note {
		outcome = assistant.Assistant{Model: e.Model, Prompts: e.Prompts}.Handle(ctx, s)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return e.finish(ctx, func(t *turn) { t.conclude(id, outcome) })
}

// conclude takes a message out of the inbox in the same step that acts on it.
func (t *turn) conclude(id string, outcome assistant.Outcome) {
	m, waiting := inbox.Get(t, t.key, id)
	if !waiting {
		return
	}
	inbox.Delete(t.step, id)
	d, _ := t.openDraft()
	if len(outcome.Turn.Calls) == 0 {
		t.keepUnhandled(m, outcome.End)
	} else {
		t.carryOut(m, outcome)
	}
	// Messages that were written meanwhile still mean the lines that their writer saw.
	for id, next := range inbox.Scan(t, t.key, store.Range{}) {
		if next.Days == d.Days && next.Revision == d.Revision {
			next.Revision = t.draft(d.Days).Revision
			inbox.Put(t.step, id, next)
		}
	}
	t.attendToInbox()
}

// keepUnhandled keeps a message as a note. If it may have been an instruction, the person hears so and can undo it.
func (t *turn) keepUnhandled(m remark, end assistant.End) {
	if end != assistant.Finished && t.reports() {
		if d := t.draft(workday.Only(t.dayOf(m.At))); d.State.Reviewable() {
			t.allowUndo(d, "")
		}
		t.tell("assistant.unhandled")
	}
	t.noteFrom(m, m.Text)
}

// noteFrom keeps text as if it had been a note when the message arrived.
func (t *turn) noteFrom(m remark, text string) {
	t.step.Event.At, t.step.Event.Attached, t.step.Masked = m.At, m.Attached, m.Masked
	if t.writesReports() {
		t.note(text)
	}
}

func (t *turn) carryOut(m remark, outcome assistant.Outcome) {
	c := t.recall(m)
	c.Memory = c.With(outcome.Turn)
	conversations.Put(t.step, "", c)
	// An edit stands only if the draft is still the one that the person and the model saw.
	d := t.draft(m.Days)
	unchanged := d.State.Reviewable() && d.Revision == m.Revision
	h := t.keepHandled(handled{remark: m, Leave: outcome.AfterTap.Leave, Noted: outcome.Now.Note != ""})
	if h.Noted {
		t.noteFrom(m, outcome.Now.Note)
	} else if m.Masked {
		t.tell("input.masked")
	}
	switch edit := outcome.Now.Edit; {
	case edit.Empty():
	case unchanged:
		t.editAsAsked(h, edit)
	default:
		t.tooLate(h, edit)
	}
	t.reply(h, outcome)
}

func (t *turn) editAsAsked(h handled, edit work.Edit) {
	edit.After = slices.Clone(edit.After)
	for i, line := range edit.After {
		if line.ID == 0 {
			edit.After[i].Audience = t.me.Audience()
		}
	}
	t.allowUndo(t.draft(h.Days), h.ID)
	t.applyEdit(h.Days, edit)
	// A model's summary may draw on a line that some team must not see, so it goes when that line does.
	narrower := func(l work.Line) bool { return !slices.Equal(l.Audience, t.me.Audience()) }
	if d := t.draft(h.Days); edit.Summary != nil && slices.ContainsFunc(d.Lines, narrower) {
		d.OwnSummary = false
		work.Drafts.Put(t.step, d.Days.String(), d)
	}
}

// tooLate changes no line: new ones become notes, and any other edit waits for a tap.
func (t *turn) tooLate(h handled, edit work.Edit) {
	added := slices.DeleteFunc(edit.Typed(), func(l work.Line) bool { return l.ID != 0 })
	for _, line := range added {
		t.noteFrom(h.remark, string(line.Section)+": "+line.Text)
	}
	if edit.OnlyAdds() && edit.Summary == nil {
		return
	}
	card := chat.Text(t.T("assistant.too_late", words.Arg("Message", textutil.Clip(h.Text, 80))))
	if len(added) == 0 && !h.Noted { // a second go would repeat what was kept
		card.Buttons = t.noteButtons(h)
		if t.draft(h.Days).State.Reviewable() {
			card.Buttons = append(card.Buttons, t.button("assistant.retry", "", chat.Action{Name: "converse.retry", Target: h.ID}))
		}
	}
	t.send(card)
}
