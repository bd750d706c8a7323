package faketerminal

import (
	"encoding/json"
	"fmt"
	"slices"

	"daybook/adapters/terminal"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/e2e/screen"
)

// origin is what a button or a form remembers, so that a stale copy still works.
type origin struct {
	Action  chat.Action
	Message chat.MessageID
	Channel work.ChannelID           `json:",omitempty"`
	Options map[string][]chat.Option `json:",omitempty"` // by field
}

func (o origin) String() string {
	text, _ := json.Marshal(o) // plain data cannot fail
	return string(text)
}

func (o origin) event(kind chat.Kind) chat.Event {
	return chat.Event{Kind: kind, Action: o.Action, Message: o.Message, Channel: o.Channel}
}

func seen(message terminal.Message, channel work.ChannelID) screen.Message {
	shown := screen.Message{
		ID: string(message.ID), Thread: string(message.Thread), Version: message.Version,
		Text: terminal.Text(message.Card), Links: terminal.Links(message.Card),
	}
	for _, button := range terminal.Buttons(message.Card) {
		payload := origin{Action: button.Action, Message: message.ID, Channel: channel}
		shown.Buttons = append(shown.Buttons, screen.Button{Label: button.Label, Payload: payload.String()})
		if button.URL != "" {
			shown.Links = append(shown.Links, button.URL)
		}
	}
	if message.File != nil {
		shown.File = &screen.File{Name: message.File.Name, Content: message.File.Content}
	}
	return shown
}

func acknowledged(reply chat.Reply, event chat.Event) screen.Ack {
	ack := screen.Ack{Toast: reply.Toast}
	if reply.Invalid != nil {
		ack.Invalid = reply.Invalid.Text
	}
	if reply.Form == nil {
		return ack
	}
	state := origin{reply.Form.Action, event.Message, event.Channel, map[string][]chat.Option{}}
	ack.Form = &screen.Form{Title: reply.Form.Title}
	for _, field := range reply.Form.Fields {
		shown := screen.Field{Name: field.Name, Label: field.Label, Value: field.Value}
		for _, option := range field.Options {
			if shown.Options = append(shown.Options, option.Label); option.Value == field.Value {
				shown.Value = option.Label
			}
		}
		state.Options[field.Name] = field.Options
		ack.Form.Fields = append(ack.Form.Fields, shown)
	}
	ack.Form.State = state.String()
	return ack
}

func tapped(button screen.Button) (chat.Event, error) {
	var from origin
	if err := json.Unmarshal([]byte(button.Payload), &from); err != nil || from.Action.Name == "" {
		return chat.Event{}, fmt.Errorf("the button %q sends nothing to the bot", button.Label)
	}
	return from.event(chat.Click), nil
}

func submitted(form screen.Form) (chat.Event, error) {
	var from origin
	if err := json.Unmarshal([]byte(form.State), &from); err != nil {
		return chat.Event{}, fmt.Errorf("the form %q was not opened here: %w", form.Title, err)
	}
	event := from.event(chat.Submitted)
	event.Values = chat.Values{}
	for _, field := range form.Fields {
		value := field.Value
		if options := from.Options[field.Name]; len(options) > 0 && value != "" {
			i := slices.IndexFunc(options, func(o chat.Option) bool { return o.Label == value })
			if i < 0 {
				return chat.Event{}, fmt.Errorf("the field %q has no option %q", field.Label, value)
			}
			value = options[i].Value
		}
		event.Values[field.Name] = value
	}
	return event, nil
}
