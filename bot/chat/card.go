package chat

import "daybook/bot/work"

// Card is a message, described once and rendered by each platform.
// Every string is plain text: a platform never lets it act as markup or a mention.
type Card struct {
	Title    string    `json:"title,omitempty"`
	Subtitle string    `json:"subtitle,omitempty"`
	Tone     Tone      `json:"tone,omitempty"`
	Sections []Section `json:"sections,omitempty"`
	Notes    []string  `json:"notes,omitempty"` // small print, above the buttons
	Buttons  []Button  `json:"buttons,omitempty"`
	Priority Priority  `json:"priority,omitempty"`
	// Busy marks a card that is about to be replaced.
	Busy bool `json:"busy,omitempty"`
}

// Text is a card of one paragraph.
func Text(text string, buttons ...Button) Card {
	return Card{Sections: []Section{{Text: text}}, Buttons: buttons}
}

// Tone colours a card or a button.
type Tone string

// The tones. The zero Tone is neutral.
const (
	Active  Tone = "active" // waits for the reader; a primary button
	Good    Tone = "good"
	Warning Tone = "warning" // on a button: it discards something
)

// Priority says what to give up first when calls are scarce.
type Priority int

// The priorities. The zero Priority is never given up.
const (
	Essential Priority = iota // drafts, confirms and answers
	Routine                   // morning cards and digest updates
	Optional                  // reminders and nudges
)

// Section is a heading, a paragraph and a list, each optional.
type Section struct {
	Heading string `json:"heading,omitempty"`
	Text    string `json:"text,omitempty"` // may hold line breaks
	Items   []Item `json:"items,omitempty"`
}

// Item is one entry of a list.
type Item struct {
	Number int     `json:"number,omitempty"` // zero shows a bullet
	Lead   string  `json:"lead,omitempty"`   // stressed, before the text
	Text   string  `json:"text"`
	Aside  string  `json:"aside,omitempty"` // muted, after the text
	Links  []Link  `json:"links,omitempty"`
	Button *Button `json:"button,omitempty"`
}

// Link points at evidence. Without an http or https URL only its label shows.
type Link struct {
	Label string `json:"label"`
	URL   string `json:"url,omitempty"`
}

// Button sends its Action back when clicked, or else opens its URL.
type Button struct {
	Label  string `json:"label"`
	Tone   Tone   `json:"tone,omitempty"`
	Action Action `json:"action,omitzero"`
	URL    string `json:"url,omitempty"`
}

// Action is what a button or form asks for. Platforms carry it as JSON.
type Action struct {
	Name     string `json:"name"`
	Target   string `json:"target,omitempty"`
	Revision int    `json:"rev,omitempty"`
	Arg      string `json:"arg,omitempty"`
	// The runtime fills these in: who alone may act, and on which of their cards.
	Owner work.PersonID `json:"owner,omitempty"`
	Card  string        `json:"card,omitempty"`
}
