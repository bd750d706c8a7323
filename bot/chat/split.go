package chat

import "sort"

// Split cuts a card into parts that each fit one message, losing nothing.
// The first part has the title, and the last has the notes and buttons.
func Split(card Card, fits func(Card) bool) []Card {
	if fits(card) {
		return []Card{card}
	}
	var parts []Card
	// Every part is measured with both ends on, so that either can be left there.
	for rest := pieces(card); len(rest) > 0; {
		n := sort.Search(len(rest), func(n int) bool { return !fits(assemble(card, rest[:n+1])) })
		if n == 0 {
			if head, tail, ok := rest[0].halve(); ok {
				rest = append([]piece{head, tail}, rest[1:]...)
				continue
			}
			n = 1
		}
		part := assemble(card, rest[:n])
		rest = rest[n:]
		if len(rest) > 0 {
			part.Notes, part.Buttons = nil, nil
		}
		if len(parts) > 0 {
			part.Title, part.Subtitle = "", ""
		}
		parts = append(parts, part)
	}
	if len(parts) == 0 {
		return []Card{card}
	}
	return parts
}

// A piece is a section's paragraph or one of its items.
type piece struct {
	section int
	heading string
	item    Item
	listed  bool
}

func pieces(card Card) (all []piece) {
	for i, section := range card.Sections {
		first := len(all)
		if section.Text != "" || len(section.Items) == 0 {
			all = append(all, piece{section: i, item: Item{Text: section.Text}})
		}
		for _, item := range section.Items {
			all = append(all, piece{section: i, item: item, listed: true})
		}
		all[first].heading = section.Heading
	}
	return all
}

func assemble(card Card, run []piece) Card {
	card.Sections = nil
	for i, p := range run {
		if i == 0 || p.section != run[i-1].section {
			card.Sections = append(card.Sections, Section{Heading: p.heading})
		}
		if section := &card.Sections[len(card.Sections)-1]; p.listed {
			section.Items = append(section.Items, p.item)
		} else {
			section.Text += p.item.Text
		}
	}
	return card
}

// halve cuts a piece's text near its middle, after a line break if one is close.
func (p piece) halve() (head, tail piece, ok bool) {
	const shortest = 200 // below this, the text is not why the piece does not fit
	text := []rune(p.item.Text)
	if len(text) < shortest {
		return head, tail, false
	}
	cut := len(text) / 2
	for i := cut; i > len(text)/4; i-- {
		if text[i-1] == '\n' {
			cut = i
			break
		}
	}
	head, tail = p, p
	head.item = Item{Number: p.item.Number, Lead: p.item.Lead, Text: string(text[:cut])}
	tail.heading, tail.item.Lead, tail.item.Text = "", "", string(text[cut:])
	return head, tail, true
}
