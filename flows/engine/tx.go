package engine

import (
	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/flows/words"
)

// Tx is a View within a step of that person's key, so it may also write.
type Tx struct {
	*View
	Step *bot.Step
}

// Tx returns the transaction of the person whose key the step has.
func (e *Engine) Tx(s *bot.Step) *Tx {
	return &Tx{e.ViewOf(s, work.PersonID(s.Key()), s.Now), s}
}

// ChangePerson edits the person's record, updates t.Me and the language, and runs Hooks.PersonChanged.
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

// Tell shows the person the message with that id, as a toast where possible.
func (t *Tx) Tell(id string, args ...words.Argument) { t.Step.Tell(t.T(id, args...)) }

// Send sends the person a card that no later step will change.
func (t *Tx) Send(card chat.Card) { t.Step.Send(bot.Message{Card: card}) }

// OnTx registers a task that is one step of a person's key.
func OnTx[A any](e *Engine, task bot.Task[A], step func(*Tx, A)) {
	task.Step(e.Bot, func(s *bot.Step, args A) { step(e.Tx(s), args) })
}

// ReplaceTapped changes the card that the person has just acted on.
func (t *Tx) ReplaceTapped(card chat.Card) {
	t.Step.Send(bot.Message{Name: t.Step.Event.Action.Card, Card: card})
}
