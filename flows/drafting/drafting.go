// Package drafting turns evidence into a checked draft. It has no store and no clock.
package drafting

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"daybook/bot/work"
	"daybook/bot/workday"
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

// Draft never fails.
func (d Drafter) Draft(_ context.Context, in Input) Result { return Plain(in) }

// Plain drafts with no model.
func Plain(in Input) Result {
	encoded, _ := json.Marshal(in.Evidence)
	sum := sha256.Sum256(encoded)
	result := Result{Mode: work.ModePlain, Digest: hex.EncodeToString(sum[:12])}
	for _, e := range in.Evidence {
		if e.AllDay || e.Kind == work.Leave {
			continue
		}
		line := work.Line{Section: e.Section, Text: e.Title, Origin: work.ByCode, Evidence: []string{e.ID},
			Audience: e.Audience, Minutes: e.Minutes, Day: e.Day}
		if e.Kind == work.Note {
			line.Origin, line.Tags = work.ByPerson, e.Tags
		}
		if e.Kind == work.OpenWork || e.Kind == work.Meeting && e.At.After(in.Now) {
			line.Section = work.Plan
		}
		if line.Section == "" {
			line.Section = work.Done
		}
		result.Masked = result.Masked || e.Masked
		result.Lines = append(result.Lines, line)
	}
	result.Summary = Summary(in.Language, slices.Concat(in.Kept, result.Lines))
	return result
}

// Summary sums up these lines and nothing else.
func Summary(_ work.Language, lines []work.Line) string {
	if len(lines) < 2 {
		return ""
	}
	return lines[0].Text
}

// Finished returns the ids of the evidence that shows that an earlier plan item got done.
func Finished(plan work.Line, evidence []work.Evidence) (ids []string) {
	for _, e := range evidence {
		if (e.Kind == work.RequestMerged || e.Kind == work.TaskDone) && strings.EqualFold(e.Title, plan.Text) {
			ids = append(ids, e.ID)
		}
	}
	return ids
}
