package git

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"daybook/bot/work"
)

// piece is one piece of work, with all its copies folded in.
type piece struct {
	work.Evidence
	credits []credit // the author first
	repeats []credit // for a squash, the people whose own commits are in the span too
}

// credit is one person's part in a piece.
type credit struct {
	id       string
	person   string // after .mailmap
	signedAs string // before it
	joint    bool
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
		wanted = append(wanted, s.brokers(i)...)
	}
	commits, err := cached.read(ctx, s, wanted)
	if err != nil {
		return nil, err
	}
	sp := span{s, members, commits}
	groups := sp.groupCopies()
	sp.linkSquashes(ctx, groups, cached)
	pieces := make([]piece, 0, len(groups))
	for _, g := range groups {
		pieces = append(pieces, sp.piece(g))
	}
	return pieces, nil
}

// act is what a commit keeps through a rebase, a cherry-pick or an amendment.
type act struct {
	email string
	at    uint32
	gist  string
}

// copies are the commits that record one piece of work.
type copies struct {
	act
	serial    int       // tells apart work that a script did in one second under one subject
	commits   []index   // the one to show comes first
	squashes  []index   // commits that repeat this work along with more
	originals []*copies // the work that this repeats, if it is a squash
}

// maxLookalikes bounds the pieces of one act that a commit is compared with.
const maxLookalikes = 50

func (sp span) groupCopies() []*copies {
	var groups []*copies
	byAct := map[act][]*copies{}
	for _, i := range sp.members {
		a := act{sp.signedBy(i).email, sp.nodes[i].at, sp.commits[i].gist()}
		alike := byAct[a][:min(len(byAct[a]), maxLookalikes)]
		if at := slices.IndexFunc(alike, func(g *copies) bool { return sp.isCopy(i, g) }); at >= 0 {
			alike[at].commits = append(alike[at].commits, i)
			continue
		}
		g := &copies{act: a, serial: len(byAct[a]), commits: []index{i}}
		groups, byAct[a] = append(groups, g), append(byAct[a], g)
	}
	return groups
}

// isCopy reports whether a commit with the same act as g is the same work. It is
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
	_, mergedBranch := sp.arrival(i)
	p := piece{Evidence: work.Evidence{
		Kind: work.Commit, At: sp.writtenAt(i), Title: cmp.Or(c.title, hash[:7]), Detail: c.detail, Tags: c.tags,
		Ref: hash[:7], URL: sp.origin.commitPage(hash), Project: sp.project(), Branch: cmp.Or(mergedBranch, sp.names[sp.rank[i]]),
	}}
	for _, same := range slices.Concat(g.commits, g.squashes) {
		p.Ties = append(p.Ties, "commit:"+sp.hash(same))
	}
	// Only one request: a backport's would tie this work to all else that it carried.
	for _, same := range slices.Concat(g.commits[:1], g.squashes, g.commits[1:]) {
		if request, _ := sp.arrival(same); request != "" {
			p.Ties = append(p.Ties, "request:"+p.Project+"#"+request)
			break
		}
	}
	p.credits = sp.credits(g)
	for _, original := range g.originals {
		p.repeats = append(p.repeats, sp.credits(original)...)
	}
	return p
}

func (sp span) credits(g *copies) (credits []credit) {
	signers := []signature{sp.signedBy(g.commits[0])}
	for _, same := range g.commits {
		signers = append(signers, sp.commits[same].coauthors...)
	}
	for n, signed := range signers {
		person := sp.mailmap.resolve(signed).email
		if !slices.ContainsFunc(credits, func(c credit) bool { return c.person == person }) {
			digest := sha256.Sum256(fmt.Appendf(nil, "%q %q %d %q %d %q", sp.lineage, g.email, g.at, g.gist, g.serial, signed.email))
			credits = append(credits, credit{fmt.Sprintf("git:%x", digest[:10]), person, signed.email, n > 0})
		}
	}
	return credits
}

// arrival finds the request that a commit came in by and the branch that it was written on,
// as far as its own message and those of the merges above it tell.
func (sp span) arrival(i index) (request, branch string) {
	if own := sp.commits[i].request; own != "" && (sp.broker[i] == none || sp.commits[sp.broker[i]].request == "") {
		return own, ""
	}
	for _, m := range sp.brokers(i) {
		merge := sp.commits[m]
		if merge.branch != "" && merge.branch == sp.refs.trunk {
			// A pull, or a request from a fork's default branch.
			return merge.request, branch
		}
		if branch = cmp.Or(branch, merge.branch); merge.request != "" {
			return merge.request, cmp.Or(merge.branch, branch)
		}
	}
	return "", branch
}
