package drafting

import (
	"context"
	"slices"

	"daybook/flows/drafting/check"
	"daybook/prompts"
)

// statement is a sentence as the review templates are given it.
type statement struct {
	Number   int
	Text     string
	Evidence []string // none for the summary
}

type verdict struct {
	Unsupported []int `json:"unsupported"`
}

// review lets a second model strike out lines. It can add nothing, and without its answer the checker's stands.
func (r *run) review(ctx context.Context, lines []passed, summary string) ([]passed, string) {
	const verdictTokens = 300
	if r.Reviewer == nil || len(lines) == 0 {
		return lines, summary
	}
	var statements []statement
	for i, line := range lines {
		s := statement{Number: i + 1, Text: line.Text}
		for _, it := range line.cited {
			s.Evidence = append(s.Evidence, it.Text)
		}
		statements = append(statements, s)
	}
	if summary != "" {
		statements = append(statements, statement{Number: len(lines) + 1, Text: summary})
	}
	data := struct {
		Statements []statement
		Notes      []string
	}{statements, r.page.Notes}
	reply, ok := r.call(ctx, r.Reviewer, "review", data, prompts.Request{Schema: prompts.SchemaOf[verdict](), MaxTokens: verdictTokens})
	found, _, err := prompts.Read[verdict](reply)
	if !ok || err != nil {
		return lines, summary
	}
	var kept []passed
	var faults []finding
	for i, s := range statements {
		if slices.Contains(found.Unsupported, s.Number) {
			faults = append(faults, finding{Fault: check.Fault{Kind: check.Invented}, Line: s.Text})
		} else if i < len(lines) {
			kept = append(kept, lines[i])
		}
	}
	record(ctx, "review", faults, nil)
	r.counts.Rejected += len(lines) - len(kept)
	if len(faults) > 0 { // the summary may repeat what was struck out
		summary = ""
	}
	return kept, summary
}
