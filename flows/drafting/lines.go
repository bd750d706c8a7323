package drafting

import (
	"slices"
	"strings"
	"unicode/utf8"

	"daybook/bot/work"
	"daybook/flows/drafting/outline"
	"daybook/flows/drafting/terms"
)

// distinctLines drops lines that tell only work which an earlier line has told.
// A piece that says several things may take as many lines.
func distinctLines(lines []passed) (kept []passed) {
	told := map[*outline.Piece]int{}
	for _, line := range lines {
		if slices.ContainsFunc(line.cited, func(it item) bool { return told[it.Piece] < it.Size() }) &&
			!slices.ContainsFunc(kept, func(k passed) bool { return k.Text == line.Text && slices.Equal(k.Refs, line.Refs) }) {
			kept = append(kept, line)
			for _, it := range line.cited {
				told[it.Piece]++
			}
		}
	}
	return kept
}

// linesOf gives checked words their evidence, audience and duration, all by code.
func (r *run) linesOf(good []passed) (lines []work.Line) {
	timed := map[*outline.Piece]bool{}
	for _, p := range good {
		pieces := piecesOf(p.cited)
		untimed := slices.DeleteFunc(slices.Clone(pieces), func(p *outline.Piece) bool { return timed[p] })
		for _, piece := range pieces {
			timed[piece] = true
		}
		line := r.Line(pieces, r.MarkJoint(p.Text, pieces), work.ByModel)
		line.Minutes = outline.Minutes(untimed)
		if len(line.Tags) == 0 {
			line.Tags = p.supportedTags()
		}
		lines = append(lines, line)
	}
	return lines
}

var tagShape = terms.Pattern(`^[\p{L}][\p{L}\d-]*$`)

// supportedTags is the model's first tag that is a word of its evidence.
func (p passed) supportedTags() []string {
	const longest = 24
	for _, tag := range p.Tags {
		tag = strings.ToLower(strings.TrimPrefix(tag, "#"))
		if utf8.RuneCountInString(tag) <= longest && tagShape().MatchString(tag) &&
			slices.ContainsFunc(p.cited, func(it item) bool { return it.source.Share(tag) == 1 }) {
			return []string{tag}
		}
	}
	return nil
}

// shortest keeps a long day readable: where the model gave meetings, reviews and their like a line each, code lists them.
func (r *run) shortest(mode work.Mode, good []passed, summary string) Result {
	const mostLines = 7
	length := func(result Result) int { return len(work.In(work.Done, result.Lines)) }
	whole := r.result(mode, r.linesOf(good), summary)
	made := slices.DeleteFunc(slices.Clone(good), func(p passed) bool {
		return p.section == work.Done && !slices.ContainsFunc(p.cited, func(it item) bool { return it.Made() })
	})
	if length(whole) > mostLines && len(made) > 0 {
		if listed := r.result(mode, r.linesOf(made), summary); length(listed) < length(whole) {
			return listed
		}
	}
	return whole
}
