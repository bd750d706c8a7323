package converse

import (
	"context"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/workday"
	"daybook/flows/converse/assistant"
	"daybook/flows/engine"
	"daybook/flows/phrase"
	"daybook/flows/report"
	"daybook/flows/routine"
	"daybook/flows/settings"
	"daybook/flows/words"
	"daybook/store"
)

// handledMessages holds messages that were taken for requests, while the buttons of their replies work.
var handledMessages = store.Declare[handled]("handled", store.Policy{Owner: store.Person, Keep: engine.KeepRecent, Age: store.StampID, Erase: store.Deleted})

type handled struct {
	message
	ID    string        `json:"id"`
	Leave *workday.Days `json:"leave,omitempty"` // proposed, and not yet decided
	Noted bool          `json:"noted,omitempty"`
}

func registerReplies(e *engine.Engine) {
	onHandled(e, "converse.note", func(t *engine.Tx, h *handled) {
		if !h.Noted {
			h.Noted, h.Leave = true, nil
			t.ReplaceTapped(chat.Text(t.T("assistant.noted", words.Arg("Message", textutil.Clip(h.Text, 80)))))
			noteFrom(t, h.message, h.Text)
		}
	})
	onHandled(e, "converse.retry", func(t *engine.Tx, h *handled) {
		if d := report.DraftOf(t.View, h.Days); h.Revision != d.Revision && !h.Noted {
			h.Revision = d.Revision
			t.ReplaceTapped(chat.Text(t.T("assistant.retrying")))
			enqueueMessage(t, h.message)
		}
	})
	onHandled(e, "converse.leave", func(t *engine.Tx, h *handled) {
		if days := h.Leave; days != nil {
			h.Leave = nil
			t.ReplaceTapped(chat.Text(t.T("assistant.leave_confirmed", words.Arg("Days", t.Days(*days)))))
			routine.TakeLeave(t, *days)
		}
	})
	onHandled(e, "converse.stay", func(t *engine.Tx, h *handled) {
		if h.Leave != nil {
			h.Leave = nil
			t.ReplaceTapped(chat.Text(t.T("assistant.leave_dropped")))
		}
	})
	e.OnAction("converse.more", func(t *engine.Tx, a chat.Action) {
		q := assistant.Query{Words: a.Arg, Skip: a.Revision}
		if a.Target != "" {
			q.Days = workday.ParseDays(a.Target)
		}
		answerTask.Now(t.Step, t.Key, a.Card, q)
	})
	engine.OnJob(e, answerTask, bot.Interactive, func(ctx context.Context, j engine.Job, q assistant.Query) error {
		return j.Answer(ctx, func(v *engine.View) chat.Card { return answerCard(v, findLines(v, q)) })
	})
}

// onHandled registers a button on the reply to a message.
func onHandled(e *engine.Engine, name string, act func(*engine.Tx, *handled)) {
	e.OnAction(name, func(t *engine.Tx, a chat.Action) {
		h, found := handledMessages.Get(t, t.Key, a.Target)
		if !found {
			t.Tell("access.old_button")
			return
		}
		act(t, &h)
		handledMessages.Put(t.Step, a.Target, h)
	})
}

func keepHandled(t *engine.Tx, h handled) handled {
	h.ID = t.Step.NextID(string(handledMessages), t.Now)
	handledMessages.Put(t.Step, h.ID, h)
	return h
}

// noteButtons are on every reply, in case the model took a note for a request.
func noteButtons(v *engine.View, h handled) []chat.Button {
	if h.Noted || !v.Me.Reports {
		return nil
	}
	return []chat.Button{v.Button("assistant.keep_note", "", chat.Action{Name: "converse.note", Target: h.ID})}
}

func sendReply(t *engine.Tx, h handled, outcome assistant.Outcome) {
	send := func(card chat.Card) {
		card.Buttons = append(card.Buttons, noteButtons(t.View, h)...)
		t.Send(card)
	}
	if outcome.Unclear != nil {
		send(chat.Text(phrase.Explain(outcome.Unclear, t.Localizer)))
	}
	if page := outcome.Now.Answer; page != nil {
		send(answerCard(t.View, *page))
	}
	if preference := outcome.Now.Preference; preference != "" {
		send(settings.SavePreference(t, preference))
	}
	if days := outcome.AfterTap.Leave; days != nil {
		send(chat.Card{
			Title: t.T("assistant.leave"), Subtitle: t.T("schedule.preview"), Tone: chat.Active, Sections: []chat.Section{{Text: t.Days(*days)}},
			Buttons: []chat.Button{
				t.Button("button.confirm", chat.Active, chat.Action{Name: "converse.leave", Target: h.ID}),
				t.Button("button.cancel", "", chat.Action{Name: "converse.stay", Target: h.ID}),
			},
		})
	}
	if requests := outcome.AfterTap.Schedules; len(requests) > 0 {
		send(chat.Text(t.T("assistant.schedule")))
		for _, request := range requests {
			settings.RequestSchedule(t, settings.ScheduleRequest(request))
		}
	}
}
