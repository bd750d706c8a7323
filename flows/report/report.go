// Package report is a report's whole life. Notes (note.go) and evidence become a draft (run.go, compose.go),
// which the person edits (edit.go) and then confirms, amends or withdraws (review.go). Plans and blockers
// carry into later days (carry.go, blockers.go), late work is offered (late.go), and days add up to roll-ups (rollup.go).
package report

import (
	"daybook/bot/work"
	"daybook/flows/engine"
	"daybook/store"
)

// Register adds the subject to the engine.
func Register(e *engine.Engine) {
	registerRuns(e)
	registerReview(e)
	registerEdit(e)
	registerAudience(e)
	registerLate(e)
	registerBlockers(e)
	registerReminders(e)
	registerUndo(e)
	registerPlans(e)
	e.Hooks.JobRetried = append(e.Hooks.JobRetried, retryRun)
	e.Hooks.JobCancelled = append(e.Hooks.JobCancelled, cancelRun)
	e.Hooks.BlankEvidence = append(e.Hooks.BlankEvidence, blankEvidence)
	e.Hooks.PersonChanged = append(e.Hooks.PersonChanged, readdressOpenWork)
	e.Hooks.Disconnected = append(e.Hooks.Disconnected, func(t *engine.Tx, _ work.Consent) { earlierDrafts.Clear(t.Step, store.Range{}) })
}
