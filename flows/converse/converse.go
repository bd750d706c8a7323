// Package converse hands free text to the assistant, one message at a time, and carries out what it decides.
package converse

import (
	"context"
	"slices"
	"time"

	"daybook/bot"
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

// converseTask handles the oldest message of the inbox. Only that one has a job, which keeps their order.
var converseTask = bot.NewTask[string]("converse", bot.Silent)

var (
	// inbox holds messages from their acknowledgement until they are acted on or kept as notes.
	inbox = store.Declare[message]("inbox", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})
	// conversations holds what the assistant recalls of today.
	conversations = store.Declare[conversation]("conversation", store.Policy{
		Owner: store.Person, Keep: engine.KeepRecent, Age: store.AgeOf(func(c conversation) time.Time { return c.Day.Midnight() }), Erase: store.Deleted,
	})
)

// message is a message, with the draft as the person saw it when they wrote.
type message struct {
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

// Register adds the subject to the engine.
func Register(e *engine.Engine) {
	engine.OnJob(e, converseTask, bot.Interactive, handleMessage)
	converseTask.OnFailure(e.Bot, func(s *bot.Step, id string) {
		conclude(e.Tx(s), id, assistant.Outcome{End: assistant.ToolFailed})
	})
	registerReplies(e)
	e.Hooks.EditUndone = append(e.Hooks.EditUndone, func(t *engine.Tx, message string) {
		if h, found := handledMessages.Get(t, t.Key, message); found {
			t.Send(chat.Text(t.T("assistant.undone"), noteButtons(t.View, h)...))
		}
	})
}

// Enqueue takes on a message that may ask for something, and reports whether it did.
func Enqueue(t *engine.Tx, text string) bool {
	if t.Model == nil {
		return false
	}
	m := message{Text: text, At: t.Now, Masked: t.Step.Masked, Attached: t.Step.Event.Attached}
	if sent := t.Step.Event.At; !sent.IsZero() && sent.Before(m.At) {
		m.At = sent
	}
	// An earlier day's draft that was left to expire must not draw in today's work.
	if d, _ := report.CurrentDraft(t.View); d.State == work.InReview || d.State == work.Expired && d.Days.Contains(t.Today()) {
		m.Days, m.Revision = d.Days, d.Revision
		for _, line := range t.Me.Layout().Order(d.Lines) {
			m.Shown = append(m.Shown, line.ID)
		}
	}
	section, _ := report.CutLabel(t.View, text)
	m.Note = section != "" || m.Attached || !situationOf(t.View, m).Concerns()
	if _, waiting := oldestMessage(t.View); m.Note && !waiting {
		return false
	}
	enqueueMessage(t, m)
	return true
}

func enqueueMessage(t *engine.Tx, m message) {
	id := t.Step.NextID(string(inbox), t.Now)
	inbox.Put(t.Step, id, m)
	attendToInbox(t)
}

func attendToInbox(t *engine.Tx) {
	if id, waiting := oldestMessage(t.View); waiting && !converseTask.Pending(t, t.Key, id) {
		converseTask.Now(t.Step, t.Key, id, id)
	}
}

func oldestMessage(r *engine.View) (string, bool) {
	for id := range inbox.Scan(r, r.Key, store.Range{}) {
		return id, true
	}
	return "", false
}

func situationOf(r *engine.View, m message) assistant.Situation {
	s := assistant.Situation{Message: m.Text, Language: r.Language, Today: r.DayOf(m.At), Role: assistant.Reader, Memory: recallConversation(r, m).Memory}
	if r.Me.Reports {
		s.Role = assistant.Writer
	}
	if m.Days.First != "" {
		s.Draft = &assistant.Draft{Content: report.DraftOf(r, m.Days).Content, Layout: r.Me.Layout(), Shown: m.Shown}
	}
	return s
}

// recallConversation starts afresh with each day and each draft.
func recallConversation(r *engine.View, m message) conversation {
	if c, _ := conversations.Get(r, r.Key, ""); c.Day == r.Today() && c.Days == m.Days {
		return c
	}
	return conversation{Day: r.Today(), Days: m.Days}
}

func handleMessage(ctx context.Context, j engine.Job, id string) error {
	var m message
	var s assistant.Situation
	err := j.Read(ctx, func(r *engine.View) {
		if found, waiting := inbox.Get(r, r.Key, id); waiting {
			m, s = found, situationOf(r, found)
		}
	})
	if err != nil {
		return err
	}
	s.Search = func(ctx context.Context, q assistant.Query) (page assistant.Page, err error) {
		err = j.Read(ctx, func(r *engine.View) { page = findLines(r, q) })
		return page, err
	}
	outcome := assistant.Outcome{End: assistant.Finished}
	if j.Model != nil && !m.Note {
		outcome = assistant.Assistant{Model: j.Model, Prompts: j.Prompts}.Handle(ctx, s)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return j.Finish(ctx, func(t *engine.Tx) { conclude(t, id, outcome) })
}

// conclude takes a message out of the inbox in the same step that acts on it.
func conclude(t *engine.Tx, id string, outcome assistant.Outcome) {
	m, waiting := inbox.Get(t, t.Key, id)
	if !waiting {
		return
	}
	inbox.Delete(t.Step, id)
	d, _ := report.CurrentDraft(t.View)
	if len(outcome.Turn.Calls) == 0 {
		keepUnhandled(t, m, outcome.End)
	} else {
		carryOut(t, m, outcome)
	}
	// Messages that were written meanwhile still mean the lines that their writer saw.
	for id, next := range inbox.Scan(t, t.Key, store.Range{}) {
		if next.Days == d.Days && next.Revision == d.Revision {
			next.Revision = report.DraftOf(t.View, d.Days).Revision
			inbox.Put(t.Step, id, next)
		}
	}
	attendToInbox(t)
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

func carryOut(t *engine.Tx, m message, outcome assistant.Outcome) {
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
		editAsAsked(t, h, edit)
	default:
		tooLate(t, h, edit)
	}
	sendReply(t, h, outcome)
}

func editAsAsked(t *engine.Tx, h handled, edit work.Edit) {
	edit.After = slices.Clone(edit.After)
	for i, line := range edit.After {
		if line.ID == 0 {
			edit.After[i].Audience = t.Me.Audience()
		}
	}
	report.AllowUndo(t, report.DraftOf(t.View, h.Days), h.ID)
	report.ApplyEdit(t, h.Days, edit)
	// A model's summary may draw on a line that some team must not see, so it goes when that line does.
	narrower := func(l work.Line) bool { return !slices.Equal(l.Audience, t.Me.Audience()) }
	if d := report.DraftOf(t.View, h.Days); edit.Summary != nil && slices.ContainsFunc(d.Lines, narrower) {
		d.OwnSummary = false
		work.SaveDraft(t.Step, d)
	}
}

// tooLate changes no line: new ones become notes, and any other edit waits for a tap.
func tooLate(t *engine.Tx, h handled, edit work.Edit) {
	added := slices.DeleteFunc(edit.Typed(), func(l work.Line) bool { return l.ID != 0 })
	for _, line := range added {
		noteFrom(t, h.message, string(line.Section)+": "+line.Text)
	}
	if edit.OnlyAdds() && edit.Summary == nil {
		return
	}
	card := chat.Text(t.T("assistant.too_late", words.Arg("Message", textutil.Clip(h.Text, 80))))
	if len(added) == 0 && !h.Noted { // a second go would repeat what was kept
		card.Buttons = noteButtons(t.View, h)
		if report.DraftOf(t.View, h.Days).State.Reviewable() {
			card.Buttons = append(card.Buttons, t.Button("assistant.retry", "", chat.Action{Name: "converse.retry", Target: h.ID}))
		}
	}
	t.Send(card)
}
