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

var noticeTask = bot.NewTask[Notice]("notice", bot.SendsMessage)

// Notice is a short text for someone else, put into their language when it arrives.
type Notice struct {
	Name     string       `json:"name"`     // a later notice of this name replaces one that is still waiting
	Sentence string       `json:"sentence"` // the message id in package words
	Args     words.Args   `json:"args,omitempty"`
	Day      workday.Date `json:"day,omitempty"`
	// About is the person whom it names, if that is not its reader.
	About work.PersonID `json:"about,omitempty"`
	// Urgent notices do not wait for the reader's working hours.
	Urgent bool `json:"urgent,omitempty"`
}

func (t *Tx) deliverNotice(n Notice) {
	if !n.Urgent && !t.AtWork(t.Now) {
		noticeTask.At(t.Step, t.Key, n.Name, t.NextAtWork(t.Now), n)
		return
	}
	if n.Day != "" {
		n.Args = append(slices.Clip(n.Args), words.Arg("Day", t.Date(n.Day)))
	}
	t.Send(chat.Text(t.T(n.Sentence, n.Args...)))
}

// Subject implements bot.Personal.
func (n Notice) Subject() work.PersonID { return n.About }

// CancelNotice takes back a notice to the person that has not gone out.
func (t *Tx) CancelNotice(name string) { noticeTask.Cancel(t.Step, t.Key, name) }

// Notify sends a notice to each of the people, from a step of any key.
func Notify(s *bot.Step, n Notice, people ...work.PersonID) {
	for _, id := range people {
		noticeTask.Now(s, store.Key(id), n.Name, n)
	}
}
