package engine

import (
	"context"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/store"
)

// Hooks let a subject hear of another that it may not import. Each list runs in the order of registration.
type Hooks struct {
	// Start runs each time the bot starts.
	Start []func(context.Context) error
	// Restored runs once a backup is loaded. Unless the old bot had stopped, it may have done work since.
	Restored []func(ctx context.Context, stopped bool) error

	// PersonChanged follows a change to the person's record.
	PersonChanged []func(t *Tx, was work.Member)
	// DraftFinished follows a run that wrote a draft.
	DraftFinished []func(*Tx, DraftResult)
	// EditUndone follows the undoing of an edit that a message asked for.
	EditUndone []func(t *Tx, message string)
	// ReportChanged follows a confirmation or withdrawal, and names the teams that see or saw the report.
	ReportChanged []func(*Tx, workday.Days, work.Audience)
	// BlockerChanged follows a change to a blocker outside any report.
	BlockerChanged []func(*Tx, work.Audience)

	// Disconnected follows the end of a consent.
	Disconnected []func(*Tx, work.Consent)
	// BlankEvidence asks that some days' copies of the chosen evidence lose their text.
	BlankEvidence []func(t *Tx, days store.Range, chosen func(work.Evidence) bool)

	// JobRetried and JobCancelled follow an operator's action on a job of the step's key.
	// JobRetried reports whether it has started the work anew itself.
	JobRetried   []func(*Tx, store.Job) bool
	JobCancelled []func(*Tx, store.Job)
}

// DraftResult is what other subjects need to know of a finished run.
type DraftResult struct {
	Days workday.Days
	Gaps []work.Gap
	// ForMorning says that the morning card waits for it.
	ForMorning bool
	// Unmatched says that no repository knows the person's addresses.
	Unmatched bool
}

// BlankEvidence takes the text out of the chosen evidence, wherever some days' rows keep it.
func (t *Tx) BlankEvidence(days store.Range, chosen func(work.Evidence) bool) {
	for _, hook := range t.Hooks.BlankEvidence {
		hook(t, days, chosen)
	}
}
