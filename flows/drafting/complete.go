package drafting

import (
	"cmp"
	"slices"

	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/drafting/outline"
)

// A writing is what a model contributes to a draft. The zero value is nothing.
type writing struct {
	mode      work.Mode
	summary   string
	lines     []sentence
	skipped   outline.Thread   // left out on purpose
	order     []outline.Thread // what each line first cited, so that a replacement takes its place
	unchecked bool
}

// A sentence is words with the acts that they tell of.
type sentence struct {
	text  string
	cited outline.Thread
	tags  []string
}

// citedBy lists the acts that the sentences tell of.
func citedBy(lines []sentence) (acts outline.Thread) {
	for _, line := range lines {
		acts = append(acts, line.cited...)
	}
	return acts
}

// result completes a writing: code gives its lines their evidence, and plainly adds the work that they lack.
func (d day) result(w writing) Result {
	result := Result{Mode: work.ModePlain, Masked: slices.ContainsFunc(d.Evidence, func(e work.Evidence) bool { return e.Masked })}
	result.Untranslated = d.Foreign() && !slices.ContainsFunc(w.lines, func(s sentence) bool { return textutil.HasHan(s.text) == (d.Language == work.Chinese) })
	if len(w.lines) == 0 {
		result.Lines = slices.Concat(d.Lines(d.Acts()), d.Fixed)
		return result
	}
	result.Mode, result.Summary, result.Unchecked = w.mode, w.summary, w.unchecked
	result.Digest, result.Seen = d.digest(), map[string]string{}
	for _, a := range d.Acts() {
		result.Seen[a.ID] = fingerprint(a)
	}
	lines, missing := d.account(w)
	for i, s := range lines {
		line := d.Line(s.cited, s.text)
		line.Minutes = s.cited.Without(citedBy(lines[:i])).Minutes() // two lines about one meeting do not double it
		if len(line.Tags) == 0 {
			line.Tags = s.tags
		}
		result.Lines = append(result.Lines, line)
	}
	result.Lines = slices.Concat(d.inOrder(slices.Concat(result.Lines, d.Lines(missing)), w.order), d.Fixed)
	return result
}

// account deals with each act that no line cites. Trivia, and what the model chose to leave out, go behind
// the line about their thread or are dropped, as do a request, a ticket and an item's earlier days. The rest is missing.
func (d day) account(w writing) (lines []sentence, missing []*outline.Act) {
	lines = slices.Clone(w.lines)
	lineOf, skipped := map[*outline.Act]int{}, w.skipped.Set()
	for i, line := range slices.Backward(lines) {
		lines[i].cited = slices.Clone(line.cited)
		for _, a := range line.cited {
			lineOf[a] = i
		}
	}
	isCited := func(a *outline.Act) bool { _, ok := lineOf[a]; return ok }
	whole := outline.Thread(d.Acts()).Weight()
	for _, t := range d.Threads {
		var last *outline.Act // that a line cites
		for _, a := range t {
			if isCited(a) {
				last = a
			}
		}
		substantial := t.Substantial(whole)
		for _, a := range t {
			optional := a.Trivial() || skipped[a]
			switch {
			case isCited(a):
			case last != nil && (optional || a.Kind != work.Commit && (a.Kind != work.Reported || a.At.Before(last.At))):
				line := &lines[lineOf[last]]
				line.cited = append(line.cited, a)
			case !optional || substantial && !a.Trivial():
				missing = append(missing, a)
			}
		}
	}
	return lines, missing
}

// inOrder keeps the model's order. Work that it overlooked comes last, unless it is the main work.
func (d day) inOrder(lines []work.Line, order []outline.Thread) []work.Line {
	places := map[string]int{}
	for i, acts := range slices.Backward(order) {
		for _, a := range acts {
			places[a.ID] = i + 1
		}
	}
	if main := d.Threads[0]; !slices.ContainsFunc(main, func(a *outline.Act) bool { return places[a.ID] > 0 }) {
		for _, a := range main {
			places[a.ID] = -1
		}
	}
	place := func(line work.Line) int {
		first := len(order) + 1
		for _, id := range line.Evidence {
			first = min(first, cmp.Or(places[id], first))
		}
		return first
	}
	slices.SortStableFunc(lines, func(a, b work.Line) int { return place(a) - place(b) })
	if d.Rollup {
		return byProject(lines)
	}
	return lines
}

// byProject brings each project's lines together, where the first of them stands.
func byProject(lines []work.Line) []work.Line {
	first := map[string]int{"": len(lines)}
	for i, line := range slices.Backward(lines) {
		if line.Project != "" {
			first[line.Project] = i
		}
	}
	slices.SortStableFunc(lines, func(a, b work.Line) int { return first[a.Project] - first[b.Project] })
	return lines
}
