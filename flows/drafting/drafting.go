// Package drafting turns evidence into a checked draft. It has no store and no clock.
package drafting

import (
	"context"
	"encoding/json"
	"time"

	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/words"
	"daybook/prompts"
)

// Input is all that a draft depends on.
type Input struct {
	Language work.Language   `json:"language"`
	Name     string          `json:"name,omitempty"`
	Span     workday.Span    `json:"span"`
	Now      time.Time       `json:"now"`
	Evidence []work.Evidence `json:"evidence"` // masked, with its audience set
	// Kept lines are the person's own. They inform the summary and are never returned.
	Kept        []work.Line `json:"kept,omitempty"`
	Preferences []string    `json:"preferences,omitempty"`
	// Recent are the lines of the person's last few confirmed reports, newest first. They set the tone for their own audience.
	Recent []work.Line `json:"recent,omitempty"`
	// Earlier is the model's last draft of the same days.
	Earlier *Result `json:"earlier,omitempty"`
	Rollup  bool    `json:"rollup,omitempty"`
}

// Result is a draft.
type Result struct {
	Mode    work.Mode   `json:"mode"`
	Summary string      `json:"summary"` // only a model writes one
	Lines   []work.Line `json:"lines"`
	Masked  bool        `json:"masked,omitempty"`
	work.Caveats

	// Digest is the same for inputs that give a model the same to say.
	Digest string `json:"digest"`
	// Seen is a fingerprint of each piece of evidence that the model told of or left out, by id.
	Seen  map[string]string `json:"seen,omitempty"`
	Trace Counts            `json:"trace,omitzero"`
}

// Counts says what a draft took.
type Counts struct {
	Calls     int  `json:"calls"`      // the verifier's included
	Proposed  int  `json:"proposed"`   // lines, in all replies
	Rejected  int  `json:"rejected"`   // of those, by code or the verifier
	FirstTime bool `json:"first_time"` // the first reply was read and none of its lines rejected
	TokensIn  int  `json:"tokens_in"`
	TokensOut int  `json:"tokens_out"`
}

// Detail is how much of the work a model is shown.
type Detail string

// The levels of detail. The zero value is Messages.
const (
	Titles   Detail = "titles"
	Messages Detail = "messages" // adds bodies, paths and sizes
	Diffs    Detail = "diffs"    // adds the start of each change
)

// Drafter writes drafts. Its zero value writes plain ones.
type Drafter struct {
	Model prompts.Model
	// Reviewer verifies what Model wrote. Without one Model does, in a call of its own.
	Reviewer prompts.Model
	Prompts  prompts.Library
	Detail   Detail
	Budget   Budget
}

// Draft never fails: what the model cannot do within the budget, code does.
func (d Drafter) Draft(ctx context.Context, in Input) Result {
	// A plain roll-up only regroups lines that the archive holds, and its input would be most of the traces' bulk.
	if trace.ID(ctx) != "" && (d.Model != nil || !in.Rollup) {
		encoded, _ := json.Marshal(in) // plain data
		trace.Add(ctx, trace.Entry{Stage: trace.Input, Count: len(in.Evidence), Text: string(encoded)})
	}
	if d.Model == nil {
		return Plain(in)
	}
	day := read(in, d.Detail)
	if e := in.Earlier; e != nil && e.Digest == day.digest() && !e.Unchecked && (e.Mode == work.ModeModel || e.Mode == work.ModeText) {
		trace.Add(ctx, trace.Entry{Stage: trace.Verdict, Outcome: "unchanged"})
		again := day.earlier()
		again.mode, again.summary = e.Mode, e.Summary
		return day.result(again)
	}
	r := run{Drafter: d, day: day}
	r.Budget = d.Budget.orDefault(d.Detail)
	ctx, cancel := context.WithTimeout(ctx, r.Budget.Time)
	defer cancel()
	written := r.draft(ctx)
	if len(written.lines) == 0 {
		written = day.earlier().without(r.refused)
	}
	result := day.result(written)
	result.Trace = r.counts
	return result
}

// Plain drafts with no model.
func Plain(in Input) Result { return read(in, "").result(writing{}) }

// Notes words a draft's caveats for its card.
func Notes(loc words.Localizer, caveats work.Caveats) (notes []string) {
	if caveats.Unchecked {
		notes = append(notes, loc.T("drafting.unchecked"))
	}
	if caveats.Untranslated {
		notes = append(notes, loc.T("drafting.untranslated"))
	}
	return notes
}
