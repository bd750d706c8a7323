package prompts

import (
	"context"
	"strings"

	"daybook/bot/mask"
	"daybook/bot/trace"
)

// Truncated is the Outcome of a traced reply that stopped at the token cap.
const Truncated = "truncated"

// Ask completes a request, and traces it and its masked reply.
func Ask(ctx context.Context, model Model, request Request, attempt int) (Reply, error) {
	var texts []string
	for _, message := range request.Messages {
		texts = append(texts, message.Text)
	}
	trace.Add(ctx, trace.Entry{Stage: trace.Prompt, Name: request.Name, Attempt: attempt, Count: request.Tokens(), Text: strings.Join(texts, "\n\n")})
	reply, err := model.Complete(ctx, request)
	if err != nil {
		return reply, err
	}
	entry := trace.Entry{Stage: trace.Reply, Name: request.Name, Attempt: attempt, Text: reply.Text}
	if reply.Truncated {
		entry.Outcome = Truncated
	} else if strings.TrimSpace(reply.Text) == "" {
		entry.Text = reply.Reasoning
	}
	entry.Text, _ = mask.Text(entry.Text)
	trace.Add(ctx, entry)
	return reply, nil
}
