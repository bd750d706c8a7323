package evidence

import (
	"context"
	"fmt"
	"slices"
	"time"

	"daybook/adapters/feishu"
	"daybook/bot/work"
	"daybook/bot/workday"
)

const (
	day = 24 * time.Hour
	// resultTTL is long enough for the read ahead of an evening draft to serve that draft.
	resultTTL = 6 * time.Minute
	// A span that reaches from before lookBack to about now is the daily search for late work.
	// Feishu dates work as it happens, so the recent days, a weekend and a day, are enough.
	lookBack = 13 * day
	recent   = 4 * day
)

// A source is one of a person's kinds of evidence.
type source struct {
	name   string
	needs  work.Consent
	scopes []string
	// read returns at least what overlaps the query's span.
	read func(context.Context, *account, work.Query) ([]work.Evidence, error)
	// A daily source can tell only that something happened within the span, so it is asked day by day.
	// A shared one is read for everyone at once, and has its own cache.
	daily, shared bool

	tenant  *Tenant
	results cache[result]
}

type result struct {
	span     workday.Span
	evidence []work.Evidence
}

// Name implements work.Source.
func (s *source) Name() string { return s.name }

// Evidence finds nothing for someone who has not connected, or not granted this source.
func (s *source) Evidence(ctx context.Context, q work.Query) ([]work.Evidence, error) {
	if q.Who.ID.Platform() != feishu.Name {
		return nil, nil
	}
	a, err := s.tenant.account(ctx, q.Who.ID, s.needs)
	if a == nil || slices.ContainsFunc(s.scopes, func(scope string) bool { return !slices.Contains(a.Scopes, scope) }) {
		return nil, err
	}
	now, lowBudget := s.tenant.now(), false
	if now.Sub(q.Span.From) > lookBack && now.Sub(q.Span.To).Abs() < day {
		q.Span.From = q.Span.From.AddDate(0, 0, int((now.Sub(q.Span.From)-recent)/day)+1)
		lowBudget = !s.tenant.api.Budget.Ample(ctx)
	}
	var found []work.Evidence
	switch {
	case s.shared:
		found, err = s.read(ctx, a, q)
	case s.daily:
		found, err = s.readByDay(ctx, a, q, lowBudget)
	default:
		found, err = s.readSpan(ctx, a, q, lowBudget)
	}
	found = slices.DeleteFunc(slices.Clone(found), func(e work.Evidence) bool { return !belongs(e, q.Span, now) })
	for i := range found {
		found[i].Source, found[i].Person = s.name, append(slices.Clip(q.Who.Emails), string(q.Who.ID))[0]
	}
	return found, err
}

// readSpan reads all the days around now, which costs no more than one day does.
// When the call budget is low, it accepts a result that is a few days old.
func (s *source) readSpan(ctx context.Context, a *account, q work.Query, lowBudget bool) ([]work.Evidence, error) {
	now, wanted := s.tenant.now(), q.Span
	if around := (workday.Span{From: now.Add(-recent - day), To: now.Add(14 * day)}); covers(around, wanted) {
		q.Span = around.In(wanted.From.Location())
	}
	return s.cached(ctx, a, q, a.ID, func(r result, read time.Time) bool {
		return covers(r.span, wanted) && (now.Sub(read) < resultTTL || lowBudget && now.Sub(read) < recent)
	})
}

// readByDay reads a past day only once. When the call budget is low, it uses only what is cached.
func (s *source) readByDay(ctx context.Context, a *account, q work.Query, lowBudget bool) (found []work.Evidence, err error) {
	now, wanted := s.tenant.now(), q.Span
	days := func(from time.Time, count int) ([]work.Evidence, error) {
		q.Span = workday.Span{From: from, To: from.AddDate(0, 0, count)}
		return s.cached(ctx, a, q, fmt.Sprint(a.ID, from.Unix(), count), func(_ result, read time.Time) bool {
			return lowBudget || now.Sub(read) < resultTTL || read.After(q.Span.To)
		})
	}
	from := wanted.From
	// The days before today are most often a weekend, which one call shows to be empty.
	if ended := int(min(now.Sub(from), wanted.To.Sub(from)) / day); ended > 1 && !lowBudget {
		if some, err := days(from, ended); err != nil {
			return nil, err
		} else if len(some) == 0 {
			from = q.Span.To
		}
	}
	for ; err == nil && from.Before(wanted.To) && from.Before(now); from = q.Span.To {
		var ofDay []work.Evidence
		ofDay, err = days(from, 1)
		found = append(found, ofDay...)
	}
	return found, err
}

func (s *source) cached(ctx context.Context, a *account, q work.Query, key string, valid func(result, time.Time) bool) ([]work.Evidence, error) {
	r, err := s.results.get(key+q.Span.From.Location().String(), s.tenant.now(), valid, func() (result, error) {
		found, err := s.read(ctx, a, q)
		return result{q.Span, found}, err
	})
	return r.evidence, err
}

// belongs reports whether a piece overlaps the span. An open task belongs to any span that includes now.
func belongs(e work.Evidence, span workday.Span, now time.Time) bool {
	return span.Contains(e.At) || e.At.Before(span.To) && e.End.After(span.From) ||
		e.Kind == work.OpenWork && e.Status == openTask && span.Contains(now)
}

func covers(outer, inner workday.Span) bool {
	return !inner.From.Before(outer.From) && !inner.To.After(outer.To)
}

// splitSpan cuts a span to the lengths that an endpoint takes.
func splitSpan(span workday.Span, longest time.Duration) (all []workday.Span) {
	for span.To.Sub(span.From) > longest {
		all = append(all, workday.Span{From: span.From, To: span.From.Add(longest)})
		span.From = span.From.Add(longest)
	}
	return append(all, span)
}
