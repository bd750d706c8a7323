package drafting

import (
	"cmp"
	"context"
	"slices"

	"daybook/bot/mask"
	"daybook/bot/textutil"
	"daybook/bot/trace"
	"daybook/flows/drafting/check"
	"daybook/prompts"
)

// statement is a sentence as the verifier is given it.
type statement struct {
	Number int
	Text   string
	Refs   []string // none for the summary
}

// verdict is the verifier's reply. The reasons come first, so that the numbers follow from them.
type verdict struct {
	Reasons []struct {
		Number int    `json:"number"`
		Text   string `json:"text"`
	} `json:"reasons"`
	Unsupported []int `json:"unsupported"`
}

// verify has a model, in a call of its own, strike out what the evidence does not support. It can add nothing.
func (s *session) verify(ctx context.Context, shown page, a *attempt) {
	if len(a.lines) == 0 {
		a.summary = ""
		return
	}
	p := page{Rollup: shown.Rollup, Blocks: shown.Blocks, Condensed: shown.Condensed, More: shown.More}
	for i, line := range a.lines {
		p.Statements = append(p.Statements, statement{i + 1, line.text, s.handlesOf(line.cited)})
	}
	if a.summary != "" {
		p.Statements, p.Notes = append(p.Statements, statement{Number: len(a.lines) + 1, Text: a.summary}), shown.Notes
	}
	found, whole := s.verdictOn(ctx, p)
	a.unchecked = !whole
	var kept []sentence
	var struck []finding
	for i, line := range a.lines {
		if slices.Contains(found.Unsupported, i+1) {
			struck = append(struck, finding{check.Fault{Kind: check.Meaning, What: found.reason(i + 1)}, line.text, line.cited})
		} else {
			kept = append(kept, line)
		}
	}
	if len(struck) > 0 || slices.Contains(found.Unsupported, len(a.lines)+1) { // the summary may repeat what was struck out
		a.summary = ""
	}
	if whole || len(struck) > 0 {
		record(ctx, "review", struck)
	} else {
		trace.Add(ctx, trace.Entry{Stage: trace.Verdict, Name: "review", Outcome: "unchecked"})
	}
	s.counts.Rejected += len(struck)
	s.refused = append(s.refused, struck...)
	a.lines, a.faults = kept, append(a.faults, struck...)
}

// verdictOn reports whether the verdict is whole. Part of one still strikes out what it names, but clears nothing.
func (s *session) verdictOn(ctx context.Context, p page) (verdict, bool) {
	const verdictTokens = 500
	reply, ok := s.call(ctx, cmp.Or(s.Reviewer, s.Model), "review", p, prompts.Request{Schema: prompts.SchemaOf[verdict](), MaxTokens: verdictTokens})
	if !ok {
		return verdict{}, false
	}
	found, reading, err := prompts.Read[verdict](reply)
	astray := slices.ContainsFunc(found.Unsupported, func(number int) bool { return number < 1 || number > len(p.Statements) })
	return found, err == nil && found.Unsupported != nil && !astray && !reading.Truncated && reading.Dropped == 0
}

func (v verdict) reason(number int) (text string) {
	for _, reason := range v.Reasons {
		if reason.Number == number {
			text, _ = mask.Text(textutil.OneLine(reason.Text))
		}
	}
	return text
}

// refusedBy reports whether the verifier found fault with these very words about this very work.
func (s sentence) refusedBy(f finding) bool {
	return f.Kind == check.Meaning && f.Line == s.text && len(s.cited.Without(f.cited)) == 0
}
