// Package retry lets an error that crosses a seam say whether to try again, when, or never.
package retry

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

// Kind is what to do about an error.
type Kind int

// The kinds. An unmarked error is transient.
const (
	KindTransient     Kind = iota // try again with backoff, a bounded number of times
	KindSnooze                    // wait, using no attempt
	KindPermanent                 // trying again cannot help
	KindNeedsOperator             // someone must fix something first
)

// Advice is an error with its kind.
type Advice struct {
	Kind  Kind
	Wait  time.Duration // the least time before the next try
	cause error
}

func (a Advice) Error() string { return a.cause.Error() }
func (a Advice) Unwrap() error { return a.cause }

// Transient marks err as temporary, not to be tried before wait is over (Retry-After).
func Transient(err error, wait time.Duration) error { return Advice{KindTransient, wait, err} }

// Snooze marks err as a reason to wait that is no failure, such as our own pacing.
func Snooze(err error, wait time.Duration) error { return Advice{KindSnooze, wait, err} }

// Permanent marks err as permanent.
func Permanent(err error) error { return Advice{KindPermanent, 0, err} }

// NeedsOperator marks err as waiting for an operator, such as a revoked token.
func NeedsOperator(err error) error { return Advice{KindNeedsOperator, 0, err} }

// AdviceOf finds the outermost advice in err.
func AdviceOf(err error) Advice {
	if advice, ok := errors.AsType[Advice](err); ok {
		return advice
	}
	return Advice{cause: err}
}

// Delay is the wait after the given failed attempt: it doubles from one second
// up to ten minutes, with jitter, and is never less than the error asks for.
func (a Advice) Delay(attempt int) time.Duration {
	if a.Kind == KindSnooze {
		return a.Wait
	}
	ceiling := min(time.Second<<min(max(attempt-1, 0), 10), 10*time.Minute)
	return max(a.Wait, ceiling/2+rand.N(ceiling/2))
}

// PermanentIfAny is nil for no problems, and otherwise names the first, permanently, and counts the rest.
func PermanentIfAny(problems []error) error {
	switch len(problems) {
	case 0:
		return nil
	case 1:
		return Permanent(problems[0])
	default:
		return Permanent(fmt.Errorf("%w (and %d more)", problems[0], len(problems)-1))
	}
}
