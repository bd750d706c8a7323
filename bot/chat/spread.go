package chat

import (
	"slices"
	"strconv"
	"strings"
)

// Spread cuts a text field into inputs of at most limit characters, each with
// room left to type. An input's name says how it joins the one before, so Gather
// needs no other state.
func (f Field) Spread(limit int) []Field {
	room := limit * 4 / 5
	var inputs []Field
	input, rest := f, []rune(f.Value)
	for len(f.Options) == 0 && len(rest) > room {
		cut, skip, joint := room, 0, midLine
		// Platforms trim inputs, so a cut inside a line must not touch a space.
		for cut > room/2 && (rest[cut-1] == ' ' || rest[cut] == ' ') {
			cut--
		}
		for i := room; i > 0; i-- {
			if rest[i] == '\n' {
				cut, skip, joint = i, 1, newLine
				break
			}
		}
		input.Value, rest = string(rest[:cut]), rest[cut+skip:]
		inputs = append(inputs, input)
		input.Name = f.Name + "_" + strconv.Itoa(len(inputs)) + joint
		input.Label, input.Hint = f.Label+" ("+strconv.Itoa(len(inputs)+1)+")", ""
	}
	input.Value = string(rest)
	return append(inputs, input)
}

const (
	newLine = "n"
	midLine = "m"
)

// Gather joins the answers of spread inputs into their fields' answers.
func Gather(inputs Values) Values {
	type part struct {
		field, text string
		index       int
	}
	var parts []part
	for name, text := range inputs {
		field, suffix, _ := strings.Cut(name, "_")
		if strings.HasSuffix(suffix, newLine) {
			text = "\n" + text
		}
		index, _ := strconv.Atoi(strings.TrimRight(suffix, newLine+midLine))
		parts = append(parts, part{field, text, index})
	}
	slices.SortFunc(parts, func(a, b part) int { return a.index - b.index })
	values := Values{}
	for _, p := range parts {
		values[p.field] += p.text
	}
	return values
}
