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
	weight  int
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
	unshown   outline.Thread // there was no room even for their titles
}

// list fits threads into room tokens. Every title comes before any detail, and larger work before smaller.
func (d day) list(threads []outline.Thread, room int) (l listing) {
	var all []*entry
	for _, t := range threads {
		all = append(all, d.entriesOf(t)...)
	}
	ranked := slices.SortedStableFunc(slices.Values(all), func(a, b *entry) int { return b.weight - a.weight })
	fitting, room := fitTitles(ranked, room)
	unshown := map[*entry]bool{}
	for _, e := range ranked[fitting:] {
		l.unshown, unshown[e] = append(l.unshown, e.act), true
	}
	l.condensed = fitDetails(ranked[:fitting], d.detail.depths(), room)
	for _, b := range blocksOf(slices.DeleteFunc(all, func(e *entry) bool { return unshown[e] })) {
		for _, e := range b.Entries {
			l.entries = append(l.entries, e)
			e.Handle = fmt.Sprint("e", len(l.entries))
		}
	}
	return l
}

// fitTitles returns how many of the entries there is room for, and the room that is left.
func fitTitles(entries []*entry, room int) (count, left int) {
	const framing, mostEntries = 6, 80 // tokens for a handle; handles that a reply can cite
	headed := map[heading]bool{}
	for _, e := range entries[:min(len(entries), mostEntries)] {
		size := framing + prompts.Tokens(e.Text)
		if h := e.heading; !headed[h] {
			size += framing + prompts.Tokens(h.Project+" "+h.Branch+" "+h.Request+" "+h.RequestTitle)
		}
		if size > room {
			break
		}
		headed[e.heading], room, count = true, room-size, count+1
	}
	return count, room
}

const longestTitle = 400

// entriesOf leaves out an act whose title speaks to a model. Code tells of it instead.
func (d day) entriesOf(t outline.Thread) (entries []*entry) {
	h := d.headingOf(t)
	for _, a := range t {
		e := &entry{Section: a.Group.Section, Text: textutil.Clip(textutil.OneLine(a.Title), longestTitle), act: a, heading: h, weight: a.Weight()}
		if a.Kind != work.Commit {
			e.Text = d.Describe(a)
		}
		if !check.Instructs(a.Title) {
			entries = append(entries, e)
		}
	}
	return entries
}

// headingOf gives a thread a heading of its own if it has a name, and otherwise its project's.
func (d day) headingOf(t outline.Thread) heading {
	h := heading{Day: string(t[0].Day)}
	var request work.Request
	for _, a := range t {
		h.Project, h.Branch = cmp.Or(h.Project, textutil.OneLine(a.Project)), cmp.Or(h.Branch, a.Branch, a.Request.Branch)
		if !strings.Contains(a.Title, a.Request.Ref) { // a squash names its own
			request = cmp.Or(request, a.Request)
		}
	}
	h.Request = request.Ref
	if !check.Instructs(request.Title) {
		h.RequestTitle = textutil.Clip(textutil.OneLine(request.Title), longestTitle)
	}
	named := h.Branch+h.Request != "" || slices.ContainsFunc(t, func(a *outline.Act) bool { return a.Kind != work.Commit })
	if named && len(t) > 1 && !d.Rollup {
		h.thread = t[0]
	}
	return h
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
