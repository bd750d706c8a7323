package flows

import (
	"context"
	"strconv"
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/assistant"
	"daybook/flows/phrase"
	"daybook/flows/words"
	"daybook/store"
)

// answerTask shows a further page of an answer.
var answerTask = bot.NewTask[assistant.Query]("converse.answer", bot.SendsMessage)

// handledRemarks holds messages that were taken for requests, while the buttons of their replies work.
var handledRemarks = store.Declare[handled]("handled", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

type handled struct {
	remark
	ID    string        `json:"id"`
	Leave *workday.Days `json:"leave,omitempty"` // proposed, and not yet decided
	Noted bool          `json:"noted,omitempty"`
}

func (f *Flows) registerReplies() {
	f.onHandled("converse.note", func(t *turn, h *handled) {
		if !h.Noted {
			h.Noted, h.Leave = true, nil
			t.replaceTapped(chat.Text(t.T("assistant.noted", words.Arg("Message", textutil.Clip(h.Text, 80)))))
			t.noteFrom(h.remark, h.Text)
		}
	})
	f.onHandled("converse.retry", func(t *turn, h *handled) {
		if d := t.draft(h.Days); h.Revision != d.Revision && !h.Noted {
			h.Revision = d.Revision
			t.replaceTapped(chat.Text(t.T("assistant.retrying")))
			t.enqueueRemark(h.remark)
		}
	})
	f.onHandled("converse.leave", func(t *turn, h *handled) {
		if days := h.Leave; days != nil {
			h.Leave = nil
			t.replaceTapped(chat.Text(t.T("assistant.leave_confirmed", words.Arg("Days", t.Days(*days)))))
			t.takeLeave(*days)
		}
	})
	f.onHandled("converse.stay", func(t *turn, h *handled) {
		if h.Leave != nil {
			h.Leave = nil
			t.replaceTapped(chat.Text(t.T("assistant.leave_dropped")))
		}
	})
	f.onAction("converse.more", func(t *turn, a chat.Action) {
		q := assistant.Query{Words: a.Arg, Skip: a.Revision}
		if a.Target != "" {
			q.Days = workday.ParseDays(a.Target)
		}
		answerTask.Now(t.step, t.key, a.Card, q)
	})
	onErrand(f, answerTask, bot.Interactive, func(e errand, ctx context.Context, q assistant.Query) error {
		return e.answer(ctx, func(r *reading) chat.Card { return r.answerCard(r.find(q)) })
	})
}

// onHandled registers a button on the reply to a message.
func (f *Flows) onHandled(name string, act func(*turn, *handled)) {
	f.onAction(name, func(t *turn, a chat.Action) {
		h, found := handledRemarks.Get(t, t.key, a.Target)
		if !found {
			t.tell("access.old_button")
			return
		}
		act(t, &h)
		handledRemarks.Put(t.step, a.Target, h)
	})
}

func (t *turn) keepHandled(h handled) handled {
	handledRemarks.Clear(t.step, store.Range{To: store.Stamp(t.now.AddDate(0, 0, -lateDays))})
	h.ID = t.step.NextID(string(handledRemarks), t.now)
	handledRemarks.Put(t.step, h.ID, h)
	return h
}

// noteButtons are on every reply, in case the model took a note for a request.
func (r *reading) noteButtons(h handled) []chat.Button {
	if h.Noted || !r.reports() {
		return nil
	}
	return []chat.Button{r.button("assistant.keep_note", "", chat.Action{Name: "converse.note", Target: h.ID})}
}

func (t *turn) reply(h handled, outcome assistant.Outcome) {
	send := func(card chat.Card) {
		card.Buttons = append(card.Buttons, t.noteButtons(h)...)
		t.send(card)
	}
	if outcome.Unclear != nil {
		send(chat.Text(phrase.Explain(outcome.Unclear, t.Localizer)))
	}
	if page := outcome.Now.Answer; page != nil {
		send(t.answerCard(*page))
	}
	if preference := outcome.Now.Preference; preference != "" {
		send(t.prefer(preference))
	}
	if days := outcome.AfterTap.Leave; days != nil {
		send(chat.Card{
			Title: t.T("assistant.leave"), Subtitle: t.T("schedule.preview"), Tone: chat.Active, Sections: []chat.Section{{Text: t.Days(*days)}},
			Buttons: []chat.Button{
				t.button("button.confirm", chat.Active, chat.Action{Name: "converse.leave", Target: h.ID}),
				t.button("button.cancel", "", chat.Action{Name: "converse.stay", Target: h.ID}),
			},
		})
	}
	if wishes := outcome.AfterTap.Schedules; len(wishes) > 0 {
		send(chat.Text(t.T("assistant.schedule")))
		for _, wish := range wishes {
			t.wishSchedule(scheduleWish(wish))
		}
	}
}

func (r *reading) find(q assistant.Query) assistant.Page {
	var ids store.Range
	if q.Days.First != "" {
		ids = within(q.Days)
	}
	ids.Reverse = true
	return assistant.Find(work.Reports.Scan(r, r.key, ids), q)
}

// answerCard is made by code from confirmed lines. Its subtitle shows how the question was understood.
func (r *reading) answerCard(page assistant.Page) chat.Card {
	more := chat.Action{Name: "converse.more", Arg: page.Words, Revision: page.Skip + len(page.Rows)}
	scope := r.T("assistant.all_time")
	if page.Days.First != "" {
		scope, more.Target = r.Days(page.Days), page.Days.String()
	}
	card := chat.Card{Title: r.T("history.title"), Subtitle: strings.TrimPrefix(page.Words+" · "+scope, " · ")}
	for i, row := range page.Rows {
		if i == 0 || row.Days != page.Rows[i-1].Days {
			card.Sections = append(card.Sections, chat.Section{Heading: r.Days(row.Days)})
		}
		p, section := r.page(row.Evidence), &card.Sections[len(card.Sections)-1]
		item := p.item(row.Line)
		if row.Line.Section != work.Done {
			item.Lead = strings.TrimSpace(p.title(work.Heading{Section: row.Line.Section}) + " " + item.Lead)
		}
		section.Items = append(section.Items, item)
	}
	switch {
	case len(page.Rows) == 0:
		card.Sections = []chat.Section{{Text: r.T("history.no_match")}}
	case len(page.Rows) < page.Total:
		card.Notes = []string{r.T("assistant.partial", words.Arg("From", strconv.Itoa(page.Skip+1)), words.Arg("To", strconv.Itoa(more.Revision)), words.Arg("Total", page.Total))}
	}
	if page.Next() != nil {
		card.Buttons = []chat.Button{r.button("button.older", "", more)}
	}
	return card
}
