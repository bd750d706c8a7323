package outline

import (
	"cmp"
	"slices"

	"daybook/bot/work"
	"daybook/flows/drafting/terms"
)

// A report reads best at up to seven lines of up to three things each.
const (
	mostLines   = 7
	fewLines    = 4 // up to here, unrelated commits need no grouping
	mostClauses = 3
)

// group is the pieces of one line.
type group struct {
	pieces []*Piece
	rest   bool // unrelated work for which there was no more room
}

func (g group) size() (clauses int) {
	for _, p := range g.pieces {
		clauses += p.Size()
	}
	return clauses
}

// Lines words the pieces plainly, beside taken lines that the draft already has under Done.
func (o *Outline) Lines(pieces []*Piece, taken int) []work.Line {
	var worded []wording
	room := max(mostLines-taken, fewLines)
	for _, shelf := range groupBy(pieces, func(p *Piece) Group { return p.Shelf }) {
		var groups []group
		switch {
		case shelf[0].Shelf.Section != work.Done:
			for _, p := range shelf {
				groups = append(groups, group{pieces: []*Piece{p}})
			}
		case o.rollup:
			groups = byTopic(shelf)
		default:
			groups = arrange(shelf, max((room*len(shelf)+len(pieces)-1)/len(pieces), min(len(shelf), fewLines)))
		}
		texts := make([]wording, len(groups))
		for i, g := range groups {
			texts[i] = wording{o.text(g), g.pieces}
		}
		for _, same := range groupBy(texts, func(w wording) string { return w.text }) { // what reads the same is said once
			line := wording{text: same[0].text}
			for _, w := range same {
				line.pieces = append(line.pieces, w.pieces...)
			}
			worded = append(worded, line)
		}
	}
	return o.toldApart(worded)
}

type wording struct {
	text   string
	pieces []*Piece
}

// toldApart makes the lines. Those for different teams cannot be joined, so ones that read the same name their projects.
func (o *Outline) toldApart(worded []wording) (lines []work.Line) {
	projects := map[string][]string{}
	for _, w := range worded {
		projects[w.text] = distinct(append(projects[w.text], w.pieces[0].project))
	}
	for _, w := range worded {
		if project := w.pieces[0].project; project != "" && len(projects[w.text]) > 1 {
			w.text = o.remarked(w.text, []string{project})
		}
		lines = append(lines, o.Line(w.pieces, w.text, work.ByCode))
	}
	return lines
}

// arrange groups as little as it must to fit the room, and then uses what room is left.
func arrange(pieces []*Piece, room int) []group {
	groups := gather(pieces, false, func(*Piece) string { return "" })
	if len(groups) > min(room, fewLines) {
		groups = gather(pieces, false, themes(pieces))
	}
	if len(groups) > room {
		groups = gather(pieces, true, themes(pieces))
	}
	return spread(foldRest(groups, room), room)
}

// gather groups by genre, project and area, or else by theme. Work with a branch, request
// or ticket of its own keeps its own line unless the day is crowded.
func gather(pieces []*Piece, crowded bool, theme func(*Piece) string) []group {
	type key struct {
		genre          genre
		project, topic string
		alone          *Piece
	}
	var groups []group
	for _, same := range groupBy(pieces, func(p *Piece) key {
		switch {
		case p.genre == chat && crowded:
			return key{genre: comment}
		case p.genre != code:
			return key{genre: p.genre}
		case p.minor && !p.leads[0].wip:
			return key{project: p.project}
		}
		topic := cmp.Or(p.topic(), theme(p))
		if topic == "" || p.named && !crowded {
			return key{alone: p}
		}
		return key{genre: p.genre, project: p.project, topic: topic}
	}) {
		groups = append(groups, group{pieces: same})
	}
	slices.SortStableFunc(groups, func(a, b group) int {
		return cmp.Or(a.pieces[0].genre.rank()-b.pieces[0].genre.rank(), b.weight()-a.weight())
	})
	return groups
}

// weight puts larger work first, then chores, then reverts and lone fixups.
func (g group) weight() (weight int) {
	const chores = 100 // that one other change outweighs
	for _, p := range g.pieces {
		switch chore := slices.MinFunc(p.leads, func(a, b *act) int { return a.chore() - b.chore() }).chore(); {
		case p.minor || chore > 1:
		case chore > 0:
			weight += len(p.acts)
		default:
			weight += chores * len(p.acts)
		}
	}
	return weight
}

// themes gives work with no area a topic: an area that it mentions, its directory or tag,
// or else the word that it shares with most other work.
func themes(pieces []*Piece) func(*Piece) string {
	areas, shared, about := map[terms.Term]string{}, map[terms.Term]int{}, map[*Piece][]terms.Term{}
	for _, p := range pieces {
		if name := terms.Specific(p.topic()); len(name) == 1 {
			areas[name[0]] = cmp.Or(areas[name[0]], p.topic())
		}
		if p.area == "" && (p.genre == code || p.genre == reported) {
			about[p] = terms.Specific(p.leads[0].text)
			for _, term := range about[p] {
				shared[term]++
			}
		}
	}
	return func(p *Piece) string {
		if directory := p.directory(); directory != "" {
			return directory
		}
		theme, most := "", 1
		for _, term := range about[p] {
			if area := areas[term]; area != "" {
				return area
			}
			if shared[term] > most {
				theme, most = term.Key, shared[term]
			}
		}
		return theme
	}
}

// foldRest puts the smallest groups of code on one line until the groups fit.
func foldRest(groups []group, room int) []group {
	end := slices.IndexFunc(groups, func(g group) bool { return g.pieces[0].genre != code })
	if end < 0 {
		end = len(groups)
	}
	const alwaysShown = 2
	start := max(end-(len(groups)-room)-1, alwaysShown)
	if start >= end-1 {
		return groups
	}
	return slices.Replace(groups, start, end, restOf(groups[start:end]))
}

func restOf(groups []group) group {
	rest := group{rest: true}
	for _, g := range groups {
		rest.pieces = append(rest.pieces, g.pieces...)
	}
	return rest
}

// spread continues long groups on further lines while there is room.
func spread(groups []group, room int) []group {
	spare := room - len(groups)
	var lines []group
	for _, g := range groups {
		left := g.size()
		for spare > 0 && left > g.limit() && g.pieces[0].genre != dependencies && g.pieces[0].genre != meeting && !g.pieces[0].minor {
			head, size := 1, g.pieces[0].Size()
			for head < len(g.pieces) && size+g.pieces[head].Size() <= min(mostClauses, (left+1)/2) {
				size += g.pieces[head].Size()
				head++
			}
			if head == len(g.pieces) {
				break
			}
			lines = append(lines, group{g.pieces[:head], g.rest})
			g.pieces, left, spare = g.pieces[head:], left-size, spare-1
		}
		lines = append(lines, g)
	}
	return lines
}

// limit is how many things the line names before it says how many more there were.
func (g group) limit() int {
	if g.pieces[0].genre == meeting || g.pieces[0].genre == dependencies {
		return 2 * mostClauses
	}
	if len(g.pieces) == 1 { // one branch stays on one line
		return mostClauses + 2
	}
	return mostClauses
}
