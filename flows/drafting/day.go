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
	detail Detail
}

func read(in Input, detail Detail) day {
	now := in.Now
	if now.IsZero() || !in.Span.To.IsZero() && now.After(in.Span.To) {
		now = in.Span.To
	}
	if in.Rollup && detail == Titles { // a model is shown the plain lines of unreported days, which may quote these
		in.Evidence = slices.Clone(in.Evidence)
		for i := range in.Evidence {
			in.Evidence[i].Detail, in.Evidence[i].Paths = "", nil
		}
	}
	return day{in, outline.Of(outline.Brief{
		Language: in.Language, Evidence: in.Evidence, Kept: in.Kept, Now: now, Preferences: in.Preferences, Rollup: in.Rollup,
	}), cmp.Or(detail, Messages)}
}

// settled are the lines that no model may word. A note is the same one whether it comes as evidence or is kept.
func (d day) settled() []work.Line {
	lines := slices.Concat(d.Fixed, d.Kept)
	slices.SortFunc(lines, func(a, b work.Line) int {
		return cmp.Or(cmp.Compare(a.Section, b.Section), cmp.Compare(a.Text, b.Text))
	})
	return lines
}

func (d day) digest() string {
	facts := []string{string(d.Language), string(d.detail), fmt.Sprintf("%t %q", d.Rollup, d.Preferences)}
	for _, a := range d.Acts() {
		facts = append(facts, a.ID, fingerprint(a))
	}
	for _, line := range d.settled() {
		facts = append(facts, string(line.Section), line.Text)
	}
	return hashOf(facts...)
}

// fingerprint changes whenever what could be said of the act does.
func fingerprint(a *outline.Act) string {
	return hashOf(string(a.Kind), a.Title, a.Detail, a.Status, a.Ref, a.Project, a.Branch,
		fmt.Sprint(a.Group, a.Request, a.Size, a.Joint, a.Minutes, a.At.Unix(), a.End.Unix()))
}

func hashOf(texts ...string) string {
	hash := sha256.Sum256(fmt.Appendf(nil, "%q", texts))
	return hex.EncodeToString(hash[:8])
}

// earlier is what still stands of the model's last draft: the lines whose evidence is all there and unchanged.
func (d day) earlier() writing {
	if d.Earlier == nil {
		return writing{}
	}
	w := writing{mode: work.ModeEarlier, unchecked: d.Earlier.Unchecked}
	unchanged := map[string]*outline.Act{}
	for _, a := range d.Acts() {
		if d.Earlier.Seen[a.ID] == fingerprint(a) {
			unchanged[a.ID] = a
		}
	}
	told := map[string]bool{}
	for _, line := range d.Earlier.Lines {
		var acts outline.Thread
		stands := true
		for _, id := range line.Evidence {
			told[id] = true
			if a := unchanged[id]; a != nil {
				acts = append(acts, a)
			} else if d.Earlier.Seen[id] != "" {
				stands = false
			}
		}
		w.order = append(w.order, acts)
		if stands && len(acts) > 0 && line.Origin == work.ByModel {
			w.lines = append(w.lines, sentence{line.Text, acts, line.Tags})
		}
	}
	for _, a := range d.Acts() {
		if unchanged[a.ID] != nil && !told[a.ID] {
			w.skipped = append(w.skipped, a)
		}
	}
	return w
}

// without drops the earlier lines that the verifier has now refused, and unchecked ones about the same work.
func (w writing) without(refused []finding) writing {
	doubted := atFault(refused)
	w.lines = slices.DeleteFunc(w.lines, func(line sentence) bool {
		return slices.ContainsFunc(refused, line.refusedBy) || w.unchecked && len(line.cited.Within(doubted)) > 0
	})
	return w
}
