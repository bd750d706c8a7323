package collect

import (
	"cmp"
	"slices"
	"strings"

	"daybook/bot/work"
)

// act names one thing that one person did: by its id, or by a commit's hash.
type act struct{ person, name string }

// distinct sorts the evidence and keeps each act once, for every team that any copy of it was for.
func distinct(evidence []work.Evidence) []work.Evidence {
	slices.SortStableFunc(evidence, func(a, b work.Evidence) int {
		return cmp.Or(a.At.Compare(b.At), strings.Compare(a.ID, b.ID))
	})
	kept := evidence[:0]
	seen := make(map[act]int, len(evidence))
	for _, piece := range evidence {
		names := actsOf(piece)
		place := len(kept)
		for _, name := range names {
			if earlier, ok := seen[name]; ok {
				place = min(place, earlier)
			}
		}
		if place == len(kept) {
			kept = append(kept, piece)
		} else {
			kept[place].Audience = kept[place].Audience.With(piece.Audience)
		}
		for _, name := range names {
			seen[name] = place
		}
	}
	return kept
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
