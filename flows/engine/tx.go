package engine

import (
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/flows/words"
	"daybook/store"
)

// View is the store as one person sees it, in their language.
type View struct {
	*Engine
	store.Reader
	words.Localizer
	Me  work.Member
	Key store.Key
	Now time.Time
}

// Tx is a reading within a step of that person's key, so it may also write.
type Tx struct {
	*View
	Step *bot.Step
}

func (e *Engine) ViewOf(r store.Reader, id work.PersonID, now time.Time) *View {
	me := e.Member(r, id)
	return &View{e, r, words.In(me.Settings.Language), me, store.Key(id), now}
}

func (e *Engine) Tx(s *bot.Step) *Tx {
	return &Tx{e.ViewOf(s, work.PersonID(s.Key()), s.Now), s}
}

func (e *Engine) Member(r store.Reader, id work.PersonID) work.Member {
	person, _ := work.People.Get(r, store.Key(id), "")
	person.ID = id
	return e.Roles(person)
}

// ChangePerson edits the person's record, and lets their language and the hooks follow.
func (t *Tx) ChangePerson(edit func(*work.Person)) {
	person, known := work.People.Get(t, t.Key, "")
	if known {
		t.FixSpan(t.Today()) // a new zone or new hours apply from the next day
	}
	person.ID = t.Me.ID
	edit(&person)
	work.People.Put(t.Step, "", person)
	was := t.Me
	t.Me = t.Roles(person)
	t.Localizer = words.In(t.Me.Settings.Language)
	for _, hook := range t.Hooks.PersonChanged {
		hook(t, was)
	}
}

func (t *Tx) Tell(sentence string, args ...words.Argument) { t.Step.Tell(t.T(sentence, args...)) }

func (t *Tx) Send(card chat.Card) { t.Step.Send(bot.Message{Card: card}) }

func (r *View) Button(sentence string, tone chat.Tone, action chat.Action) chat.Button {
	return chat.Button{Label: r.T(sentence), Tone: tone, Action: action}
}

func (r *View) Form(title string, action chat.Action, fields ...chat.Field) chat.Form {
	return chat.Form{Title: r.T(title), Action: action, Fields: fields, Submit: r.T("form.save"), Back: r.T("form.back")}
}

// OnTx registers a task that is one step of a person's key.
func OnTx[A any](e *Engine, task bot.Task[A], step func(*Tx, A)) {
	task.Step(e.Bot, func(s *bot.Step, args A) { step(e.Tx(s), args) })
}

// ReplaceTapped changes the card that the person has just acted on.
func (t *Tx) ReplaceTapped(card chat.Card) {
	t.Step.Send(bot.Message{Name: t.Step.Event.Action.Card, Card: card})
}
