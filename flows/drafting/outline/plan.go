package outline

import (
	"slices"
	"strings"

	"daybook/bot/work"
	"daybook/flows/drafting/terms"
)

// plan proposes a few open items, today's work first, and the next meetings that are not routine.
func (o *Outline) plan(ahead, done []*act, unwanted exclusions) {
	const mostOpen, mostMeetings = 3, 2
	if len(ahead) == 0 {
		return
	}
	touched, over := map[string]bool{}, map[string]bool{}
	for _, a := range done {
		for _, name := range a.names() {
			touched[name] = true
			over[name] = over[name] || a.Kind == work.Meeting || a.concludes() && name == a.name()
		}
	}
	var planned []terms.Set
	for _, line := range o.Fixed {
		if line.Section == work.Plan {
			planned = append(planned, terms.SetOf(line.Text))
		}
	}
	var current, other, meetings []*Piece
	for _, thread := range threads(ahead) {
		p, a := o.piece(thread), thread[0]
		about := terms.Of(a.text)
		switch {
		case a.text == "" || over[a.name()] || unwanted.match(p):
		case slices.ContainsFunc(planned, func(line terms.Set) bool { return line.HasAll(about) }):
		case a.Kind == work.Meeting:
			meetings, over[a.name()] = append(meetings, p), true
		case slices.ContainsFunc(a.names(), func(name string) bool { return touched[name] }):
			current = append(current, p)
		default:
			other = append(other, p)
		}
	}
	slices.Reverse(other) // the most recently changed first
	items := append(current, other...)
	o.Pieces = slices.Concat(o.Pieces, items[:min(len(items), mostOpen)], meetings[:min(len(meetings), mostMeetings)])
}

// name identifies the request, ticket or meeting that the act is about.
func (a *act) name() string {
	if a.Ref == "" || a.Kind == work.Meeting {
		return strings.ToLower(a.text)
	}
	return a.Project + " " + a.Ref
}

func (a *act) names() []string { return append(a.ties(), a.name()) }

// carry keeps what an earlier report left open, and moves a finished plan item to Done.
// Work that the item says all of is cited by it instead of getting a line of its own.
func (o *Outline) carry(carried, acts []*act) {
	if len(carried) == 0 {
		return
	}
	proofs := proofsOf(filter(acts, func(a *act) bool { return a.shelf.Section == work.Done || a.Kind == work.OpenWork }))
	pieceOf, absorbed := map[*act]*Piece{}, map[*Piece]bool{}
	for _, p := range o.Pieces {
		for _, a := range p.acts {
			pieceOf[a] = p
		}
	}
	for _, a := range carried {
		line := a.verbatim(work.ByCode)
		var finishers []*act
		if line.Section == work.Plan {
			finishers = proofs.finishing(a.Title)
		}
		for _, by := range finishers {
			line.Section = work.Done
			p := pieceOf[by]
			if p == nil || by.shelf != (Group{Section: work.Done, Day: a.Day, Audience: a.shelf.Audience}) {
				continue
			}
			line.Evidence = append(line.Evidence, by.ID)
			if p.Size() == 1 && !absorbed[p] {
				absorbed[p] = true
				line.Evidence, line.Minutes = append(line.Evidence, p.IDs()...), Minutes([]*Piece{p})
			}
		}
		line.Evidence = distinct(line.Evidence)
		o.addFixed(line)
	}
	o.Pieces = slices.DeleteFunc(o.Pieces, func(p *Piece) bool { return absorbed[p] })
}

// addFixed adds a carried line, unless a line already says the same to the same people.
func (o *Outline) addFixed(line work.Line) {
	for i, other := range o.Fixed {
		if other.Section == line.Section && other.Day == line.Day && slices.Equal(other.Audience, line.Audience) && sameTerms(other.Text, line.Text) {
			o.Fixed[i].Evidence = distinct(append(other.Evidence, line.Evidence...))
			return
		}
	}
	o.Fixed = append(o.Fixed, line)
}

func sameTerms(a, b string) bool {
	set, other := terms.SetOf(a), terms.Of(b)
	return a == b || len(other) > 0 && len(set) == len(other) && set.HasAll(other)
}
