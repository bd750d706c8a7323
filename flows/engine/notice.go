package engine

import (
	"slices"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/words"
	"daybook/store"
)

var NoticeTask = bot.NewTask[Notice]("notice", bot.SendsMessage)

// Notice is one sentence for someone else, worded in their language when it arrives.
type Notice struct {
	Name     string       `json:"name"`
	Sentence string       `json:"sentence"`
	Args     words.Args   `json:"args,omitempty"`
	Day      workday.Date `json:"day,omitempty"`
	// Urgent notices do not wait for the reader's working hours.
	Urgent bool `json:"urgent,omitempty"`
}

func (t *Tx) deliverNotice(n Notice) {
	if !n.Urgent && !t.AtWork(t.Now) {
		NoticeTask.At(t.Step, t.Key, n.Name, t.NextAtWork(t.Now), n)
		return
	}
	if n.Day != "" {
		n.Args = append(slices.Clip(n.Args), words.Arg("Day", t.Date(n.Day)))
	}
	t.Send(chat.Text(t.T(n.Sentence, n.Args...)))
}

func Notify(s *bot.Step, n Notice, people ...work.PersonID) {
	for _, id := range people {
		NoticeTask.Now(s, store.Key(id), n.Name, n)
	}
}
