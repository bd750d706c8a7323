package feed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"daybook/bot/work"
)

// Check reports whether every project can be read, by reading its last day.
// Commits, and what a listing would hide, are tried on the first.
func (s *Source) Check(ctx context.Context) []work.Check {
	check := work.Check{Subject: s.Name()}
	projects, _, err := s.recent(ctx)
	if prober, ok := s.instance.service.(Prober); ok && err == nil {
		err = explain(prober.Probe(ctx, projects[0].Project), s.instance.opts.Now())
	}
	if err != nil {
		check.Problem, check.Fix = err.Error(), fixAddress
		if known, ok := errors.AsType[Problem](err); ok {
			check.Fix = known.Fix
		}
	} else if projects[0].commits != nil {
		if repo, ok := projects[0].commits().(work.Checker); ok {
			return append([]work.Check{check}, repo.Check(ctx)...)
		}
	}
	return []work.Check{check}
}

// Unmatched warns of the accounts with recent or open work that belong to none of the people.
// It says nothing if the source cannot be read; Check does.
func (s *Source) Unmatched(ctx context.Context, people []work.Identity) []work.Check {
	_, held, _ := s.recent(ctx)
	strangers := map[string]bool{}
	for _, snapshot := range held {
		for handle := range snapshot.byHandle {
			strangers[handle] = true
		}
	}
	for _, who := range people {
		handles, _ := s.instance.handles(ctx, who)
		for _, handle := range handles {
			delete(strangers, handle)
		}
	}
	if len(strangers) == 0 {
		return nil
	}
	names := slices.Sorted(maps.Keys(strangers))
	for i, handle := range names {
		if name := s.instance.accounts.account(handle).Name; name != "" {
			names[i] = fmt.Sprintf("%s (%s)", handle, name)
		}
	}
	return []work.Check{{
		Subject: s.Name(), Warning: true,
		Problem: "these accounts match nobody: " + strings.Join(names, ", "),
		Fix:     fmt.Sprintf("For those who use Daybook, set %s: ACCOUNT under people.", s.instance.kind),
	}}
}

func (s *Source) recent(ctx context.Context) ([]*project, []*snapshot, error) {
	now := s.instance.opts.Now()
	projects, err := s.projects(ctx)
	held, errs := s.read(ctx, projects, now.Add(-day), now)
	return projects, held, cmp.Or(explain(err, now), summary(projects, errs))
}
