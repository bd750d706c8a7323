package cards

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"daybook/bot/chat"
)

// Place is where a card is shown.
type Place struct {
	Shared bool   `json:"shared,omitempty"` // in a group
	Mark   string `json:"mark,omitempty"`   // an invisible tag by which history finds the card again
}

// Mark derives a tag from text, in the form of an element id.
func Mark(key string) string {
	sum := sha256.Sum256([]byte(key))
	return "k" + hex.EncodeToString(sum[:9])
}

// Fits reports whether a card can be sent as one message, in any place.
func Fits(card chat.Card) bool { return sendable(Render(card, Place{Shared: true, Mark: Mark("")})) }

// Render returns a card's JSON. Text is either plain_text or escaped markdown.
func Render(card chat.Card, place Place) []byte {
	var elements []element
	if card.Title == "" && card.Subtitle != "" {
		elements = append(elements, smallPrint(card.Subtitle))
	}
	for _, section := range card.Sections {
		if heading := bold(section.Heading); heading != "" {
			elements = append(elements, element{Tag: "markdown", Content: heading})
		}
		if section.Text != "" {
			elements = append(elements, paragraph(section.Text))
		}
		elements = append(elements, place.list(section.Items)...)
	}
	if notes := strings.Join(card.Notes, "\n"); notes != "" {
		elements = append(elements, smallPrint(notes))
	}
	var buttons []element
	for _, button := range card.Buttons {
		buttons = append(buttons, place.button(button))
	}
	if len(buttons) > 0 {
		elements = append(elements, row(buttons))
	}
	if len(elements) == 0 {
		elements = append(elements, paragraph(" "))
	}
	elements[0].ID = place.Mark
	return encode(heading(card), summary(card), elements)
}

func heading(card chat.Card) header {
	if card.Title == "" {
		return header{}
	}
	head := header{Title: plain(card.Title), Subtitle: plain(card.Subtitle)}
	switch {
	case card.Busy:
		head.Template = "grey"
	case card.Tone == chat.Active:
		head.Template = "blue"
	case card.Tone == chat.Good:
		head.Template = "green"
	case card.Tone == chat.Warning:
		head.Template = "orange"
	}
	return head
}

func summary(card chat.Card) string {
	line := card.Title
	for _, section := range card.Sections {
		line = cmp.Or(line, section.Heading, section.Text)
		if len(section.Items) > 0 {
			line = cmp.Or(line, section.Items[0].Text)
		}
	}
	return line
}

// list puts a run of items in one element. Markdown counts on from a list's
// first number, so a gap in the numbers starts a new run.
func (p Place) list(items []chat.Item) (elements []element) {
	var run []string
	for i, item := range items {
		run = append(run, listItem(item))
		if i+1 < len(items) && follows(item, items[i+1]) {
			continue
		}
		lines := element{Tag: "markdown", Content: strings.Join(run, "\n")}
		run = nil
		if item.Button != nil {
			button := p.button(*item.Button)
			button.Size = "small"
			lines = element{Tag: "column_set", Columns: []element{
				{Tag: "column", Width: "weighted", Weight: 1, Elements: []element{lines}},
				{Tag: "column", Width: "auto", Elements: []element{button}},
			}}
		}
		elements = append(elements, lines)
	}
	return elements
}

func follows(item, next chat.Item) bool {
	if item.Button != nil || next.Button != nil {
		return false
	}
	if item.Number == 0 {
		return next.Number == 0
	}
	return next.Number == item.Number+1
}

func (p Place) button(button chat.Button) element {
	rendered := element{Tag: "button", Text: plain(button.Label)}
	switch button.Tone {
	case chat.Active:
		rendered.Type = "primary_filled"
	case chat.Warning:
		rendered.Type = "danger"
	}
	if button.Action.Name != "" {
		rendered.Behaviors = []behavior{{Type: "callback", Value: Value{button.Action, p}}}
	} else if address, ok := webAddress(button.URL); ok {
		rendered.Behaviors = []behavior{{Type: "open_url", URL: address}}
	} else {
		return paragraph(button.Label)
	}
	return rendered
}
