package outline

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"daybook/flows/drafting/terms"
	"daybook/flows/words"
)

// A roll-up has a line for each topic, and says once what several days repeat.
const (
	mostTopics      = 12
	mostRolledUp    = 8  // clauses on a line
	mostRolledNames = 12 // meetings, reviews and their like
)

var (
	moreAtEnd   = terms.Pattern(`(?:;? and (\d+) more|[，；]另有 (\d+) 项)$`)
	remarkAtEnd = terms.Pattern(` \([^()]*\)$|（[^（）]*）$`)
)

// byTopic puts the largest topics first and meetings last.
func byTopic(pieces []*Piece) []group {
	theme := themes(pieces)
	var topics, lists []group
	for _, same := range groupBy(pieces, func(p *Piece) string {
		return cmp.Or(string(p.listedAs()), p.topic(), theme(p), "\x00"+p.acts[0].ID)
	}) {
		if same[0].listedAs() != "" {
			lists = append(lists, group{pieces: same})
			continue
		}
		topics = append(topics, group{pieces: same})
	}
	slices.SortStableFunc(topics, func(a, b group) int { return b.weight() - a.weight() })
	slices.SortStableFunc(lists, func(a, b group) int { return a.pieces[0].listedAs().rank() - b.pieces[0].listedAs().rank() })
	if len(topics) > mostTopics {
		topics = append(topics[:mostTopics-1:mostTopics-1], restOf(topics[mostTopics-1:]))
	}
	return append(topics, lists...)
}

// listedAs is the genre of a report's line that lists meetings, reviews or their like.
func (p *Piece) listedAs() genre {
	if tags := p.leads[0].Tags; len(tags) > 0 && genre(tags[0]).listed() {
		return genre(tags[0])
	}
	return ""
}

// rolledUp words lines of several reports as one.
func (o *Outline) rolledUp(g group) string {
	first := g.pieces[0]
	if len(g.pieces) == 1 && first.Size() == 1 {
		return terms.OneLine(first.leads[0].Title)
	}
	label, kind := o.label(g), first.listedAs()
	var names, clauses []string
	var moreNames, moreClauses int
	for _, p := range g.pieces {
		for _, a := range p.leads {
			text, more := withoutMore(terms.OneLine(a.Title))
			if listed := o.namesIn(kind, text); len(listed) > 0 {
				names, moreNames = append(names, listed...), moreNames+more
				continue
			}
			if area, rest := Label(text); label != "" && area != "" {
				text = rest
			}
			clauses, moreClauses = append(clauses, splitOutside(o.withoutAlso(text), "; ", "；")...), moreClauses+more
		}
	}
	var parts []string
	if names = latestOfEach(names, strings.ToLower); len(names) > 0 {
		shown := min(len(names), mostRolledNames)
		parts = append(parts, o.list(kind, names[:shown], moreNames+len(names)-shown))
	}
	// "opened #12" on Monday gives way to "#12 merged" on Tuesday.
	clauses = latestOfEach(clauses, func(clause string) string { return strings.ToLower(remarkAtEnd().ReplaceAllString(clause, "")) })
	shown := min(len(clauses), mostRolledUp)
	for _, clause := range clauses[:shown] {
		if clause = strings.TrimRight(clause, ".。"); len(parts) > 0 || label != "" || g.rest {
			clause = midSentence(clause)
		}
		parts = append(parts, clause)
	}
	return o.joined(g, label, parts, moreClauses+len(clauses)-shown)
}

func withoutMore(text string) (string, int) {
	m := moreAtEnd().FindStringSubmatch(text)
	if m == nil {
		return text, 0
	}
	more, _ := strconv.Atoi(m[1] + m[2])
	return strings.TrimSuffix(text, m[0]), more
}

func (o *Outline) withoutAlso(text string) string { return strings.TrimPrefix(text, o.say("also", "")) }

// namesIn reads back a line that list wrote. One that was reworded has no names.
func (o *Outline) namesIn(kind genre, text string) []string {
	if kind == "" {
		return nil
	}
	for _, count := range []int{2, 1} {
		rest, ok := strings.CutPrefix(text, o.loc.T("drafting.list."+string(kind), words.Arg("Text", ""), words.Count(count)))
		quoted := kind != meeting && kind != dependencies
		switch {
		case !ok || quoted && !strings.HasPrefix(rest, "“"):
			continue
		case count == 1:
			return []string{rest}
		}
		names := splitOutside(rest, ", ", "、")
		if last := splitOutside(names[len(names)-1], " and "); len(last) == 2 { // with more, one is part of a name
			names = append(names[:len(names)-1], last...)
		}
		return names
	}
	return nil
}

// splitOutside cuts text at separators that are outside quotes and brackets.
func splitOutside(text string, separators ...string) (parts []string) {
	depth, start := 0, 0
	for i, r := range text {
		switch {
		case strings.ContainsRune("“(（", r):
			depth++
		case strings.ContainsRune("”)）", r):
			depth = max(depth-1, 0)
		case depth == 0 && i >= start:
			if at := slices.IndexFunc(separators, func(s string) bool { return strings.HasPrefix(text[i:], s) }); at >= 0 {
				parts, start = append(parts, text[start:i]), i+len(separators[at])
			}
		}
	}
	return append(parts, text[start:])
}
