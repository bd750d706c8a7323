package work

import (
	"reflect"
	"slices"
)

// Kept returns the lines that a redraft leaves alone: those the person wrote or changed.
func (c Content) Kept() []Line {
	return slices.DeleteFunc(slices.Clone(c.Lines), func(l Line) bool { return l.Origin != ByPerson })
}

// Undecided leaves out the evidence of lines that the person wrote or removed,
// so that no redraft can overwrite or revive them.
func (c Content) Undecided(evidence []Evidence) []Evidence {
	return Report{Lines: slices.Concat(c.Kept(), c.Removed)}.Uncited(evidence)
}

// Unknown leaves out the evidence that the draft has already considered or offered.
func (d *Draft) Unknown(evidence []Evidence) []Evidence {
	known := citations(slices.Concat(d.Lines, d.Removed, []Line{{Evidence: d.Offered}, {Evidence: d.Seen}}))
	for _, e := range d.Evidence {
		known[e.ID] = true
	}
	return slices.DeleteFunc(slices.Clone(evidence), func(e Evidence) bool { return known[e.ID] })
}

// StillKnown adds what the draft had from sources that cannot be read now, so an outage never empties a redraft.
func (c Content) StillKnown(fresh []Evidence, gaps []Gap) []Evidence {
	return union(fresh, slices.DeleteFunc(slices.Clone(c.Evidence), func(e Evidence) bool {
		return e.Kind == Note || !slices.ContainsFunc(gaps, func(gap Gap) bool { return gap.Source == e.Source })
	}))
}

// Accept ends a run with what it drafted, beside the person's own lines.
func (d *Draft) Accept(fresh Content) {
	d.moveTo(InReview)
	before := d.Content
	lines := slices.Clone(fresh.Lines)
	for i, line := range lines {
		lines[i].ID = d.idOf(line)
	}
	decided := slices.Concat(d.Kept(), d.Removed)
	decidedOn := citations(decided)
	lines = slices.DeleteFunc(lines, func(l Line) bool {
		return slices.ContainsFunc(decided, l.SaysSame) || slices.ContainsFunc(l.Evidence, func(id string) bool { return decidedOn[id] })
	})
	if len(lines) < len(fresh.Lines) {
		fresh.Summary = ""
	}
	// The person's lines keep their places.
	for i, line := range before.Lines {
		if line.Origin == ByPerson {
			at := min(i, len(lines))
			if !d.Redrafting {
				at = len(lines)
			}
			lines = slices.Insert(lines, at, line)
		}
	}
	d.Lines, d.Gaps, d.Mode, d.Caveats = lines, fresh.Gaps, fresh.Mode, fresh.Caveats
	d.Evidence = union(fresh.Evidence, cited(decided, before.Evidence))
	if !d.OwnSummary {
		d.Summary = fresh.Summary
	}
	if !d.Redrafting || d.Summary != before.Summary || !slices.EqualFunc(d.Lines, before.Lines, Line.equal) {
		d.Revision++
	}
}

// Add appends lines with their evidence, such as a note's or a late offer's.
func (d *Draft) Add(lines []Line, evidence []Evidence) {
	if d.State != Drafting {
		d.moveTo(InReview)
	}
	for _, line := range lines {
		line.ID = d.nextID()
		d.Lines = append(d.Lines, line)
	}
	d.Evidence = union(d.Evidence, evidence)
	d.Revision++
}

// idOf keeps the id of a drafted line that comes again unchanged.
func (d *Draft) idOf(line Line) int {
	for _, old := range d.Lines {
		line.ID = old.ID
		if old.Origin != ByPerson && line.equal(old) {
			return old.ID
		}
	}
	return d.nextID()
}

func (d *Draft) nextID() int {
	d.LastLine++
	return d.LastLine
}

// SaysSame reports whether two lines read the same.
func (l Line) SaysSame(other Line) bool { return l.Section == other.Section && l.Text == other.Text }

// equal treats empty and absent lists alike, as the store does.
func (l Line) equal(other Line) bool {
	if !l.SaysSame(other) || !slices.Equal(l.Evidence, other.Evidence) ||
		!slices.Equal(l.Audience, other.Audience) || !slices.Equal(l.Tags, other.Tags) {
		return false
	}
	l.Evidence, l.Audience, l.Tags = other.Evidence, other.Audience, other.Tags
	return reflect.DeepEqual(l, other)
}

func union(first, second []Evidence) []Evidence {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(first, second), func(e Evidence) bool {
		again := seen[e.ID]
		seen[e.ID] = true
		return again
	})
}

// NoteLines are notes as lines, in the person's own words.
func NoteLines(notes []Evidence) (lines []Line) {
	for _, note := range notes {
		lines = append(lines, Line{
			Section: note.Section, Text: note.Title, Origin: ByPerson, Evidence: []string{note.ID},
			Audience: note.Audience, Tags: note.Tags, Minutes: note.Minutes, Day: note.Day,
		})
	}
	return lines
}
