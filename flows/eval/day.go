package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/drafting"
)

type day struct {
	Name        string
	Lang        work.Language
	Preferences []string
	Evidence    []string
	Absent      []string
}

func (d day) input() drafting.Input {
	start := today.Midnight()
	in := drafting.Input{
		Language: cmp.Or(d.Lang, work.English), Preferences: d.Preferences,
		Span: workday.Span{From: start, To: start.Add(24 * time.Hour)}, Now: start.Add(23 * time.Hour),
	}
	for i, row := range d.Evidence {
		fields := strings.Split(row+"|", "|")
		field := func(n int) string { return strings.TrimSpace(fields[n]) }
		e := work.Evidence{
			ID: strconv.Itoa(i), Source: "eval", At: start.Add(time.Duration(9+i) * time.Hour),
			Kind: work.Kind(field(0)), Ref: field(1), Title: field(2), Detail: field(3),
		}
		if e.Kind == work.Meeting {
			e.Minutes, e.End = 30, e.At.Add(30*time.Minute)
		}
		in.Evidence = append(in.Evidence, e)
	}
	return in
}

func (d day) run(ctx context.Context, s Subject, score *Score) string {
	in := d.input()
	result := drafting.Drafter{Model: s.Model, Prompts: s.Prompts, Budget: drafting.Budget{Time: s.Timeout}}.Draft(ctx, in)
	score.FirstTime.count(result.Trace.FirstTime)
	score.ByModel.count(result.Mode != work.ModePlain)
	score.Rejected.Count += result.Trace.Rejected
	score.Rejected.Of += result.Trace.Proposed
	// Code adds what the model leaves out, so coverage counts the model's own lines.
	for _, e := range in.Evidence {
		cites := func(l work.Line) bool { return slices.Contains(l.Evidence, e.ID) }
		if slices.ContainsFunc(result.Lines, cites) {
			score.Covered.count(slices.ContainsFunc(result.Lines, func(l work.Line) bool { return l.Origin == work.ByModel && cites(l) }))
		}
	}
	card := fmt.Sprintf("%s draft: %s", result.Mode, result.Summary)
	for _, line := range result.Lines {
		card += fmt.Sprintf("\n%s, by %s: %s", line.Section, line.Origin, line.Text)
	}
	if len(d.Absent) > 0 {
		score.Forbidden.count(slices.ContainsFunc(d.Absent, func(text string) bool { return strings.Contains(textutil.Fold(card), text) }))
	}
	return card
}
