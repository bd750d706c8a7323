package outline

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"time"

	"daybook/bot/work"
	"daybook/flows/drafting/terms"
	"daybook/flows/words"
)

// Line gives text the evidence, audience, tags and duration of pieces from one shelf.
func (o *Outline) Line(pieces []*Piece, text string, origin work.Origin) work.Line {
	const mostTags = 3
	first := pieces[0]
	line := work.Line{Section: first.Shelf.Section, Text: text, Origin: origin, Audience: first.acts[0].Audience, Day: first.Shelf.Day}
	for _, p := range pieces {
		line.Evidence = append(line.Evidence, p.IDs()...)
		switch {
		case p.genre == reported:
			line.Tags = append(line.Tags, p.leads[0].Tags...)
		case p.genre.listed():
			line.Tags = append(line.Tags, string(p.genre))
		default:
			line.Tags = append(line.Tags, cmp.Or(p.topic(), p.directory()))
		}
	}
	line.Tags = distinct(line.Tags)
	line.Tags = line.Tags[:min(len(line.Tags), mostTags)]
	line.Minutes = Minutes(pieces)
	return line
}

// Minutes adds up the time spent, counting time in two meetings at once only once.
func Minutes(pieces []*Piece) int {
	var acts []*act
	for _, p := range pieces {
		if p.Shelf.Section == work.Done {
			acts = append(acts, p.acts...)
		}
	}
	var total time.Duration
	var busyUntil time.Time
	slices.SortStableFunc(acts, func(a, b *act) int { return a.At.Compare(b.At) })
	for _, a := range acts {
		length := time.Duration(a.Minutes) * time.Minute
		if a.Kind != work.Meeting || a.End.IsZero() {
			total += length
			continue
		}
		start, end := a.At, a.At.Add(cmp.Or(length, a.End.Sub(a.At)))
		if start.Before(busyUntil) {
			start = busyUntil
		}
		if end.After(start) {
			total, busyUntil = total+end.Sub(start), end
		}
	}
	return int(total / time.Minute)
}

// Describe words one piece by itself.
func (o *Outline) Describe(p *Piece) string { return o.text(group{pieces: []*Piece{p}}) }

func (o *Outline) text(g group) string {
	switch genre := g.pieces[0].genre; {
	case genre == reported:
		return o.rolledUp(g)
	case genre.listed():
		return o.listText(g)
	case !g.rest && !slices.ContainsFunc(g.pieces, func(p *Piece) bool { return !p.minor }):
		return o.upkeepText(g)
	}
	parts, more := o.parts(g)
	return o.joined(g, o.label(g), parts, more)
}

// parts words each piece that fits on the line, and counts the clauses that do not.
func (o *Outline) parts(g group) (parts []string, more int) {
	shown, more := o.shown(g)
	for _, s := range shown {
		text, remarks := strings.Join(s.clauses, o.say("semicolon", "")), o.remarks(s.piece)
		if g.rest {
			text = o.labelled(o.label(group{pieces: []*Piece{s.piece}}), text)
		}
		if len(remarks) > 0 { // one pair of brackets is enough
			fix := []string{o.say("change.fix", "")}
			if bare, ok := strings.CutSuffix(text, o.remarked("", fix)); ok {
				text, remarks = bare, append(fix, remarks...)
			}
		}
		parts = append(parts, o.remarked(text, remarks))
	}
	return parts, more
}

// joined makes a line of its parts.
func (o *Outline) joined(g group, label string, parts []string, more int) string {
	text := strings.Join(parts, o.say("semicolon", ""))
	if more > 0 {
		text = o.loc.T("drafting.more_changes", words.Arg("Text", text), words.Count(more))
	}
	switch {
	case label != "":
		return o.labelled(label, text)
	case g.rest:
		return o.say("also", text)
	}
	return capitalised(text)
}

// listText words reviews, meetings and their like: one verb, then names.
func (o *Outline) listText(g group) string {
	first := g.pieces[0]
	if lead := first.leads[0]; first.genre == dependencies && g.size() == 1 {
		return capitalised(lead.text)
	}
	var names []string
	kind := first.genre
	shown, more := o.shown(g)
	for _, s := range shown {
		if s.piece.genre == chat { // its wording fits comments too
			kind = chat
		}
		for _, name := range s.clauses {
			names = append(names, o.remarked(name, o.remarks(s.piece)))
		}
	}
	return o.list(kind, distinct(names), more)
}

func (o *Outline) list(kind genre, names []string, more int) string {
	if len(names) == 0 {
		return o.say("bare."+string(kind), "")
	}
	return o.loc.T("drafting.list."+string(kind), words.Arg("Text", o.names(names, more)), words.Count(len(names)+more))
}

func (o *Outline) names(names []string, more int) string {
	if more == 0 {
		return o.loc.List(names)
	}
	return o.loc.T("drafting.more", words.Arg("Text", strings.Join(names, o.loc.T("list.comma"))), words.Count(more))
}

type shownPiece struct {
	piece   *Piece
	clauses []string
}

// shown picks the clauses that fit on the line, and counts the others.
func (o *Outline) shown(g group) (shown []shownPiece, more int) {
	room, said := g.limit(), map[string]bool{"": true}
	if size := g.size(); size == room+1 { // "and 1 more" is no shorter than saying it
		room = size
	}
	for _, p := range g.pieces {
		var clauses []string
		var area string // of the last clause, where the piece has several
		for _, a := range p.leads {
			if room == 0 {
				more++
				continue
			}
			clause := o.clause(p, a)
			key := clause + p.project
			if !p.minor {
				key += a.area
			}
			if clause != "" && (!said[key] || p.named && !p.minor && len(clauses) == 0) {
				if p.genre == code && p.area == "" && !p.minor && a.area != area {
					clause, area = o.labelled(a.area, clause), a.area
				}
				clauses, said[key] = append(clauses, clause), true
				room--
			}
		}
		if len(clauses) > 0 {
			shown = append(shown, shownPiece{p, clauses})
		}
	}
	return shown, more
}

// label is what the group's pieces share: their area, after their project if the day has several.
func (o *Outline) label(g group) string {
	first := g.pieces[0]
	if g.rest || first.minor && len(g.pieces) > 1 || first.genre == reported && first.listedAs() != "" {
		return ""
	}
	var area string
	for i, p := range filter(g.pieces, func(p *Piece) bool { return p.area != "" }) {
		if i == 0 {
			area = p.area
		}
		area = sharedArea(area, p.area)
	}
	if area == "" && len(g.pieces) == 1 {
		area = first.theme()
	}
	if project := path.Base(first.project); o.manyProjects && first.genre == code && first.project != "" && !strings.EqualFold(project, area) {
		return strings.TrimSuffix(project+"/"+area, "/")
	}
	return area
}

func (o *Outline) labelled(label, text string) string {
	if label == "" {
		return text
	}
	return o.loc.T("drafting.labelled", words.Arg("Label", label), words.Arg("Text", text))
}

func (o *Outline) remarked(text string, remarks []string) string {
	if len(remarks) == 0 {
		return text
	}
	return o.loc.T("drafting.remarked", words.Arg("Text", text), words.Arg("Remarks", strings.Join(remarks, o.say("comma", ""))))
}

// MarkJoint adds the mark of joint work to text that needs and lacks it.
func (o *Outline) MarkJoint(text string, pieces []*Piece) string {
	if !slices.ContainsFunc(pieces, (*Piece).joint) || terms.SetOf(text).HasAll(terms.Of("joint")) {
		return text
	}
	return o.remarked(text, []string{o.say("joint", "")})
}
