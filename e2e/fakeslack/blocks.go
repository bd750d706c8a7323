package fakeslack

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode/utf8"

	"daybook/e2e/screen"
)

// A node is any block, element, text or option.
type node struct {
	Type      string
	BlockID   string `json:"block_id"`
	ActionID  string `json:"action_id"`
	Text      text
	URL       string
	Value     string
	Style     json.RawMessage
	Offset    int
	Elements  []node
	Accessory *node

	Label, Hint   *text
	Element       *node
	Multiline     bool
	InitialValue  string `json:"initial_value"`
	InitialOption *node  `json:"initial_option"`
	Options       []node
	OptionGroups  []node `json:"option_groups"`
}

// A text is a text object, or rich text's bare string.
type text struct{ Type, Text string }

func (t *text) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &t.Text)
	}
	type fields text
	return json.Unmarshal(data, (*fields)(t))
}

// A reader checks blocks against Block Kit's rules while it notes what they show.
type reader struct {
	shown    screen.Message
	lines    []string
	inputs   []node
	ids      map[string]bool
	problems []string
	pings    []string
}

// readMessage is what a message shows, or Slack's refusal of it.
func (w *Workspace) readMessage(fallback string, data []byte, linksNames bool) (screen.Message, error) {
	var blocks []node
	if err := json.Unmarshal(data, &blocks); err != nil && len(data) > 0 {
		return screen.Message{}, broken("invalid_blocks_format", "%v", err)
	}
	switch size := blockSize(data); {
	case fallback == "" && len(blocks) == 0:
		return screen.Message{}, broken("no_text", "the message is empty")
	case utf8.RuneCountInString(fallback) > 4_000:
		return screen.Message{}, broken("msg_too_long", "text over 4,000 characters")
	case size > 11_341:
		return screen.Message{}, broken("msg_blocks_too_long", "%d characters", size)
	}
	r := read(blocks, 50)
	r.markup(fallback, linksNames)
	if len(blocks) == 0 {
		r.shown.Text = html.UnescapeString(fallback)
	}
	if len(r.inputs) > 0 {
		r.problem("an input in a message")
	}
	return r.shown, w.judge(r, "invalid_blocks")
}

