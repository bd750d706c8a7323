package prompts

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"daybook/bot/trace"
	"daybook/store"
	"daybook/store/retry"
)

// Member is one model of a pool.
type Member struct {
	Name   string
	Model  Model
	Strong bool
}

// PoolConfig describes a pool. Only Members is needed.
type PoolConfig struct {
	Members     []Member // cheapest first
	Concurrency int      // calls at once; 8 if unset

	Store       store.Store    // holds the day's count for all replicas; nil means no budget
	DailyTokens int            // 0 means no budget
	Zone        *time.Location // whose midnight renews the budget; UTC if unset
	Now         func() time.Time

	// OnOutage is told the cause when the last model stops answering, and nil when one
	// answers again. Its calls come one at a time, in order, and must not use the pool.
	OnOutage func(ctx context.Context, cause error)
	// OnSpent is told of each request that the day's budget refuses.
	OnSpent func(ctx context.Context, cause error)
}

// Pool is a Model over several: it picks one, passes over those that are down, and bounds what they spend.
type Pool struct {
	members     []Member
	cheap, hard []int // the orders in which members are tried
	slots       chan struct{}
	breakers    *breakers
	budget      budget
	onSpent     func(context.Context, error)
}

// shortWait is the longest Retry-After that a call sits out; a longer one rests the model.
const shortWait = 5 * time.Second

// NewPool returns a pool that is safe for concurrent use.
func NewPool(config PoolConfig) *Pool {
	if config.Now == nil {
		config.Now = time.Now
	}
	var weak, strong []int
	for i, member := range config.Members {
		if member.Strong {
			strong = append(strong, i)
		} else {
			weak = append(weak, i)
		}
	}
	return &Pool{
		members:  config.Members,
		cheap:    slices.Concat(weak, strong),
		hard:     slices.Concat(strong, weak),
		slots:    make(chan struct{}, cmp.Or(max(config.Concurrency, 0), 8)),
		breakers: &breakers{each: make([]breaker, len(config.Members)), now: config.Now, tell: config.OnOutage},
		budget:   budget{config.Store, config.DailyTokens, cmp.Or(config.Zone, time.UTC), config.Now},
		onSpent:  config.OnSpent,
	}
}

// Complete implements Model. While every model is down it fails at once with ErrOutage.
func (p *Pool) Complete(ctx context.Context, request Request) (Reply, error) {
	order := p.cheap
	if request.Hard {
		order = p.hard
	}
	if !slices.ContainsFunc(order, p.breakers.ready) {
		return Reply{}, refuse(ctx, p.breakers.outage(nil))
	}
	asked := time.Now()
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return Reply{}, refuse(ctx, ctx.Err())
	}
	run := poolRun{Pool: p, request: request, queued: time.Since(asked)}
	held, err := p.budget.hold(ctx, request.Tokens()+request.MaxTokens)
	if err != nil {
		if errors.Is(err, ErrBudget) && p.onSpent != nil {
			p.onSpent(ctx, err)
		}
		return Reply{}, refuse(ctx, err)
	}
	defer func() { p.budget.settle(ctx, held, run.spent) }()
	return run.complete(ctx, order)
}

// refuse traces a request that reached no model.
func refuse(ctx context.Context, err error) error {
	trace.Add(ctx, trace.Entry{Stage: trace.Model, Outcome: "not called", Error: ErrorClass(err)})
	return err
}

// poolRun is one request on its way through the members.
type poolRun struct {
	*Pool
	request  Request
	queued   time.Duration
	attempts int
	spent    int
}

func (r *poolRun) complete(ctx context.Context, order []int) (reply Reply, err error) {
	for i, member := range order {
		if ctx.Err() != nil {
			return Reply{}, ctx.Err()
		}
		if !r.breakers.admit(member) {
			continue
		}
		if reply, err = r.ask(ctx, member, slices.ContainsFunc(order[i+1:], r.breakers.ready)); err == nil {
			return reply, nil
		}
	}
	if r.attempts == 0 {
		return Reply{}, refuse(ctx, r.breakers.outage(nil))
	}
	if !slices.ContainsFunc(order, r.breakers.ready) {
		err = r.breakers.outage(err)
	}
	return Reply{}, err
}

// ask calls one member, twice if it asks for a short wait, and tells its breaker how that went.
func (r *poolRun) ask(ctx context.Context, member int, hasFallback bool) (Reply, error) {
	turn, began := ctx, time.Now()
	if deadline, ok := ctx.Deadline(); ok && hasFallback { // one that hangs must leave the next some time
		var cancel context.CancelFunc
		turn, cancel = context.WithTimeout(ctx, time.Until(deadline)*2/3)
		defer cancel()
	}
	reply, err := r.call(turn, r.members[member])
	if advice := retry.AdviceOf(err); advice.Wait > 0 && advice.Wait <= shortWait && sleep(turn, advice.Wait) {
		reply, err = r.call(turn, r.members[member])
	}
	// A call that was cancelled, or spent most of its time in our queue, says nothing about the model.
	if err != nil && (errors.Is(ctx.Err(), context.Canceled) || turn.Err() != nil && time.Since(began) < r.queued) {
		return Reply{}, err
	}
	r.breakers.record(ctx, member, err)
	return reply, err
}

func (r *poolRun) call(ctx context.Context, member Member) (Reply, error) {
	began := time.Now()
	reply, err := member.Model.Complete(ctx, r.request)
	r.attempts++
	r.spent += reply.TokensIn + reply.TokensOut
	entry := trace.Entry{
		Stage: trace.Model, Name: member.Name, Outcome: "answered", Attempt: r.attempts,
		Took: time.Since(began), TokensIn: reply.TokensIn, TokensOut: reply.TokensOut,
	}
	if err != nil {
		entry.Outcome, entry.Error = "failed", ErrorClass(err)
		if ctx.Err() != nil || errors.Is(err, context.DeadlineExceeded) {
			r.spent += r.request.Tokens() // providers bill for a prompt that they have read
		}
	}
	trace.Add(ctx, entry)
	return reply, err
}

// sleep reports whether it waited that long. It does not begin a wait that would pass the deadline.
func sleep(ctx context.Context, wait time.Duration) bool {
	if deadline, ok := ctx.Deadline(); ok && time.Until(deadline) <= wait {
		return false
	}
	select {
	case <-time.After(wait):
		return true
	case <-ctx.Done():
		return false
	}
}

// ErrorClass names an error without the provider's words, which may quote the request.
func ErrorClass(err error) string {
	for _, class := range []struct {
		is   error
		name string
	}{
		{ErrOutage, "outage"}, {ErrBudget, "budget"}, {ErrNoCredit, "no credit"}, {ErrFiltered, "filtered"}, {ErrTooLong, "too long"},
		{ErrBusy, "rate limit"}, {context.DeadlineExceeded, "timeout"}, {context.Canceled, "cancelled"},
	} {
		if errors.Is(err, class.is) {
			return class.name
		}
	}
	switch retry.AdviceOf(err).Kind {
	case retry.KindNeedsOperator:
		return "setup"
	case retry.KindPermanent:
		return "refused"
	}
	return "unavailable"
}
