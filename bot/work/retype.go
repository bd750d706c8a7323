package work

import (
	"slices"
	"strings"
)

// Retype works out which of the lines that a person typed are the lines they
// were given, so that those keep their id, evidence and audience. It returns
// Edit.After; typed lines need only a Section, a Text and, if new, an Audience.
func Retype(before, typed []Line) []Line {
	after := slices.Clone(typed)
	source := make([]int, len(typed)) // each typed line's index in before, or -1
	used := make([]bool, len(before))
	for i := range source {
		source[i] = -1
	}
	// match pairs each unpaired typed line with the free line that scores best above zero.
	match := func(score func(t, b int) float64) {
		for t := range typed {
			best, high := -1, 0.0
			for b := range before {
				if source[t] < 0 && !used[b] {
					if s := score(t, b); s > high {
						best, high = b, s
					}
				}
			}
			if best >= 0 {
				source[t], used[best] = best, true
				after[t] = before[best]
				after[t].Section, after[t].Text = typed[t].Section, typed[t].Text
			}
		}
	}
	when := func(holds bool) float64 {
		if holds {
			return 1
		}
		return 0
	}
	match(func(t, b int) float64 { return when(typed[t].SaysSame(before[b])) })
	match(func(t, b int) float64 { return when(typed[t].Text == before[b].Text) }) // moved to another section
	match(func(t, b int) float64 { return Likeness(typed[t].Text, before[b].Text) - 0.4 })
	// A line written over another, in its place, is that line rewritten.
	match(func(t, b int) float64 {
		first := func(lines []Line, i int) bool { return i == 0 || lines[i-1].Section != lines[i].Section }
		inPlace := first(typed, t) && first(before, b) || t > 0 && b > 0 && source[t-1] == b-1
		return when(inPlace && typed[t].Section == before[b].Section)
	})
	return after
}

// Likeness is the share of letter pairs that two texts have in common, from 0 to 1.
func Likeness(a, b string) float64 {
	pairs := func(text string) map[[2]rune]bool {
		runes, set := []rune(strings.ToLower(text)), map[[2]rune]bool{}
		for i := 1; i < len(runes); i++ {
			set[[2]rune{runes[i-1], runes[i]}] = true
		}
		return set
	}
	first, second, shared := pairs(a), pairs(b), 0
	for pair := range first {
		if second[pair] {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(first)+len(second), 1))
}
