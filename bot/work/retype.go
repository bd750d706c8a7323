package work

import (
	"slices"
	"strings"
)

// minSimilarity is the similarity above which one line counts as a rewording of another.
const minSimilarity = 0.4

// Retype works out which of the lines that a person typed are the lines they
// were given, so that those keep their id, evidence and audience. It returns
// Edit.After; typed lines need only a Section, a Text and, if new, an Audience.
// Where it cannot tell, a line gets the narrowest audience that it may have come from.
func Retype(before, typed []Line) []Line {
	r := retyping{before: before, after: slices.Clone(typed), source: slices.Repeat([]int{-1}, len(typed)), used: make([]bool, len(before))}
	sure := func(holds bool) float64 {
		if holds {
			return 1
		}
		return 0
	}
	r.match(func(t, b Line) float64 { return sure(t.SaysSame(b)) })
	r.match(func(t, b Line) float64 { return sure(t.Text == b.Text) }) // moved to another section
	r.match(func(t, b Line) float64 { return similarity(t.Text, b.Text) - minSimilarity })
	for t := 0; t < len(typed); t++ {
		if r.source[t] < 0 {
			t += r.overwrite(t) - 1
		}
	}
	return r.after
}

type retyping struct {
	before, after []Line
	source        []int // each typed line's index in before, or -1
	used          []bool
}

// match pairs each unpaired typed line with the free line that scores best above zero.
func (r retyping) match(score func(typed, old Line) float64) {
	for t, typed := range r.after {
		best, high := -1, 0.0
		for b, old := range r.before {
			if r.source[t] < 0 && !r.used[b] {
				if s := score(typed, old); s > high {
					best, high = b, s
				}
			}
		}
		if best >= 0 {
			r.pair(t, best)
		}
	}
}

func (r retyping) pair(t, b int) {
	line := r.before[b]
	line.Section, line.Text = r.after[t].Section, r.after[t].Text
	r.after[t], r.source[t], r.used[b] = line, b, true
}

// overwrite settles the run of unrecognised lines from t on, and returns its length.
// One line written over one other is that line rewritten, without its tags and duration.
func (r retyping) overwrite(t int) int {
	section, count := r.after[t].Section, 1
	for t+count < len(r.after) && r.source[t+count] < 0 && r.after[t+count].Section == section {
		count++
	}
	var gone []int
	for b, old := range r.before {
		if !r.used[b] && old.Section == section {
			gone = append(gone, b)
		}
	}
	start := slices.IndexFunc(r.before, func(l Line) bool { return l.Section == section })
	if t > 0 && r.after[t-1].Section == section {
		start = r.source[t-1] + 1
	}
	if count == 1 && slices.Contains(gone, start) && !slices.Contains(gone, start+1) {
		r.pair(t, start)
		r.after[t].Tags, r.after[t].Minutes = nil, 0
		return 1
	}
	for i := t; i < t+count; i++ {
		for b, old := range r.before {
			if line := &r.after[i]; slices.Contains(gone, b) || line.Resembles(old) {
				line.Audience = line.Audience.Within(old.Audience)
			}
		}
	}
	return count
}

// Resembles reports whether one line reads like a rewording of the other.
func (l Line) Resembles(other Line) bool {
	return l.Text == other.Text || similarity(l.Text, other.Text) > minSimilarity
}

// similarity is the share of letter pairs that two texts have in common, from 0 to 1.
func similarity(a, b string) float64 {
	first, second, shared := letterPairs(a), letterPairs(b), 0
	total := len(first) + len(second)
	for len(first) > 0 && len(second) > 0 {
		switch {
		case first[0] < second[0]:
			first = first[1:]
		case first[0] > second[0]:
			second = second[1:]
		default:
			first, second, shared = first[1:], second[1:], shared+1
		}
	}
	return 2 * float64(shared) / float64(max(total, 1))
}

func letterPairs(text string) []int64 {
	runes := []rune(strings.ToLower(text))
	pairs := make([]int64, 0, len(runes))
	for i := 1; i < len(runes); i++ {
		pairs = append(pairs, int64(runes[i-1])<<32|int64(runes[i]))
	}
	slices.Sort(pairs)
	return slices.Compact(pairs)
}
