package terminal

import (
	"strconv"
	"strings"

	"daybook/bot/chat"
)

// shownLinks is how many of an item's links are named. The rest are counted.
const shownLinks = 4

// A style is how a front end marks the parts of a card. The text that it gets is inert.
type style struct {
	strong, muted func(string) string
	link          func(label, url string) string
	button        func(choice) string // the empty text leaves it out
	// addresses spells out each item's first URL, for where links cannot be clicked.
	addresses bool
}

// A row is a paragraph or an item. Its later lines align after the marker.
type row struct{ marker, text string }

// rows lays out a card, with an empty row between its blocks.
func (l style) rows(card chat.Card) []row {
	var rows, block []row
	add := func(mark func(string) string, text string) {
		for line := range strings.Lines(Inert(text)) {
			block = append(block, row{text: mark(strings.TrimSuffix(line, "\n"))})
		}
	}
	endBlock := func() {
		if len(rows) > 0 && len(block) > 0 {
			rows = append(rows, row{})
		}
		rows, block = append(rows, block...), nil
	}
	add(l.strong, card.Title)
	add(l.muted, card.Subtitle)
	endBlock()

	var buttons []string
	for _, c := range choices(card) {
		buttons = append(buttons, l.button(c))
	}
	for _, section := range card.Sections {
		add(l.strong, section.Heading)
		add(unmarked, section.Text)
		for _, item := range section.Items {
			button := ""
			if item.Button != nil {
				button, buttons = buttons[0], buttons[1:]
			}
			block = append(block, l.item(item, button))
		}
		endBlock()
	}
	for _, note := range card.Notes {
		add(l.muted, note)
	}
	endBlock()
	if text := strings.TrimSpace(strings.Join(buttons, " ")); text != "" {
		block = []row{{text: text}}
	}
	endBlock()
	return rows
}

func (l style) item(item chat.Item, button string) row {
	var parts []string
	add := func(mark func(string) string, text string) {
		if text != "" {
			parts = append(parts, mark(text))
		}
	}
	add(l.strong, oneLine(item.Lead))
	if item.Lead != "" && item.Text != "" {
		add(l.muted, "—") // without colour, nothing else sets the lead apart
	}
	add(unmarked, Inert(item.Text))
	if item.Aside != "" {
		add(l.muted, "· "+oneLine(item.Aside))
	}
	add(unmarked, l.links(item.Links))
	add(unmarked, button)

	r := row{"  • ", strings.Join(parts, " ")}
	if item.Number > 0 {
		r.marker = "  " + strconv.Itoa(item.Number) + ". "
	}
	for _, link := range item.Links {
		if address := webURL(link.URL); l.addresses && address != "" {
			r.text += "\n" + address
			break
		}
	}
	return r
}

func (l style) links(links []chat.Link) string {
	if len(links) == 0 {
		return ""
	}
	var names []string
	for _, link := range links[:min(len(links), shownLinks)] {
		names = append(names, l.link(oneLine(link.Label), webURL(link.URL)))
	}
	if more := len(links) - shownLinks; more > 0 {
		names = append(names, l.muted("+"+strconv.Itoa(more)))
	}
	return l.muted("(") + strings.Join(names, l.muted(", ")) + l.muted(")")
}

func unmarked(text string) string { return text }
