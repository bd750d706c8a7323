package fakefeishu

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"daybook/e2e/screen"
)

const (
	maxCardBytes = 30 << 10
	maxElements  = 200
	maxDepth     = 5
	maxInput     = 1000
)

var elementID = regexp.MustCompile(`^[A-Za-z]\w{0,19}$`)

// properties lists what each component may have, besides tag, element_id and margin.
func properties(tag string) string {
	const layout = " elements direction padding vertical_spacing horizontal_spacing vertical_align horizontal_align"
	switch tag {
	case "markdown":
		return "content text_size text_align icon"
	case "div":
		return "text icon width"
	case "plain_text":
		return "content text_size text_color text_align lines"
	case "button":
		return "text type size width behaviors name form_action_type confirm icon disabled"
	case "input":
		return "name label label_position placeholder default_value width input_type rows auto_resize max_rows max_length required"
	case "select_static":
		return "name placeholder options initial_index initial_option width required"
	case "column_set":
		return "columns flex_mode horizontal_spacing horizontal_align background_style"
	case "column":
		return "width weight background_style" + layout
	case "form":
		return "name" + layout
	case "collapsible_panel":
		return "header expanded border background_color" + layout
	case "table":
		return "columns rows page_size row_height row_max_height header_style"
	}
	return ""
}

// view is a card as its reader sees it.
type view struct {
	lines, links, pings []string
	buttons             []screen.Button
	form                *form
}

// form is an open form; as JSON it is screen.Form.State.
type form struct {
	Message string
	Title   string
	Fields  []screen.Field
	Choices map[string]map[string]string // by field, each label's value
	Submit  press
}

// press is what a button sends; as JSON it is screen.Button.Payload.
type press struct {
	Name    string `json:",omitempty"`
	Value   any    `json:",omitempty"`
	URL     string `json:",omitempty"`
	Submits bool   `json:",omitempty"`
}

// Validate reports the rules of card JSON 2.0 that a card breaks.
func Validate(card []byte) error {
	_, err := readCard(string(card))
	return err
}

// reader walks a card once, to check it and to show it.
type reader struct {
	view
	problems []error
	taken    map[string]bool // names and element ids
	inForm   bool
}

func readCard(content string) (view, error) {
	var card Object
	if err := json.Unmarshal([]byte(content), &card); err != nil {
		return view{}, fmt.Errorf("the card is not a JSON object: %w", err)
	}
	r := reader{taken: map[string]bool{}}
	r.require(len(content) <= maxCardBytes, "the card is larger than 30 KB")
	r.require(card["schema"] == "2.0", "schema must be 2.0")
	r.require(child(card, "config")["update_multi"] == true, "update_multi must be true")
	r.require(countTags(card) <= maxElements, "the card has more than 200 elements")
	r.pings = pingPattern.FindAllString(str(child(child(card, "config"), "summary"), "content"), -1)
	title := ""
	if header := child(card, "header"); header != nil {
		title = r.text(child(header, "title"))
		r.require(title != "", "a header needs a title")
		r.say(title)
		r.say(r.text(child(header, "subtitle")))
	}
	r.elements(children(child(card, "body"), "elements"), 0)
	if r.form != nil {
		r.form.Title = title
	}
	return r.view, errors.Join(r.problems...)
}

func (r *reader) require(ok bool, problem string, about ...string) {
	if !ok {
		r.problems = append(r.problems, errors.New(strings.Join(append([]string{problem}, about...), ": ")))
	}
}

func (r *reader) say(text string) {
	if strings.TrimSpace(text) != "" {
		r.lines = append(r.lines, text)
	}
}

func (r *reader) known(e Object) (tag string) {
	tag = str(e, "tag")
	allowed := " " + properties(tag) + " "
	r.require(allowed != "  ", "unknown tag", tag)
	for key := range e {
		r.require(key == "tag" || key == "element_id" || key == "margin" || strings.Contains(allowed, " "+key+" "), "unknown property", tag, key)
	}
	if id := str(e, "element_id"); id != "" {
		r.require(elementID.MatchString(id) && !r.taken["#"+id], "element_id is malformed or repeated", id)
		r.taken["#"+id] = true
	}
	return tag
}

func (r *reader) text(node Object) string {
	if node != nil {
		r.require(r.known(node) == "plain_text", "text must be plain_text")
	}
	return str(node, "content")
}

func (r *reader) name(e Object) string {
	name := str(e, "name")
	r.require(name != "" && !r.taken[name], "a form and each of its controls need a unique name", name)
	r.taken[name] = true
	return name
}

