// Package outline sorts evidence into threads of work, ranks them, and words them with no model.
package outline

import (
	"slices"
	"time"

	"daybook/bot/work"
	"daybook/flows/words"
)

// Brief is what an outline is made from.
type Brief struct {
	Language    work.Language
	Evidence    []work.Evidence
	Kept        []work.Line // the person's own lines, which the draft already has
	Now         time.Time   // a meeting that starts later is not done
	Preferences []string
	Rollup      bool
}

// Outline is a draft before its wording is settled.
type Outline struct {
	// Threads may be worded by code or by a model. The main work comes first.
	Threads []Thread
	// Fixed lines stand as they are: notes, and what earlier reports carry over.
	Fixed []work.Line

	loc          words.Localizer
	rollup       bool
	manyProjects bool
}

// Of outlines the evidence. The order that it comes in does not matter.
func Of(brief Brief) *Outline {
	o := &Outline{loc: words.In(brief.Language), rollup: brief.Rollup}
	acts, unwanted := actsOf(brief), exclusionsOf(brief.Preferences)
	if brief.Rollup {
		o.outlinePeriod(acts, unwanted)
	} else {
		o.outlineDay(acts, brief.Kept, unwanted)
	}
	var projects []string
	for _, a := range o.Acts() {
		if a.Group.Section == work.Done && a.genre().inProject() {
			projects = append(projects, a.projectName())
		}
	}
	o.manyProjects = len(distinct(projects)) > 1
	return o
}

func (o *Outline) outlineDay(acts []*Act, kept []work.Line, unwanted exclusions) {
	var notes, carried, ahead, done []*Act
	for _, a := range acts {
		switch {
		case a.Kind == work.Note:
			notes = append(notes, a)
		case a.Kind == work.Reported:
			carried = append(carried, a)
		case a.Group.Section == work.Plan:
			ahead = append(ahead, a)
		default:
			done = append(done, a)
		}
	}
	o.Threads = slices.DeleteFunc(ranked(threads(lasting(done))), func(t Thread) bool { return t.isSmallTalk() || unwanted.match(t) })
	carried = unfinished(carried, slices.Concat(o.Acts(), notes, ahead), kept)
	for _, note := range notes {
		o.Fixed = append(o.Fixed, note.verbatim(work.ByPerson))
	}
	for _, a := range carried {
		o.addFixed(a.verbatim(work.ByCode))
	}
	o.Threads = append(o.Threads, o.plan(ahead, done, unwanted)...)
}

// Acts lists the acts of every thread.
func (o *Outline) Acts() []*Act { return slices.Concat(o.Threads...) }
