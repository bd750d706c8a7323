package drafting

import (
	"context"
	"slices"
	"strings"

	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/drafting/check"
	"daybook/flows/drafting/outline"
)

// finding is a fault, with the line that had it.
type finding struct {
	check.Fault
	Line  string
	cited outline.Thread
}

// judge sorts proposals into those that code finds no fault with, and the faults of the others.
func (s *session) judge(proposals []proposal) (a attempt) {
	const mostLines = 200
	for _, p := range proposals[:min(len(proposals), mostLines)] {
		line, fault := s.admit(p)
		a.order = append(a.order, line.cited)
		s.counts.Proposed++
		switch {
		case fault.Kind != "":
			a.faults = append(a.faults, finding{fault, p.Text, line.cited})
			s.counts.Rejected++
		case !slices.ContainsFunc(a.lines, func(l sentence) bool { return l.text == line.text && slices.Equal(l.cited, line.cited) }):
			a.lines = append(a.lines, line)
		}
	}
	return a
}

func (s *session) admit(p proposal) (sentence, check.Fault) {
	line := sentence{text: p.Text, cited: s.actsOf(p.Refs)}
	if len(p.Refs) == 0 {
		return line, check.Fault{Kind: check.Refs}
	}
	var sources []check.Source
	for _, ref := range p.Refs {
		switch e := s.entry(ref); {
		case e == nil:
			return line, check.Fault{Kind: check.Refs, What: ref}
		case e.Section != p.section:
			return line, check.Fault{Kind: check.Section, What: ref}
		case e.act.Group != line.cited[0].Group:
			return line, check.Fault{Kind: check.Mixed, What: ref}
		case len(p.Refs) == 1 && p.Text == tidy(e.Text): // a title copied out is told as code would tell it
			line.text = s.Describe(e.act)
			return line, check.Fault{}
		default:
			sources = append(sources, s.sourceOf(e))
		}
	}
	line.tags = knownTag(p.Tags, line.cited)
	return line, check.Check(p.Text, s.Language, sources)
}

var tagShape = textutil.Pattern(`^\pL[\pL\d-]{1,23}$`)

// knownTag is the model's first tag that a cited title holds.
func knownTag(tags []string, cited outline.Thread) []string {
	for _, tag := range tags {
		tag = textutil.Fold(strings.TrimPrefix(tag, "#"))
		if tagShape().MatchString(tag) && slices.ContainsFunc(cited, func(a *outline.Act) bool { return strings.Contains(textutil.Fold(a.Title), tag) }) {
			return []string{tag}
		}
	}
	return nil
}

// judgeSummary returns the summary if it may be shown. A bad one is not worth a call, and that of one line only repeats it.
func (s *session) judgeSummary(ctx context.Context, summary string, lines []sentence) string {
	var sources []check.Source
	for _, e := range s.entries {
		if e.Section == work.Done {
			sources = append(sources, s.sourceOf(e))
		}
	}
	for _, note := range s.page.Notes {
		sources = append(sources, check.Source{Message: note})
	}
	if summary == "" || len(lines)+len(s.page.Notes) < 2 {
		return ""
	}
	if fault := check.Check(summary, s.Language, sources); fault.Kind != "" {
		record(ctx, "summary", []finding{{Fault: fault, Line: summary}})
		return ""
	}
	return summary
}

// sourceOf is what the model was shown of an entry. Its size is not there to be quoted.
func (s *session) sourceOf(e *entry) check.Source {
	a, h := e.act, e.heading
	source := check.Source{
		Message: e.Text + "\n" + a.Status, Kind: a.Kind, Reverts: a.Reverts(), Merged: a.Request.Ref != "",
		Context: strings.Join(slices.Concat([]string{a.Title, a.Ref, a.Request.Ref, h.Project, h.Branch, h.Request, h.RequestTitle}, a.Paths), "\n"),
	}
	if s.detail != Titles {
		source.Message += "\n" + bodyOf(a)
	}
	if s.detail == Diffs {
		source.Context += "\n" + a.Diff
	}
	for _, other := range s.entries { // its request and its ticket
		if other == e || h.thread != nil && other.heading == h && other.act.Kind != work.Commit {
			source.Context += "\n" + other.Text
			source.Merged = source.Merged || other.act.Kind == work.RequestMerged
		}
	}
	return source
}

func (l listing) entry(handle string) *entry {
	if at := slices.IndexFunc(l.entries, func(e *entry) bool { return e.Handle == handle }); at >= 0 {
		return l.entries[at]
	}
	return nil
}

func (l listing) actsOf(handles []string) (acts outline.Thread) {
	for _, handle := range handles {
		if e := l.entry(handle); e != nil {
			acts = append(acts, e.act)
		}
	}
	return acts
}

func (l listing) handlesOf(acts outline.Thread) (handles []string) {
	for _, e := range l.entries {
		if slices.Contains(acts, e.act) {
			handles = append(handles, e.Handle)
		}
	}
	return handles
}
