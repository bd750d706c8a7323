package engine

import (
	"context"

	"daybook/bot"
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
	// NamedFound runs when an admin or a lead is found by their address, in a step of the admins' key.
	NamedFound []func(*bot.Step)
	// DraftFinished follows a run that wrote a draft.
	DraftFinished []func(*Tx, DraftResult)
	// EditUndone runs when an edit is undone, with the id of the message that asked for the edit.
	EditUndone []func(t *Tx, message string)
	// ReportChanged follows a confirmation or a withdrawal. A missing or withdrawn report has no lines.
	ReportChanged []func(t *Tx, before, after work.Report)
	// BlockerChanged follows a change to a blocker that those teams see or saw.
	BlockerChanged []func(*Tx, work.Audience)

	// Disconnected follows the end of a consent.
	Disconnected []func(*Tx, work.Consent)
	// BlankEvidence removes the text of the chosen evidence from a person's rows of some days.
	BlankEvidence []func(ctx context.Context, db store.Store, person store.Key, days store.Range, chosen func(work.Evidence) bool) error

	// Erasing runs once an erased person's rows are gone, for what no table's policy can do. It is safe to repeat.
	Erasing []func(context.Context, work.Identity) error
	// Resumed follows an erased person's return.
	Resumed []func(*bot.Step)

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
