package flows

import (
	"slices"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/words"
	"daybook/store"
)

var noticeTask = bot.NewTask[notice]("notice", bot.SendsMessage)

// A notice is one sentence for someone else, worded in their language when it arrives.
type notice struct {
	Name     string       `json:"name"`
	Sentence string       `json:"sentence"`
	Args     words.Args   `json:"args,omitempty"`
	Day      workday.Date `json:"day,omitempty"`
	// Urgent notices do not wait for the reader's working hours.
	Urgent bool `json:"urgent,omitempty"`
}

func (f *Flows) registerNotices() {
	onTurn(f, noticeTask, func(t *turn, n notice) {
		if !n.Urgent && !t.atWork(t.now) {
			noticeTask.At(t.step, t.key, n.Name, t.nextAtWork(t.now), n)
			return
		}
		if n.Day != "" {
			n.Args = append(slices.Clip(n.Args), words.Arg("Day", t.Date(n.Day)))
		}
		t.send(chat.Text(t.T(n.Sentence, n.Args...)))
	})
}

func notify(s *bot.Step, n notice, people ...work.PersonID) {
	for _, id := range people {
		noticeTask.Now(s, store.Key(id), n.Name, n)
	}
}
