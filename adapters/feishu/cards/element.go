// Package cards renders cards and forms as Feishu's card JSON 2.0.
package cards

import (
	"bytes"
	"strings"
	"unicode"

	"daybook/adapters/feishu/openapi"
	"daybook/bot/chat"
	"daybook/bot/textutil"
)

const (
	maxElements = 200
	// maxBytes leaves room within 30 KB for the request around a card.
	maxBytes = 30<<10 - 400
)

// Value is what a button sends back.
type Value struct {
	Action chat.Action `json:"action"`
	// A callback does not otherwise reveal where its card stands.
	Place
}

type document struct {
	Schema string `json:"schema"`
	Config struct {
		UpdateMulti bool `json:"update_multi"`
		Summary     struct {
			Content string `json:"content"`
		} `json:"summary,omitzero"`
	} `json:"config"`
	Header header `json:"header,omitzero"`
	Body   struct {
		Elements []element `json:"elements"`
	} `json:"body"`
}

type header struct {
	Title    *text  `json:"title"`
	Subtitle *text  `json:"subtitle,omitempty"`
	Template string `json:"template,omitempty"`
}

// element has the properties of every component in use; Tag says which apply.
type element struct {
	Tag     string `json:"tag"`
	ID      string `json:"element_id,omitempty"`
	Name    string `json:"name,omitempty"`
	Content string `json:"content,omitempty"`
	Text    *text  `json:"text,omitempty"`
	Width   string `json:"width,omitempty"`
	Margin  string `json:"margin,omitempty"`

	Type       string     `json:"type,omitempty"`
	Size       string     `json:"size,omitempty"`
	FormAction string     `json:"form_action_type,omitempty"`
	Behaviors  []behavior `json:"behaviors,omitempty"`

	Label        *text    `json:"label,omitempty"`
	Default      string   `json:"default_value,omitempty"`
	InputType    string   `json:"input_type,omitempty"`
	AutoResize   bool     `json:"auto_resize,omitempty"`
	Options      []option `json:"options,omitempty"`
	InitialIndex int      `json:"initial_index,omitempty"`

	FlexMode string    `json:"flex_mode,omitempty"`
	Weight   int       `json:"weight,omitempty"`
	Columns  []element `json:"columns,omitempty"`
	Elements []element `json:"elements,omitempty"`
}

type text struct {
	Tag     string `json:"tag"`
	Content string `json:"content"`
	Size    string `json:"text_size,omitempty"`
	Color   string `json:"text_color,omitempty"`
}

type behavior struct {
	Type  string `json:"type"`
	Value Value  `json:"value,omitzero"`
	URL   string `json:"default_url,omitempty"`
}

type option struct {
	Text  *text  `json:"text"`
	Value string `json:"value"`
}

func encode(head header, summary string, elements []element) []byte {
	doc := document{Schema: "2.0", Header: head}
	doc.Config.UpdateMulti, doc.Config.Summary.Content, doc.Body.Elements = true, preview(summary), elements
	content, _ := openapi.JSON(doc) // strings, numbers and booleans always encode
	return content
}

// withinLimits reports whether a card keeps to the limits. Quotes inside text are
// escaped, so the pattern matches only real tags.
func withinLimits(content []byte, size int) bool {
	return size <= maxBytes && bytes.Count(content, []byte(`{"tag":`)) <= maxElements
}

// sendable is withinLimits for a request, where the card is a JSON string and is escaped a second time.
func sendable(content []byte) bool {
	return withinLimits(content, len(content)+bytes.Count(content, []byte(`"`))+bytes.Count(content, []byte(`\`)))
}

func plain(content string) *text {
	if content == "" {
		return nil
	}
	return &text{Tag: "plain_text", Content: printable(content)}
}

func paragraph(content string) element { return element{Tag: "div", Text: plain(content)} }

func smallPrint(content string) element {
	note := paragraph(content)
	note.Text.Size, note.Text.Color = "notation", "grey"
	return note
}

func row(buttons []element) element {
	set := element{Tag: "column_set", FlexMode: "flow", Margin: "4px 0 0 0"}
	for _, button := range buttons {
		set.Columns = append(set.Columns, element{Tag: "column", Width: "auto", Elements: []element{button}})
	}
	return set
}

// printable drops control characters, which show as nothing and take six bytes each.
func printable(content string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\u2028' || r == '\u2029':
			return '\n'
		case unicode.IsControl(r) && r != '\n' && r != '\t':
			return -1
		}
		return r
	}, content)
}

var wideBrackets = strings.NewReplacer("<", "＜", ">", "＞", "](", "]（")

// preview is the line in notifications. It has no documented escapes, so brackets become full-width.
func preview(content string) string {
	const longest = 80
	line, _, _ := strings.Cut(strings.TrimSpace(printable(content)), "\n")
	return wideBrackets.Replace(textutil.Clip(line, longest))
}
