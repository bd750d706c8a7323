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
	// handlerTimeout outlasts the three seconds allowed: a late commit still makes the redelivery harmless.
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

// answer runs the handler and gives acknowledge the outcome, with a body if the event was a callback.
func (p *Platform) answer(ctx context.Context, handle chat.Handler, a arrival, acknowledge func(body []byte, ok bool)) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), handlerTimeout)
	defer cancel()
	var show func([]byte)
	if a.tapped != "" {
		var done func()
		if show, done = p.taps.tap(a.tapped); p.config.Unpaced {
			defer done()
		} else {
			defer func() { time.AfterFunc(answerTransit, done) }()
		}
	}
	resp, err := p.respond(ctx, handle, a)
	var body []byte
	if err == nil && a.tapped != "" {
		if resp.Card.Data != nil {
			show(resp.Card.Data)
		}
		body, err = openapi.JSON(resp)
	}
	if err != nil {
		p.log.ErrorContext(ctx, "feishu: event not handled", "id", a.ID, "error", err)
	}
	acknowledge(body, err == nil)
}

func (p *Platform) respond(ctx context.Context, handle chat.Handler, a arrival) (resp response, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	if a.Kind == "" {
		return resp, nil
	}
	if a.tapped != "" && a.Action.Name == "" {
		if a.Action = p.memory.form(ctx, a.From, a.formMark); a.Action.Name == "" {
			return resp, errors.New("the callback names no action")
		}
	}
	reply, err := handle(ctx, a.Event)
	switch {
	case err != nil:
		return resp, err
	case reply.Invalid != nil:
		resp.Toast.Type, resp.Toast.Content = "error", reply.Invalid.Text
		return resp, nil
	case reply.Form != nil:
		resp.Card.Data, err = p.open(ctx, a, *reply.Form)
	case reply.Card != nil && a.CanReplace:
		resp.Card.Data = cards.Render(*reply.Card, a.place)
	}
	if resp.Card.Data != nil {
		resp.Card.Type = "raw"
	}
	if reply.Toast != "" {
		resp.Toast.Type, resp.Toast.Content = "info", reply.Toast
	}
	return resp, err
}

// open returns a form to show in place or, where there is no private place, sends it by DM.
func (p *Platform) open(ctx context.Context, a arrival, form chat.Form) ([]byte, error) {
	content, err := cards.Form(form, a.place, a.CanReplace)
	if err != nil {
		return nil, err
	}
	p.memory.keepForm(ctx, a.From, form.Action)
	if a.CanReplace {
		return content, nil
	}
	p.errands.Go(func() {
		body := letter{Type: "interactive", Content: string(content), UUID: cards.Mark(a.ID)}
		if _, err := p.post(context.WithoutCancel(ctx), chat.Outgoing{Person: a.From}, "", body); err != nil {
			p.log.WarnContext(ctx, "feishu: form not sent", "id", a.ID, "error", err)
		}
	})
	return nil, nil
}
