package drafting

import (
	"cmp"
	"context"
	"log/slog"
	"time"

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
	reply, err := prompts.Ask(ctx, model, request, r.counts.Calls)
	if err != nil {
		return reply, false
	}
	r.counts.TokensIn += cmp.Or(reply.TokensIn, size)
	r.counts.TokensOut += cmp.Or(reply.TokensOut, prompts.Tokens(reply.Text))
	return reply, true
}
