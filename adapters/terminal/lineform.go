package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"daybook/bot/chat"
)

// A lineForm is a form filled in by typed changes. Its lines are numbered
// through all the fields, and keep their numbers until it closes.
type lineForm struct {
	chat.Form
	from    chat.MessageID
	lines   []formLine
	current int // the field that "+" adds to
	changed bool
}

type formLine struct {
	field int
	text  string
}

func newLineForm(form chat.Form, from chat.MessageID) *lineForm {
	f := &lineForm{Form: form, from: from}
	for i, field := range form.Fields {
		if !field.Multiline {
			f.lines = append(f.lines, formLine{i, field.Value})
			continue
		}
		for text := range strings.Lines(field.Value) {
			f.lines = append(f.lines, formLine{i, strings.TrimRight(text, "\r\n")})
		}
	}
	f.current = max(0, slices.IndexFunc(form.Fields, func(field chat.Field) bool { return field.Multiline }))
	return f
}

func (f *lineForm) show(help string) string {
	card := chat.Card{Title: f.Title, Subtitle: f.Intro, Notes: []string{help}}
	for i, field := range f.Fields {
		section := chat.Section{Heading: field.Label, Text: field.Hint}
		if normalizeLabel(field.Label) != field.Name {
			section.Heading = fmt.Sprintf("%s (%s)", field.Label, field.Name)
		}
		for n, line := range f.lines {
			if line.field == i {
				section.Items = append(section.Items, showLine(field, n+1, line.text))
			}
		}
		card.Sections = append(card.Sections, section)
	}
	card.Buttons = []chat.Button{{Label: cmp.Or(f.Submit, "submit")}, {Label: cmp.Or(f.Back, "back")}}
	return plain(card)
}

func showLine(field chat.Field, number int, value string) chat.Item {
	item := chat.Item{Number: number, Text: value}
	var labels []string
	for _, option := range field.Options {
		labels = append(labels, option.Label)
		if option.Value == value {
			item.Text = option.Label
		}
	}
	item.Aside = strings.Join(labels, " | ")
	return item
}

// apply makes the change that a line asks for, and reports whether it understood.
func (f *lineForm) apply(line string) bool {
	understood := len(f.Fields) > 0 && f.change(line)
	f.changed = f.changed || understood
	return understood
}

func (f *lineForm) change(line string) bool {
	first := string([]rune(line)[0])
	switch rest := strings.TrimSpace(line[len(first):]); normalizeLabel(first) {
	case "+":
		return f.Fields[f.current].Multiline && f.add(f.current, rest)
	case "-":
		number, err := strconv.Atoi(normalizeLabel(rest))
		return err == nil && f.set(number, "")
	}
	if head, text, ok := cutColon(line); ok {
		if number, err := strconv.Atoi(head); err == nil {
			return f.set(number, text)
		}
		for i, field := range f.Fields {
			if head == field.Name || head == normalizeLabel(field.Label) {
				return f.add(i, text)
			}
		}
	}
	return len(f.Fields) == 1 && f.add(0, line)
}

// cutColon splits a line at its first colon of either width, and folds what comes before it.
func cutColon(line string) (head, text string, ok bool) {
	i := strings.IndexAny(line, ":：")
	if i < 0 {
		return "", "", false
	}
	return normalizeLabel(line[:i]), strings.TrimSpace(string([]rune(line[i:])[1:])), true
}

// add gives a list one more line, and any other field its value.
func (f *lineForm) add(field int, text string) bool {
	if !f.Fields[field].Multiline {
		return f.set(1+slices.IndexFunc(f.lines, func(line formLine) bool { return line.field == field }), text)
	}
	f.lines, f.current = append(f.lines, formLine{field, text}), field
	return true
}

func (f *lineForm) set(number int, text string) bool {
	if number < 1 || number > len(f.lines) {
		return false
	}
	line := &f.lines[number-1]
	if options := f.Fields[line.field].Options; len(options) > 0 && text != "" {
		i := slices.IndexFunc(options, func(o chat.Option) bool {
			return normalizeLabel(text) == normalizeLabel(o.Label) || normalizeLabel(text) == normalizeLabel(o.Value)
		})
		if i < 0 {
			return false
		}
		text = options[i].Value
	}
	line.text = text
	return true
}

func (f *lineForm) values() chat.Values {
	texts := make([][]string, len(f.Fields))
	for _, line := range f.lines {
		if line.text != "" {
			texts[line.field] = append(texts[line.field], line.text)
		}
	}
	values := chat.Values{}
	for i, field := range f.Fields {
		values[field.Name] = strings.Join(texts[i], "\n")
	}
	return values
}
