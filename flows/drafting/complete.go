package drafting

import (
	"slices"

	"daybook/bot/work"
	"daybook/flows/drafting/outline"
)

// A writing is what a model contributes to a draft. The zero value is nothing.
type writing struct {
	mode      work.Mode
	summary   string
	lines     []sentence
	skipped   []*outline.Act   // left out on purpose
	order     []outline.Thread // what each line first cited, so that a replacement takes its place
	unchecked bool
}

// A sentence is words with the acts that they tell of.
type sentence struct {
	text  string
	cited outline.Thread
	tags  []string
}

// result completes a writing: code gives its lines their evidence, and plainly adds the work that they lack.
func (d day) result(w writing) Result {
	result := Result{Mode: work.ModePlain, Masked: slices.ContainsFunc(d.Evidence, func(e work.Evidence) bool { return e.Masked })}
	if len(w.lines) == 0 {
		result.Lines, result.Untranslated = slices.Concat(d.Lines(d.Acts()), d.Fixed), d.Foreign()
		return result
	}
	result.Mode, result.Summary, result.Unchecked = w.mode, w.summary, w.unchecked
	result.Digest, result.Seen = d.digest(), map[string]string{}
	for _, a := range d.Acts() {
		result.Seen[a.ID] = fingerprint(a)
	}
	lines, missing := d.account(w)
	timed := map[*outline.Act]bool{}
	for _, s := range lines {
		line := d.Line(s.cited, s.text)
		line.Minutes = s.cited.Without(timed).Minutes() // two lines about one meeting do not double it
		if len(line.Tags) == 0 {
			line.Tags = s.tags
		}
		for _, a := range s.cited {
			timed[a] = true
		}
		result.Lines = append(result.Lines, line)
	}
	result.Lines = slices.Concat(d.inOrder(slices.Concat(result.Lines, d.Lines(missing)), w.order), d.Fixed)
	return result
}

// account deals with each act that no line cites. Trivia, and what the model chose to leave out, go behind
// the line about their thread or are dropped. The rest is missing.
func (d day) account(w writing) (lines []sentence, missing []*outline.Act) {
	lines = slices.Clone(w.lines)
	lineOf := map[*outline.Act]int{}
	for i, line := range slices.Backward(lines) {
		for _, a := range line.cited {
			lineOf[a] = i
		}
	}
	isCited := func(a *outline.Act) bool { _, ok := lineOf[a]; return ok }
	whole := outline.Thread(d.Acts()).Weight()
	for _, t := range d.Threads {
		at := slices.IndexFunc(t, isCited)
		for _, a := range t {
			optional := a.Trivial() || slices.Contains(w.skipped, a)
			switch {
			case isCited(a):
			case at >= 0 && (optional || a.Kind != work.Commit && a.Kind != work.Reported):
				line := &lines[lineOf[t[at]]]
				line.cited = append(slices.Clip(line.cited), a)
			case !optional || !a.Trivial() && t.Substantial(whole):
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
	place := func(line work.Line) int {
		first := len(order) + 1
		for _, id := range line.Evidence {
			if places[id] > 0 {
				first = min(first, places[id])
			}
		}
		if first > len(order) && slices.ContainsFunc(d.Threads[0], func(a *outline.Act) bool { return slices.Contains(line.Evidence, a.ID) }) &&
			!slices.ContainsFunc(d.Threads[0], func(a *outline.Act) bool { return places[a.ID] > 0 }) {
			return 0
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
