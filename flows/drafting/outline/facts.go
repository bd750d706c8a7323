package outline

import (
	"fmt"
	"slices"
	"strings"

	"daybook/bot/work"
)

// Titles lists what the piece's evidence is called, leaving out fixups and the titles that Describe tells.
func (p *Piece) Titles() []string {
	var titles []string
	for _, a := range p.acts {
		if (!a.isCode() || !a.minor) && !slices.ContainsFunc(p.leads[:min(len(p.leads), mostClauses)], func(lead *act) bool { return lead.text == a.text }) {
			titles = append(titles, a.text)
		}
	}
	return distinct(titles)
}

// Written is the piece's titles as they were typed.
func (p *Piece) Written() string {
	var titles []string
	for _, a := range p.acts {
		titles = append(titles, a.Title)
	}
	return strings.Join(titles, " ")
}

// Context lists the names around the piece: its projects, branches, references and kind of work.
func (p *Piece) Context() string {
	names := []string{p.genre.aliases()}
	for _, a := range p.acts {
		names = append(append(append(names, a.Project, a.Branch, a.Ref, a.request, a.area, a.change), a.Tags...), a.tickets()...)
	}
	return strings.Join(distinct(names), " ")
}

// Made reports whether the person changed or finished something, as opposed to reading or talking about it.
func (p *Piece) Made() bool {
	return slices.ContainsFunc(p.acts, func(a *act) bool {
		return a.isCode() || a.concludes() || a.Kind == work.Document || a.Kind == work.Reported
	})
}

// Weight ranks pieces: more evidence weighs more, and chores nothing.
func (p *Piece) Weight() int {
	if p.minor || p.genre == dependencies {
		return 0
	}
	return len(p.acts)
}

// Uncited returns the pieces less the evidence that the lines cite.
func (o *Outline) Uncited(lines []work.Line) []*Piece {
	cited := map[string]bool{}
	for _, line := range lines {
		for _, id := range line.Evidence {
			cited[id] = true
		}
	}
	var rest []*Piece
	for _, p := range o.Pieces {
		if left := filter(p.acts, func(a *act) bool { return !cited[a.ID] }); len(left) == len(p.acts) {
			rest = append(rest, p)
		} else if len(left) > 0 {
			rest = append(rest, o.piece(left))
		}
	}
	return rest
}

// Fingerprint changes whenever what could be said of the piece does.
func (p *Piece) Fingerprint() []string {
	var facts []string
	for _, a := range p.acts {
		facts = append(facts, a.ID, string(a.Kind), a.Title, a.Status, a.Ref, a.Project, a.Branch, fmt.Sprint(a.Joint, a.Minutes, a.At.Unix(), a.End.Unix(), a.Tags))
	}
	return facts
}

// Holds reports whether a line belongs on the shelf.
func (s Group) Holds(line work.Line) bool {
	return s.Section == line.Section && s.Day == line.Day && s.Audience == strings.Join(line.Audience, "\x00")
}
