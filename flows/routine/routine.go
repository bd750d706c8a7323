// Package routine is a person's day: the timers that bring the morning card and the evening draft, check-ins and leave.
package routine

import (
	"daybook/flows/engine"
)

// Register adds the subject to the engine.
func Register(e *engine.Engine) {
	registerTimers(e)
	registerEvening(e)
	registerMorning(e)
	registerCheckIn(e)
	registerAway(e)
}
