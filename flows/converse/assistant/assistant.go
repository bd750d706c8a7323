// Package assistant turns a person's free text into permitted tool calls. The model proposes
// calls and code checks each one. Nothing here writes: the caller carries out the Outcome.
package assistant

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/prompts"
)

// A message longer than this is a note.
const (
	maxMessageLength = 500
	maxMessageLines  = 3
)

// Assistant answers messages with a model.
type Assistant struct {
	Model   prompts.Model
	Prompts prompts.Library
	// Timeout is the time that one message may take; 20 seconds if unset.
	Timeout time.Duration
}

// Situation is a message and all that its handling may depend on. It holds no
// person's id: Search is already bound to whoever is asking.
type Situation struct {
	Message  string
	Language work.Language
	Today    workday.Date
	Role     Role
	Draft    *Draft // nil unless one is in review
	Memory   Memory
	Search   func(context.Context, Query) (Page, error)
}

// Draft is a draft in review.
type Draft struct {
	work.Content
	Layout work.Layout
	// Shown is the line ids as the card numbered them when the message was written.
	Shown []int
}

// Role is what a person does in their teams.
type Role string

// The roles.
const (
	Writer Role = "writer"
	Reader Role = "reader" // a lead or observer, who writes no reports
)

// Stage is where the person's draft stands.
type Stage string

// The stages.
const (
	Idle      Stage = "idle"
	Reviewing Stage = "reviewing"
)

func (s Situation) stage() Stage {
	if s.Draft == nil {
		return Idle
	}
	return Reviewing
}

// Plan is what some calls amount to.
type Plan struct {
	Note       string // the message, or the part of it that asks for nothing
	Edit       work.Edit
	Answer     *Page
	Leave      *workday.Days
	Schedules  []Wish
	Preference string
}

// Wish is a schedule in the person's own words.
type Wish struct {
	Routine work.Routine
	Phrase  string
}

// Outcome is what to do about a message. Unless the End is Finished, that is to keep it as a note.
type Outcome struct {
	End      End
	Now      Plan
	AfterTap Plan // to be proposed, and done only when the person confirms
	// Unclear is the phrase error for days or a time that the person has to say again.
	Unclear error
	// Called and Blocked count the calls of all replies.
	Called, Blocked int
	// Turn holds the calls that took effect, if any.
	Turn Turn
}

// End is why the loop stopped.
type End string

// The ends.
const (
	Finished   End = "finished"
	NoAnswer   End = "no answer" // the model is down or slow
	Repeated   End = "repeated"
	OverBudget End = "over budget"
	ToolFailed End = "tool failed"
)

// Concerns reports whether a message is worth a model's time. Most are plainly notes.
func (s Situation) Concerns() bool {
	text := strings.TrimSpace(s.Message)
	if text == "" || utf8.RuneCountInString(text) > maxMessageLength || strings.Count(text, "\n") >= maxMessageLines {
		return false
	}
	return s.Draft != nil || slices.ContainsFunc(s.permitted(), func(t tool) bool { return t.cue != nil && t.cue.in(text) })
}

// Handle never fails: whatever goes wrong, the message ends as a note.
func (a Assistant) Handle(ctx context.Context, s Situation) Outcome {
	if !s.Concerns() {
		return Outcome{End: Finished, Now: Plan{Note: s.Message}}
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(a.Timeout, 20*time.Second))
	defer cancel()
	return a.loop(ctx, s)
}
