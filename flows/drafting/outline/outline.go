// Package outline sorts evidence into pieces of work and words them with no model.
package outline

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/drafting/terms"
	"daybook/flows/words"
)

// Brief is what an outline is made from.
type Brief struct {
	Language    work.Language
	Evidence    []work.Evidence
	Now         time.Time // a meeting that starts later is not done
	Preferences []string
	Rollup      bool
}

// Outline is a draft before its wording is settled.
type Outline struct {
	// Pieces may be worded by code or by a model.
	Pieces []*Piece
	// Fixed lines stand as they are: notes, and what an earlier report carries over.
	Fixed []work.Line
	// Unwanted is the work that the person's preferences leave out.
	Unwanted []*Piece

	loc          words.Localizer
	rollup       bool
	manyProjects bool
}

// Group is where a line belongs. Work on different shelves never shares a line.
type Group struct {
	Section  work.Section
	Day      workday.Date
	Audience string
	Private  bool // from a private channel
}

// Of outlines the evidence. The order that it comes in does not matter.
func Of(brief Brief) *Outline {
	o := &Outline{loc: words.In(brief.Language), rollup: brief.Rollup}
	var done, ahead, carried []*act
	acts := actsOf(brief)
	for _, a := range acts {
		switch {
		case a.Kind == work.Note:
			o.Fixed = append(o.Fixed, a.verbatim(work.ByPerson))
		case a.Kind == work.Reported && !brief.Rollup:
			carried = append(carried, a)
		case a.shelf.Section == work.Plan && a.Kind != work.Reported:
			ahead = append(ahead, a)
		default:
			done = append(done, a)
		}
	}
	for _, thread := range threads(done) {
		o.Pieces = append(o.Pieces, o.piece(thread))
	}
	o.foldMinor()
	o.carry(carried, acts)
	unwanted := exclusionsOf(brief.Preferences)
	o.Pieces = slices.DeleteFunc(o.Pieces, func(p *Piece) bool {
		left := unwanted.match(p)
		if left {
			o.Unwanted = append(o.Unwanted, p)
		}
		return left
	})
	o.plan(ahead, done, unwanted)
	o.manyProjects = spansProjects(o.Pieces)
	return o
}

// act is one piece of evidence, read.
type act struct {
	*work.Evidence
	subject
	shelf    Group
	underWay bool // a meeting that has begun and not ended
}

// actsOf returns, in time order and once each, the evidence that can give a line.
func actsOf(brief Brief) []*act {
	acts, seen := make([]*act, 0, len(brief.Evidence)), make(map[string]bool, len(brief.Evidence))
	for _, e := range brief.Evidence {
		if seen[e.ID] || e.Kind == work.Leave || e.Kind == work.Meeting && e.AllDay {
			continue
		}
		seen[e.ID] = true
		a := &act{Evidence: &e}
		a.shelf.Section = work.Done
		switch e.Kind {
		case work.Note, work.Reported:
			a.shelf.Section = cmp.Or(e.Section, work.Done)
		case work.OpenWork:
			a.shelf.Section = work.Plan
		case work.Meeting:
			if e.At.After(brief.Now) {
				a.shelf.Section = work.Plan
			}
			a.underWay = e.End.After(brief.Now)
			if e.Private {
				e.Title = ""
			}
		case work.Chat:
			if e.Private {
				e.Audience, a.shelf.Private = nil, true
			}
		}
		a.shelf.Day, a.shelf.Audience = e.Day, strings.Join(e.Audience, "\x00")
		a.subject = subjectOf(&e)
		acts = append(acts, a)
	}
	slices.SortFunc(acts, func(a, b *act) int { return cmp.Or(a.At.Compare(b.At), compareIDs(a.ID, b.ID)) })
	return acts
}

// compareIDs puts "note:10" after "note:9".
func compareIDs(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }

func subjectOf(e *work.Evidence) subject {
	switch e.Kind {
	case work.Commit, work.RequestOpened, work.RequestMerged, work.Review, work.OpenWork:
		return parseSubject(e.Title)
	case work.Reported:
		area, text := Label(e.Title)
		return subject{area: area, text: text}
	}
	return subject{text: withoutTickets(terms.OneLine(e.Title))}
}

func (a *act) verbatim(origin work.Origin) work.Line {
	return work.Line{Section: a.shelf.Section, Text: a.Title, Origin: origin, Evidence: []string{a.ID},
		Audience: a.Audience, Tags: a.Tags, Minutes: a.Minutes, Day: a.Day}
}

func spansProjects(pieces []*Piece) bool {
	var first string
	return slices.ContainsFunc(pieces, func(p *Piece) bool {
		if p.genre != code || p.project == "" {
			return false
		}
		first = cmp.Or(first, p.project)
		return p.project != first
	})
}

func (o *Outline) say(id, text string) string {
	return o.loc.T("drafting."+id, words.Arg("Text", text))
}
