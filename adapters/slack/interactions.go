package slack

import (
	"encoding/json"
	"strings"

	"daybook/bot/chat"
)

// decode reads a payload by its Socket Mode type. One that cannot be read is
// acknowledged all the same, since a redelivery would be no clearer.
func (p *Platform) decode(kind string, payload json.RawMessage) (in inbound) {
	var err error
	switch kind {
	case "slash_commands":
		in, err = decodeAs(payload, func(c command) (inbound, error) { return p.fromCommand(c), nil })
	case "interactive":
		in, err = decodeAs(payload, fromInteraction)
	case "events_api":
		in, err = decodeAs(payload, p.fromCallback)
	}
	if err != nil {
		p.log.Warn("unreadable payload", "type", kind, "error", err)
		return inbound{}
	}
	return in
}

func decodeAs[T, R any](payload []byte, convert func(T) (R, error)) (result R, err error) {
	var value T
	if err := json.Unmarshal(payload, &value); err != nil {
		return result, err
	}
	return convert(value)
}

type command struct {
	Command     string `json:"command"`
	Text        string `json:"text"`
	User        string `json:"user_id"`
	Channel     string `json:"channel_id"`
	ChannelName string `json:"channel_name"`
	Trigger     string `json:"trigger_id"`
}

func (p *Platform) fromCommand(c command) inbound {
	if c.Command == "" || c.User == "" {
		return inbound{}
	}
	in := newTriggered(c.User, c.Trigger)
	in.Kind, in.CanToast = chat.Message, true
	in.Text = strings.TrimSpace(c.Command + " " + p.unescape(c.Text))
	if isChannel(c.Channel, c.ChannelName) {
		in.Channel = channelID(c.Channel)
	}
	return in
}

// newTriggered starts the event of a command or an interaction. Its trigger is unique, and serves as its id.
func newTriggered(user, trigger string) inbound {
	in := inbound{Event: chat.Event{From: personID(user)}, trigger: trigger}
	if trigger != "" {
		in.ID = prefix + trigger
	}
	return in
}

// isChannel tells a channel from a DM and a group DM.
func isChannel(id, name string) bool {
	return id != "" && id[0] != 'D' && !strings.HasPrefix(name, "mpdm-")
}

type interaction struct {
	Type      string
	Trigger   string `json:"trigger_id"`
	User      struct{ ID string }
	Channel   struct{ Name string }
	Container struct {
		Channel string `json:"channel_id"`
		Message string `json:"message_ts"`
	}
	Actions []struct{ Value string }
	View    submittedView
}

func fromInteraction(i interaction) (inbound, error) {
	in := newTriggered(i.User.ID, i.Trigger)
	switch {
	case i.Type == "view_submission":
		return i.View.submitted(in)
	case i.Type != "block_actions", len(i.Actions) == 0, i.Actions[0].Value == "": // such as a link button
		return inbound{}, nil
	}
	in.Kind, in.fromHome = chat.Click, i.View.Type == "home"
	if i.Container.Message != "" {
		in.Message = messageID(i.Container.Channel, i.Container.Message)
	}
	if isChannel(i.Container.Channel, i.Channel.Name) {
		in.Channel = channelID(i.Container.Channel)
	}
	err := json.Unmarshal([]byte(i.Actions[0].Value), &in.Action)
	return in, err
}
