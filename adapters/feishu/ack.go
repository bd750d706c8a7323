package feishu

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"daybook/adapters/feishu/cards"
	"daybook/adapters/feishu/openapi"
	"daybook/bot/chat"
)

const (
	// handlerTimeout is longer than Feishu's three seconds. If the event is stored late, its redelivery is ignored.
	handlerTimeout = 10 * time.Second
	// answerTransit is the time given to Feishu to apply an answer before the message is updated.
	answerTransit = 300 * time.Millisecond
)

// response is the answer to a card callback.
type response struct {
	Toast struct {
		Type    string `json:"type"`
		Content string `json:"content"`
	} `json:"toast,omitzero"`
	Card struct {
		Type string          `json:"type"`
		Data json.RawMessage `json:"data"`
	} `json:"card,omitzero"`
}

// handleAndAck runs the handler and gives acknowledge the outcome, with a body if the event was a callback.
func (p *Platform) handleAndAck(ctx context.Context, handle chat.Handler, in inbound, acknowledge func(body []byte, ok bool)) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), handlerTimeout)
	defer cancel()
	var show func([]byte)
	if in.clicked != "" {
		var done func()
		show, done = p.clicks.begin(in.clicked)
		if p.config.Unpaced {
			defer done()
		} else {
			defer func() { time.AfterFunc(answerTransit, done) }()
		}
	}
	resp, err := p.respond(ctx, handle, in)
	var body []byte
	if err == nil && in.clicked != "" {
		if resp.Card.Data != nil {
			show(resp.Card.Data)
		}
		body, err = openapi.JSON(resp)
	}
	if err != nil {
		p.log.ErrorContext(ctx, "feishu: event not handled", "id", in.ID, "error", err)
	}
	acknowledge(body, err == nil)
}

func (p *Platform) respond(ctx context.Context, handle chat.Handler, in inbound) (resp response, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	if in.Kind == "" {
		return resp, nil
	}
	if in.clicked != "" && in.Action.Name == "" {
		in.Action = p.memory.form(ctx, in.From, in.formMark)
		if in.Action.Name == "" {
			return resp, errors.New("the callback names no action")
		}
	}
	reply, err := handle(ctx, in.Event)
	switch {
	case err != nil:
		return resp, err
	case reply.Invalid != nil:
		resp.Toast.Type, resp.Toast.Content = "error", reply.Invalid.Text
		return resp, nil
	case reply.Form != nil:
		resp.Card.Data, err = p.openForm(ctx, in, *reply.Form)
	case reply.Card != nil && in.CanReplace:
		resp.Card.Data = cards.Render(*reply.Card, in.place)
	}
	if resp.Card.Data != nil {
		resp.Card.Type = "raw"
	}
	if reply.Toast != "" {
		resp.Toast.Type, resp.Toast.Content = "info", reply.Toast
	}
	return resp, err
}

// openForm returns a form to show in place or, where there is no private place, sends it by DM.
func (p *Platform) openForm(ctx context.Context, in inbound, form chat.Form) ([]byte, error) {
	content, err := cards.Form(form, in.place, in.CanReplace)
	if err != nil {
		return nil, err
	}
	p.memory.keepForm(ctx, in.From, form.Action)
	if in.CanReplace {
		return content, nil
	}
	p.background.Go(func() {
		body := messageBody{Type: "interactive", Content: string(content), UUID: cards.Mark(in.ID)}
		if _, err := p.post(context.WithoutCancel(ctx), chat.Outgoing{Person: in.From}, "", body); err != nil {
			p.log.WarnContext(ctx, "feishu: form not sent", "id", in.ID, "error", err)
		}
	})
	return nil, nil
}
