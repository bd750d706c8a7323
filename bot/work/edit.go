package work

import "slices"

// Edit is a person's change to some lines of a draft, as they saw them.
// The draft may have moved on since; what they typed is kept all the same.
type Edit struct {
	Before []Line
	// After is Before as they left it, in their order. A new line has no ID.
	After []Line
	// Summary is set if they rewrote it.
	Summary *string
}

// Typed returns the lines that the person added or changed.
func (e Edit) Typed() []Line {
	return slices.DeleteFunc(slices.Clone(e.After), func(l Line) bool { return slices.ContainsFunc(e.Before, l.equal) })
}

// Empty reports whether the edit changes nothing.
func (e Edit) Empty() bool {
	return e.Summary == nil && slices.EqualFunc(e.Before, e.After, Line.equal)
}

// OnlyAdds reports whether every line that was there still stands as it did.
func (e Edit) OnlyAdds() bool { return len(e.After)-len(e.Typed()) == len(e.Before) }

// Apply makes the edit, which also ends any run: a late result must not override it.
func (d *Draft) Apply(e Edit) {
	d.moveTo(InReview)
	typed := e.Typed()
	var removed, revised []Line
	for _, line := range e.Before {
		switch current := slices.IndexFunc(d.Lines, line.sameID); {
		case slices.ContainsFunc(e.After, line.sameID):
		case current >= 0 && d.Lines[current].conflicts(line, e.Before):
			revised = append(revised, d.Lines[current])
		default:
			removed = append(removed, line)
		}
	}
	for _, line := range e.After {
		current := slices.IndexFunc(d.Lines, line.sameID)
		switch {
		case !slices.ContainsFunc(typed, line.equal):
			if current >= 0 {
				revised = append(revised, d.Lines[current])
			}
		case line.ID == 0 && d.repeats(line, e.Before):
			// The same form was sent twice.
		default:
			line.Origin = ByPerson
			if line.ID == 0 || current >= 0 && d.Lines[current].conflicts(line, e.Before) {
				if line.ID != 0 {
					revised = append(revised, d.Lines[current])
				}
				line.ID = d.nextID()
			}
			revised = append(revised, line)
		}
	}
	// A redraft may have reworded, under a new id, a line that this edit decides.
	decided := citations(slices.Concat(typed, removed))
	replaced := func(l Line) bool {
		reworded := l.Origin != ByPerson && len(l.Evidence) > 0 &&
			!slices.ContainsFunc(l.Evidence, func(id string) bool { return !decided[id] })
		return reworded || slices.ContainsFunc(e.Before, l.sameID)
	}
	at := slices.IndexFunc(d.Lines, replaced)
	d.Lines = slices.DeleteFunc(slices.Clone(d.Lines), replaced)
	if at < 0 {
		at = len(d.Lines)
	}
	d.Lines = slices.Insert(d.Lines, at, revised...)
	d.Removed = slices.DeleteFunc(slices.Concat(d.Removed, removed), func(l Line) bool { return slices.ContainsFunc(d.Lines, l.sameID) })
	if e.Summary != nil {
		d.Summary, d.OwnSummary = *e.Summary, true
	}
	d.Edited = true
	d.Revision++
}

func (l Line) sameID(other Line) bool { return l.ID == other.ID }

// repeats reports whether a line outside the edit's view already says the same.
func (d *Draft) repeats(line Line, seen []Line) bool {
	return slices.ContainsFunc(d.Lines, func(l Line) bool { return l.SaysSame(line) && !slices.ContainsFunc(seen, l.sameID) })
}

// conflicts reports whether the person has reworded l differently since the
// edit's form was opened. Both wordings are then kept.
func (l Line) conflicts(typed Line, seen []Line) bool {
	return l.Origin == ByPerson && l.Text != typed.Text &&
		!slices.ContainsFunc(seen, func(old Line) bool { return old.sameID(l) && old.Text == l.Text })
}
