package git

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"daybook/bot/work"
)

// piece is one piece of work, with all its copies folded in.
type piece struct {
	work.Evidence
	diffable string   // the hash of the commit shown, unless a shallow clone lacks its parent
	credits  []credit // the author first
	repeats  []credit // for a squash, the people whose own commits are in the span too
}

// credit is one person's part in a piece.
type credit struct {
	id       string
	person   string // after .mailmap
	signedAs string // before it
	joint    bool
	login    string // on GitHub, if the person asked an agent for the work, since agents know no other address
}

// span turns the commits of a stretch of time into pieces of work.
type span struct {
	*snapshot
	members []index // by author time
	commits map[index]commit
}

func readSpan(ctx context.Context, s *snapshot, members []index, cached *commitCache) ([]piece, error) {
	wanted := slices.Clone(members)
	for _, i := range members {
		wanted = append(wanted, s.mergesAbove(i)...)
	}
	commits, err := cached.read(ctx, s, wanted)
	if err != nil {
		return nil, err
	}
	sp := span{s, members, commits}
	sp.members = slices.DeleteFunc(slices.Clone(members), sp.isBookkeeping)
	groups := sp.groupCopies()
	sp.linkSquashes(ctx, groups, cached)
	pieces := make([]piece, 0, len(groups))
	for _, g := range groups {
		pieces = append(pieces, sp.piece(g))
	}
	return pieces, nil
}

// workKey is what a commit keeps through a rebase, a cherry-pick or an amendment.
type workKey struct {
	email   string
	at      uint32
	subject string
}

// copies are the commits that record one piece of work.
type copies struct {
	workKey
	serial    int       // tells apart work that a script did in one second under one subject
	commits   []index   // the one to show comes first
	squashes  []index   // commits that repeat this work along with more
	originals []*copies // the work that this repeats, if it is a squash
}

// maxSameKey bounds the pieces with the same key that a commit is compared with.
const maxSameKey = 50

func (sp span) groupCopies() []*copies {
	var groups []*copies
	byKey := map[workKey][]*copies{}
	for _, i := range sp.members {
		a := workKey{sp.signedBy(i).email, sp.nodes[i].at, sp.commits[i].baseSubject}
		alike := byKey[a][:min(len(byKey[a]), maxSameKey)]
		if at := slices.IndexFunc(alike, func(g *copies) bool { return sp.isCopy(i, g) }); at >= 0 {
			alike[at].commits = append(alike[at].commits, i)
			continue
		}
		g := &copies{workKey: a, serial: len(byKey[a]), commits: []index{i}}
		groups, byKey[a] = append(groups, g), append(byKey[a], g)
	}
	return groups
}

// isCopy reports whether a commit with the same key as g is the same work. It is
// not if it builds on a commit of g, or if they have no file in common.
func (sp span) isCopy(i index, g *copies) bool {
	for p := sp.nodes[i].first; p != none && sp.nodes[p].at == g.at; p = sp.nodes[p].first {
		if slices.Contains(g.commits, p) {
			return false
		}
	}
	ours, theirs := sp.commits[i].files, sp.commits[g.commits[0]].files
	return len(ours) == 0 || len(theirs) == 0 ||
		slices.ContainsFunc(ours, func(file uint32) bool { _, ok := slices.BinarySearch(theirs, file); return ok })
}

func (sp span) piece(g *copies) piece {
	i := g.commits[0]
	c, hash := sp.commits[i], sp.hash(i)
	_, mergedBranch := sp.requestOf(i)
	p := piece{Evidence: work.Evidence{
		Kind: work.Commit, At: sp.writtenAt(i), Title: cmp.Or(c.title, hash[:7]), Detail: c.detail, Tags: c.tags,
		Ref: hash[:7], URL: sp.origin.commitPage(hash), Project: sp.project(), Branch: sp.unlessTrunk(cmp.Or(mergedBranch, sp.names[sp.rank[i]])),
	}}
	if !sp.isShallowBoundary(i) {
		p.diffable = hash
	}
	for _, same := range slices.Concat(g.commits, g.squashes) {
		p.Ties = append(p.Ties, "commit:"+sp.hash(same))
	}
	// Only one request: a backport's would tie this work to all else that it carried.
	for _, same := range slices.Concat(g.commits[:1], g.squashes, g.commits[1:]) {
		if r, _ := sp.requestOf(same); r.ref != "" {
			p.Request = work.Request{Ref: r.ref, URL: sp.origin.requestPage(r), Title: r.title, Branch: sp.unlessTrunk(r.branch)}
			p.Ties = append(p.Ties, "request:"+p.Project+"#"+r.number())
			break
		}
	}
	for _, key := range c.tickets {
		p.Ties = append(p.Ties, "ticket:"+key)
	}
	p.credits = sp.credits(g)
	for _, original := range g.originals {
		p.repeats = append(p.repeats, sp.credits(original)...)
	}
	return p
}

// credits names the author and the co-authors. A coding agent gets none: what it wrote
// belongs to the first person among the co-authors, or to no one.
func (sp span) credits(g *copies) (credits []credit) {
	signers := []signature{sp.signedBy(g.commits[0])}
	for _, same := range g.commits {
		signers = append(signers, sp.commits[same].coauthors...)
	}
	byAgent := signers[0].isAgent()
	signers = slices.DeleteFunc(signers, func(s signature) bool { return s.isAgent() || byAgent && strings.Contains(s.email, "[bot]@") })
	for n, signed := range signers {
		person := sp.mailmap.resolve(signed).email
		if !slices.ContainsFunc(credits, func(c credit) bool { return c.person == person }) {
			digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %d %q %d %q", sp.rootID, g.email, g.at, g.subject, g.serial, signed.email))
			c := credit{id: fmt.Sprintf("git:%x", digest[:10]), person: person, signedAs: signed.email, joint: n > 0}
			if byAgent {
				c.login = signed.gitHubLogin()
			}
			credits = append(credits, c)
		}
	}
	return credits
}
