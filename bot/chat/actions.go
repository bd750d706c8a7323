package chat

import (
	"slices"

	"daybook/bot/work"
)

// Owned is a copy of the card whose actions name their owner and the card.
func (c Card) Owned(owner work.PersonID, name string) Card {
	own := func(b Button) Button {
		if b.Action.Name != "" {
			b.Action.Owner, b.Action.Card = owner, name
		}
		return b
	}
	c.Buttons = slices.Clone(c.Buttons)
	for i, b := range c.Buttons {
		c.Buttons[i] = own(b)
	}
	c.Sections = slices.Clone(c.Sections)
	for i := range c.Sections {
		items := slices.Clone(c.Sections[i].Items)
		for j, item := range items {
			if item.Button != nil {
				items[j].Button = new(own(*item.Button))
			}
		}
		c.Sections[i].Items = items
	}
	return c
}

// HasActions reports whether anything on the card can be clicked.
func (c Card) HasActions() bool {
	return len(c.Buttons) > 0 || slices.ContainsFunc(c.Sections, func(s Section) bool {
		return slices.ContainsFunc(s.Items, func(item Item) bool { return item.Button != nil })
	})
}
