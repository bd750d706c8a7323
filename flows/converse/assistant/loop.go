package assistant

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"daybook/bot/mask"
	"daybook/bot/trace"
	"daybook/prompts"
)

// The budget of one message.
const (
	maxSteps       = 3
	maxCalls       = 8 // in one reply
	maxTokens      = 12_000
	maxReplyTokens = 1_000
)

// A fault is why a call is blocked, in words for the model.
type fault string

func (f fault) Error() string { return string(f) }

func faultf(format string, args ...any) error { return fault(fmt.Sprintf(format, args...)) }

// An exchange is a reply that settled nothing, and what the model is told of it.
type exchange struct {
	Calls   string
	Results []string
}

// loop asks until a reply's calls are all accepted. A reply counts whole or not at all,
// so that half of a request is never passed off as the whole.
func (a Assistant) loop(ctx context.Context, s Situation) Outcome {
	var (
		earlier                []exchange
		spent, called, blocked int
		end                    = OverBudget
		best                   *attempt // accepted, but its search found nothing
	)
	for step := range maxSteps {
		request, err := a.request(s, earlier)
		if err == nil && spent+request.Tokens() > maxTokens {
			break
		}
		var reply prompts.Reply
		if err == nil {
			reply, err = prompts.Ask(ctx, a.Model, request, step+1)
		}
		if err != nil {
			end = NoAnswer
			break
		}
		spent += max(reply.TokensIn, request.Tokens()) + reply.TokensOut
		calls, err := readCalls(reply)
		said := exchange{Calls: spell(calls...)}
		if slices.ContainsFunc(earlier, func(e exchange) bool { return e.Calls == said.Calls }) {
			end = Repeated
			break
		}
		if err != nil {
			said.Results = []string{err.Error()}
			earlier = append(earlier, said)
			continue
		}
		try := newAttempt(s)
		called += len(calls)
		if said.Results, err = try.runAll(ctx, calls); err != nil {
			end = ToolFailed
			break
		}
		if blocked += len(said.Results); len(said.Results) == 0 {
			if best = try; !try.foundNothing() {
				break
			}
			said.Results = []string{"search_reports: 0 rows. Try fewer of the person's words, or repeat the call to tell them so"}
		}
		earlier = append(earlier, said)
	}
	outcome := Outcome{End: end, Now: Plan{Note: s.Message}}
	if best != nil {
		outcome = best.outcome()
	}
	outcome.Called, outcome.Blocked = called, blocked
	trace.Add(ctx, trace.Entry{Stage: trace.Verdict, Name: "assistant", Outcome: string(outcome.End), Count: blocked})
	return outcome
}

func readCalls(reply prompts.Reply) ([]Call, error) {
	read, reading, err := prompts.Read[struct {
		Calls []Call `json:"calls"`
	}](reply)
	if errors.Is(err, prompts.ErrShape) && !reply.Truncated { // one call, without its list
		var call Call
		if call, reading, _ = prompts.Read[Call](reply); call.Tool != "" {
			read.Calls, err = []Call{call}, nil
		}
	}
	switch {
	case err != nil:
		return nil, err
	case reading.Truncated || reading.Dropped > 0:
		return nil, fault("part of the reply was cut off or malformed")
	case len(read.Calls) > maxCalls:
		return nil, faultf("make at most %d calls", maxCalls)
	}
	return read.Calls, nil
}

// runAll returns why calls were blocked. Its error is a tool's own failure.
func (a *attempt) runAll(ctx context.Context, calls []Call) (faults []string, err error) {
	for _, call := range calls {
		entry := trace.Entry{Stage: trace.Tool, Name: "unknown", Outcome: "accepted"}
		entry.Text, _ = mask.Text(spell(call))
		t, known := toolNamed(call.Tool)
		if err = fault("there is no such tool"); known {
			began := time.Now()
			entry.Attempt, err = a.run(ctx, t, call)
			entry.Name, entry.Took = t.name, time.Since(began)
		}
		_, blocked := errors.AsType[fault](err)
		switch {
		case blocked:
			why, _ := mask.Text(err.Error())
			entry.Outcome, entry.Text = "blocked", entry.Text+"\n"+why
			faults = append(faults, call.Tool+": "+why)
		case err != nil:
			entry.Outcome, entry.Error = "failed", prompts.ErrorClass(err)
			trace.Add(ctx, entry)
			return nil, err
		}
		trace.Add(ctx, entry)
	}
	return faults, nil
}

// run holds a call to what its tool declares.
func (a *attempt) run(ctx context.Context, t tool, call Call) (tries int, err error) {
	call.Tool = t.name
	switch {
	case !slices.Contains(t.roles, a.Role):
		return 0, fault("this person may not use it")
	case !slices.Contains(t.stages, a.stage()):
		return 0, fault("no draft is open")
	case t.cue != nil && !t.cue.in(a.Message):
		return 0, fault("the message does not ask for that")
	case slices.ContainsFunc(a.calls, func(c Call) bool { return spell(c) == spell(call) }):
		return 0, nil
	}
	for _, arg := range t.args {
		if !arg.optional && !arg.given(call) {
			return 0, faultf("%q is missing", arg.name)
		}
	}
	plan := &a.now
	if t.needsTap {
		plan = &a.afterTap
	}
	tries, err = 1, t.run(a, ctx, call, plan)
	if _, blocked := errors.AsType[fault](err); err != nil && !blocked && t.idempotent {
		tries, err = 2, t.run(a, ctx, call, plan)
	}
	if err == nil {
		a.calls = append(a.calls, call)
	}
	return tries, err
}
