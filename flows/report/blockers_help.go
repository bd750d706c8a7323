package report

import (
	"slices"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/flows/incident"
	"daybook/flows/words"
	"daybook/store"
)

type helper struct {
	Blocker string        `json:"blocker"`
	Person  work.PersonID `json:"person"`
}

// Subject implements bot.Personal.
func (h helper) Subject() work.PersonID { return h.Person }

func escalate(t *engine.Tx, id string) {
	b, found := blockers.Get(t, t.Key, id)
	if !found || b.Resolved || Unverified(t, t.Me.ID, b.Worded()) {
		return
	}
	var leads work.Names
	for _, team := range t.Me.Teams {
		if b.Audience.Includes(team.ID) {
			leads = append(leads, team.Lead...)
		}
	}
	known := t.Named(t, leads)
	if len(known) == 0 && len(leads) > 0 {
		incident.Raise(t.Step, incident.Incident{ID: "lead/" + leads[0], Kind: leadUnknown, Args: words.Args{words.Arg("Lead", leads[0])}})
	}
	others := slices.DeleteFunc(known, func(lead work.PersonID) bool { return lead == t.Me.ID })
	engine.Notify(t.Step, engine.Notice{Name: string(t.Me.ID) + id, Sentence: "blocker.old", Args: words.Args{words.Arg("Person", t.Me.Name), words.Arg("Blocker", b.Text)}, Day: b.Since, About: t.Me.ID}, others...)
}

func offerHelp(t *engine.Tx, a chat.Action) {
	owner := work.PersonID(a.Target)
	switch b, found := blockers.Get(t, store.Key(owner), a.Arg); {
	case !found || b.Resolved || !t.CanRead(b.Audience):
		t.Tell("blocker.gone")
	case owner == t.Me.ID:
		t.Send(chat.Text(t.T("blocker.own", words.Arg("Blocker", b.Text)), resolveButton(t.View, b)))
	default:
		helpTask.Now(t.Step, store.Key(owner), a.Arg+"/"+string(t.Me.ID), helper{a.Arg, t.Me.ID})
		t.Tell("blocker.offered", words.Arg("Person", t.Member(t, owner).Name))
	}
}

func recordHelper(t *engine.Tx, h helper) {
	b, found := blockers.Get(t, t.Key, h.Blocker)
	if !found || b.Resolved || slices.Contains(b.Helpers, h.Person) {
		return
	}
	b.Helpers = append(b.Helpers, h.Person)
	blockerChanged(t, b)
	engine.Notify(t.Step, engine.Notice{Name: h.Blocker + string(h.Person), Sentence: "blocker.can_help", Args: words.Args{words.Arg("Person", t.Member(t, h.Person).Name), words.Arg("Blocker", b.Text)}, About: h.Person}, t.Me.ID)
}

func withoutHelper(person store.Key, b *Blocker) bool {
	before := len(b.Helpers)
	b.Helpers = slices.DeleteFunc(b.Helpers, func(helper work.PersonID) bool { return helper == work.PersonID(person) })
	return len(b.Helpers) < before
}
