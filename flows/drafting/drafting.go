// Package drafting turns evidence into a checked draft. It has no store and no clock.
package drafting

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"time"

	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/drafting/outline"
	"daybook/prompts"
)

// Input is all that a draft depends on.
type Input struct {
	Language    work.Language   `json:"language"`
	Name        string          `json:"name,omitempty"`
	Span        workday.Span    `json:"span"`
	Now         time.Time       `json:"now"`
	Evidence    []work.Evidence `json:"evidence"`
	Kept        []work.Line     `json:"kept,omitempty"`
	Preferences []string        `json:"preferences,omitempty"`
	Earlier     *Result         `json:"earlier,omitempty"`
	Rollup      bool            `json:"rollup,omitempty"`
}

// Result is a draft.
type Result struct {
	Mode    work.Mode   `json:"mode"`
	Summary string      `json:"summary"`
	Lines   []work.Line `json:"lines"`
	Masked  bool        `json:"masked,omitempty"`
	Digest  string      `json:"digest"`
}

// Drafter writes drafts. Its zero value writes plain ones.
type Drafter struct {
	Model, Reviewer prompts.Model
}

// Draft never fails. It calls no model yet, so every draft is plain.
func (d Drafter) Draft(ctx context.Context, in Input) Result {
	encoded, _ := json.Marshal(in)
	trace.Add(ctx, trace.Entry{Stage: trace.Input, Count: len(in.Evidence), Text: string(encoded)})
	return Plain(in)
}

// Plain drafts with no model.
func Plain(in Input) Result {
	now := in.Now
	if now.IsZero() || !in.Span.To.IsZero() && now.After(in.Span.To) {
		now = in.Span.To
	}
	o := outline.Of(outline.Brief{Language: in.Language, Evidence: in.Evidence, Now: now, Preferences: in.Preferences, Rollup: in.Rollup})
	lines := slices.Concat(o.Lines(o.Pieces, len(o.Fixed)), o.Fixed)
	encoded, _ := json.Marshal(Input{Language: in.Language, Evidence: in.Evidence, Kept: slices.Concat(in.Kept, lines), Preferences: in.Preferences})
	sum := sha256.Sum256(encoded)
	return Result{
		Mode: work.ModePlain, Summary: Summary(in.Language, slices.Concat(lines, in.Kept)), Lines: lines,
		Masked: slices.ContainsFunc(in.Evidence, func(e work.Evidence) bool { return e.Masked }),
		Digest: hex.EncodeToString(sum[:12]),
	}
}

// Summary sums up these lines and nothing else.
func Summary(lang work.Language, lines []work.Line) string { return outline.Summary(lang, lines) }

// Finished returns the ids of the evidence that shows that an earlier plan item got done.
// It takes every meeting in the evidence to have been held.
func Finished(plan work.Line, evidence []work.Evidence) []string {
	return outline.Finished(plan, evidence)
}
