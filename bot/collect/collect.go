// Package collect reads every source for a query and makes one list of what they say.
package collect

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"daybook/bot/mask"
	"daybook/bot/textutil"
	"daybook/bot/trace"
	"daybook/bot/work"
)

const (
	// timeout is how long one source may take, which must cover a first clone.
	timeout = 10 * time.Minute
	// grace is how long a source has, once told to stop, to hand over what it read.
	grace = time.Second
	// maxReason is a gap's length in characters, so that it fits a line of a card.
	maxReason = 200
)

// result is what one source gave.
type result struct {
	evidence []work.Evidence
	err      error
}

// From reads the sources in parallel. The evidence is masked, in the span's zone, free of
// duplicates and in order of time. A source that fails is a gap, and what it did read is kept.
func From(ctx context.Context, catalog work.Catalog, q work.Query) (evidence []work.Evidence, gaps []work.Gap) {
	results := make([]result, len(catalog))
	var all sync.WaitGroup
	for i, listing := range catalog {
		all.Go(func() { results[i] = read(ctx, listing, q) })
	}
	all.Wait()
	for i, r := range results {
		evidence = append(evidence, r.evidence...)
		if r.err == nil {
			continue
		}
		if gap := (work.Gap{Source: nameOf(catalog[i].Source), Reason: reason(r.err)}); !slices.Contains(gaps, gap) {
			gaps = append(gaps, gap)
		}
	}
	return joinMinutes(distinct(evidence)), gaps
}

func read(ctx context.Context, listing work.Listing, q work.Query) result {
	began := time.Now()
	r := await(ctx, listing.Source, q)
	zone := q.Span.From.Location()
	for i, piece := range r.evidence {
		piece = mask.Evidence(piece)
		piece.At = piece.At.In(zone)
		if !piece.End.IsZero() {
			piece.End = piece.End.In(zone)
		}
		piece.Audience = listing.Teams
		if piece.Private && piece.Kind == work.Chat {
			piece.Audience = nil
		}
		r.evidence[i] = piece
	}
	entry := trace.Entry{Stage: trace.Source, Name: nameOf(listing.Source), Count: len(r.evidence), Took: time.Since(began)}
	if r.err != nil {
		entry.Error = reason(r.err)
	}
	trace.Add(ctx, entry)
	return r
}

// await gives up on a source that ignores its deadline, so that it cannot hold up the draft.
func await(ctx context.Context, source work.Source, q work.Query) result {
	wait := timeout
	if deadline, ok := ctx.Deadline(); ok { // the caller still has to draft, and to name the gap
		wait = min(wait, time.Until(deadline)/2)
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	done := make(chan result, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				done <- result{err: fmt.Errorf("internal error: %v", cause)}
			}
		}()
		evidence, err := source.Evidence(ctx, q)
		done <- result{evidence, err}
	}()
	select {
	case r := <-done:
		return r
	case <-ctx.Done():
	}
	select {
	case r := <-done:
		return r
	case <-time.After(grace):
		return result{err: ctx.Err()}
	}
}

func nameOf(source work.Source) string {
	name, _ := mask.Text(source.Name())
	return name
}

// reason masks before it cuts, since half a secret is no longer recognised.
func reason(err error) string {
	if errors.Is(err, context.DeadlineExceeded) {
		return "no answer in time"
	}
	text, _ := mask.Text(err.Error())
	return textutil.Clip(strings.Join(strings.Fields(text), " "), maxReason)
}
