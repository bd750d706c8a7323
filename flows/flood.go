package flows

import (
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/flows/engine"
	"daybook/flows/words"
	"daybook/store"
)

// A person may send floodBurst messages and taps at any speed, and earns one back each floodPace.
const (
	floodBurst = 1000
	floodPace  = 10 * time.Second
	// floodRest is how long they must stay quiet before they are warned again.
	floodRest = 5 * time.Minute
)

// allowances holds what each person has used. It is in the store, so it holds across restarts and replicas.
var allowances = store.Declare[allowance]("allowances", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

type allowance struct {
	// Refilled is when they will have the whole burst again.
	Refilled time.Time `json:"whole"`
	Told     bool      `json:"told,omitempty"` // they have been warned
}

// flooded drops the messages and taps of a person who has used up their allowance, and says so once.
func flooded(e *engine.Engine, s *bot.Step) bool {
	kind := s.Event.Kind
	if kind != chat.Message && kind != chat.Click && kind != chat.Submitted {
		return false
	}
	a, _ := allowances.Get(s, s.Key(), "")
	a.Refilled = engine.Latest(a.Refilled, s.Now).Add(floodPace)
	if left := floodBurst*floodPace - a.Refilled.Sub(s.Now); left >= 0 {
		a.Told = a.Told && left < floodRest-floodPace
		allowances.Put(s, "", a)
		return false
	}
	slowed := words.Args{words.Arg("Seconds", int(floodPace/time.Second)), words.Arg("Minutes", int(floodRest/time.Minute))}
	switch {
	case kind == chat.Submitted: // the form stays open, with what was typed
		s.Refuse("", e.Tx(s).T("flood.slowed", slowed...))
	case !a.Told:
		t := e.Tx(s)
		t.Send(chat.Text(t.T("flood.slowed", slowed...)))
		allowances.Put(s, "", allowance{Refilled: a.Refilled.Add(-floodPace), Told: true})
	}
	s.Ignore()
	return true
}
