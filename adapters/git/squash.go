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

// foldSquashes finds commits that make the same change as a whole branch that their author
// worked on in the span. The branch's own commits are kept: they were there first, and say more.
func (sp span) foldSquashes(ctx context.Context, groups []*copies, cached *commitCache) {
	suspects, ranks := sp.suspects(groups)
	if len(suspects) == 0 {
		return
	}
	type branch struct {
		change
		commits []index
	}
	var branches []branch
	var changes []change
	groupOf := map[index]*copies{}
	for _, g := range groups {
		for _, i := range g.commits {
			groupOf[i] = g
			if !ranks[sp.rank[i]] {
				continue
			}
			if base, commits := sp.branchUpTo(i); base != none {
				b := branch{change{sp.hash(base), sp.hash(i)}, commits}
				branches, changes = append(branches, b), append(changes, b.change)
			}
		}
	}
	own := func(i index) change { return change{sp.hash(sp.nodes[i].first), sp.hash(i)} }
	for _, g := range suspects {
		changes = append(changes, own(g.commits[0]))
	}
	patches := cached.readPatches(ctx, sp.folder, changes)
	byPatch := map[string][]branch{}
	for _, b := range branches {
		if patch := patches[b.change]; patch != "" {
			byPatch[patch] = append(byPatch[patch], b)
		}
	}
	for _, g := range suspects {
		squash := g.commits[0]
		for _, b := range byPatch[patches[own(squash)]] {
			if sp.rank[b.commits[0]] == sp.rank[squash] || !slices.ContainsFunc(b.commits, func(i index) bool { return sp.person(i) == sp.person(squash) }) {
				continue
			}
			for _, i := range b.commits {
				if original := groupOf[i]; original != nil && original != g && !original.folded && !slices.Contains(original.squashes, squash) {
					original.squashes, g.folded = append(original.squashes, g.commits...), true
				}
			}
		}
	}
}

// suspects are the pieces that touch a file which their author had touched no later on another,
// unmerged branch. It also returns those branches. Usually there are none, and no patch is read.
func (sp span) suspects(groups []*copies) (suspects []*copies, ranks map[int32]bool) {
	type touch struct {
		person string
		file   uint32
	}
	earliest := map[touch]map[int32]uint32{} // by branch
	for _, g := range groups {
		i := g.commits[0]
		for _, file := range sp.commits[i].files {
			t := touch{sp.person(i), file}
			if _, ok := earliest[t][sp.rank[i]]; !ok && sp.rank[i] != trunkRank {
				if earliest[t] == nil {
					earliest[t] = map[int32]uint32{}
				}
				earliest[t][sp.rank[i]] = g.at
			}
		}
	}
	ranks = map[int32]bool{}
	for _, g := range groups {
		i, suspect := g.commits[0], false
		for _, file := range sp.commits[i].files {
			for rank, at := range earliest[touch{sp.person(i), file}] {
				if rank != sp.rank[i] && at <= g.at && sp.nodes[i].first != none {
					ranks[rank], suspect = true, true
				}
			}
		}
		if suspect {
			suspects = append(suspects, g)
		}
	}
	return suspects, ranks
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
		if patches[ch], known = c.patches.get(ch); !known {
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
