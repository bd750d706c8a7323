// Package connect lets a person turn their own sources on and off, and keeps their credentials working.
package connect

import (
	"slices"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/vault"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/chatlog"
	"daybook/flows/engine"
	"daybook/flows/words"
	"daybook/store"
)

// connections holds, under an empty id, what a person's upkeep has found.
var connections = store.Declare[connection]("connections", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

type connection struct {
	// Hours are those last taken from their calendar.
	Hours  *workday.Hours `json:"hours,omitempty"`
	Lapsed []work.Consent `json:"lapsed,omitempty"` // their grants have expired
}

// Register adds the subject to the engine.
func Register(e *engine.Engine) {
	e.OnCommand("connect 连接 連接", func(t *engine.Tx, _ string) { showConnections(t) })
	e.OnAction("connect.show", func(t *engine.Tx, _ chat.Action) { showConnections(t) })
	e.OnAction("connect.chat", func(t *engine.Tx, _ chat.Action) {
		consentTo(t, work.ChatConsent)
		chatlog.Backfill(t)
		showConnections(t)
	})
	e.OnAction("connect.off", func(t *engine.Tx, a chat.Action) {
		disconnect(t, work.Consent(a.Target))
		t.Step.Toast(t.T("connect.turned_off"))
		showConnections(t)
	})
	engine.OnJob(e, purgeTask, bot.Scheduled, purge)
	registerGrants(e)
	registerCalendarAddress(e)
	registerUpkeep(e)
}

func consents(v *engine.View, consent work.Consent) bool {
	return slices.Contains(v.Me.Connected, consent)
}

func consentTo(t *engine.Tx, consent work.Consent) {
	if !consents(t.View, consent) {
		t.ChangePerson(func(p *work.Person) { p.Connected = append(p.Connected, consent) })
	}
	if !upkeepTask.Pending(t, t.Key, "") {
		scheduleUpkeep(t)
	}
}

func connectionOf(v *engine.View) connection {
	c, _ := connections.Get(v, v.Key, "")
	return c
}

func showConnections(t *engine.Tx) {
	if t.WritesReports() {
		t.Step.Repost(connectMessage(t.View))
	}
}

func connectMessage(v *engine.View) bot.Message {
	card := chat.Card{Title: v.T("connect.title"), Notes: []string{v.T("connect.no_model")}}
	if v.Drafter.Model != nil || v.Model != nil {
		card.Notes = []string{v.T("connect.model")}
	}
	for _, consent := range []work.Consent{work.ChatConsent, work.CalendarConsent, work.DocumentsConsent} {
		name, buttons := string(consent), connectButtons(v, consent)
		state, text := "connect.off", v.T("connect."+name+"_reads")
		switch {
		case slices.Contains(connectionOf(v).Lapsed, consent):
			state = "connect.lapsed"
		case consents(v, consent):
			state = "connect.on"
		case len(buttons) == 0:
			text = v.T("connect." + name + "_unavailable")
		}
		if consents(v, consent) {
			buttons = append(buttons, v.Button("connect."+name+"_off", chat.Warning, chat.Action{Name: "connect.off", Target: name}))
		}
		card.Sections = append(card.Sections, chat.Section{Heading: v.T(state, words.Arg("Source", v.T("connect."+name))), Text: text})
		card.Buttons = append(card.Buttons, buttons...)
	}
	return bot.Message{Name: "connect", Card: card}
}

// connectButtons are the ways in which the person can still turn a source on.
func connectButtons(v *engine.View, consent work.Consent) (buttons []chat.Button) {
	if consent == work.ChatConsent {
		if !consents(v, consent) && len(chatlog.Channels(v.Me)) > 0 {
			buttons = append(buttons, v.Button("connect.chat_on", "", chat.Action{Name: "connect.chat"}))
		}
		return buttons
	}
	if deviceFlow(v) != nil && (!vault.Has(v, v.Key, vault.Grant(consent)) || slices.Contains(connectionOf(v).Lapsed, consent)) {
		buttons = append(buttons, grantButton(v, consent))
	}
	if consent == work.CalendarConsent && v.Connections.Calendars != nil {
		buttons = append(buttons, addressButton(v))
	}
	return buttons
}
