package terminal

import (
	"slices"
	"strings"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"

	"daybook/bot/chat"
)

// A dialog is a form on a terminal. The focus moves through its fields, and then its two buttons.
type dialog struct {
	chat.Form
	from    chat.MessageID
	answers []answer
	focus   int
	invalid chat.FieldError
}

// An answer is a text area or, for a field with options, the index of one.
type answer struct {
	input  *textarea.Model
	loaded string // what the text area made of the field's value
	chosen int
}

type outcome int

const (
	stillOpen outcome = iota
	submitted
	dismissed
)

func newDialog(form chat.Form, from chat.MessageID, width, height int) *dialog {
	d := &dialog{Form: form, from: from}
	for _, field := range form.Fields {
		a := answer{chosen: slices.IndexFunc(field.Options, func(o chat.Option) bool { return o.Value == field.Value })}
		if len(field.Options) == 0 {
			a.input = newInput("┃ ", "┃ ", max(2, height/2))
			a.input.SetWidth(innerWidth(width))
			a.input.SetValue(Inert(field.Value))
			a.loaded = a.input.Value()
		}
		d.answers = append(d.answers, a)
	}
	d.move(0)
	return d
}

func (d *dialog) resize(width int) {
	for _, a := range d.answers {
		if a.input != nil {
			a.input.SetWidth(innerWidth(width))
		}
	}
}

// move shifts the focus, and wraps at either end.
func (d *dialog) move(by int) {
	stops := len(d.Fields) + 2
	d.focus = (d.focus + by + stops) % stops
	for i, a := range d.answers {
		if a.input != nil && i == d.focus {
			a.input.Focus()
		} else if a.input != nil {
			a.input.Blur()
		}
	}
}

func (d *dialog) refuse(invalid chat.FieldError) {
	d.invalid = invalid
	d.move(max(0, slices.IndexFunc(d.Fields, func(f chat.Field) bool { return f.Name == invalid.Field })) - d.focus)
}

func (d *dialog) update(msg tea.Msg) (outcome, tea.Cmd) {
	key, onField := keyOf(msg), d.focus < len(d.Fields)
	typing := onField && d.answers[d.focus].input != nil
	inList := typing && d.Fields[d.focus].Multiline
	step := steps(key)
	switch {
	case key == "ctrl+s", key == "enter" && d.focus == len(d.Fields):
		return submitted, nil
	case key == "esc", key == "enter" && !onField:
		return dismissed, nil
	case key == "tab", key == "shift+tab", !onField, (key == "up" || key == "down") && (!typing || d.atEdge(step)):
		d.move(step)
	case key == "enter" && !inList:
		d.move(1)
	case typing:
		input := d.answers[d.focus].input
		var cmd tea.Cmd
		*input, cmd = input.Update(msg)
		return stillOpen, cmd
	case step != 0:
		a, options := &d.answers[d.focus], len(d.Fields[d.focus].Options)
		a.chosen = (max(a.chosen+step, -1) + options) % options
	}
	return stillOpen, nil
}

// atEdge reports whether a step up or down would leave the focused text area.
func (d *dialog) atEdge(step int) bool {
	input := d.answers[d.focus].input
	if at := input.LineInfo(); step > 0 {
		return input.Line() == input.LineCount()-1 && at.RowOffset == at.Height-1
	}
	return input.Line() == 0 && input.LineInfo().RowOffset == 0
}

// values gives back an untouched field exactly as it came.
func (d *dialog) values() chat.Values {
	values := chat.Values{}
	for i, field := range d.Fields {
		switch a := d.answers[i]; {
		case a.chosen >= 0:
			values[field.Name] = field.Options[a.chosen].Value
		case a.input != nil && a.input.Value() != a.loaded:
			values[field.Name] = a.input.Value()
		default:
			values[field.Name] = field.Value
		}
	}
	return values
}

// view draws as much of the form as fits in height lines, around the focus.
func (d *dialog) view(width, height int) (string, *tea.Cursor) {
	var (
		lines    []string
		cursor   *tea.Cursor
		focusEnd int
	)
	add := func(mark func(string) string, text string) {
		if text != "" {
			lines = append(lines, wrap(mark(oneLine(text)), innerWidth(width))...)
		}
	}
	add(strong, d.Title)
	add(muted, d.Intro)
	for i, field := range d.Fields {
		lines = append(lines, "")
		add(d.labelMark(i), field.Label)
		add(muted, field.Hint)
		if input := d.answers[i].input; input == nil {
			lines = append(lines, wrap(d.options(i), innerWidth(width))...)
		} else {
			if i == d.focus {
				cursor = input.Cursor()
				cursor.Y += len(lines)
			}
			lines = append(lines, strings.Split(input.View(), "\n")...)
		}
		if field.Name == d.invalid.Field || i == d.focus && d.invalid.Field == "" {
			add(func(text string) string { return toned(chat.Warning, text) }, d.invalid.Text)
		}
		if i == d.focus {
			focusEnd = len(lines)
		}
	}
	buttons := []choice{{Button: chat.Button{Label: d.Submit, Tone: chat.Active}}, {Button: chat.Button{Label: d.Back}}}
	below := bar(buttons, d.focus-len(d.Fields), width)
	if d.focus >= len(d.Fields) {
		focusEnd = len(lines)
	}
	room := max(1, height-2-len(below))
	top := max(0, focusEnd-room)
	if cursor != nil {
		cursor.X, cursor.Y = cursor.X+frameWidth, cursor.Y-top+1
	}
	return frame(lines[top:min(len(lines), top+room)], chat.Active, width) + "\n" + strings.Join(below, "\n"), cursor
}

func (d *dialog) labelMark(field int) func(string) string {
	if field == d.focus {
		return func(text string) string { return toned(chat.Active, strong(text)) }
	}
	return strong
}

func (d *dialog) options(field int) string {
	var options []string
	for i, option := range d.Fields[field].Options {
		text := muted("○\u00a0" + oneLine(option.Label))
		if i == d.answers[field].chosen {
			text = "●\u00a0" + oneLine(option.Label)
		}
		options = append(options, text)
	}
	return strings.Join(options, "  ")
}

func keyOf(msg tea.Msg) string {
	if key, ok := msg.(tea.KeyPressMsg); ok {
		return key.Keystroke()
	}
	return ""
}

// steps is 1 for a key that moves forward, -1 for one that moves back, and otherwise 0.
func steps(key string) int {
	switch key {
	case "tab", "right", "down":
		return 1
	case "shift+tab", "left", "up":
		return -1
	}
	return 0
}
