package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"daybook/bot/work"
)

// searchTTL is how long the list of a folder's repositories is kept.
const searchTTL = 10 * time.Second

// Repo is what a location stands for: one repository, or each in a folder of them. It is safe for concurrent use.
type Repo struct {
	location string
	opts     Options
	self     *repository

	mu       sync.Mutex
	searched time.Time
	roots    []string
	opened   map[string]*repository // by root
}

// New describes the repository at a path or URL, or a folder of repositories. Nothing is read until the first query.
func New(location string, opts Options) *Repo {
	return &Repo{location: location, opts: opts, self: newRepository(location, opts)}
}

// Name is the short name of the repository or the folder.
func (s *Repo) Name() string { return s.self.name }

// repos searches a folder again now and then, so that a new clone needs no restart.
func (s *Repo) repos(ctx context.Context) (repos []*repository, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.self.mirror == nil && time.Since(s.searched) > searchTTL {
		// The result is shared, so one caller's deadline must not cut the search short.
		s.roots, err = repositoriesUnder(context.WithoutCancel(ctx), s.location)
		if err != nil {
			return nil, err
		}
		s.searched = time.Now()
	}
	if len(s.roots) == 0 {
		return []*repository{s.self}, nil
	}
	opened := make(map[string]*repository, len(s.roots))
	for _, root := range s.roots {
		opened[root] = s.opened[root]
		if opened[root] == nil {
			opened[root] = newRepository(root, s.opts)
		}
		repos = append(repos, opened[root])
	}
	s.opened = opened
	return repos, nil
}

// fromEach joins what each repository gives. One that fails is named in the error, and the others are still read.
func fromEach[T any](ctx context.Context, s *Repo, read func(*repository) ([]T, error)) ([]T, error) {
	repos, err := s.repos(ctx)
	if err != nil {
		return nil, err
	}
	if repos[0] == s.self {
		return read(s.self)
	}
	found, errs := make([][]T, len(repos)), make([]error, len(repos))
	var group errgroup.Group
	group.SetLimit(4)
	for i, r := range repos {
		group.Go(func() error {
			found[i], errs[i] = read(r)
			if errs[i] != nil {
				errs[i] = fmt.Errorf("%s: %w", r.name, errs[i])
			}
			return nil
		})
	}
	_ = group.Wait()
	return slices.Concat(found...), errors.Join(errs...)
}

// Evidence returns the commits written in the span, oldest first. When a fetch fails,
// it returns what the mirror holds together with the error.
func (s *Repo) Evidence(ctx context.Context, q work.Query) ([]work.Evidence, error) {
	found, err := fromEach(ctx, s, func(r *repository) ([]work.Evidence, error) { return r.evidence(ctx, q) })
	slices.SortStableFunc(found, func(a, b work.Evidence) int { return a.At.Compare(b.At) })
	return found, err
}

// Authors lists everyone who has written a commit, most recently active first.
func (s *Repo) Authors(ctx context.Context) ([]work.Author, error) {
	listed, err := fromEach(ctx, s, func(r *repository) ([]work.Author, error) { return r.authors(ctx) })
	var authors []work.Author
	places := map[string]int{}
	for _, a := range slices.SortedStableFunc(slices.Values(listed), func(a, b work.Author) int { return b.Last.Compare(a.Last) }) {
		at, known := places[a.Emails[0]]
		if !known {
			at = len(authors)
			places[a.Emails[0]] = at
			authors = append(authors, work.Author{Name: a.Name, Last: a.Last})
		}
		for _, email := range a.Emails {
			if !slices.Contains(authors[at].Emails, email) {
				authors[at].Emails = append(authors[at].Emails, email)
			}
		}
	}
	return authors, err
}

// Check reports whether each repository can be read, and read in full.
func (s *Repo) Check(ctx context.Context) []work.Check {
	checks, err := fromEach(ctx, s, func(r *repository) ([]work.Check, error) { return []work.Check{r.check(ctx)}, nil })
	if err != nil {
		return []work.Check{failedCheck(s.Name(), err)}
	}
	return checks
}
