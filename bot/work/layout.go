package work

import (
	"slices"
)

// Layout is the order and titles of a report's sections.
type Layout []Heading

// Heading is a section with the team's title for it, if it has one.
type Heading struct {
	Section Section
	Title   string
	// WeeklyTitle replaces the built-in heading of a weekly report.
	WeeklyTitle string `json:",omitempty"`
}

// Complete adds the standard sections that the layout omits, and any that
// the lines use, so that no line is ever left out.
func (l Layout) Complete(lines ...Line) Layout {
	l = slices.Clone(l)
	add := func(section Section) {
		if !slices.ContainsFunc(l, func(h Heading) bool { return h.Section == section }) {
			l = append(l, Heading{Section: section})
		}
	}
	for _, section := range []Section{Done, Plan, Blockers} {
		add(section)
	}
	for _, line := range lines {
		add(line.Section)
	}
	return l
}

// Order returns the lines as a card numbers them.
func (l Layout) Order(lines []Line) (ordered []Line) {
	for _, heading := range l.Complete(lines...) {
		ordered = append(ordered, In(heading.Section, lines)...)
	}
	return ordered
}
