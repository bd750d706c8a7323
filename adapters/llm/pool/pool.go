// Package pool spreads requests over several models, with failover, circuit breakers and a daily token budget.
package pool

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"daybook/bot/trace"
	"daybook/prompts"
	"daybook/store"
	"daybook/store/retry"
)

// Member is one model of a pool.
type Member struct {
	Name   string
	Model  prompts.Model
	Strong bool
}

// Config describes a pool. Only Members is needed.
type Config struct {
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
	members                 []Member
	cheapFirst, strongFirst []int // the orders in which members are tried
	slots                   chan struct{}
	breakers                *breakers
	budget                  budget
	onSpent                 func(context.Context, error)
}

// shortWait is the longest Retry-After that a call sits out; a longer one starts a cooldown.
const shortWait = 5 * time.Second

// New returns a pool that is safe for concurrent use.
func New(config Config) *Pool {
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
		members:     config.Members,
		cheapFirst:  slices.Concat(weak, strong),
		strongFirst: slices.Concat(strong, weak),
		slots:       make(chan struct{}, cmp.Or(max(config.Concurrency, 0), 8)),
		breakers:    &breakers{each: make([]breaker, len(config.Members)), now: config.Now, onOutage: config.OnOutage},
		budget:      budget{config.Store, config.DailyTokens, cmp.Or(config.Zone, time.UTC), config.Now},
		onSpent:     config.OnSpent,
	}
}

// Complete implements Model. While every model is down it fails at once with ErrOutage.
func (p *Pool) Complete(ctx context.Context, request prompts.Request) (prompts.Reply, error) {
	order := p.cheapFirst
	if request.Hard {
		order = p.strongFirst
	}
	if !slices.ContainsFunc(order, p.breakers.ready) {
		return prompts.Reply{}, refuse(ctx, p.breakers.outage(nil))
	}
	arrived := time.Now()
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return prompts.Reply{}, refuse(ctx, ctx.Err())
	}
	r := run{Pool: p, request: request, queued: time.Since(arrived)}
	reserved, err := p.budget.reserve(ctx, request.Tokens()+request.MaxTokens)
	if err != nil {
		if errors.Is(err, prompts.ErrBudget) && p.onSpent != nil {
			p.onSpent(ctx, err)
		}
		return prompts.Reply{}, refuse(ctx, err)
	}
	defer func() { p.budget.settle(ctx, reserved, r.spent) }()
	return r.complete(ctx, order)
}

// refuse traces a request that reached no model.
func refuse(ctx context.Context, err error) error {
	trace.Add(ctx, trace.Entry{Stage: trace.Model, Outcome: "not called", Error: prompts.ErrorClass(err)})
	return err
}

// run is one request on its way through the members.
type run struct {
	*Pool
	request  prompts.Request
	queued   time.Duration
	attempts int
	spent    int
}

func (r *run) complete(ctx context.Context, order []int) (reply prompts.Reply, err error) {
	for i, member := range order {
		if ctx.Err() != nil {
			return prompts.Reply{}, ctx.Err()
		}
		if !r.breakers.admit(member) {
			continue
		}
		hasFallback := slices.ContainsFunc(order[i+1:], r.breakers.ready)
		reply, err = r.try(ctx, member, hasFallback)
		if err == nil {
			return reply, nil
		}
	}
	if r.attempts == 0 {
		return prompts.Reply{}, refuse(ctx, r.breakers.outage(nil))
	}
	if !slices.ContainsFunc(order, r.breakers.ready) {
		err = r.breakers.outage(err)
	}
	return prompts.Reply{}, err
}

// try calls one member, twice if it asks for a short wait, and tells its breaker how that went.
func (r *run) try(ctx context.Context, member int, hasFallback bool) (prompts.Reply, error) {
	callCtx, began := ctx, time.Now()
	if deadline, ok := ctx.Deadline(); ok && hasFallback { // one that hangs must leave the next some time
		var cancel context.CancelFunc
		callCtx, cancel = context.WithTimeout(ctx, time.Until(deadline)*2/3)
		defer cancel()
	}
	reply, err := r.call(callCtx, r.members[member])
	if advice := retry.AdviceOf(err); advice.Wait > 0 && advice.Wait <= shortWait && waitBeforeRetry(callCtx, advice.Wait) {
		reply, err = r.call(callCtx, r.members[member])
	}
	// A call that was cancelled, or spent most of its time in our queue, says nothing about the model.
	if err != nil && (errors.Is(ctx.Err(), context.Canceled) || callCtx.Err() != nil && time.Since(began) < r.queued) {
		return prompts.Reply{}, err
	}
	r.breakers.record(ctx, member, err)
	return reply, err
}

func (r *run) call(ctx context.Context, member Member) (prompts.Reply, error) {
	began := time.Now()
	reply, err := member.Model.Complete(ctx, r.request)
	r.attempts++
	r.spent += reply.TokensIn + reply.TokensOut
	entry := trace.Entry{
		Stage: trace.Model, Name: member.Name, Outcome: "answered", Attempt: r.attempts,
		Took: time.Since(began), TokensIn: reply.TokensIn, TokensOut: reply.TokensOut,
	}
	if err != nil {
		entry.Outcome, entry.Error = "failed", prompts.ErrorClass(err)
		if ctx.Err() != nil || errors.Is(err, context.DeadlineExceeded) {
			r.spent += r.request.Tokens() // providers bill for a prompt that they have read
		}
	}
	trace.Add(ctx, entry)
	return reply, err
}

// waitBeforeRetry reports whether it waited that long. It does not begin a wait that would pass the deadline.
func waitBeforeRetry(ctx context.Context, wait time.Duration) bool {
	deadline, ok := ctx.Deadline()
	return (!ok || time.Until(deadline) > wait) && retry.Sleep(ctx, wait)
}
