package outline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"daybook/flows/drafting/terms"
)

// upkeep words a piece whose titles say little, as a kind of work and where it was done.
// The kind is empty for a piece that is better told in its own words.
func (p *Piece) upkeep() (kind, place string) {
	lead := p.leads[0]
	if p.genre != code || !p.minor || slices.ContainsFunc(p.leads, func(a *act) bool { return (a.wip || a.fixup) && !a.vague }) {
		return "", ""
	}
	switch place = cmp.Or(lead.ownBranch(), p.request()); {
	case slices.ContainsFunc(p.leads, func(a *act) bool { return a.feedback }):
		kind = "feedback"
	case lead.vague:
		kind = "changes"
	case place != "":
		kind = "touch_ups"
	}
	if place == "" && p.area == "" {
		place = cmp.Or(p.directory(), strings.TrimPrefix(path.Base(p.project), "."))
	}
	return kind, place
}

// upkeepText says each kind of upkeep once, with all its places.
func (o *Outline) upkeepText(g group) string {
	var parts []string
	var unsaid int
	label := o.label(g)
	for _, same := range groupBy(g.pieces, func(p *Piece) string { kind, _ := p.upkeep(); return kind }) {
		kind, _ := same[0].upkeep()
		if kind == "" {
			own, more := o.parts(group{pieces: same})
			parts, unsaid = append(parts, own...), more
			continue
		}
		var places []string
		for _, p := range same {
			_, place := p.upkeep()
			if label == "" {
				place = cmp.Or(place, p.area)
			}
			if place != "" {
				places = append(places, o.remarked(place, o.remarks(p)))
			}
		}
		if places = distinct(places); len(places) == 0 {
			parts = append(parts, o.remarked(o.upkeepClause(kind, ""), o.remarks(same[0])))
			continue
		}
		shown := min(len(places), 2*mostClauses)
		parts = append(parts, o.upkeepClause(kind, o.names(places[:shown], len(places)-shown)))
	}
	return o.joined(g, label, parts, unsaid)
}

func (o *Outline) upkeepClause(kind, places string) string {
	if places == "" {
		return o.say("upkeep."+kind, "")
	}
	return o.say("upkeep."+kind+"_on", places)
}

// ownBranch is the act's branch, unless that holds unrelated work.
func (a *act) ownBranch() string {
	if sharedBranch().MatchString(a.Branch) {
		return ""
	}
	return a.Branch
}

// request names the request that the piece's commits belong to, where it is not itself among the evidence.
func (p *Piece) request() string {
	if slices.ContainsFunc(p.acts, func(a *act) bool { return !a.isCode() || a.isRequest() }) {
		return ""
	}
	for _, tie := range p.leads[0].requestTies() {
		if _, number, ok := strings.Cut(tie, "#"); ok && strings.HasPrefix(tie, "request:") {
			return "PR #" + number
		}
	}
	return ""
}

// theme heads a run of commits that name no area: their branch if its name says something, or else their directory.
func (p *Piece) theme() string {
	if p.genre != code || p.minor || p.Size() < mostClauses || slices.ContainsFunc(p.leads, func(a *act) bool { return a.area != "" }) {
		return ""
	}
	const longest = 40 // that Label reads back
	branch := p.leads[0].ownBranch()
	name := withoutTickets(branch[strings.LastIndex(branch, "/")+1:])
	if len(name) <= longest && slices.ContainsFunc(terms.Specific(name), func(term terms.Term) bool {
		return term.Kind != terms.Code && !listed("pr mr patch wip tmp", strings.ToLower(term.Key))
	}) {
		return name
	}
	return p.directory()
}

// whence tells where to find a long run of commits: their request, or a branch that does not head their line.
func (p *Piece) whence() string {
	branch := p.leads[0].ownBranch()
	if strings.Contains(branch, p.theme()) {
		branch = ""
	}
	return cmp.Or(p.request(), branch)
}
