package llm

import (
	"context"
	"errors"

	"daybook/bot/work"
	"daybook/prompts"
)

// Check implements work.Checker with one tiny call.
func (c *Client) Check(ctx context.Context) []work.Check {
	type probe struct {
		Ready bool `json:"ready"`
	}
	check := work.Check{Subject: "model " + c.config.Name}
	request, err := prompts.Library{}.Render("check", work.English, nil)
	var reply prompts.Reply
	if err == nil {
		request.Schema, request.MaxTokens = prompts.SchemaOf[probe](), 64
		reply, err = c.Complete(ctx, request)
	}
	if err != nil {
		check.Problem, check.Fix = err.Error(), fix(err)
	} else if _, _, err := prompts.Read[probe](reply); err != nil {
		check.Problem, check.Fix, check.Warning = "it answers, but "+err.Error(), "choose a model that follows instructions, or many drafts will be plain", true
	}
	return []work.Check{check}
}

func fix(err error) string {
	switch {
	case errors.Is(err, errKey):
		return "set model.key to a key that may use this model"
	case errors.Is(err, errNotFound):
		return "check model.name, and that model.url is the API's base, which often ends in /v1"
	case errors.Is(err, prompts.ErrNoCredit):
		return "top up the account"
	case errors.Is(err, prompts.ErrBusy):
		return "try again in a minute"
	case errors.Is(err, context.DeadlineExceeded):
		return "raise model.timeout, or choose a faster model"
	}
	return "check model.url, model.name and model.extra, and that this machine can reach the server"
}