func (r *reader) elements(elements []Object, depth int) {
	r.require(depth <= maxDepth, "containers nest more than 5 deep")
	for _, e := range elements {
		switch r.known(e) {
		case "markdown":
			r.markdown(str(e, "content"))
		case "div":
			r.say(r.text(child(e, "text")))
		case "button":
			r.button(e)
		case "input":
			r.input(e)
		case "select_static":
			r.choice(e)
		case "column_set":
			for _, column := range children(e, "columns") {
				r.require(r.known(column) == "column", "columns hold only column")
				r.elements(children(column, "elements"), depth+1)
			}
		case "collapsible_panel":
			r.say(r.text(child(child(e, "header"), "title")))
			r.elements(children(e, "elements"), depth+1)
		case "table":
			r.require(depth == 0, "a table stands only at the root")
		case "form":
			r.require(depth == 0, "a form stands only at the root")
			r.name(e)
			r.form, r.inForm = &form{Choices: map[string]map[string]string{}}, true
			r.elements(children(e, "elements"), depth+1)
			r.require(r.form.Submit.Submits, "a form needs a submit button")
			r.inForm = false
		}
	}
}

func (r *reader) button(e Object) {
	var p press
	for _, behavior := range children(e, "behaviors") {
		if behavior["type"] == "open_url" {
			p.URL = str(behavior, "default_url")
			r.require(p.URL != "", "open_url needs default_url")
			r.links = append(r.links, p.URL)
		} else {
			r.require(behavior["type"] == "callback" && child(behavior, "value") != nil, "a callback's value must be an object")
			p.Value = behavior["value"]
		}
	}
	if r.inForm {
		p.Name, p.Submits = r.name(e), e["form_action_type"] == "submit"
		r.require(p.Submits || e["form_action_type"] == "reset", "a form's button must submit or reset it")
		if !r.form.Submit.Submits {
			r.form.Submit = p
		}
	}
	label := r.text(child(e, "text"))
	r.require(label != "" && utf8.RuneCountInString(label) <= 100, "a button's label has 1 to 100 characters", label)
	r.buttons = append(r.buttons, screen.Button{Label: label, Payload: encode(p)})
}

func (r *reader) input(e Object) {
	limit, limited := e["max_length"].(float64)
	if !limited {
		limit = maxInput
	}
	field := screen.Field{Label: r.text(child(e, "label")), Value: str(e, "default_value")}
	r.require(limit >= 1 && limit <= maxInput, "max_length is 1 to 1000")
	r.require(utf8.RuneCountInString(field.Value) <= int(limit), "default_value is longer than max_length")
	r.require(e["input_type"] == "multiline_text" || !strings.Contains(field.Value, "\n"), "a one-line input holds a line break")
	r.say(field.Label)
	r.control(e, field)
}

// choice takes the line above it for its label.
func (r *reader) choice(e Object) {
	var field screen.Field
	if len(r.lines) > 0 {
		field.Label = r.lines[len(r.lines)-1]
	}
	values, seen := map[string]string{}, []string{""}
	for _, option := range children(e, "options") {
		label, value := r.text(child(option, "text")), str(option, "value")
		r.require(!slices.Contains(seen, value), "an option's value is empty or repeated", value)
		field.Options, values[label], seen = append(field.Options, label), value, append(seen, value)
	}
	index, _ := e["initial_index"].(float64)
	if r.require(int(index) <= len(field.Options), "initial_index is past the options"); index >= 1 && int(index) <= len(field.Options) {
		field.Value = field.Options[int(index)-1]
	}
	if r.control(e, field); r.inForm {
		r.form.Choices[str(e, "name")] = values
	}
}

func (r *reader) control(e Object, field screen.Field) {
	if r.inForm {
		field.Name = r.name(e)
		r.form.Fields = append(r.form.Fields, field)
	}
}

func countTags(value any) (n int) {
	switch value := value.(type) {
	case Object:
		if value["tag"] != nil {
			n++
		}
		for _, inner := range value {
			n += countTags(inner)
		}
	case []any:
		for _, inner := range value {
			n += countTags(inner)
		}
	}
	return n
}

func str(e Object, key string) string {
	value, _ := e[key].(string)
	return value
}

func child(e Object, key string) Object {
	value, _ := e[key].(Object)
	return value
}

func children(e Object, key string) (all []Object) {
	list, _ := e[key].([]any)
	for _, item := range list {
		object, _ := item.(Object)
		all = append(all, object)
	}
	return all
}
