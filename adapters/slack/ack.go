package slack

import (
	"context"
	"encoding/json"
	"slices"

	sdk "github.com/slack-go/slack"

	"daybook/adapters/internal/lanes"
	"daybook/bot/chat"
	"daybook/bot/textutil"
)

const (
	maxAck   = 19 << 10 // Socket Mode drops an ack of 20 KiB
	maxToast = 2_800    // fits in maxAck even if every character is escaped
)

// An inbound is an event and the details needed to answer it. One without a Kind is only acknowledged.
type inbound struct {
	chat.Event
	trigger   string   // opens a form, once
	fromHome  bool     // it began on the App Home
	inputs    []string // a submitted form's blocks
	challenge string   // Slack is checking the request URL
}

// ackPayload is the body of an acknowledgement.
type ackPayload struct {
	Challenge string `json:"challenge,omitempty"`

	ResponseType string      `json:"response_type,omitempty"`
	Text         string      `json:"text,omitempty"`
	Blocks       []sdk.Block `json:"blocks,omitempty"`

	ResponseAction string                `json:"response_action,omitempty"`
	Errors         map[string]string     `json:"errors,omitempty"`
	View           *sdk.ModalViewRequest `json:"view,omitempty"`
}

// handleAndAck has the event handled, acknowledges it, and then shows any form or home.
// If the handler fails it reports false and acknowledges nothing.
func (p *Platform) handleAndAck(ctx context.Context, s *session, in inbound, ack func(payload []byte) error) bool {
	var reply chat.Reply
	if in.Kind != "" {
		var err error
		reply, err = s.handle(ctx, in.Event)
		if err != nil {
			p.log.ErrorContext(ctx, "event not acknowledged", "kind", in.Kind, "error", err)
			return false
		}
	}
	payload, formShown := acknowledgement(in, reply)
	// Queue the follow-up first, so that a Settle called after the ack waits for it.
	if queue, show := p.followUp(s, in, reply, formShown); show != nil {
		acked := make(chan struct{})
		defer close(acked)
		queued := queue.Add(string(in.From), 0, func() {
			<-acked
			if err := show(); err != nil && s.ctx.Err() == nil {
				p.log.Warn("form or home not shown", "error", err)
			}
		})
		if !queued {
			p.log.Warn("too many forms and homes are waiting; dropping one")
		}
	}
	if err := ack(payload); err != nil && ctx.Err() == nil {
		p.log.WarnContext(ctx, "acknowledgement lost", "kind", in.Kind, "error", err)
	}
	return true
}

// acknowledgement returns the part of a reply that fits in the ack, and whether a form is then open.
func acknowledgement(in inbound, reply chat.Reply) (payload []byte, formShown bool) {
	switch {
	case in.challenge != "":
		return encode(ackPayload{Challenge: in.challenge}), false
	case in.CanToast && reply.Toast != "":
		toast := chat.Text(textutil.Clip(reply.Toast, maxToast))
		return encode(ackPayload{ResponseType: "ephemeral", Text: fallback(toast), Blocks: render(toast)}), false
	case reply.Invalid != nil && len(in.inputs) > 0:
		// An error for a block that is not there would show nothing.
		input := in.inputs[max(slices.Index(in.inputs, reply.Invalid.Field), 0)]
		return encode(ackPayload{ResponseAction: "errors", Errors: map[string]string{input: textutil.Clip(reply.Invalid.Text, maxLabel)}}), true
	case in.Kind == chat.Submitted && reply.Form != nil:
		view := modal(*reply.Form, in)
		if payload := encode(ackPayload{ResponseAction: "update", View: &view}); len(payload) <= maxAck {
			return payload, true
		}
	}
	return nil, false
}

// followUp returns the API call that shows the rest of a reply, if any, and the queue to run it on.
func (p *Platform) followUp(s *session, in inbound, reply chat.Reply, formShown bool) (queue *lanes.Queue, show func() error) {
	switch {
	case formShown:
		return nil, nil
	case reply.Form != nil && in.trigger != "":
		return p.forms, func() error { return p.openForm(s.ctx, *reply.Form, in) }
	case reply.Home != nil:
		return p.homes, func() error { return p.publishHome(s.ctx, in.From, *reply.Home) }
	case in.fromHome:
		return p.homes, func() error {
			fresh, err := s.handle(s.ctx, chat.Event{Kind: chat.OpenedHome, From: in.From})
			if err != nil || fresh.Home == nil {
				return err
			}
			return p.publishHome(s.ctx, in.From, *fresh.Home)
		}
	}
	return nil, nil
}

// encode writes one of this package's own values, which are always valid JSON.
func encode[T any](value T) []byte {
	data, _ := json.Marshal(value)
	return data
}
