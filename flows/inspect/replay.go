package inspect

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/flows/drafting"
	"daybook/prompts"
	"daybook/store"
)

// Replayed is a draft as it was made, beside the same input drafted again.
type Replayed struct {
	Trace string    `json:"trace"`
	Key   store.Key `json:"key"`
	// Was is empty if the run ended without a draft.
	Was  work.Mode `json:"was"`
	Now  work.Mode `json:"now"`
	Same bool      `json:"same"`
	// Lines start with "-" if only the recorded draft has them, "+" if only the new one, and else " ".
	Lines []string `json:"lines"`
	// Entries are what the new run did.
	Entries []Event `json:"entries"`
}

// recording is one run of drafting.
type recording struct {
	input            Event
	writer, reviewer modelRecord
	drafted          trace.Entry
}

// modelRecord is what one model did in a run.
type modelRecord struct {
	present bool
	replies []prompts.Reply
}

func (p modelRecord) model() prompts.Model {
	if !p.present {
		return nil
	}
	return &prompts.Recorded{Replies: p.replies}
}

// recordOf picks the writer or the reviewer, by the name of a prompt or a verdict.
func (r *recording) recordOf(name string) *modelRecord {
	if strings.HasPrefix(name, "review") {
		return &r.reviewer
	}
	return &r.writer
}

// Wording is a draft as a trace keeps it, to compare a replay with.
func Wording(result drafting.Result) string {
	lines := []string{"summary: " + result.Summary}
	for _, line := range result.Lines {
		lines = append(lines, string(line.Section)+": "+line.Text)
	}
	return strings.Join(lines, "\n")
}

// Replay drafts each recorded input again, with the recorded replies unless live. It stores and sends nothing.
func (t Timeline) Replay(ctx context.Context, drafter drafting.Drafter, live bool) (all []Replayed, err error) {
	for _, recorded := range t.recordings() {
		var input drafting.Input
		if err := json.Unmarshal([]byte(recorded.input.Text), &input); err != nil {
			return nil, fmt.Errorf("trace %s: read the recorded input: %w", t.ID, err)
		}
		with := drafter
		if live {
			input.Earlier = nil // or it would stand in for the call
		} else {
			with.Model, with.Reviewer = recorded.writer.model(), recorded.reviewer.model()
		}
		ctx, run := trace.Start(ctx, t.ID, recorded.input.At.UTC)
		result := with.Draft(ctx, input)
		replayed := Replayed{
			Trace: t.ID, Key: recorded.input.Key, Was: work.Mode(recorded.drafted.Outcome), Now: result.Mode,
			Same: recorded.drafted.Text == Wording(result), Lines: difference(recorded.drafted.Text, Wording(result)),
		}
		for _, entry := range run.Take() {
			replayed.Entries = append(replayed.Entries, Event{recorded.input.Key, entry})
		}
		all = append(all, replayed)
	}
	return all, ctx.Err()
}

// recordings leaves out any input whose text has been removed.
func (t Timeline) recordings() (all []*recording) {
	open := map[store.Key]*recording{}
	for _, e := range t.Events {
		switch r := open[e.Key]; {
		case e.Stage == trace.Input:
			open[e.Key] = &recording{input: e}
			if e.Text != "" {
				all = append(all, open[e.Key])
			}
		case r == nil:
		case e.Stage == trace.Prompt, e.Stage == trace.Verdict:
			r.recordOf(e.Name).present = true
		case e.Stage == trace.Reply:
			p := r.recordOf(e.Name)
			p.replies = append(p.replies, prompts.Reply{Text: e.Text, Truncated: e.Outcome == prompts.Truncated})
		case e.Stage == trace.Drafted:
			r.drafted = e.Entry
			delete(open, e.Key)
		}
	}
	return all
}

func difference(was, now string) (lines []string) {
	added := strings.Split(now, "\n")
	for line := range strings.Lines(was) {
		line = strings.TrimSuffix(line, "\n")
		if i := slices.Index(added, line); i >= 0 {
			lines, added = append(lines, "  "+line), slices.Delete(added, i, i+1)
		} else {
			lines = append(lines, "- "+line)
		}
	}
	for _, line := range added {
		lines = append(lines, "+ "+line)
	}
	return lines
}