// blockSize counts the characters of JSON as if nothing in it were escaped.
func blockSize(data []byte) int {
	size := utf8.RuneCount(data) - bytes.Count(data, []byte(`\\`))
	rest := bytes.ReplaceAll(data, []byte(`\\`), nil)
	return size - bytes.Count(rest, []byte(`\`)) - 4*bytes.Count(rest, []byte(`\u`))
}

func (w *Workspace) judge(r *reader, code string) error {
	if len(r.problems) > 0 {
		return broken(code, "%s", strings.Join(r.problems, "; "))
	}
	for _, ping := range r.pings {
		w.fault("live mention or link: %s", ping)
	}
	return nil
}

func read(blocks []node, limit int) *reader {
	r := &reader{ids: map[string]bool{}}
	r.count("blocks", len(blocks), 0, limit)
	for _, block := range blocks {
		r.block(block)
	}
	r.shown.Text = strings.Join(r.lines, "\n")
	return r
}

func (r *reader) problem(format string, args ...any) {
	r.problems = append(r.problems, fmt.Sprintf(format, args...))
}

func (r *reader) count(what string, n, least, most int) {
	if n < least || n > most {
		r.problem("%s: %d is not within %d to %d", what, n, least, most)
	}
}

func (r *reader) length(what, value string, least, most int) {
	r.count(what, utf8.RuneCountInString(value), least, most)
}

func (r *reader) unique(what, id string) {
	if r.length(what, id, 0, 255); id != "" && r.ids[what+id] {
		r.problem("%s %q is used twice", what, id)
	}
	r.ids[what+id] = true
}

// plain checks text in a place that takes plain_text only.
func (r *reader) plain(what string, t *text, most int) string {
	if t == nil || t.Type != "plain_text" {
		r.problem("%s is not plain_text", what)
		return ""
	}
	r.length(what, t.Text, 1, most)
	return t.Text
}

func (r *reader) prose(what string, t text) {
	if t.Type == "mrkdwn" {
		r.markup(t.Text, true)
		t = text{"plain_text", html.UnescapeString(t.Text)}
	}
	r.lines = append(r.lines, r.plain(what, &t, 3_000))
}

// markup notes whatever Slack would bring to life in mrkdwn.
func (r *reader) markup(source string, linksNames bool) {
	if strings.Contains(source, "<") || linksNames && strings.Contains(source, "@") {
		r.pings = append(r.pings, source)
	}
}

func (r *reader) block(b node) {
	r.unique("block_id", b.BlockID)
	switch b.Type {
	case "header":
		r.lines = append(r.lines, r.plain("header", &b.Text, 150))
	case "section":
		if r.prose("section", b.Text); b.Accessory != nil {
			r.button(*b.Accessory)
		}
	case "context":
		r.count("context", len(b.Elements), 1, 10)
		for _, e := range b.Elements {
			r.prose("context", text{e.Type, e.Text.Text})
		}
	case "actions":
		r.count("actions", len(b.Elements), 1, 25)
		for _, e := range b.Elements {
			r.button(e)
		}
	case "rich_text":
		r.count("rich_text", len(b.Elements), 1, 10_000)
		for _, e := range b.Elements {
			r.paragraph(e, "")
		}
	case "input":
		r.input(b)
	default:
		r.problem("unknown block %q", b.Type)
	}
}

func (r *reader) paragraph(p node, marker string) {
	r.count(p.Type, len(p.Elements), 1, 10_000)
	if p.Type == "rich_text_list" {
		for i, item := range p.Elements {
			if marker = "• "; string(p.Style) == `"ordered"` {
				marker = fmt.Sprintf("%d. ", p.Offset+i+1)
			}
			r.paragraph(item, marker)
		}
		return
	}
	line := marker
	for _, e := range p.Elements {
		switch e.Type {
		case "text":
			r.length("rich text", e.Text.Text, 1, 250_000)
			line += e.Text.Text
		case "link":
			r.link(e.URL)
			line += cmp.Or(e.Text.Text, e.URL)
		default:
			r.pings = append(r.pings, "a rich text "+e.Type)
		}
	}
	r.lines = append(r.lines, line)
}

func (r *reader) link(url string) {
	if r.length("url", url, 1, 3_000); !strings.HasPrefix(strings.ToLower(url), "http") {
		r.pings = append(r.pings, url)
	}
	r.shown.Links = append(r.shown.Links, url)
}

func (r *reader) button(b node) {
	if b.Type != "button" {
		r.problem("unknown element %q", b.Type)
	}
	r.unique("action_id", b.ActionID)
	if r.length("button value", b.Value, 0, 2_000); b.URL != "" {
		r.link(b.URL)
	}
	r.shown.Buttons = append(r.shown.Buttons, screen.Button{Label: r.plain("button", &b.Text, 75), Payload: b.Value})
}

func (r *reader) input(b node) {
	if r.plain("label", b.Label, 2_000); b.Hint != nil {
		r.plain("hint", b.Hint, 2_000)
	}
	if b.Element == nil || b.Label == nil {
		r.problem("an incomplete input")
		return
	}
	r.inputs = append(r.inputs, b)
	e := b.Element
	r.unique("action_id", e.ActionID)
	switch e.Type {
	case "plain_text_input":
		if r.length("initial_value", e.InitialValue, 0, 3_000); !e.Multiline && strings.Contains(e.InitialValue, "\n") {
			r.problem("line breaks in a single-line input")
		}
	case "static_select":
		r.count("options", len(e.Options), 0, 100)
		r.count("option groups", len(e.OptionGroups), 0, 100)
		for _, group := range e.OptionGroups {
			r.plain("group label", group.Label, 75)
			r.count("options", len(group.Options), 1, 100)
		}
		for _, option := range e.choices() {
			r.plain("option", &option.Text, 75)
			r.length("option value", option.Value, 1, 75)
		}
		if first := e.InitialOption; first != nil && !slices.ContainsFunc(e.choices(), func(o node) bool { return o.Value == first.Value }) {
			r.problem("initial_option is not an option")
		}
	default:
		r.problem("unknown input %q", e.Type)
	}
}

func (n *node) choices() []node {
	all := slices.Clone(n.Options)
	for _, group := range n.OptionGroups {
		all = append(all, group.Options...)
	}
	return all
}
