package assistant

import (
	"context"
	"slices"
	"strings"

	"daybook/bot/textutil"
	"daybook/bot/work"
)

// An attempt is the calls of one reply, run on a copy of the draft.
type attempt struct {
	Situation
	now, afterTap Plan
	unclear       error
	calls         []Call
	touched       []int // ids of the lines that the calls changed
}

func newAttempt(s Situation) *attempt {
	a := &attempt{Situation: s}
	if s.Draft != nil {
		a.now.Edit = work.Edit{Before: s.Draft.Lines, After: slices.Clone(s.Draft.Lines)}
	}
	return a
}

func (a *attempt) keepNote(context.Context, Call, *Plan) error { return nil }

func (a *attempt) foundNothing() bool {
	return a.now.Answer != nil && a.now.Answer.Total == 0 && len(textutil.Topics(a.now.Answer.Words)) > 1
}

func (a *attempt) outcome() Outcome {
	acts := slices.DeleteFunc(slices.Clone(a.calls), func(c Call) bool { return c.Tool == KeepNote })
	if len(acts) == 0 {
		return Outcome{End: Finished, Now: Plan{Note: a.Message}}
	}
	// Whatever the model overlooked is still the person's note. If it says that there is one, a clause may be it.
	parts := sentences(a.Message)
	if len(acts) < len(a.calls) {
		parts = noteClauses.pattern().Split(a.Message, -1)
	}
	a.now.Note = strings.Join(slices.DeleteFunc(parts, func(sentence string) bool {
		return len(textutil.Keywords(sentence)) < 2 || slices.ContainsFunc(acts, func(c Call) bool { return c.answers(sentence) })
	}), "\n")
	turn := Turn{Said: a.Message, Calls: acts, Touched: a.touched}
	if a.now.Answer != nil {
		turn.Next = a.now.Answer.Next()
	}
	return Outcome{End: Finished, Now: a.now, AfterTap: a.afterTap, Unclear: a.unclear, Turn: turn}
}

// answers reports whether the call is, as far as code can tell, about that sentence.
func (c Call) answers(sentence string) bool {
	t, _ := toolNamed(c.Tool)
	if t.cue != nil && t.cue.in(sentence) || len(c.Lines) > 0 && (wording.in(sentence) || lineNumbers.in(sentence)) {
		return true
	}
	return carries(c.Text+" "+c.When, sentence)
}

// carries reports whether text holds at least half of what source is about.
func carries(text, source string) bool {
	return textutil.Keywords(text).HasHalf(textutil.Keywords(source))
}

var (
	sentenceEnd = cueOf(`[.!?;]+\s+|[。！？；\n]+`)
	noteClauses = cueOf(`[.!?;,]+\s+|[。！？；，\n]+`)
)

func sentences(text string) (found []string) {
	start := 0
	for _, end := range append(sentenceEnd.pattern().FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		if sentence := strings.TrimSpace(text[start:end[1]]); sentence != "" {
			found = append(found, sentence)
		}
		start = end[1]
	}
	return found
}
