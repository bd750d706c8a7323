package outline

import (
	"slices"
	"strings"

	"daybook/bot/work"
)

// Thread is the acts of one piece of work, in time order: commits, their request, its ticket.
type Thread []*Act

// Set returns the acts as a set.
func (t Thread) Set() map[*Act]bool {
	set := make(map[*Act]bool, len(t))
	for _, a := range t {
		set[a] = true
	}
	return set
}

// Without returns the acts that are not among the others.
func (t Thread) Without(others Thread) Thread {
	set := others.Set()
	return filter(t, func(a *Act) bool { return !set[a] })
}

// Within returns the acts that are also among the others.
func (t Thread) Within(others Thread) Thread { return t.Without(t.Without(others)) }

// Around returns the whole threads that the acts are part of.
func (o *Outline) Around(acts Thread) Thread {
	set := acts.Set()
	return slices.Concat(filter(o.Threads, func(t Thread) bool { return slices.ContainsFunc(t, func(a *Act) bool { return set[a] }) })...)
}

func threads(acts []*Act) []Thread { return connected(acts, (*Act).ties) }

// connected gathers the acts of one group that share a tie, directly or through others.
func connected(acts []*Act, ties func(*Act) []string) (gathered []Thread) {
	type knot struct {
		group Group
		tie   string
	}
	first, parent := map[knot]*Act{}, make(map[*Act]*Act, len(acts))
	root := func(a *Act) *Act {
		for parent[a] != a {
			parent[a] = parent[parent[a]]
			a = parent[a]
		}
		return a
	}
	for _, a := range acts {
		parent[a] = a
		for _, tie := range ties(a) {
			if other := first[knot{a.Group, tie}]; other != nil {
				parent[root(a)] = root(other)
			} else {
				first[knot{a.Group, tie}] = a
			}
		}
	}
	for _, members := range groupBy(acts, root) {
		gathered = append(gathered, members)
	}
	return gathered
}

// ties names everything that the act is part of.
func (a *Act) ties() []string {
	if a.Kind == work.Meeting { // its time is its own, whatever it was about
		return []string{"meeting:" + a.text}
	}
	ties := a.requestTies()
	for _, key := range a.tickets() {
		ties = append(ties, "ticket:"+key)
	}
	if a.Kind == work.Document && a.text != "" {
		ties = append(ties, "document:"+a.text)
	}
	return ties
}

// requestTies are the ties that bind a commit to a request: all but tickets, which span several.
func (a *Act) requestTies() []string {
	ties := slices.DeleteFunc(slices.Clone(a.Ties), func(tie string) bool { return strings.HasPrefix(tie, "ticket:") })
	if a.branch() != "" {
		ties = append(ties, "branch:"+a.Project+":"+a.branch())
	}
	if a.request != "" {
		ties = append(ties, "request:"+a.Project+"#"+a.request[1:])
	}
	// A fixup or cherry-pick repeats the title, but "fix tests" on two branches is not the same work.
	if a.isCode() && !a.vague && (!a.minor || a.fixup || a.wip) && (a.request == "" || a.branch() == "") {
		ties = append(ties, "title:"+a.Project+":"+strings.ToLower(a.area+":"+a.text))
	}
	return ties
}

// groupBy gathers items with the same key, in order of first appearance.
func groupBy[T any, K comparable](items []T, key func(T) K) [][]T {
	var groups [][]T
	at := map[K]int{}
	for _, item := range items {
		k := key(item)
		if _, ok := at[k]; !ok {
			at[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[at[k]] = append(groups[at[k]], item)
	}
	return groups
}

// distinct drops repeats and empty strings, keeping order.
func distinct(texts []string) []string {
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(texts, func(text string) bool {
		repeat := seen[text]
		seen[text] = true
		return repeat
	})
}

func filter[S ~[]T, T any](items S, keep func(T) bool) S {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
