package phrase

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/prompts"
)

// Understanding is the record of how a phrase became a schedule, or failed to.
type Understanding struct {
	Phrase   string           `json:"phrase"`
	Attempts []Attempt        `json:"attempts,omitempty"` // none if the model was not asked
	Schedule workday.Schedule `json:"schedule,omitzero"`
	Matched  bool             `json:"matched"` // the schedule agrees with the words, and may be offered
}

// Attempt is one answer of the model, and what was wrong with it.
type Attempt struct {
	Prompt  string   `json:"prompt"`
	Meaning Meaning  `json:"meaning"`
	Faults  []string `json:"faults,omitempty"`
}

// Understand reads a schedule with the grammar and, if that meets words it does not know, asks the model,
// which may be nil. An answer that differs from the person's words gets one more try, with the reasons.
// The error is a Refusal or the model's own; the Understanding is worth recording either way.
func Understand(ctx context.Context, model prompts.Model, library prompts.Library, text string, today workday.Date, lang work.Language) (Understanding, error) {
	schedule, unread := Schedule(text, today)
	result := Understanding{Phrase: text, Schedule: schedule, Matched: unread == nil}
	if refusal, ok := errors.AsType[*Refusal](unread); !ok || refusal.Why != Unread || model == nil {
		return result, unread
	}
	question := struct {
		Phrase, Answer string
		Faults         []string
	}{Phrase: text}
	for try := range 2 {
		request, err := library.Render("schedule", lang, question)
		if err != nil {
			return result, err
		}
		request.Schema, request.MaxTokens, request.Hard = prompts.SchemaOf[Meaning](), 2000, try > 0
		reply, err := prompts.Ask(ctx, model, request, try+1)
		if err != nil {
			return result, fmt.Errorf("ask the model about a schedule: %w", err)
		}
		attempt := Attempt{Prompt: request.Name}
		schedule, attempt.Meaning, attempt.Faults = checkReply(reply, text, today)
		result.Attempts = append(result.Attempts, attempt)
		switch {
		case attempt.Faults != nil:
			answer, _ := json.Marshal(attempt.Meaning)
			question.Answer, question.Faults = string(answer), attempt.Faults
		case schedule.Rules == nil: // the model cannot tell either
			return result, unread
		default:
			result.Schedule, result.Matched = schedule, true
			return result, nil
		}
	}
	return result, &Refusal{Why: Mismatch, example: "schedule"}
}

// checkReply reads a reply and lists its faults, in words for the model.
func checkReply(reply prompts.Reply, text string, today workday.Date) (workday.Schedule, Meaning, []string) {
	meaning, reading, err := prompts.Read[Meaning](reply)
	switch {
	case err != nil:
		return workday.Schedule{}, meaning, []string{err.Error()}
	case reading.Truncated || reading.Dropped > 0:
		return workday.Schedule{}, meaning, []string{"part of the answer was cut off or malformed"}
	case len(meaning.Rules) == 0:
		return workday.Schedule{}, meaning, nil
	}
	schedule, err := meaning.schedule(today)
	if err != nil {
		return workday.Schedule{}, meaning, []string{err.Error()}
	}
	return schedule, meaning, mentionsIn(text, today).faults(schedule)
}
