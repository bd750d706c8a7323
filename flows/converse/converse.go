// Package converse hands free text to the assistant, one message at a time, and carries out what it decides.
package converse

import (
	"context"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/converse/assistant"
	"daybook/flows/engine"
	"daybook/flows/report"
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

// A message is what a person wrote, with the draft that they saw at the time.
type message struct {
	Text     string    `json:"text"`
	At       time.Time `json:"at"`
	Masked   bool      `json:"masked,omitempty"`
	Attached bool      `json:"attached,omitempty"`
	// Note marks a plain note, which is queued only to keep the messages in order.
	Note bool `json:"note,omitempty"`

	Days     workday.Days `json:"days,omitzero"` // zero if no draft was in review
	Revision int          `json:"revision,omitempty"`
	Shown    []int        `json:"shown,omitempty"` // the lines' ids, in the card's order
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
		finishMessage(e.Tx(s), id, assistant.Outcome{End: assistant.ToolFailed})
	})
	registerReplies(e)
	e.Hooks.EditUndone = append(e.Hooks.EditUndone, func(t *engine.Tx, message string) {
		if h, found := handledMessages.Get(t, t.Key, message); found {
			t.Send(chat.Text(t.T("assistant.undone"), noteButtons(t.View, h)...))
		}
	})
}

// Enqueue queues a message for the assistant. It returns false if the caller should keep it as a note instead.
func Enqueue(t *engine.Tx, text string) bool {
	if t.Model == nil {
		return false
	}
	m := message{Text: text, At: t.Now, Masked: t.Step.Masked, Attached: t.Step.Event.Attached}
	if sent := t.Step.Event.At; !sent.IsZero() && sent.Before(m.At) {
		m.At = sent
	}
	// Ignore an earlier day's expired draft, or today's work would be added to it.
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
	scheduleNext(t)
}

// scheduleNext starts the job of the oldest waiting message, unless it has one.
func scheduleNext(t *engine.Tx) {
	if id, waiting := oldestMessage(t.View); waiting && !converseTask.Pending(t, t.Key, id) {
		converseTask.Now(t.Step, t.Key, id, id)
	}
}

func oldestMessage(v *engine.View) (string, bool) {
	for id := range inbox.Scan(v, v.Key, store.Range{}) {
		return id, true
	}
	return "", false
}

func situationOf(v *engine.View, m message) assistant.Situation {
	s := assistant.Situation{Message: m.Text, Language: v.Language, Today: v.DayOf(m.At), Role: assistant.Reader, Memory: recallConversation(v, m).Memory}
	if v.Me.Reports {
		s.Role = assistant.Writer
	}
	if m.Days.First != "" {
		s.Draft = &assistant.Draft{Content: report.DraftOf(v, m.Days).Content, Layout: v.Me.Layout(), Shown: m.Shown}
	}
	return s
}

// recallConversation starts afresh with each day and each draft.
func recallConversation(v *engine.View, m message) conversation {
	if c, _ := conversations.Get(v, v.Key, ""); c.Day == v.Today() && c.Days == m.Days {
		return c
	}
	return conversation{Day: v.Today(), Days: m.Days}
}

func handleMessage(ctx context.Context, j engine.Job, id string) error {
	var m message
	var s assistant.Situation
	err := j.Read(ctx, func(v *engine.View) {
		if found, waiting := inbox.Get(v, v.Key, id); waiting {
			m, s = found, situationOf(v, found)
		}
	})
	if err != nil {
		return err
	}
	s.Search = func(ctx context.Context, q assistant.Query) (page assistant.Page, err error) {
		err = j.Read(ctx, func(v *engine.View) { page = findLines(v, q) })
		return page, err
	}
	outcome := assistant.Outcome{End: assistant.Finished}
	if j.Model != nil && !m.Note {
		outcome = assistant.Assistant{Model: j.Model, Prompts: j.Prompts}.Handle(ctx, s)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return j.Finish(ctx, func(t *engine.Tx) { finishMessage(t, id, outcome) })
}
