package prompts

import (
	"context"
	"fmt"
	"sync/atomic"

	"daybook/store/retry"
)

// Recorded is a Model that gives its replies in order, whatever it is asked, and then acts as in an outage.
type Recorded struct {
	Replies []Reply
	given   atomic.Int64
}

// Complete implements Model.
func (r *Recorded) Complete(ctx context.Context, _ Request) (Reply, error) {
	if err := ctx.Err(); err != nil {
		return Reply{}, err
	}
	if turn := int(r.given.Add(1)); turn <= len(r.Replies) {
		return r.Replies[turn-1], nil
	}
	return Reply{}, retry.Permanent(fmt.Errorf("%w: no recorded reply is left", ErrOutage))
}
