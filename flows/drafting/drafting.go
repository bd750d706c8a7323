// Package drafting turns evidence into a checked draft. It has no store and no clock.
package drafting

import (
	"context"
	"encoding/json"
	"time"

	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/drafting/outline"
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
	// Earlier is the model's last draft of the same days.
	Earlier *Result `json:"earlier,omitempty"`
	Rollup  bool    `json:"rollup,omitempty"`
}

// Result is a draft.
type Result struct {
	Mode    work.Mode   `json:"mode"`
	Summary string      `json:"summary"`
	Lines   []work.Line `json:"lines"`
	Masked  bool        `json:"masked,omitempty"`
	// Digest is the same for inputs that give a model the same to say.
	Digest string `json:"digest"`
	Trace  Counts `json:"trace,omitzero"`
}

// Counts says what a draft took.
type Counts struct {
	Calls     int  `json:"calls"`      // the reviewer's included
	Proposed  int  `json:"proposed"`   // lines, in all replies
	Rejected  int  `json:"rejected"`   // of those, by the checker or the reviewer
	FirstTime bool `json:"first_time"` // the first reply was read and none of its lines rejected
	TokensIn  int  `json:"tokens_in"`
	TokensOut int  `json:"tokens_out"`
}

// Drafter writes drafts. Its zero value writes plain ones.
type Drafter struct {
	Model, Reviewer prompts.Model
	Prompts         prompts.Library
	Budget          Budget
}

// Draft never fails: what the model cannot do within the budget, code does.
func (d Drafter) Draft(ctx context.Context, in Input) Result {
	if trace.ID(ctx) != "" {
		encoded, _ := json.Marshal(in) // plain data
		trace.Add(ctx, trace.Entry{Stage: trace.Input, Count: len(in.Evidence), Text: string(encoded)})
	}
	day := read(in)
	if d.Model == nil || len(day.Pieces) == 0 {
		return day.result(work.ModePlain, nil, "")
	}
	if e := in.Earlier; e != nil && e.Digest == day.digest && (e.Mode == work.ModeModel || e.Mode == work.ModeText) {
		trace.Add(ctx, trace.Entry{Stage: trace.Verdict, Outcome: "unchanged"})
		return day.result(e.Mode, day.earlierLines(), e.Summary)
	}
	r := run{Drafter: d, day: day}
	r.Budget = d.Budget.orDefault()
	ctx, cancel := context.WithTimeout(ctx, r.Budget.Time)
	defer cancel()
	result := r.draft(ctx)
	result.Trace = r.counts
	return result
}

// Plain drafts with no model.
func Plain(in Input) Result { return read(in).result(work.ModePlain, nil, "") }

// Summary sums up these lines and nothing else.
func Summary(lang work.Language, lines []work.Line) string { return outline.Summary(lang, lines) }
