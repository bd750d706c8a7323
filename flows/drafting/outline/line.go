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
	if g.pieces[0].genre.listed() {
		return o.listText(g)
	}
	label, area := o.label(g)
	var parts []string
	shown, more := o.shown(g)
	for _, s := range shown {
		text := strings.Join(s.clauses, o.say("semicolon", ""))
		if own, _ := o.label(group{pieces: []*Piece{s.piece}}); own != label && (g.rest || s.piece.genre == reported && s.piece.area != area && s.piece.area != "") {
			text = o.labelled(own, text)
		}
		parts = append(parts, o.remarked(text, o.remarks(s.piece)))
	}
	text := strings.Join(parts, o.say("semicolon", ""))
	if more > 0 {
		text = o.voice.Say("drafting.more_changes", words.Fill{Text: text, Count: more})
	}
	switch {
	case label != "":
		return o.labelled(label, text)
	case g.rest:
		return o.say("also", text)
	case g.pieces[0].genre == reported:
		return text
	}
	return Capitalised(text)
}

// listText words reviews, meetings and their like: one verb, then names.
func (o *Outline) listText(g group) string {
	first := g.pieces[0]
	if lead := first.leads[0]; first.genre == dependencies && g.size() == 1 {
		return Capitalised(lead.told())
	}
	var names []string
	shown, more := o.shown(g)
	for _, s := range shown {
		for _, name := range s.clauses {
			names = append(names, o.remarked(name, o.remarks(s.piece)))
		}
	}
	names = distinct(names)
	text := o.voice.List(names)
	if more > 0 {
		text = o.voice.Say("drafting.more", words.Fill{Text: strings.Join(names, o.voice.Say("list.comma")), Count: more, Limit: more + len(names)})
	}
	if len(names) == 0 {
		return o.say("bare."+string(first.genre), "")
	}
	return o.voice.Say("drafting.list."+string(first.genre), words.Fill{Text: text, Count: len(names) + more})
}

type shownPiece struct {
	piece   *Piece
	clauses []string
}

// shown picks the clauses that fit on the line, and counts the others. A roll-up shows all.
func (o *Outline) shown(g group) (shown []shownPiece, more int) {
	room, said := g.limit(), map[string]bool{"": true}
	if size := g.size(); o.rollup || size == room+1 { // "and 1 more" is no shorter than saying it
		room = size
	}
	for _, p := range g.pieces {
		var clauses []string
		for _, a := range p.leads {
			if room == 0 {
				more++
				continue
			}
			clause := o.clause(p, a)
			if key := clause + p.project + p.area; clause != "" && (!said[key] || p.named && len(clauses) == 0) {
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
func (o *Outline) label(g group) (label, area string) {
	first := g.pieces[0]
	if g.rest {
		return "", ""
	}
	for _, p := range g.pieces {
		if p.area != "" {
			area = sharedArea(cmp.Or(area, p.area), p.area)
		}
	}
	if area == "" && first.genre == reported && len(g.pieces) > 1 {
		area = first.directory()
		if slices.ContainsFunc(g.pieces, func(p *Piece) bool { return p.directory() != area }) || genre(area).known() {
			area = ""
		}
	}
	if project := path.Base(first.project); o.manyProjects && first.genre == code && first.project != "" && !strings.EqualFold(project, area) {
		return strings.TrimSuffix(project+"/"+area, "/"), area
	}
	return area, area
}

func (g genre) known() bool { return slices.Contains(genres(), g) }

func (o *Outline) labelled(label, text string) string {
	if label == "" {
		return text
	}
	return o.voice.Say("drafting.labelled", words.Fill{Name: label, Text: text})
}

func (o *Outline) remarked(text string, remarks []string) string {
	if len(remarks) == 0 {
		return text
	}
	return o.voice.Say("drafting.remarked", words.Fill{Text: text, Reason: strings.Join(remarks, o.say("comma", ""))})
}

// MarkJoint adds the mark of joint work to text that needs and lacks it.
func (o *Outline) MarkJoint(text string, pieces []*Piece) string {
	if !slices.ContainsFunc(pieces, (*Piece).joint) || terms.SetOf(text).HasAll(terms.Of("joint")) {
		return text
	}
	return o.remarked(text, []string{o.say("joint", "")})
}
