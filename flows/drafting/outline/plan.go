package outline

import (
	"slices"
	"strings"

	"daybook/bot/textutil"
	"daybook/bot/work"
)

// plan proposes a few open items, today's work first, and the next meetings that are not routine.
func (o *Outline) plan(ahead, done []*Act, unwanted exclusions) []Thread {
	const mostOpen, mostMeetings = 3, 2
	if len(ahead) == 0 {
		return nil
	}
	touched, over := map[string]bool{}, map[string]bool{}
	for _, a := range done {
		for _, name := range a.names() {
			touched[name] = true
			over[name] = over[name] || a.Kind == work.Meeting || a.concludes() && name == a.name()
		}
	}
	var planned []textutil.Words
	for _, line := range work.In(work.Plan, o.Fixed) {
		planned = append(planned, textutil.Keywords(line.Text))
	}
	var current, other, meetings []Thread
	for _, t := range threads(ahead) {
		a := t[0]
		about := textutil.Keywords(a.text)
		switch {
		case a.text == "" || over[a.name()] || unwanted.match(t):
		case slices.ContainsFunc(planned, func(line textutil.Words) bool { return line.HasAll(about) }):
		case a.Kind == work.Meeting:
			meetings = append(meetings, t)
		case slices.ContainsFunc(a.names(), func(name string) bool { return touched[name] }):
			current = append(current, t)
		default:
			other = append(other, t)
		}
	}
	slices.Reverse(other) // the most recently changed first
	items := append(current, other...)
	return slices.Concat(items[:min(len(items), mostOpen)], meetings[:min(len(meetings), mostMeetings)])
}

// name identifies the request, ticket or meeting that the act is about.
func (a *Act) name() string {
	if a.Ref == "" || a.Kind == work.Meeting {
		return strings.ToLower(a.text)
	}
	return a.Project + " " + a.Ref
}

func (a *Act) names() []string { return append(a.ties(), a.name()) }

// addFixed adds a carried line, unless a line already says the same to the same people.
func (o *Outline) addFixed(line work.Line) {
	for i, other := range o.Fixed {
		if other.Section == line.Section && other.Day == line.Day && slices.Equal(other.Audience, line.Audience) && sameWords(other.Text, line.Text) {
			o.Fixed[i].Evidence = distinct(append(other.Evidence, line.Evidence...))
			return
		}
	}
	o.Fixed = append(o.Fixed, line)
}

func sameWords(a, b string) bool {
	words := textutil.Keywords(a)
	return a == b || len(words) > 0 && slices.Equal(words, textutil.Keywords(b))
}
