package outline

import (
	"cmp"
	"slices"
	"strings"

	"daybook/bot/work"
)

// A piece is one idea, and so one line: a leading act, and those that go behind its links.
type piece struct {
	acts   Thread
	lead   *Act
	title  subject // the lead's own, or that of its request or ticket
	genre  genre
	series bool // it stands for several commits of a branch
	nits   bool // it only touches up its request
	rank   int  // the weight of its thread, if it is the first of it, and otherwise its own
}

func pieceOf(lead *Act, acts ...*Act) *piece {
	return &piece{acts: acts, lead: lead, title: lead.subject, genre: lead.genre()}
}

// piecesOf cuts threads into pieces, the main work first.
func piecesOf(threads []Thread) (pieces []*piece) {
	var loose []*piece
	for _, t := range threads {
		own := t.pieces()
		for _, p := range own {
			p.rank = p.acts.Weight()
		}
		own[0].rank = t.Weight()
		if own[0].lead.Kind == work.Commit && !slices.ContainsFunc(t, (*Act).named) {
			loose = append(loose, own...)
		} else {
			pieces = append(pieces, own...)
		}
	}
	for _, p := range joinRelated(loose) {
		p.rank = p.acts.Weight()
		pieces = append(pieces, p)
	}
	pieces = joinRepeats(pieces)
	for _, p := range pieces {
		const run = 3 // of chores whose best title is like "remove pr": their files say more
		if p.lead.Kind == work.Commit && len(p.acts) >= run && len(p.lead.Paths) > 0 && p.lead.supports && p.title.silence() == 1 {
			p.title.vague = true
		}
		if p.genre == code && p.isUpkeep() {
			p.genre = upkeep
		}
	}
	slices.SortStableFunc(pieces, func(a, b *piece) int {
		return cmp.Or(a.genre.rank()-b.genre.rank(), b.rank-a.rank, inTimeOrder(a.lead, b.lead))
	})
	return pieces
}

// named reports whether the act has a branch, request or ticket of its own.
func (a *Act) named() bool {
	return a.Kind != work.Commit || a.branch() != "" || a.request != "" || len(a.tickets()) > 0
}

// isNews reports whether the piece is a feature, a fix or a release of the product.
func (p *piece) isNews() bool {
	return p.title.tellsNews() && !p.lead.supports || version().MatchString(p.title.text)
}

// isSlight reports whether the piece is a small commit with no request or ticket, which neither adds nor fixes anything.
func (p *piece) isSlight() bool {
	const small = 30
	return len(p.lead.Paths) > 0 && p.acts.Weight() < small && !p.isNews() && !p.isTracked() &&
		(p.lead.supports || !opensWith(strings.ToLower(p.title.text), "add", "support", "allow", "implement", "prevent"))
}

// isTracked reports whether the piece has a request or a ticket.
func (p *piece) isTracked() bool {
	return slices.ContainsFunc(p.acts, func(a *Act) bool { return a.Kind != work.Commit || a.request != "" || len(a.tickets()) > 0 })
}

// isUpkeep reports whether the piece only tends other work.
func (p *piece) isUpkeep() bool {
	const substantial = 50
	return p.lead.Kind == work.Commit && p.title.minor && !p.title.wip && p.acts.Weight() < substantial
}

// pieces gives a thread of code a piece for each request or large change, and any other thread one.
func (t Thread) pieces() (pieces []*piece) {
	changes, others := filter(t, (*Act).isCode), filter(t, func(a *Act) bool { return !a.isCode() })
	if len(changes) == 0 {
		told := filter(t, func(a *Act) bool { return a.genre() == t.genre() })
		if t.genre() == chat {
			return []*piece{pieceOf(told[max(slices.IndexFunc(told, func(a *Act) bool { return !a.Trivial() }), 0)], t...)}
		}
		return []*piece{pieceOf(told[len(told)-1], t...)}
	}
	for _, branch := range ranked(connected(changes, (*Act).requestTies)) {
		pieces = append(pieces, branch.branchPieces()...)
	}
	if !slices.ContainsFunc(changes, (*Act).isRequest) {
		pieces = joinRelated(pieces)
	}
	main := pieces[0]
	main.acts = slices.Concat(main.acts, others)
	if at := slices.IndexFunc(others, func(a *Act) bool { return a.genre() == ticket }); at >= 0 && main.title.vague {
		main.title = others[at].subject
	}
	return pieces
}

// joinRelated puts each piece behind a larger one that it continues or tidies.
func joinRelated(pieces []*piece) (hosts []*piece) {
	const reach = 50 // hosts that are looked at
	weights := make(map[*piece]int, len(pieces))
	for _, p := range pieces {
		weights[p] = p.acts.Weight()
	}
	slices.SortStableFunc(pieces, func(a, b *piece) int { return cmp.Or(a.title.silence()-b.title.silence(), weights[b]-weights[a]) })
	for _, p := range pieces {
		if at := slices.IndexFunc(hosts[:min(len(hosts), reach)], p.continues); at >= 0 {
			hosts[at].acts = slices.Concat(hosts[at].acts, p.acts)
		} else {
			hosts = append(hosts, p)
		}
	}
	return hosts
}

// joinRepeats tells once a fix that was made on a branch and again, in other words, elsewhere.
func joinRepeats(pieces []*piece) (kept []*piece) {
	const reach = 50
	for _, p := range pieces {
		if at := slices.IndexFunc(kept[:min(len(kept), reach)], p.repeats); at >= 0 {
			host := kept[at]
			host.acts, host.rank = slices.Concat(host.acts, p.acts), max(host.rank, p.rank)
		} else {
			kept = append(kept, p)
		}
	}
	return kept
}

func (p *piece) repeats(host *piece) bool {
	const leastShared = 3
	a, h := p.lead, host.lead
	return a.branch() != h.branch() && host.touches(a) && h.topics.Count(a.topics) >= leastShared &&
		a.tellsNews() && h.tellsNews() && !p.isTracked() && p.continues(host)
}

// continues reports whether the piece is more of the host's work: its title adds little, or it tends the same files.
func (p *piece) continues(host *piece) bool {
	const manyTopics = 5
	a, h := p.lead, host.lead
	if a.Group != h.Group || a.Project != h.Project || p.genre != host.genre {
		return false
	}
	shared := h.topics.Count(a.topics)
	switch {
	case a.text == h.text && a.area == h.area && !a.vague:
		return a.revert == h.revert || a.undone
	case a.revert || h.revert || p.genre == dependencies:
		return false
	case a.minor:
		return host.touches(a) || a.vague && h.vague && a.supports && h.supports
	case shared > 0 && shared == len(a.topics) && a.area == h.area, shared >= manyTopics && h.topics.HasHalf(a.topics):
		return true
	}
	return host.touches(a) && (!a.tellsFeature() && 2*shared > len(a.topics) || a.supports && h.supports)
}

// touches reports whether the piece changed the act's main file.
func (p *piece) touches(a *Act) bool {
	return slices.ContainsFunc(p.acts, func(b *Act) bool { return b.shares(a) })
}

// shares reports whether the act changed the other's main file.
func (a *Act) shares(other *Act) bool {
	return len(other.Paths) > 0 && slices.Contains(a.Paths, other.Paths[0])
}

// overlaps reports whether the piece changed any of the act's files.
func (p *piece) overlaps(a *Act) bool {
	return slices.ContainsFunc(p.acts, func(b *Act) bool {
		return slices.ContainsFunc(a.Paths, func(file string) bool { return slices.Contains(b.Paths, file) })
	})
}
