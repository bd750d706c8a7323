package git

import (
	"context"
	"crypto/sha256"
	"hash"
	"io"
	"slices"
	"strings"
)

// maxSquashed is the longest branch that is compared with possible squashes of it.
const maxSquashed = 100

// change is the difference between two commits, by hash.
type change struct{ from, to string }

// linkSquashes finds commits that make the same change as a whole branch with commits in the span.
func (sp span) linkSquashes(ctx context.Context, groups []*copies, cached *commitCache) {
	candidates, ranks := sp.candidates(groups)
	groupOf := map[index]*copies{}
	branches := map[change][]index{} // each branch as it stood at each of its commits
	var changes []change
	for _, g := range groups {
		for _, i := range g.commits {
			groupOf[i] = g
			if !ranks[sp.rank[i]] {
				continue
			}
			if base, commits := sp.branchUpTo(i); base != none {
				whole := change{sp.hash(base), sp.hash(i)}
				branches[whole], changes = commits, append(changes, whole)
			}
		}
	}
	own := func(g *copies) change { return change{sp.hash(sp.nodes[g.commits[0]].first), sp.hash(g.commits[0])} }
	wanted := slices.Clone(changes)
	for _, g := range candidates {
		wanted = append(wanted, own(g))
	}
	patches := cached.readPatches(ctx, sp.folder, wanted)
	byPatch := map[string][]index{}
	for _, whole := range changes {
		if patch := patches[whole]; patch != "" && len(byPatch[patch]) < maxSquashed {
			byPatch[patch] = append(byPatch[patch], branches[whole]...)
		}
	}
	for _, g := range candidates {
		for _, i := range byPatch[patches[own(g)]] {
			original := groupOf[i]
			if original == nil || original == g || sp.rank[i] == sp.rank[g.commits[0]] || original.at > g.at ||
				len(original.originals) > 0 || slices.Contains(g.originals, original) {
				continue
			}
			g.originals, original.squashes = append(g.originals, original), append(original.squashes, g.commits...)
		}
	}
}

// candidates are the pieces that touch a file which another, unmerged branch had touched by then.
// It also returns those branches. Usually there are none, and no patch is read.
func (sp span) candidates(groups []*copies) (candidates []*copies, ranks map[int32]bool) {
	type touch struct {
		rank int32
		at   uint32
	}
	earliest := map[uint32][]touch{} // by file, one for each branch
	for _, g := range groups {
		rank := sp.rank[g.commits[0]]
		for _, file := range sp.commits[g.commits[0]].files {
			if rank != trunkRank && !slices.ContainsFunc(earliest[file], func(t touch) bool { return t.rank == rank }) {
				earliest[file] = append(earliest[file], touch{rank, g.at})
			}
		}
	}
	ranks = map[int32]bool{}
	for _, g := range groups {
		i, candidate := g.commits[0], false
		for _, file := range sp.commits[i].files {
			for _, t := range earliest[file] {
				if t.rank != sp.rank[i] && t.at <= g.at && sp.nodes[i].first != none {
					ranks[t.rank], candidate = true, true
				}
			}
		}
		if candidate {
			candidates = append(candidates, g)
		}
	}
	return candidates, ranks
}

// branchUpTo returns a branch's own commits from end back, and the commit that they build on:
// where the branch forked, or what it last merged in. The base is none if that is too far back.
func (sp span) branchUpTo(end index) (base index, commits []index) {
	base = none
	outside := func(i index) bool { return i != none && sp.rank[i] != sp.rank[end] }
	for i := end; i != none && len(commits) <= maxSquashed; i = sp.nodes[i].first {
		if base == none && outside(i) {
			base = i
		}
		if outside(i) {
			return base, commits
		}
		if merged := sp.nodes[i].second; base == none && outside(merged) {
			base = merged
		}
		if sp.nodes[i].author != unread {
			commits = append(commits, i)
		}
	}
	return none, nil
}

// readPatches digests the lines that each change adds and removes, wherever in the file they
// lie. A partial clone may lack the contents for that; then no squash is found.
func (c *commitCache) readPatches(ctx context.Context, f folder, changes []change) map[change]string {
	patches := map[change]string{}
	var missing []change
	var input []string
	for _, ch := range changes {
		if _, listed := patches[ch]; listed {
			continue
		}
		var known bool
		patches[ch], known = c.patches.get(ch)
		if !known {
			missing, input = append(missing, ch), append(input, ch.to+" "+ch.from)
		}
	}
	if len(missing) == 0 {
		return patches
	}
	var digests []hash.Hash // nil for a change that changes nothing
	var blobs string
	err := f.stream(ctx, input, '\n', func(line string) {
		last := len(digests) - 1
		switch {
		case strings.HasPrefix(line, "\x00"):
			digests = append(digests, nil)
		case strings.HasPrefix(line, "index "):
			blobs = line
		case last >= 0 && line != "" && !strings.HasPrefix(line, "@@"):
			if strings.HasPrefix(line, "Binary files ") {
				line = blobs
			}
			if digests[last] == nil {
				digests[last] = sha256.New()
			}
			_, _ = io.WriteString(digests[last], line+"\n")
		}
	}, "diff-tree", "--stdin", "--always", "--format=%x00", "-p", "-U0", "--full-index", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none")
	if err != nil || len(digests) != len(missing) {
		return patches
	}
	for n, ch := range missing {
		if digests[n] != nil {
			patches[ch] = string(digests[n].Sum(nil))
		}
		c.patches.put(ch, patches[ch], 1)
	}
	return patches
}
