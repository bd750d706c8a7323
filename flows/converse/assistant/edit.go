package assistant

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"daybook/bot/textutil"
	"daybook/bot/work"
)

func (a *attempt) removeLines(_ context.Context, call Call, plan *Plan) error {
	lines, err := a.claim(call.Lines)
	for _, line := range lines {
		replace(plan, line.ID)
	}
	return err
}

// rewriteLines rewords one line, or merges several into the first.
func (a *attempt) rewriteLines(_ context.Context, call Call, plan *Plan) error {
	lines, err := a.claim(call.Lines)
	if err != nil {
		return err
	}
	merged := lines[0]
	for _, line := range lines[1:] {
		if !slices.Equal(line.Audience, merged.Audience) || line.Day != merged.Day || line.Section != merged.Section {
			return fault("lines of different sections, days or teams cannot be merged")
		}
		merged.Evidence, merged.Tags = union(merged.Evidence, line.Evidence), union(merged.Tags, line.Tags)
		merged.Minutes += line.Minutes
		replace(plan, line.ID)
	}
	text := textutil.OneLine(call.Text)
	switch {
	case slices.ContainsFunc(lines, func(l work.Line) bool { return utf8.RuneCountInString(l.Text) > maxLineLength }):
		return fault("the line is too long to have been shown whole")
	case len(lines) == 1 && text == merged.Text:
		return fault("the text is unchanged")
	case !wording.in(a.Message) && !lineNumbers.in(a.Message) && (!adding.in(a.Message) || !carries(text, a.Message)):
		return fault("the message does not ask for that line to change")
	}
	merged.Text = text
	replace(plan, merged.ID, merged)
	return a.grounded(text, lines[0].Text, a.sourcesOf(lines))
}

func (a *attempt) moveLines(_ context.Context, call Call, plan *Plan) error {
	section, err := a.section(call.Section)
	if err != nil {
		return err
	}
	if !a.namesSection(section) {
		return fault("the message does not name that section")
	}
	lines, err := a.claim(call.Lines)
	for _, line := range lines {
		if line.Section == section {
			return fault("the line is there already")
		}
		line.Section = section
		replace(plan, line.ID, line)
	}
	return err
}

// addLine leaves the line's audience to the caller.
func (a *attempt) addLine(_ context.Context, call Call, plan *Plan) error {
	section, err := a.section(cmp.Or(call.Section, string(work.Done)))
	if err != nil {
		return err
	}
	line := work.Line{Section: section, Text: textutil.OneLine(call.Text), Origin: work.ByPerson}
	if slices.ContainsFunc(plan.Edit.After, line.SaysSame) {
		return fault("the draft already says that")
	}
	plan.Edit.After = append(plan.Edit.After, line)
	return a.grounded(line.Text, "", "")
}

func (a *attempt) rewriteSummary(_ context.Context, call Call, plan *Plan) error {
	text, sources := textutil.OneLine(call.Text), []string{a.Draft.Summary}
	if text == a.Draft.Summary {
		return fault("the text is unchanged")
	}
	for _, line := range plan.Edit.After {
		sources = append(sources, line.Text)
	}
	plan.Edit.Summary = &text
	return a.grounded(text, "", strings.Join(sources, "\n"))
}

// claim finds lines by the card's numbers. The message must point at each, and each changes once.
func (a *attempt) claim(numbers []int) (lines []work.Line, err error) {
	for _, number := range slices.Compact(slices.Sorted(slices.Values(numbers))) {
		line, found := a.Draft.line(number)
		switch {
		case !found:
			return nil, faultf("there is no line %d", number)
		case slices.Contains(a.touched, line.ID):
			return nil, faultf("another call changes line %d", number)
		case !a.pointsAt(number, line):
			return nil, faultf("the message is not about line %d", number)
		}
		lines, a.touched = append(lines, line), append(a.touched, line.ID)
	}
	return lines, nil
}

func (d *Draft) line(number int) (work.Line, bool) {
	if number >= 1 && number <= len(d.Shown) {
		if i := slices.IndexFunc(d.Lines, func(l work.Line) bool { return l.ID == d.Shown[number-1] }); i >= 0 {
			return d.Lines[i], true
		}
	}
	return work.Line{}, false
}

func (a *attempt) section(name string) (work.Section, error) {
	for _, heading := range a.Draft.Layout.Complete(a.Draft.Lines...) {
		if plain(name) == plain(string(heading.Section)) {
			return heading.Section, nil
		}
	}
	return "", faultf("there is no section %q", name)
}

// sourcesOf is all that the lines say and cite.
func (s Situation) sourcesOf(lines []work.Line) string {
	var texts, ids []string
	for _, line := range lines {
		texts, ids = append(texts, line.Text), append(ids, line.Evidence...)
	}
	for _, e := range s.Draft.Evidence {
		if slices.Contains(ids, e.ID) {
			texts = append(texts, e.Title, e.Detail, e.Ref, e.Project, e.URL)
		}
	}
	return strings.Join(texts, "\n")
}

func replace(plan *Plan, id int, with ...work.Line) {
	i := slices.IndexFunc(plan.Edit.After, func(l work.Line) bool { return l.ID == id })
	plan.Edit.After = slices.Replace(plan.Edit.After, i, i+1, with...)
}

func union(first, second []string) []string {
	return slices.Concat(first, slices.DeleteFunc(slices.Clone(second), func(s string) bool { return slices.Contains(first, s) }))
}
