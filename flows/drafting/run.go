package drafting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"daybook/bot/mask"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/flows/drafting/check"
	"daybook/flows/drafting/terms"
	"daybook/prompts"
)

// A run is one draft's dealings with the models.
type run struct {
	Drafter
	day
	page   page
	shown  []item
	counts Counts
}

// An attempt is one reply, judged.
type attempt struct {
	text    string
	summary string
	good    []passed
	loose   []proposal // prose, and lines that cite nothing
	faults  []finding
}

// draft asks at most twice, and then steps down: prose, the earlier draft, the plain one.
func (r *run) draft(ctx context.Context) Result {
	first, second := r.attempts(ctx)
	mode, good := work.ModeModel, distinctLines(slices.Concat(second.good, unmended(first.good, second.good)))
	if len(good) == 0 {
		good, _ = r.judge(r.tie(slices.Concat(second.loose, first.loose)))
		mode, good = work.ModeText, distinctLines(good)
	}
	good, summary := r.review(ctx, good, cmp.Or(second.summary, first.summary))
	if len(good) > 0 {
		return r.shortest(mode, good, summary)
	}
	if lines := r.earlierLines(); len(lines) > 0 {
		return r.result(work.ModeEarlier, lines, "")
	}
	return r.result(work.ModePlain, nil, "")
}

func (r *run) attempts(ctx context.Context) (first, second attempt) {
	const mostFaults, longestAnswer, longestQuote = 8, 800, 120
	if err := r.layOut(); err != nil {
		slog.WarnContext(ctx, "the draft prompt cannot be filled in", "error", err)
		return first, second
	}
	if len(r.shown) == 0 {
		return first, second
	}
	first = r.try(ctx, nil)
	r.counts.FirstTime = len(first.good) > 0 && len(first.faults) == 0
	if len(first.faults) == 0 { // sound, or no reply: the pool has tried every model
		return first, second
	}
	r.page.Answer = clipTokens(terms.OneLine(first.text), longestAnswer)
	for _, f := range first.faults[:min(len(first.faults), mostFaults)] {
		f.Line, f.What = terms.Clip(f.Line, longestQuote), terms.Clip(f.What, longestQuote)
		r.page.Faults = append(r.page.Faults, f)
	}
	return first, r.try(ctx, first.faults)
}

// unmended are the first reply's good lines about work that the second leaves alone.
func unmended(first, second []passed) []passed {
	return slices.DeleteFunc(first, func(old passed) bool {
		return slices.ContainsFunc(second, func(fresh passed) bool {
			return slices.ContainsFunc(fresh.Refs, func(ref string) bool { return slices.Contains(old.Refs, ref) })
		})
	})
}

// try makes one call. With no reply there is nothing to fault.
func (r *run) try(ctx context.Context, before []finding) (a attempt) {
	reply, ok := r.call(ctx, r.Model, "draft", r.page, prompts.Request{
		Schema: prompts.SchemaOf[answer](), MaxTokens: replyTokens, Hard: before != nil || len(r.Pieces) > ordinaryPieces,
	})
	if !ok {
		return a
	}
	a.text, _ = mask.Text(reply.Text)
	read, reading, err := prompts.Read[answer](reply)
	proposals := read.proposals()
	switch {
	case errors.Is(err, prompts.ErrProse):
		a.loose, a.faults = proseLines(reading.Prose), []finding{{Fault: check.Fault{Kind: check.Prose}}}
	case len(proposals) == 0:
		a.faults = []finding{{Fault: check.Fault{Kind: check.Unreadable, What: cmp.Or(err, prompts.ErrEmpty).Error()}}}
	default:
		a.good, a.faults = r.judge(proposals)
		r.counts.Proposed += len(a.good) + len(a.faults)
		r.counts.Rejected += len(a.faults)
		a.loose = slices.DeleteFunc(proposals, func(p proposal) bool { return len(p.Refs) > 0 })
	}
	record(ctx, "draft", a.faults, before)
	// A bad summary is not worth a call: code writes one.
	if summary := tidy(read.Summary); summary != "" {
		if fault := r.summaryFault(summary); fault.Kind != "" {
			record(ctx, "summary", []finding{{Fault: fault, Line: summary}}, nil)
		} else {
			a.summary = summary
		}
	}
	return a
}

// record traces a verdict. Only its text quotes the model.
func record(ctx context.Context, name string, faults, before []finding) {
	entry := trace.Entry{Stage: trace.Verdict, Name: name, Outcome: "passed", Count: len(faults)}
	var kinds, details []string
	for _, f := range faults {
		kinds, details = append(kinds, string(f.Kind)), append(details, fmt.Sprintf("%s %q in %q", f.Kind, f.What, f.Line))
		entry.Outcome = "rejected"
	}
	if slices.ContainsFunc(before, func(f finding) bool { return slices.Contains(kinds, string(f.Kind)) }) {
		entry.Outcome = "rejected again"
	}
	entry.Error = strings.Join(slices.Compact(slices.Sorted(slices.Values(kinds))), ", ")
	entry.Text, _ = mask.Text(strings.Join(details, "\n"))
	trace.Add(ctx, entry)
}
