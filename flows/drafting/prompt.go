package drafting

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"daybook/bot/work"
	"daybook/flows/drafting/check"
	"daybook/flows/drafting/outline"
	"daybook/flows/drafting/terms"
	"daybook/prompts"
)

// Sizes of a first request, in tokens. A large one and its reply fit a window of 4,096.
const (
	ordinaryPieces = 30
	ordinaryInput  = 1500
	largeInput     = 2800
	replyTokens    = 1200

	mostPieces    = 80
	notesTokens   = 200
	shortestPiece = 16
	longestPiece  = 90
)

// item is a piece of work as a model sees it. Bodies are never shown, so nothing hidden in one can steer it.
type item struct {
	*outline.Piece
	Handle string
	Text   string
	told   string
	source check.Source
}

func (d day) item(p *outline.Piece) item {
	const mostTitles = 6
	told, titles := d.Describe(p), p.Titles()
	more := strings.Join(titles[:min(len(titles), mostTitles)], "; ")
	return item{Piece: p, Text: strings.TrimSuffix(told+" | "+more, " | "), told: told, source: check.NewSource(told, more, p.Context(), p.Made())}
}

// page is what the draft templates are given.
type page struct {
	Rollup      bool
	Preferences []string
	Notes       []string
	Groups      [][]item // one for each shelf
	More        int      // pieces that there was no room for

	// On a second try:
	Answer string
	Faults []finding
}

// layOut fits the weightiest pieces into the input budget. Only evidence and notes are cut.
func (r *run) layOut() error {
	r.page = page{Rollup: r.Rollup, Notes: r.notes()}
	for _, preference := range r.Preferences {
		r.page.Preferences = append(r.page.Preferences, terms.OneLine(preference))
	}
	ranked := slices.Clone(r.Pieces)
	slices.SortStableFunc(ranked, func(a, b *outline.Piece) int { return cmp.Compare(b.Weight(), a.Weight()) })
	var items []item
	for _, p := range ranked[:min(len(ranked), mostPieces)] {
		if !check.Instructs(p.Written()) && slices.Contains(sections(), p.Shelf.Section) {
			items = append(items, r.item(p))
		}
	}
	limit := largeInput
	if len(r.Pieces) <= ordinaryPieces {
		limit = ordinaryInput
	}
	for size := longestPiece; ; {
		r.show(items, size)
		request, err := r.Prompts.Render("draft", r.Language, r.page)
		switch {
		case err != nil || request.Tokens() <= limit:
			return err
		case size > shortestPiece:
			size = max(size*4/5, shortestPiece)
		case len(items) > ordinaryPieces:
			items = items[:max(len(items)*9/10, ordinaryPieces)]
		default: // long instructions or preferences
			return nil
		}
	}
}

// show numbers the items in the outline's order, each cut to size.
func (r *run) show(items []item, size int) {
	chosen, groupOf := map[*outline.Piece]item{}, map[outline.Group]int{}
	for _, it := range items {
		chosen[it.Piece] = it
	}
	r.page.Groups, r.page.More, r.shown = nil, len(r.Pieces)-len(items), nil
	for _, p := range r.Pieces {
		if it, ok := chosen[p]; ok {
			if _, ok := groupOf[p.Shelf]; !ok {
				groupOf[p.Shelf], r.page.Groups = len(r.page.Groups), append(r.page.Groups, nil)
			}
			it.Text = clipTokens(it.Text, size)
			r.page.Groups[groupOf[p.Shelf]] = append(r.page.Groups[groupOf[p.Shelf]], it)
		}
	}
	for _, group := range r.page.Groups {
		for i := range group {
			group[i].Handle = fmt.Sprint("e", len(r.shown)+1)
			r.shown = append(r.shown, group[i])
		}
	}
}

// notes are the settled lines that a summary may draw on.
func (d day) notes() (notes []string) {
	room := notesTokens
	for _, line := range work.In(work.Done, d.settled()) {
		text := clipTokens(terms.OneLine(line.Text), notesTokens/4)
		if size := prompts.Tokens(text) + 1; size <= room && !check.Instructs(text) {
			notes, room = append(notes, text), room-size
		}
	}
	return notes
}

func clipTokens(text string, most int) string {
	for size := prompts.Tokens(text); size > most; size = prompts.Tokens(text) {
		text = terms.Clip(text, min(len(text)*most/size, len(text)-1))
	}
	return text
}
