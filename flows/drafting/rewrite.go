package drafting

import (
	"cmp"
	"slices"

	"daybook/bot/textutil"
	"daybook/flows/drafting/check"
	"daybook/flows/drafting/outline"
)

// rewritePage names the faults, and shows only the threads that they are about.
func (s *session) rewritePage(first attempt) page {
	const mostFaults, longestQuote = 8, 240
	p := s.page
	for _, f := range first.faults[:min(len(first.faults), mostFaults)] {
		f.Line, f.What = textutil.Clip(f.Line, longestQuote), textutil.Clip(f.What, longestQuote)
		p.Faults = append(p.Faults, f)
	}
	for _, line := range first.lines {
		p.Accepted = append(p.Accepted, line.text)
	}
	if len(first.lines) == 0 || slices.ContainsFunc(p.Faults, func(f finding) bool { return len(f.cited) == 0 }) {
		return p
	}
	wanted := s.Around(atFault(p.Faults)).Set()
	p.Blocks = blocksOf(slices.DeleteFunc(slices.Clone(s.entries), func(e *entry) bool { return !wanted[e.act] }))
	p.Recent, p.More = nil, 0
	return p
}

// merge takes in the lines of a rewrite that tell something new. What the verifier refused may not come back unverified.
func (w *writing) merge(rewrite writing, faults []finding) {
	if rewrite.unchecked && slices.ContainsFunc(faults, func(f finding) bool { return f.Kind == check.Meaning }) {
		return
	}
	told := citedBy(w.lines).Without(atFault(faults))
	for _, line := range rewrite.lines {
		if slices.ContainsFunc(faults, line.refusedBy) { // repeating a line is no rewrite, whatever the second verdict
			continue
		}
		if len(line.cited.Without(told)) > 0 && !slices.ContainsFunc(w.lines, func(old sentence) bool { return old.text == line.text }) {
			w.lines, w.unchecked = append(w.lines, line), w.unchecked || rewrite.unchecked
		}
	}
	w.summary, w.skipped, w.order = cmp.Or(w.summary, rewrite.summary), append(w.skipped, rewrite.skipped...), append(w.order, rewrite.order...)
}

func atFault(faults []finding) (acts outline.Thread) {
	for _, f := range faults {
		acts = append(acts, f.cited...)
	}
	return acts
}
