package outline

import (
	"slices"

	"daybook/bot/work"
)

// How many lines of a genre a day's report has before the smallest are told as one.
func (g genre) mostLines() int {
	switch g {
	case code, ticket, meeting:
		return 12
	case dependencies:
		return 1
	case upkeep:
		return 2
	}
	return 3
}

// Lines words acts plainly, one idea a line and the main work first.
func (o *Outline) Lines(acts []*Act) (lines []work.Line) {
	acts = slices.SortedFunc(slices.Values(acts), inTimeOrder)
	if o.rollup {
		return o.periodLines(acts)
	}
	done := filter(acts, func(a *Act) bool { return a.Group.Section == work.Done })
	for _, w := range o.worded(worthTelling(piecesOf(threads(done)))) {
		lines = append(lines, o.line(w))
	}
	planned := map[*Act]bool{}
	for _, a := range acts {
		planned[a] = a.Group.Section == work.Plan
	}
	for _, t := range o.Threads {
		if planned[t[0]] {
			p := t.pieces()[0]
			lines = append(lines, o.line(wording{o.text(p), p.genre, t}))
		}
	}
	return lines
}

// worthTelling leaves out small commits whose titles say nothing, where their readers have real work to read about.
func worthTelling(pieces []*piece) []*piece {
	const small = 20
	hasWork := map[Group]bool{}
	for _, p := range pieces {
		if p.genre == code && p.title.silence() == 0 {
			hasWork[p.lead.Group] = true
		}
	}
	return filter(pieces, func(p *piece) bool {
		return !hasWork[p.lead.Group] || !p.title.minor || p.genre == dependencies || p.isNews() || p.isTracked() ||
			p.acts.Weight() >= small || slices.ContainsFunc(p.acts, func(a *Act) bool { return !a.Trivial() })
	})
}

// A wording is a line before it has its evidence, audience and duration.
type wording struct {
	text  string
	genre genre
	acts  Thread
}

// worded gives each piece a line, as far as its genre has room. What reads the same is said once.
func (o *Outline) worded(pieces []*piece) (all []wording) {
	type shelf struct {
		Group
		genre   genre
		project string
	}
	shelfOf := func(p *piece) shelf {
		if p.genre.inProject() {
			return shelf{p.lead.Group, p.genre, p.lead.Project}
		}
		return shelf{p.lead.Group, p.genre, ""}
	}
	folded := map[*piece]bool{}
	var folds []wording
	for _, same := range groupBy(pieces, shelfOf) {
		if rest := o.overflow(same); len(rest) > 0 {
			folds = append(folds, wording{text: o.together(rest), genre: rest[0].genre})
			for _, p := range rest {
				folded[p], folds[len(folds)-1].acts = true, append(folds[len(folds)-1].acts, p.acts...)
			}
		}
	}
	type saying struct {
		shelf
		text string
	}
	for _, same := range groupBy(filter(pieces, func(p *piece) bool { return !folded[p] }), func(p *piece) saying { return saying{shelfOf(p), o.text(p)} }) {
		w := wording{text: o.text(same[0]), genre: same[0].genre}
		for _, p := range same {
			w.acts = append(w.acts, p.acts...)
		}
		all = append(all, w)
	}
	all = append(all, folds...)
	slices.SortStableFunc(all, func(a, b wording) int { return a.genre.rank() - b.genre.rank() })
	return all
}

// overflow picks the pieces of one genre that are told together. A roll-up hides none of the person's own work.
func (o *Outline) overflow(pieces []*piece) []*piece {
	switch genre := pieces[0].genre; {
	case genre == code && !o.rollup:
		return lesserChanges(pieces)
	case len(pieces) <= genre.mostLines(), o.rollup && genre.rank() < upkeep.rank():
		return nil
	case genre == upkeep || genre == dependencies || genre == review:
		return pieces
	default:
		return pieces[genre.mostLines()-1:]
	}
}

// lesserChanges picks the changes that a busy day only counts: slight ones, and those that it has no room for.
// Features and fixes have more room than the rest.
func lesserChanges(pieces []*piece) (rest []*piece) {
	const busy, fewestTold, mostNews = 8, 3, 20
	if len(pieces) <= busy {
		return nil
	}
	told := 0
	for _, p := range pieces {
		if told < fewestTold || told < code.mostLines()-1 && !p.isSlight() || told < mostNews && p.isNews() {
			told++
		} else {
			rest = append(rest, p)
		}
	}
	if len(rest) == 1 { // counting it would save no line
		return nil
	}
	return rest
}
