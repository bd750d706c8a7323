package collect

import (
	"cmp"
	"slices"
	"strings"

	"daybook/bot/work"
)

// act names one thing that one person did: by its id, or by a commit's hash.
type act struct{ person, name string }

// distinct sorts the evidence and keeps each act once for each team that any copy of it was for.
// Copies from different places stay apart, so that no team sees the name or link of another's fork.
func distinct(evidence []work.Evidence) []work.Evidence {
	slices.SortStableFunc(evidence, func(a, b work.Evidence) int {
		return cmp.Or(a.At.Compare(b.At), strings.Compare(a.ID, b.ID))
	})
	kept := evidence[:0]
	seen := make(map[act][]int, len(evidence)) // the places in kept of each act's copies
	for _, piece := range evidence {
		names := actsOf(piece)
		var copies []int
		for _, name := range names {
			copies = append(copies, seen[name]...)
		}
		for _, i := range copies {
			piece.Audience = slices.DeleteFunc(slices.Clone(piece.Audience), kept[i].Audience.Includes)
		}
		switch twin := slices.IndexFunc(copies, func(i int) bool { return samePlace(kept[i], piece) }); {
		case twin >= 0:
			kept[copies[twin]].Audience = kept[copies[twin]].Audience.With(piece.Audience)
		case len(copies) == 0:
			copies, kept = []int{len(kept)}, append(kept, piece)
		case len(piece.Audience) > 0:
			piece.ID += "@" + piece.Audience[0]
			copies, kept = append(copies, len(kept)), append(kept, piece)
		}
		slices.Sort(copies)
		for _, name := range names {
			seen[name] = slices.Compact(slices.Clone(copies))
		}
	}
	return kept
}

func samePlace(a, b work.Evidence) bool {
	return a.Source == b.Source && a.Project == b.Project && a.URL == b.URL
}

// actsOf adds a commit's hash to its id, because a shallow and a full clone give it different ids.
func actsOf(piece work.Evidence) []act {
	names := []act{{name: piece.ID}}
	if piece.Kind != work.Commit {
		return names
	}
	if i := slices.IndexFunc(piece.Ties, func(tie string) bool { return strings.HasPrefix(tie, "commit:") }); i >= 0 {
		names = append(names, act{strings.ToLower(piece.Person), piece.Ties[i]})
	}
	return names
}
