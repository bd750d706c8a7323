package outline

import (
	"slices"
	"strings"

	"daybook/bot/work"
	"daybook/flows/drafting/terms"
)

// sharedBranch matches branches that hold unrelated work.
var sharedBranch = terms.Pattern(`^(origin/)?(|main|master|trunk|HEAD|dev|develop|development|test|staging|prod|production|(release|stable)([/-].*)?)$`)

// threads gathers the acts that are one piece of work, keeping time order.
func threads(acts []*act) [][]*act {
	type knot struct {
		shelf Group
		tie   string
	}
	first, parent := map[knot]int{}, make([]int, len(acts))
	root := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	for i, a := range acts {
		parent[i] = i
		for _, tie := range a.ties() {
			if other, ok := first[knot{a.shelf, tie}]; ok {
				parent[root(i)] = root(other)
			} else {
				first[knot{a.shelf, tie}] = i
			}
		}
	}
	indexes := make([]int, len(acts))
	for i := range indexes {
		indexes[i] = i
	}
	var gathered [][]*act
	for _, members := range groupBy(indexes, root) {
		thread := make([]*act, len(members))
		for i, index := range members {
			thread[i] = acts[index]
		}
		gathered = append(gathered, thread)
	}
	return gathered
}

// ties names everything that the act is part of.
func (a *act) ties() []string {
	if a.Kind == work.Meeting { // its time is its own, whatever it was about
		return nil
	}
	ties := a.requestTies()
	for _, key := range a.tickets() {
		ties = append(ties, "ticket:"+key)
	}
	if a.Kind == work.Reported || a.Kind == work.Document && a.text != "" {
		ties = append(ties, "text:"+a.Title)
	}
	return ties
}

// requestTies are the ties that bind a commit to a request: all but tickets, which span several.
func (a *act) requestTies() []string {
	ties := slices.DeleteFunc(slices.Clone(a.Ties), func(tie string) bool { return strings.HasPrefix(tie, "ticket:") })
	if !sharedBranch().MatchString(a.Branch) {
		ties = append(ties, "branch:"+a.Project+":"+a.Branch)
	}
	if a.request != "" {
		ties = append(ties, "request:"+a.Project+"#"+a.request[1:])
	}
	if a.isCode() && !a.vague { // a fixup, revert or cherry-pick repeats the title
		ties = append(ties, "title:"+a.Project+":"+a.titleKey())
	}
	return ties
}

func (a *act) titleKey() string {
	if !a.fixup && !a.wip && a.minor { // "fix tests" on two branches is not the same work
		return a.ID
	}
	return strings.ToLower(a.area + ":" + a.text)
}

func (a *act) tickets() []string {
	keys := terms.Tickets(a.Title + " " + a.Ref + " " + a.Branch)
	for _, tie := range a.Ties {
		if key, ok := strings.CutPrefix(tie, "ticket:"); ok {
			keys = append(keys, key)
		}
	}
	return keys
}

func (a *act) isRequest() bool { return a.Kind == work.RequestOpened || a.Kind == work.RequestMerged }
func (a *act) isCode() bool    { return a.Kind == work.Commit || a.isRequest() }

// foldMinor moves stray fixups into the nearest earlier work in their area, or else their project.
// One with a branch, request or ticket of its own is other work, and stays.
func (o *Outline) foldMinor() {
	type place struct {
		shelf          Group
		project, topic string
	}
	places := func(p *Piece) []place {
		return []place{{p.Shelf, p.project, p.topic()}, {p.Shelf, p.project, p.directory()}, {p.Shelf, p.project, "*"}}
	}
	hosts := map[place]*Piece{}
	host := func(p *Piece) {
		if p.genre == code && !p.minor {
			for _, at := range places(p) {
				hosts[at] = p
			}
		}
	}
	for _, p := range slices.Backward(o.Pieces) { // for fixups that come before any work
		host(p)
	}
	o.Pieces = slices.DeleteFunc(o.Pieces, func(p *Piece) bool {
		host(p)
		if !p.minor || p.named || p.acts[0].wip && !p.acts[0].vague {
			return false
		}
		for _, at := range places(p) {
			if into := hosts[at]; into != nil && at.topic != "" {
				into.acts = append(into.acts, p.acts...)
				return true
			}
		}
		return false
	})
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
