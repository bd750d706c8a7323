package feed

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"daybook/bot/work"
	"daybook/store"
	"daybook/store/retry"
)

var discoveryRows = store.Declare[discovery]("feed_discoveries", store.Policy{Owner: store.Service, Keep: store.WhileNeeded, Erase: store.Impersonal})

// discovery is the projects that a name stood for.
type discovery struct {
	At       time.Time `json:"at"`
	Projects []Project `json:"projects"`
}

// Source is a project, or all those of an organisation or group. It is safe for concurrent use.
type Source struct {
	instance    *Instance
	name        string
	discoveries flight
	found       atomic.Pointer[discovery]
}

// Source returns the source of a name as a team gave it: acme, acme/api, PAY, or its web address.
func (s *Instance) Source(name string) *Source {
	name = strings.TrimSpace(name)
	if _, rest, ok := strings.Cut(name, s.service.Host()+"/"); ok {
		name = rest
	}
	return &Source{instance: s, name: strings.TrimSuffix(strings.Trim(name, "/"), ".git")}
}

// Name is the service and the name in it: GitHub acme/api.
func (s *Source) Name() string { return s.instance.service.Name() + " " + s.name }

// Evidence returns what was done in the span, oldest first, and open work if the span reaches
// the present. When the service fails, it returns what it holds together with the error.
func (s *Source) Evidence(ctx context.Context, q work.Query) ([]work.Evidence, error) {
	now := s.instance.opts.Now()
	projects, failed := s.projects(ctx)
	if len(projects) == 0 {
		return nil, explain(failed, now)
	}
	commits, gitErrs := make([][]work.Evidence, len(projects)), make([]error, len(projects))
	var gitReads errgroup.Group
	gitReads.Go(func() error {
		forEachProject(projects, maxCalls/2, func(i int, p *project) {
			if p.commits != nil {
				commits[i], gitErrs[i] = p.commits().Evidence(ctx, q)
			}
		})
		return nil
	})
	held, errs := s.read(ctx, projects, q.Span.From, q.Span.To)
	var handles []string
	if !q.Everyone {
		var err error
		handles, err = s.instance.handles(ctx, q.Who)
		failed = cmp.Or(failed, err)
	}
	_ = gitReads.Wait()
	found := slices.Concat(commits...)
	for _, snapshot := range held {
		if q.Everyone {
			handles = slices.Collect(maps.Keys(snapshot.byHandle))
		}
		for _, handle := range handles {
			found = s.appendEvidence(found, snapshot, handle, q, now)
		}
	}
	slices.SortFunc(found, func(a, b work.Evidence) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.ID, b.ID)) })
	failed = cmp.Or(explain(failed, now), summary(projects, errs), summary(projects, gitErrs))
	if failed == nil && q.Span.From.Before(now.Add(-Keep)) {
		failed = retry.Permanent(fmt.Errorf("requests, issues and tickets go back only %d days", Keep/day))
	}
	return found, failed
}

func (s *Source) read(ctx context.Context, projects []*project, from, to time.Time) ([]*snapshot, []error) {
	held, errs := make([]*snapshot, len(projects)), make([]error, len(projects))
	forEachProject(projects, maxCalls, func(i int, p *project) {
		held[i] = (&snapshot{})
		if to.After(s.instance.opts.Now().Add(-Keep)) {
			snapshot, err := p.read(ctx, from)
			held[i], errs[i] = snapshot, explain(err, s.instance.opts.Now())
		}
	})
	return held, errs
}

func (s *Source) appendEvidence(found []work.Evidence, held *snapshot, handle string, q work.Query, now time.Time) []work.Evidence {
	present := q.Span.To.After(now.Add(-overlap))
	for _, piece := range held.byHandle[handle] {
		if open := piece.Kind == work.OpenWork; open && !present || !open && !q.Span.Contains(piece.At) {
			continue
		}
		e := *piece
		e.Source, e.Person, e.At, e.Ties = s.Name(), handle, e.At.In(q.Span.From.Location()), slices.Clone(e.Ties)
		if !q.Everyone && len(q.Who.Emails) > 0 {
			e.Person = q.Who.Emails[0]
		} else if emails := s.instance.accounts.account(handle).Emails; len(emails) > 0 {
			e.Person = emails[0]
		}
		found = append(found, e)
	}
	return found
}

// projects are those that the name stands for, found anew each day. With an error they are the last known.
func (s *Source) projects(ctx context.Context) (projects []*project, err error) {
	instance, id := s.instance, strings.ToLower(s.name)
	if err := instance.loadAccounts(ctx); err != nil {
		return nil, err
	}
	if s.found.Load() == nil {
		var stored discovery
		if err := instance.view(ctx, func(r store.Reader) { stored, _ = discoveryRows.Get(r, instance.key, id) }); err != nil {
			return nil, err
		}
		s.found.CompareAndSwap(nil, &stored)
	}
	err = s.discoveries.do(ctx, instance.opts.Now, time.Time{}, func(ctx context.Context) error {
		if instance.opts.Now().Sub(s.found.Load().At) < day {
			return nil
		}
		found, err := instance.service.Projects(ctx, s.name)
		if err != nil {
			return err
		}
		if len(found) == 0 {
			return retry.NeedsOperator(Problem{Text: "the token sees no repositories in it", Fix: "Give the token's account access to them."})
		}
		slices.SortFunc(found, func(a, b Project) int { return cmp.Compare(a.Path, b.Path) })
		d := discovery{instance.opts.Now(), slices.Compact(found)}
		s.found.Store(&d)
		return cmp.Or(instance.update(ctx, instance.key, func(tx store.Tx) { discoveryRows.Put(tx, id, d) }), instance.sweep(ctx))
	})
	for _, found := range s.found.Load().Projects {
		projects = append(projects, instance.project(found))
	}
	return projects, err
}

func forEachProject(projects []*project, concurrency int, do func(int, *project)) {
	var group errgroup.Group
	group.SetLimit(concurrency)
	for i, p := range projects {
		group.Go(func() error { do(i, p); return nil })
	}
	_ = group.Wait()
}

// summary is the first failure, with the projects that failed unless all did.
func summary(projects []*project, errs []error) error {
	var first error
	var names []string
	for i, err := range errs {
		if err != nil {
			first, names = cmp.Or(first, err), append(names, projects[i].Path)
		}
	}
	switch len(names) {
	case 0, len(projects):
		return first
	case 1:
		return fmt.Errorf("%s: %w", names[0], first)
	}
	return fmt.Errorf("%s and %d more: %w", names[0], len(names)-1, first)
}
