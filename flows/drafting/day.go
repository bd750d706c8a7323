package drafting

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"daybook/bot/work"
	"daybook/flows/drafting/outline"
)

// A day is an input with its outline. A roll-up's is longer.
type day struct {
	Input
	*outline.Outline
	digest string
}

func read(in Input) day {
	now := in.Now
	if now.IsZero() || !in.Span.To.IsZero() && now.After(in.Span.To) {
		now = in.Span.To
	}
	d := day{Input: in, Outline: outline.Of(outline.Brief{Language: in.Language, Evidence: in.Evidence, Now: now, Preferences: in.Preferences, Rollup: in.Rollup})}
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %t %q\n", in.Language, in.Rollup, in.Preferences)
	for _, p := range d.Pieces {
		fmt.Fprintf(hash, "%v %q\n", p.Shelf, p.Fingerprint())
	}
	for _, line := range d.settled() {
		fmt.Fprintf(hash, "%q %q\n", line.Section, line.Text)
	}
	d.digest = hex.EncodeToString(hash.Sum(nil)[:12])
	return d
}

// settled are the lines that no model may word. A note is the same one whether it comes as evidence or is kept.
func (d day) settled() []work.Line {
	lines := slices.Concat(d.Fixed, d.Kept)
	slices.SortFunc(lines, func(a, b work.Line) int {
		return cmp.Or(cmp.Compare(a.Section, b.Section), cmp.Compare(a.Text, b.Text))
	})
	return lines
}

// result adds plainly whatever the model's lines leave out, and a summary if there is none.
func (d day) result(mode work.Mode, written []work.Line, summary string) Result {
	taken := len(work.In(work.Done, slices.Concat(written, d.Fixed)))
	lines := slices.Concat(written, d.Lines(d.Uncited(written), taken), d.Fixed)
	if summary == "" {
		summary = Summary(d.Language, slices.Concat(lines, d.Kept))
	}
	return Result{
		Mode: mode, Summary: summary, Lines: lines, Digest: d.digest,
		Masked: slices.ContainsFunc(d.Evidence, func(e work.Evidence) bool { return e.Masked }),
	}
}

// earlierLines are the model's earlier lines whose evidence is all still there, for the same readers.
func (d day) earlierLines() (lines []work.Line) {
	if d.Earlier == nil {
		return nil
	}
	pieceOf := map[string]*outline.Piece{}
	for _, p := range d.Pieces {
		for _, id := range p.IDs() {
			pieceOf[id] = p
		}
	}
	for _, line := range d.Earlier.Lines {
		var cited []item
		stands := line.Origin == work.ByModel && len(line.Evidence) > 0
		for _, id := range line.Evidence {
			p := pieceOf[id]
			if stands = stands && p != nil && p.Shelf.Holds(line); stands && !slices.ContainsFunc(cited, func(i item) bool { return i.Piece == p }) {
				cited = append(cited, d.item(p))
			}
		}
		// A title or a length may have changed under the same id.
		if stands && (d.Earlier.Digest == d.digest || d.fault(line.Text, cited, nil).Kind == "" && line.Minutes == outline.Minutes(piecesOf(cited))) {
			lines = append(lines, line)
		}
	}
	return lines
}
