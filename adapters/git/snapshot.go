package git

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"daybook/bot/work"
	"daybook/bot/workday"
)

// snapshot is a repository at one state of its refs. Only its cache of spans changes.
type snapshot struct {
	folder  folder
	refs    refs
	origin  remote
	mailmap mailmap
	graph
	branches
	byTime  []index // the commits that are work, by author time
	rootID  string  // tells this repository from others, and is the same in its clones
	spans   cache[window, []piece]
	authors func() []work.Author
}

// window is a range of snapshot.byTime. Spans that hold the same commits share one.
type window struct{ from, to int }

// next reads what has changed since s, and returns s itself if nothing has.
func (s *snapshot) next(ctx context.Context, f folder, cache string, progress func(string)) (*snapshot, error) {
	n := &snapshot{folder: f}
	var group errgroup.Group
	group.Go(func() error { n.origin = readOrigin(ctx, f); return nil })
	group.Go(func() (err error) {
		n.refs, err = readRefs(ctx, f)
		if err != nil || f == s.folder && n.refs.equal(s.refs) {
			n.graph, n.mailmap = s.graph, s.mailmap
			return err
		}
		group.Go(func() error { n.mailmap = readMailmap(ctx, f, n.refs); return nil })
		n.graph, err = s.grow(ctx, f, n.refs, cache, progress)
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if f == s.folder && n.refs.equal(s.refs) && n.origin == s.origin {
		return s, nil
	}
	n.branches = assignBranches(&n.graph, n.refs)
	n.byTime = slices.DeleteFunc(n.order, func(i index) bool { return n.isMerge(i) || n.nodes[i].author == unread })
	n.order = nil
	slices.SortStableFunc(n.byTime, func(a, b index) int { return cmp.Compare(n.nodes[a].at, n.nodes[b].at) })
	n.rootID, n.authors = n.firstCommit(), sync.OnceValue(n.listAuthors)
	return n, nil
}

// grow returns the graph for the new refs, building on that of s or on a saved one.
func (s *snapshot) grow(ctx context.Context, f folder, r refs, cache string, progress func(string)) (graph, error) {
	g, known, tips := s.graph, hashesOf(s.refs.tips), hashesOf(r.tips)
	if r.shallow != s.refs.shallow { // known commits have gained or lost parents
		g = graph{}
	}
	saved := cache != "" && r.shallow == ""
	if saved && len(g.nodes) == 0 {
		g, known = loadGraph(graphFile(cache, f))
	}
	if len(tips) > 0 && len(g.nodes) > 0 && len(tips[0]) != len(g.hash(0)) { // another repository, with another kind of hash
		g = graph{}
	}
	grown, err := g.extend(ctx, f, tips, known, progress)
	if err == nil && saved && len(grown.nodes)-len(g.nodes) >= saveEvery {
		_ = saveGraph(graphFile(cache, f), grown, tips) // without it the next start is only slower
	}
	return grown, err
}

func hashesOf(tips []tip) []string {
	hashes := make([]string, len(tips))
	for i, t := range tips {
		hashes[i] = t.hash
	}
	return hashes
}

// firstCommit describes the oldest root. A shallow clone does not know it.
func (s *snapshot) firstCommit() string {
	for _, i := range s.byTime {
		if tree, ok := s.roots[i]; ok && s.refs.shallow == "" {
			return fmt.Sprint(s.nodes[i].at, tree)
		}
	}
	return ""
}

func (s *snapshot) window(span workday.Span) window {
	firstFrom := func(t time.Time) int {
		return sort.Search(len(s.byTime), func(k int) bool { return !s.writtenAt(s.byTime[k]).Before(t) })
	}
	return window{firstFrom(span.From), firstFrom(span.To)}
}

func (s *snapshot) writtenAt(i index) time.Time { return time.Unix(int64(s.nodes[i].at), 0).UTC() }

func (s *snapshot) signedBy(i index) signature { return s.signatures[s.nodes[i].author] }

// project is the name that the forge knows, so that it is the same in every clone.
func (s *snapshot) project() string {
	if s.origin.host != "" {
		return s.origin.name()
	}
	return s.folder.name
}

// isShallowBoundary reports whether a shallow clone lacks the commit's parents.
func (s *snapshot) isShallowBoundary(i index) bool {
	return s.nodes[i].first == none && strings.Contains(s.refs.shallow, s.hash(i))
}

func (s *snapshot) listAuthors() []work.Author {
	var authors []work.Author
	seen := make([]bool, len(s.signatures))
	places := map[string]int{}
	for _, i := range slices.Backward(s.byTime) {
		if seen[s.nodes[i].author] {
			continue
		}
		seen[s.nodes[i].author] = true
		signed := s.signedBy(i)
		proper := s.mailmap.resolve(signed)
		if proper.email == "" || signed.isAgent() {
			continue
		}
		at, ok := places[proper.email]
		if !ok {
			at, places[proper.email] = len(authors), len(authors)
			authors = append(authors, work.Author{Name: proper.name, Emails: []string{proper.email}, Last: s.writtenAt(i)})
		}
		if !slices.Contains(authors[at].Emails, signed.email) {
			authors[at].Emails = append(authors[at].Emails, signed.email)
		}
	}
	return authors
}
