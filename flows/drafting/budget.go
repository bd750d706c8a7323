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
	Calls  int // for each audience: write, verify, rewrite, verify
	Tokens int // in and out, over all calls
	Time   time.Duration
}

func (b Budget) orDefault(detail Detail) Budget {
	tokens := 14_000
	if detail == Diffs {
		tokens *= 2
	}
	return Budget{cmp.Or(b.Calls, 4), cmp.Or(b.Tokens, tokens), cmp.Or(b.Time, 90*time.Second)}
}

// evidenceTokens is the room for evidence, which is sent twice in full and may be sent twice more in part.
func (b Budget) evidenceTokens() int { return b.Tokens / 5 }

// call fills in a prompt and sends it, if the budget has room for the longest reply.
func (s *session) call(ctx context.Context, model prompts.Model, name string, data page, settings prompts.Request) (prompts.Reply, bool) {
	request, err := s.Prompts.Render(name, s.Language, data)
	if err != nil {
		slog.WarnContext(ctx, "a prompt cannot be filled in", "error", err)
		return prompts.Reply{}, false
	}
	request.Schema, request.MaxTokens, request.Hard = settings.Schema, settings.MaxTokens, settings.Hard
	size := request.Tokens()
	if ctx.Err() != nil || s.calls >= s.Budget.Calls || s.counts.TokensIn+s.counts.TokensOut+size+request.MaxTokens > s.Budget.Tokens {
		trace.Add(ctx, trace.Entry{Stage: trace.Verdict, Name: name, Outcome: "out of budget"})
		return prompts.Reply{}, false
	}
	s.calls++
	s.counts.Calls++
	reply, err := prompts.Ask(ctx, model, request, s.counts.Calls)
	if err != nil {
		return reply, false
	}
	s.counts.TokensIn += cmp.Or(reply.TokensIn, size)
	s.counts.TokensOut += cmp.Or(reply.TokensOut, prompts.Tokens(reply.Text))
	return reply, true
}
