package drafting

import (
	"slices"
	"strings"

	"daybook/bot/work"
	"daybook/flows/drafting/check"
	"daybook/flows/drafting/outline"
	"daybook/flows/drafting/terms"
)

// passed is a line that the checker let through.
type passed struct {
	proposal
	cited []item
}

// finding is a fault, with the line that had it.
type finding struct {
	check.Fault
	Line    string
	Repeats bool // an earlier line had a fault of the same kind
}

// judge sorts proposals into those that may be shown and the faults of the others.
func (r *run) judge(proposals []proposal) (good []passed, faults []finding) {
	for _, p := range proposals[:min(len(proposals), 2*mostPieces)] {
		line, fault := r.admit(p)
		if fault.Kind == "" {
			good = append(good, line)
			continue
		}
		repeats := slices.ContainsFunc(faults, func(f finding) bool { return f.Kind == fault.Kind })
		faults = append(faults, finding{fault, p.Text, repeats})
	}
	return good, faults
}

func (r *run) admit(p proposal) (passed, check.Fault) {
	line := passed{proposal: p}
	if len(p.Refs) == 0 {
		return line, check.Fault{Kind: check.Refs}
	}
	for _, ref := range p.Refs {
		at := slices.IndexFunc(r.shown, func(it item) bool { return it.Handle == ref })
		if at < 0 {
			return line, check.Fault{Kind: check.Refs, What: ref}
		}
		switch it := r.shown[at]; {
		case it.Shelf.Section != p.section:
			return line, check.Fault{Kind: check.Section, What: ref}
		case len(line.cited) > 0 && it.Shelf != line.cited[0].Shelf:
			return line, check.Fault{Kind: check.Mixed, What: ref}
		case len(p.Refs) == 1 && (p.Text == tidy(it.Text) || p.Text == tidy(it.told)):
			line.Text, line.cited = it.told, []item{it}
			return line, check.Fault{}
		case it.source.About(p.Text): // the others get lines of their own
			line.cited = append(line.cited, it)
		}
	}
	if len(line.cited) == 0 {
		return line, check.Fault{Kind: check.Unrelated}
	}
	return line, r.fault(p.Text, line.cited, r.foreignTo(line.cited[0].Shelf))
}

// fault checks a line's words against what it cites. The words that code would use need no check.
func (d day) fault(text string, cited []item, foreign terms.Set) check.Fault {
	if len(cited) == 1 && text == cited[0].told {
		return check.Fault{}
	}
	return check.Checker{Language: d.Language, Foreign: foreign}.Check(text, sourcesOf(cited))
}

func sourcesOf(items []item) (sources []check.Source) {
	for _, it := range items {
		sources = append(sources, it.source)
	}
	return sources
}

func piecesOf(items []item) (pieces []*outline.Piece) {
	for _, it := range items {
		pieces = append(pieces, it.Piece)
	}
	return pieces
}

// foreignTo is what the model saw that is meant for other readers than a shelf's.
func (r *run) foreignTo(shelf outline.Group) terms.Set {
	foreign := terms.Set{}
	for _, it := range r.shown {
		if it.Shelf.Audience != shelf.Audience || it.Shelf.Private != shelf.Private {
			foreign.Add(it.source.Terms())
		}
	}
	for _, line := range r.settled() {
		if line.Day = shelf.Day; line.Section == work.Done && !shelf.Holds(line) {
			foreign.Add(terms.Specific(line.Text))
		}
	}
	return foreign
}

// summaryFault checks a summary against the work that the draft shows as done.
func (r *run) summaryFault(summary string) check.Fault {
	const mostUnwanted = 200
	sources := sourcesOf(slices.DeleteFunc(slices.Clone(r.shown), func(it item) bool { return it.Shelf.Section != work.Done }))
	for _, note := range r.page.Notes {
		sources = append(sources, check.NewSource(note, "", "", true))
	}
	unwanted := terms.Set{}
	for _, p := range r.Unwanted[:min(len(r.Unwanted), mostUnwanted)] {
		unwanted.Add(r.item(p).source.Terms())
		unwanted.Add(terms.Of(p.Context()))
	}
	if !slices.ContainsFunc(sources, func(s check.Source) bool { return s.About(summary) }) {
		return check.Fault{Kind: check.Unrelated}
	}
	return check.Checker{Language: r.Language, Foreign: unwanted}.Check(summary, sources)
}

// tie gives lines that cite nothing the pieces that they are most about.
func (r *run) tie(proposals []proposal) []proposal {
	for i, p := range proposals {
		if len(p.Refs) > 0 {
			continue
		}
		for _, clause := range strings.FieldsFunc(p.Text, func(r rune) bool { return strings.ContainsRune(";；,，", r) }) {
			best, most := "", 0.0
			for _, it := range r.shown {
				if share := it.source.Share(clause); share > most && it.Shelf.Section == p.section {
					best, most = it.Handle, share
				}
			}
			if best != "" && !slices.Contains(proposals[i].Refs, best) {
				proposals[i].Refs = append(proposals[i].Refs, best)
			}
		}
	}
	return proposals
}
