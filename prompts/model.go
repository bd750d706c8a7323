// Package prompts holds what Daybook asks of a model, the Model seam, and how replies are read.
package prompts

import (
	"context"
	"encoding/json"
	"errors"

	"daybook/store/retry"
)

// Model completes a request. Its errors carry advice from package retry.
type Model interface {
	Complete(ctx context.Context, request Request) (Reply, error)
}

// Request is one call.
type Request struct {
	Name     string // the prompt and its version, for traces: draft.v2
	Messages []Message
	// Schema is the JSON Schema of the wanted reply; nil asks for prose.
	Schema    json.RawMessage
	MaxTokens int
	// Hard asks for the strongest model: a large day, or a second try.
	Hard bool
}

// Role is who speaks in a message.
type Role string

// The roles.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
)

// Message is one turn of a request.
type Message struct {
	Role Role   `json:"role"`
	Text string `json:"text"`
}

// Reply is a model's answer, as it came.
type Reply struct {
	Model     string
	Text      string
	Reasoning string // a separate reasoning field, where the provider sends one
	Truncated bool   // it stopped at the token cap
	TokensIn  int
	TokensOut int
}

// Why a model gave no reply.
var (
	ErrNoCredit = errors.New("the model account is out of credit")
	ErrFiltered = errors.New("the provider's content filter refused the request")
	ErrTooLong  = errors.New("the request is longer than the model's context")
	ErrBusy     = errors.New("the provider asks for fewer requests")
	ErrOutage   = errors.New("no model is answering")
	ErrBudget   = errors.New("today's token budget is used up")
)

// ErrorClass names an error without the provider's words, which may quote the request.
func ErrorClass(err error) string {
	for _, class := range []struct {
		is   error
		name string
	}{
		{ErrOutage, "outage"}, {ErrBudget, "budget"}, {ErrNoCredit, "no credit"}, {ErrFiltered, "filtered"}, {ErrTooLong, "too long"},
		{ErrBusy, "rate limit"}, {context.DeadlineExceeded, "timeout"}, {context.Canceled, "cancelled"},
	} {
		if errors.Is(err, class.is) {
			return class.name
		}
	}
	switch retry.AdviceOf(err).Kind {
	case retry.KindNeedsOperator:
		return "setup"
	case retry.KindPermanent:
		return "refused"
	}
	return "unavailable"
}
