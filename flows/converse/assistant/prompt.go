package assistant

import (
	"slices"

	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/prompts"
)

// Bounds on the draft in a prompt. Lines that the message points at come first.
const (
	maxPromptLines = 40
	maxLineLength  = 1_000
)

// A briefing fills in the assistant prompt.
type briefing struct {
	Tools    map[string]bool
	Message  string
	Summary  string
	Sections []work.Section
	Lines    []numbered
	Older    map[string]int
	Recent   []recalled
	Earlier  []exchange
}

type numbered struct {
	Number  int
	Section work.Section
	Text    string
}

type recalled struct{ Said, Calls string }

func (a Assistant) request(s Situation, earlier []exchange) (prompts.Request, error) {
	b := briefing{Tools: map[string]bool{}, Message: s.Message, Older: s.Memory.Older, Earlier: earlier}
	for _, t := range tools() {
		b.Tools[t.name] = false
	}
	offered := s.offered()
	for _, t := range offered {
		b.Tools[t.name] = true
	}
	for _, turn := range s.Memory.Recent {
		b.Recent = append(b.Recent, recalled{turn.Said, spell(turn.Calls...)})
	}
	if s.Draft != nil {
		b.Summary, b.Lines = textutil.Clip(s.Draft.Summary, maxLineLength), s.numberedLines()
		for _, heading := range s.Draft.Layout.Complete(s.Draft.Lines...) {
			b.Sections = append(b.Sections, heading.Section)
		}
	}
	request, err := a.Prompts.Render("assistant", s.Language, b)
	request.Schema, request.MaxTokens, request.Hard = schemaOf(offered), maxReplyTokens, len(earlier) > 0
	return request, err
}

func (s Situation) numberedLines() []numbered {
	var meant, others []numbered
	for i := range s.Draft.Shown {
		line, found := s.Draft.line(i + 1)
		shown := numbered{i + 1, line.Section, textutil.Clip(textutil.OneLine(line.Text), maxLineLength)}
		switch {
		case !found:
		case len(s.Draft.Shown) > maxPromptLines && s.pointsAt(i+1, line):
			meant = append(meant, shown)
		default:
			others = append(others, shown)
		}
	}
	lines := append(meant, others...)
	return slices.SortedFunc(slices.Values(lines[:min(len(lines), maxPromptLines)]), func(a, b numbered) int { return a.Number - b.Number })
}
