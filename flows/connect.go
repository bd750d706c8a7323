package flows

import (
	"context"
	"slices"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/vault"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/words"
	"daybook/store"
)

// Connections are what people's own sources need. With no Vault only chat can be turned on.
type Connections struct {
	Vault       *vault.Vault
	DeviceFlows map[string]vault.DeviceFlow // by platform
	Calendars   CalendarReader
}

// CalendarReader reads the calendar at an address, and returns the working hours that it states, if any.
type CalendarReader interface {
	Hours(ctx context.Context, address string, now time.Time) (*workday.Hours, error)
}

// connections holds, under an empty id, what a person's upkeep has found.
var connections = store.Declare[connection]("connections", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

type connection struct {
	// Hours are those last taken from their calendar.
	Hours  *workday.Hours `json:"hours,omitempty"`
	Lapsed []work.Consent `json:"lapsed,omitempty"`
}

func (f *Flows) registerConnect() {
	f.onCommand("connect 连接 連接", func(t *turn, _ string) { t.showConnections() })
	f.onAction("connect.show", func(t *turn, _ chat.Action) { t.showConnections() })
	f.onAction("connect.chat", func(t *turn, _ chat.Action) {
		t.consentTo(work.ChatConsent)
		t.catchUpOnChat()
		t.showConnections()
	})
	f.onAction("connect.off", func(t *turn, a chat.Action) {
		t.disconnect(work.Consent(a.Target))
		t.step.Toast(t.T("connect.turned_off"))
		t.showConnections()
	})
	f.registerGrants()
	f.registerCalendarAddress()
	f.registerUpkeep()
	f.registerChatLog()
}

func (r *reading) consents(consent work.Consent) bool {
	return slices.Contains(r.me.Connected, consent)
}

func (t *turn) consentTo(consent work.Consent) {
	if !t.consents(consent) {
		t.change(func(p *work.Person) { p.Connected = append(p.Connected, consent) })
	}
	if !upkeepTask.Pending(t, t.key, "") {
		t.planUpkeep()
	}
}

func (r *reading) connection() connection {
	c, _ := connections.Get(r, r.key, "")
	return c
}

func (t *turn) showConnections() {
	if t.writesReports() {
		t.step.Repost(t.connectMessage())
	}
}

func (r *reading) connectMessage() bot.Message {
	card := chat.Card{Title: r.T("connect.title"), Notes: []string{r.T("connect.no_model")}}
	if r.Drafter.Model != nil || r.Model != nil {
		card.Notes = []string{r.T("connect.model")}
	}
	for _, consent := range []work.Consent{work.ChatConsent, work.CalendarConsent, work.DocumentsConsent} {
		name, buttons := string(consent), r.switches(consent)
		state, text := "connect.off", r.T("connect."+name+"_reads")
		switch {
		case slices.Contains(r.connection().Lapsed, consent):
			state = "connect.lapsed"
		case r.consents(consent):
			state = "connect.on"
		case len(buttons) == 0:
			text = r.T("connect." + name + "_unavailable")
		}
		if r.consents(consent) {
			buttons = append(buttons, r.button("connect."+name+"_off", chat.Warning, chat.Action{Name: "connect.off", Target: name}))
		}
		card.Sections = append(card.Sections, chat.Section{Heading: r.T(state, words.Arg("Source", r.T("connect."+name))), Text: text})
		card.Buttons = append(card.Buttons, buttons...)
	}
	return bot.Message{Name: "connect", Card: card}
}

// switches are the ways in which the person can still turn something on.
func (r *reading) switches(consent work.Consent) (buttons []chat.Button) {
	if consent == work.ChatConsent {
		if !r.consents(consent) && len(chatChannels(r.me)) > 0 {
			buttons = append(buttons, r.button("connect.chat_on", "", chat.Action{Name: "connect.chat"}))
		}
		return buttons
	}
	if r.deviceFlow() != nil && (!vault.Has(r, r.key, vault.Grant(consent)) || slices.Contains(r.connection().Lapsed, consent)) {
		buttons = append(buttons, r.grantButton(consent))
	}
	if consent == work.CalendarConsent && r.Connections.Calendars != nil {
		buttons = append(buttons, r.addressButton())
	}
	return buttons
}
