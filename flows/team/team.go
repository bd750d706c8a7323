// Package team keeps each team's roster, and shows its channel the reports that its members confirm.
package team

import (
	"context"

	"daybook/flows/engine"
	"daybook/flows/incident"
)

// RegisterPosts adds the posting and redrawing of reports. The one-person mode needs it too, since its store may hold earlier posts.
func RegisterPosts(e *engine.Engine) {
	registerPosts(e)
	registerRedraws(e)
}

// Register adds the rest of the subject to the engine.
func Register(e *engine.Engine) {
	registerRoster(e)
	registerEnrolment(e)
	registerIdentity(e)
	registerMorningDigest(e)
	registerTeamReport(e)
	e.Hooks.Start = append(e.Hooks.Start, func(ctx context.Context) error { return incident.ResolvePlatformErrors(ctx, e) })
	e.Hooks.DraftFinished = append(e.Hooks.DraftFinished, func(t *engine.Tx, result engine.DraftResult) {
		if result.Days.Single() {
			reportGaps(t, result.Gaps)
		}
		if result.Unmatched && !result.ForMorning {
			tellUnmatched(t)
		}
	})
}
