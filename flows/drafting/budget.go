package drafting

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"time"

	"daybook/bot/mask"
	"daybook/bot/trace"
	"daybook/prompts"
)

// Budget bounds one draft. A field left at zero takes its default.
type Budget struct {
	Calls  int // two for the writer and one for the reviewer
	Tokens int // in and out, over all calls
	Time   time.Duration
}

func (b Budget) orDefault() Budget {
	return Budget{cmp.Or(b.Calls, 3), cmp.Or(b.Tokens, 14_000), cmp.Or(b.Time, 90*time.Second)}
}

// call fills in a prompt and sends it, if the budget has room for the longest reply.
func (r *run) call(ctx context.Context, model prompts.Model, name string, data any, settings prompts.Request) (prompts.Reply, bool) {
	request, err := r.Prompts.Render(name, r.Language, data)
	if err != nil {
		slog.WarnContext(ctx, "a prompt cannot be filled in", "error", err)
		return prompts.Reply{}, false
	}
	request.Schema, request.MaxTokens, request.Hard = settings.Schema, settings.MaxTokens, settings.Hard
	size := request.Tokens()
	if ctx.Err() != nil || r.counts.Calls >= r.Budget.Calls || r.counts.TokensIn+r.counts.TokensOut+size+request.MaxTokens > r.Budget.Tokens {
		trace.Add(ctx, trace.Entry{Stage: trace.Verdict, Name: name, Outcome: "out of budget"})
		return prompts.Reply{}, false
	}
	r.counts.Calls++
	var texts []string
	for _, message := range request.Messages {
		texts = append(texts, message.Text)
	}
	trace.Add(ctx, trace.Entry{Stage: trace.Prompt, Name: request.Name, Attempt: r.counts.Calls, Count: size, Text: strings.Join(texts, "\n\n")})
	reply, err := model.Complete(ctx, request)
	if err != nil {
		return reply, false
	}
	r.counts.TokensIn += cmp.Or(reply.TokensIn, size)
	r.counts.TokensOut += cmp.Or(reply.TokensOut, prompts.Tokens(reply.Text))
	entry := trace.Entry{Stage: trace.Reply, Name: request.Name, Attempt: r.counts.Calls, Text: reply.Text}
	if reply.Truncated {
		entry.Outcome = truncated
	} else if strings.TrimSpace(reply.Text) == "" {
		entry.Text = reply.Reasoning
	}
	entry.Text, _ = mask.Text(entry.Text)
	trace.Add(ctx, entry)
	return reply, true
}

// truncated is the Outcome of a traced reply that stopped at the token cap.
const truncated = "truncated"
