package git

import (
	"cmp"
	"slices"

	"daybook/bot/work"
)

// branches records each commit's branch, and the merge that brought it there.
type branches struct {
	names    []string // by rank; empty for the default branch, tags and detached HEADs
	rank     []int32  // by commit; 0 if no ref reaches it
	mergedBy []index  // by commit: the nearest merge that brought it in
	order    []index  // the reachable commits, parents first
}

// trunkRank is the rank of the default branch.
const trunkRank = 1

// assignBranches gives a commit to the first branch that reaches it: the default branch, then
// other trunks, then the rest from the oldest tip on, so that a stacked branch
// does not claim the commits of the one beneath it.
func assignBranches(g *graph, r refs) branches {
	places := g.locate(hashesOf(r.tips))
	tips := slices.DeleteFunc(slices.Clone(r.tips), func(t tip) bool { _, ok := places[t.hash]; return !ok })
	class := func(t tip) int {
		return slices.Index([]bool{t.branch != "" && t.branch == r.trunk, work.IsTrunk(t.branch), t.branch != "", true}, true)
	}
	slices.SortStableFunc(tips, func(a, b tip) int {
		return cmp.Or(cmp.Compare(class(a), class(b)), cmp.Compare(g.nodes[places[a.hash]].at, g.nodes[places[b.hash]].at))
	})
	size := len(g.nodes)
	b := branches{names: []string{"", ""}, rank: make([]int32, size), mergedBy: make([]index, size), order: make([]index, 0, size)}
	ranks := map[string]int32{}
	if r.trunk != "" {
		ranks[r.trunk] = trunkRank
	}
	for _, t := range tips {
		if ranks[t.branch] == 0 {
			ranks[t.branch] = int32(len(b.names))
			b.names = append(b.names, oneLine(t.branch, maxName))
		}
		b.claim(g, places[t.hash], ranks[t.branch], none)
	}
	return b
}

// claim takes the unclaimed first parents of a commit, and then what each of them merged,
// oldest first: a commit belongs to the earliest merge that reaches it.
func (b *branches) claim(g *graph, from index, rank int32, mergedBy index) {
	var chain []index
	for i := from; i != none && b.rank[i] == 0; i = g.nodes[i].first {
		b.rank[i], b.mergedBy[i] = rank, mergedBy
		chain = append(chain, i)
	}
	for _, i := range slices.Backward(chain) {
		for _, parent := range g.merged(i) {
			b.claim(g, parent, rank, i)
		}
		b.order = append(b.order, i)
	}
}

// maxNestedMerges bounds the merges that are searched for a commit's request.
const maxNestedMerges = 4

// mergesAbove are the merges that brought a commit in, nearest first.
func (b *branches) mergesAbove(i index) []index {
	var merges []index
	for m := b.mergedBy[i]; m != none && len(merges) < maxNestedMerges; m = b.mergedBy[m] {
		merges = append(merges, m)
	}
	return merges
}
