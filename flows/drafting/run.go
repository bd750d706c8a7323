package drafting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"daybook/bot/mask"
	"daybook/bot/textutil"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/flows/drafting/check"
	"daybook/flows/drafting/outline"
	"daybook/prompts"
)

// Sizes, in tokens.
const (
	replyTokens  = 1200
	notesTokens  = 200
	recentTokens = 200
	leastTokens  = 400 // of evidence, for an audience with a small share of the day
)

// A run is one draft's dealings with the models.
type run struct {
	Drafter
	day
	counts  Counts
	refused []finding // by the verifier
}

// A session is the calls about one audience's work. No request holds another's.
type session struct {
	*run
	listing
	page  page
	calls int
}

// An attempt is one reply, judged.
type attempt struct {
	writing
	faults []finding
	prose  []proposal // sentences that came outside the JSON, or with no handles
}

// draft has the model write for each audience in turn, the main work's first. Any beyond the budget get plain lines.
func (r *run) draft(ctx context.Context) (all writing) {
	const mostAudiences = 3
	var audiences []outline.Readers
	threads := map[outline.Readers][]outline.Thread{}
	for _, t := range r.Threads {
		readers := t[0].Group.Readers
		if threads[readers] == nil {
			audiences = append(audiences, readers)
		}
		threads[readers] = append(threads[readers], t)
	}
	audiences = audiences[:min(len(audiences), mostAudiences)]
	for i, readers := range audiences {
		share := r.Budget.evidenceTokens() * len(slices.Concat(threads[readers]...)) / len(r.Acts())
		w := r.open(threads[readers], max(share, leastTokens)).write(ctx)
		if i == 0 {
			all.summary = w.summary
			r.counts.FirstTime = len(w.lines) > 0 && r.counts.Rejected == 0 && r.counts.Calls <= 2
		}
		all.mode, all.unchecked = cmp.Or(all.mode, w.mode), all.unchecked || w.unchecked
		all.lines, all.skipped, all.order = append(all.lines, w.lines...), append(all.skipped, w.skipped...), append(all.order, w.order...)
	}
	return all
}

func (r *run) open(threads []outline.Thread, room int) *session {
	s, readers := &session{run: r, listing: r.list(threads, room)}, threads[0][0].Group.Readers
	s.page = page{
		Rollup: r.Rollup, Blocks: blocksOf(s.entries), Condensed: s.condensed, More: len(s.unshown),
		Notes: quote(r.settled(), readers, notesTokens), Recent: quote(r.Recent, readers, recentTokens),
	}
	for _, preference := range r.Preferences {
		s.page.Preferences = append(s.page.Preferences, textutil.OneLine(preference))
	}
	return s
}

// write asks for lines and has them verified. Those at fault get one rewrite, and failing that prose is tried.
func (s *session) write(ctx context.Context) writing {
	if len(s.entries) == 0 {
		return writing{}
	}
	first := s.ask(ctx, s.page)
	s.verify(ctx, s.page, &first)
	w, prose := first.writing, first.prose
	if len(first.faults) > 0 {
		page := s.rewritePage(first)
		second := s.ask(ctx, page)
		if len(w.lines) > 0 {
			second.summary, second.skipped = "", nil
		}
		s.verify(ctx, page, &second)
		w.merge(second.writing, first.faults)
		prose = append(second.prose, prose...)
	}
	if len(w.lines) == 0 {
		return s.fromProse(ctx, prose)
	}
	w.mode = work.ModeModel
	return w
}

// ask makes one call to the writer. With no reply there is nothing to fault: the pool has tried every model.
func (s *session) ask(ctx context.Context, p page) (a attempt) {
	const ordinaryEntries = 30
	reply, ok := s.call(ctx, s.Model, "draft", p, prompts.Request{
		Schema: prompts.SchemaOf[answer](), MaxTokens: replyTokens, Hard: p.Faults != nil || len(s.entries) > ordinaryEntries,
	})
	if !ok {
		return a
	}
	read, reading, err := prompts.Read[answer](reply)
	switch proposals := read.proposals(); {
	case errors.Is(err, prompts.ErrProse):
		a.prose, a.faults = proseLines(reading.Prose), []finding{{Fault: check.Fault{Kind: check.Prose}}}
	case len(proposals) == 0:
		a.faults = []finding{{Fault: check.Fault{Kind: check.Unreadable, What: cmp.Or(err, prompts.ErrEmpty).Error()}}}
	default:
		a = s.judge(proposals)
		// What there was no room for goes behind the line about its thread, if it has one.
		a.skipped = slices.Concat(s.actsOf(handlesIn(read.Skipped...)), s.unshown.Within(s.Around(citedBy(a.lines))))
		a.summary = s.judgeSummary(ctx, tidy(read.Summary), a.lines)
		a.prose = slices.DeleteFunc(proposals, func(p proposal) bool { return len(p.Refs) > 0 })
	}
	record(ctx, "draft", a.faults)
	return a
}

// record traces a verdict. Only its text quotes the model.
func record(ctx context.Context, name string, faults []finding) {
	entry := trace.Entry{Stage: trace.Verdict, Name: name, Outcome: "passed", Count: len(faults)}
	var kinds, details []string
	for _, f := range faults {
		kinds, details = append(kinds, string(f.Kind)), append(details, fmt.Sprintf("%s %q in %q", f.Kind, f.What, f.Line))
		entry.Outcome = "rejected"
	}
	entry.Error = strings.Join(slices.Compact(slices.Sorted(slices.Values(kinds))), ", ")
	entry.Text, _ = mask.Text(strings.Join(details, "\n"))
	trace.Add(ctx, entry)
}
