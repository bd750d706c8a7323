package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"daybook/store"
	"daybook/store/retry"
)

const (
	// DrainTime is how long running jobs may go on after Work's context ends.
	DrainTime = 3 * time.Second
	// returnGrace is how long a handler has to return once its context has ended.
	returnGrace = time.Second
)

// Ways for an attempt to end without an answer from its handler.
var (
	ErrShutdown = errors.New("interrupted by a shutdown")
	ErrDied     = errors.New("the process stopped during the attempt")
	errOverran  = errors.New("the attempt overran its deadline")
)

// Run calls the handler, and abandons it if it outlasts its context: at once if
// the context's cause is ErrDied. An attempt interrupted by ErrShutdown is not counted.
func Run(ctx context.Context, claim store.Claim, handle store.Handler) error {
	ctx, stop := context.WithTimeout(ctx, cmp.Or(claim.Timeout, store.DefaultTimeout))
	defer stop()
	answer := make(chan error, 1)
	go func() {
		err := retry.Permanent(errors.New("the handler ended its goroutine"))
		defer func() {
			if cause := recover(); cause != nil {
				err = retry.Permanent(panicked(cause))
			}
			answer <- err
		}()
		err = handle(ctx, claim)
	}()

	var err error
	select {
	case err = <-answer:
	case <-ctx.Done():
		if errors.Is(context.Cause(ctx), ErrDied) {
			return ErrDied
		}
		select {
		case err = <-answer:
		case <-time.After(returnGrace):
			err = errOverran
		}
	}
	if err != nil && errors.Is(context.Cause(ctx), ErrShutdown) {
		return retry.Snooze(ErrShutdown, 0)
	}
	return err
}

// Call runs a transaction's function, and turns its panic into an error.
func Call(fn func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = panicked(cause)
		}
	}()
	return fn()
}

func panicked(cause any) error { return fmt.Errorf("panic: %v\n%s", cause, debug.Stack()) }
