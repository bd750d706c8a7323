package slack

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	sdk "github.com/slack-go/slack"

	"daybook/bot/chat"
	"daybook/bot/work"
)

const (
	maxViewBlocks = 100
	maxViewBytes  = 240_000
	maxViewTitle  = 24
	maxOption     = 75
	maxOptions    = 100
)

// formState is kept in a modal's private_metadata, so that any process can handle the submit.
type formState struct {
	Action  chat.Action    `json:"action"`
	Message chat.MessageID `json:"message,omitempty"`
	Channel work.ChannelID `json:"channel,omitempty"`
	Home    bool           `json:"home,omitempty"`
	// Long holds the values too long for an option, which then carries "#index" instead of "=value".
	Long []string `json:"long,omitempty"`
}

// openForm is not paced: its trigger expires after three seconds.
func (p *Platform) openForm(ctx context.Context, form chat.Form, cause inbound) error {
	if _, err := p.api.OpenViewContext(ctx, cause.trigger, modal(form, cause)); err != nil {
		return fmt.Errorf("slack views.open: %w", err)
	}
	return nil
}

// publishHome shows as much of a card as a view holds, and always its buttons.
func (p *Platform) publishHome(ctx context.Context, person work.PersonID, card chat.Card) error {
	shown := chat.Split(card, func(part chat.Card) bool {
		blocks := render(part)
		return len(blocks) <= maxViewBlocks && len(encode(blocks)) <= maxViewBytes
	})[0]
	shown.Notes, shown.Buttons = card.Notes, card.Buttons
	view := sdk.HomeTabViewRequest{Type: sdk.VTHomeTab, Blocks: sdk.Blocks{BlockSet: render(shown)}}
	return p.callInSeries(ctx, "views.publish", func() error {
		_, err := p.api.PublishViewContext(ctx, sdk.PublishViewContextRequest{UserID: bare(person), View: view})
		return err
	})
}

func modal(form chat.Form, cause inbound) sdk.ModalViewRequest {
	intro := chat.Section{Text: form.Intro}
	if !short(form.Title, maxViewTitle) {
		intro.Heading = form.Title
	}
	blocks := render(chat.Card{Sections: []chat.Section{intro}})
	state := formState{Action: form.Action, Message: cause.Message, Channel: cause.Channel, Home: cause.fromHome}
	for _, field := range form.Fields {
		for _, input := range field.Spread(maxPlainText) {
			// A form that replaces another keeps what was typed there unless the action ids differ.
			block := sdk.NewInputBlock(input.Name, label(input.Label, maxLabel), nil, state.element(input, input.Name+":"+cause.trigger))
			block.Optional = true
			if !blank(input.Hint) {
				block.Hint = label(input.Hint, maxLabel)
			}
			blocks = append(blocks, block)
		}
	}
	view := sdk.ModalViewRequest{
		Type: sdk.VTModal, Title: label(form.Title, maxViewTitle), Submit: label(form.Submit, maxViewTitle),
		Blocks: sdk.Blocks{BlockSet: blocks}, PrivateMetadata: string(encode(state)),
	}
	if !blank(form.Back) {
		view.Close = label(form.Back, maxViewTitle)
	}
	return view
}

func (s *formState) element(field chat.Field, actionID string) sdk.BlockElement {
	if len(field.Options) == 0 {
		input := sdk.NewPlainTextInputBlockElement(nil, actionID)
		input.InitialValue, input.Multiline = field.Value, field.Multiline || strings.Contains(field.Value, "\n")
		return input
	}
	choice := sdk.NewOptionsSelectBlockElement(sdk.OptTypeStatic, nil, actionID)
	for _, option := range field.Options {
		value := "=" + option.Value
		if !short(value, maxOption) {
			value, s.Long = "#"+strconv.Itoa(len(s.Long)), append(s.Long, option.Value)
		}
		shown := sdk.NewOptionBlockObject(value, label(option.Label, maxOption), nil)
		choice.Options = append(choice.Options, shown)
		if option.Value == field.Value {
			choice.InitialOption = shown
		}
	}
	if len(choice.Options) > maxOptions {
		for group := range slices.Chunk(choice.Options, maxOptions) {
			choice.OptionGroups = append(choice.OptionGroups, sdk.NewOptionGroupBlockElement(label(group[0].Text.Text+" …", maxOption), group...))
		}
		choice.Options = nil
	}
	return choice
}

func (s *formState) chosen(value string) string {
	if index, long := strings.CutPrefix(value, "#"); long {
		if i, _ := strconv.Atoi(index); i >= 0 && i < len(s.Long) {
			return s.Long[i]
		}
	}
	return strings.TrimPrefix(value, "=")
}

type submittedView struct {
	Type     string
	Metadata string `json:"private_metadata"`
	Blocks   []struct {
		Type string
		ID   string `json:"block_id"`
	}
	State struct {
		Values map[string]map[string]struct { // by block, then action
			Value    string
			Selected *struct{ Value string } `json:"selected_option"`
		}
	}
}

func (v submittedView) submitted(in inbound) (inbound, error) {
	var state formState
	if err := json.Unmarshal([]byte(v.Metadata), &state); err != nil {
		return inbound{}, fmt.Errorf("private_metadata: %w", err)
	}
	values := chat.Values{}
	for _, block := range v.Blocks {
		if block.Type != "input" {
			continue
		}
		in.inputs, values[block.ID] = append(in.inputs, block.ID), ""
		for _, answer := range v.State.Values[block.ID] {
			values[block.ID] = answer.Value
			if answer.Selected != nil {
				values[block.ID] = state.chosen(answer.Selected.Value)
			}
		}
	}
	in.Kind, in.Values = chat.Submitted, chat.Gather(values)
	in.Action, in.Message, in.Channel, in.fromHome = state.Action, state.Message, state.Channel, state.Home
	return in, nil
}
