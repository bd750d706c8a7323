package drafting

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/flows/drafting/check"
	"daybook/flows/drafting/outline"
	"daybook/prompts"
)

// An entry is an act as a model sees it.
type entry struct {
	Handle  string
	Section work.Section
	Text    string
	Details []string

	act     *outline.Act
	heading heading
}

// A heading says what a block of entries is part of.
type heading struct {
	Project, Branch       string
	Request, RequestTitle string // one that git says the commits were merged in
	Day                   string // set for work from an earlier day off

	thread *outline.Act // keeps apart threads that have the same names
}

// A block is entries under their heading.
type block struct {
	heading
	Entries []*entry
}

// A listing is the evidence of one request.
type listing struct {
	entries   []*entry
	condensed bool           // some details were shortened or left out
	unshown   []*outline.Act // there was no room even for their titles
}

// A depth is how much of an act's details is shown, in characters and paths.
type depth struct{ body, paths, diff int }

// depths go from brief to whole.
func (d Detail) depths() []depth {
	const whole = 1500
	switch d {
	case Titles:
		return nil
	case Diffs:
		return []depth{{120, 2, 0}, {400, work.MaxPaths, 0}, {400, work.MaxPaths, 500}, {whole, work.MaxPaths, whole}}
	}
	return []depth{{0, 1, 0}, {160, 2, 0}, {400, work.MaxPaths, 0}, {whole, work.MaxPaths, 0}}
}

// list fits threads into room tokens. Every title comes before any detail, and larger work before smaller.
func (d day) list(threads []outline.Thread, room int) (l listing) {
	const framing = 6 // a handle and its indents
	var all []*entry
	for _, t := range threads {
		for _, a := range t {
			if e := d.entryOf(a, t); !check.Instructs(a.Title) {
				all = append(all, e)
			}
		}
	}
	weights := map[*entry]int{}
	for _, e := range all {
		weights[e] = e.act.Weight()
	}
	shown, headed := map[*entry]bool{}, map[heading]bool{}
	ranked := slices.SortedStableFunc(slices.Values(all), func(a, b *entry) int { return weights[b] - weights[a] })
	for _, e := range ranked {
		size := framing + prompts.Tokens(e.Text)
		if h := e.heading; !headed[h] {
			size += framing + prompts.Tokens(h.Project+" "+h.Branch+" "+h.Request+" "+h.RequestTitle)
		}
		if size > room || len(l.unshown) > 0 {
			l.unshown = append(l.unshown, e.act)
			continue
		}
		shown[e], headed[e.heading], room = true, true, room-size
	}
	ranked = ranked[:len(shown)]
	for _, depth := range d.detail.depths() {
		l.condensed = false
		for _, e := range ranked {
			details := detailsOf(e.act, depth)
			if more := tokensOf(details) - tokensOf(e.Details); more <= room {
				e.Details, room = details, room-more
			} else {
				l.condensed = true
			}
		}
	}
	for _, b := range blocksOf(slices.DeleteFunc(all, func(e *entry) bool { return !shown[e] })) {
		for _, e := range b.Entries {
			l.entries = append(l.entries, e)
			e.Handle = fmt.Sprint("e", len(l.entries))
		}
	}
	return l
}

func (d day) entryOf(a *outline.Act, t outline.Thread) *entry {
	const longestTitle = 400
	e := &entry{Section: a.Group.Section, Text: d.Describe(a), act: a, heading: heading{Project: a.Project, Day: string(a.Day)}}
	if a.Kind == work.Commit || a.Kind == work.Reported {
		e.Text = textutil.Clip(textutil.OneLine(a.Title), longestTitle)
	}
	for _, member := range t {
		e.heading.Branch = cmp.Or(e.heading.Branch, member.Branch, member.Request.Branch)
		if r := member.Request; e.heading.Request == "" && !strings.Contains(member.Title, r.Ref) && !check.Instructs(r.Title) {
			e.heading.Request, e.heading.RequestTitle = r.Ref, textutil.Clip(textutil.OneLine(r.Title), longestTitle)
		}
		if len(t) > 1 && (member.Kind != work.Commit || e.heading.Branch+e.heading.Request != "") && !d.Rollup {
			e.heading.Project, e.heading.thread = t[0].Project, t[0]
		}
		if e.heading.Branch != "" && e.heading.Request != "" {
			break
		}
	}
	e.heading.Project = textutil.OneLine(e.heading.Project)
	return e
}

// blocksOf puts entries under their headings, each block in time order.
func blocksOf(entries []*entry) (blocks []block) {
	at := map[heading]int{}
	for _, e := range entries {
		if _, ok := at[e.heading]; !ok {
			at[e.heading], blocks = len(blocks), append(blocks, block{heading: e.heading})
		}
		b := &blocks[at[e.heading]]
		b.Entries = append(b.Entries, e)
	}
	for _, b := range blocks {
		slices.SortStableFunc(b.Entries, func(x, y *entry) int { return x.act.At.Compare(y.act.At) })
	}
	return blocks
}

// detailsOf gives the lines below a title. A cut ends in an ellipsis.
func detailsOf(a *outline.Act, d depth) (details []string) {
	if body := bodyOf(a); body != "" && d.body > 0 {
		details = append(details, textutil.Clip(body, d.body))
	}
	if len(a.Paths) > 0 {
		var paths []string
		for _, file := range a.Paths[:min(len(a.Paths), d.paths)] {
			paths = append(paths, shortPath(textutil.OneLine(file)))
		}
		if more := a.Size.Files - len(paths); more > 0 {
			paths = append(paths, fmt.Sprintf("%d more", more))
		}
		details = append(details, fmt.Sprintf("+%d -%d in %s", a.Size.Added, a.Size.Deleted, strings.Join(paths, ", ")))
	}
	if a.Diff != "" && d.diff > 0 && !check.Instructs(a.Diff) {
		for line := range strings.Lines(textutil.Clip(a.Diff, d.diff)) {
			details = append(details, "| "+textutil.OneLine(line))
		}
	}
	return details
}

// bodyOf keeps back the text of meetings, documents and chat, which is often other people's.
func bodyOf(a *outline.Act) string {
	if a.Kind == work.Meeting || a.Kind == work.Document || a.Kind == work.Chat || a.Detail == "" {
		return ""
	}
	if check.Instructs(a.Detail) {
		return "…"
	}
	title, _, _ := strings.Cut(a.Title, " (#") // a squash's body starts by repeating it
	return strings.TrimSpace(strings.TrimPrefix(textutil.OneLine(a.Detail), "* "+title))
}

// shortPath keeps the ends of a deep path, which name its module and its subject.
func shortPath(file string) string {
	const head, tail = 2, 3
	parts := strings.Split(file, "/")
	if len(parts) <= head+tail+1 {
		return file
	}
	return strings.Join(slices.Concat(parts[:head], []string{"…"}, parts[len(parts)-tail:]), "/")
}

func tokensOf(lines []string) int { return prompts.Tokens(strings.Join(lines, "\n")) + 2*len(lines) }
