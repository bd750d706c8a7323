package cards

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"daybook/bot/chat"
)

const (
	inputLength = 1000
	// noValue stands for an option's empty value, which Feishu takes for no choice.
	noValue = "_none_"

	submitPrefix = "submit_"
	backPrefix   = "back_"
)

// FormMark is in the names of a form's buttons. It identifies the action when a submit arrives without its value.
func FormMark(action chat.Action) string { return Mark(fmt.Sprintf("%#v", action)) }

// Pressed reads a button's name: what pressing it means and, in a form, that form's mark.
func Pressed(name string) (kind chat.Kind, formMark string) {
	if mark, ok := strings.CutPrefix(name, submitPrefix); ok {
		return chat.Submitted, mark
	}
	if mark, ok := strings.CutPrefix(name, backPrefix); ok {
		return chat.Dismissed, mark
	}
	return chat.Click, ""
}

// Answers turns a form's inputs into its fields' answers.
func Answers(inputs map[string]string) chat.Values {
	values := chat.Gather(inputs)
	for name, value := range values {
		if value == noValue {
			values[name] = ""
		}
	}
	return values
}

// Form renders a form, for the answer to a callback or else for a new message. One that is too large
// loses its intro and hints, and then its longest choices become text inputs. It never loses a value.
func Form(form chat.Form, place Place, inAnswer bool) ([]byte, error) {
	form.Fields = slices.Clone(form.Fields)
	for minimal := false; ; minimal = true {
		if content := renderForm(form, place, minimal); sendable(content) || inAnswer && withinLimits(content, len(content)) {
			return content, nil
		}
		if !minimal {
			continue
		}
		longest := &chat.Field{}
		for i, field := range form.Fields {
			if len(field.Options) > len(longest.Options) {
				longest = &form.Fields[i]
			}
		}
		if longest.Options == nil {
			return nil, errors.New("feishu: the form is larger than a card may be")
		}
		longest.Options = nil
	}
}

func renderForm(form chat.Form, place Place, minimal bool) []byte {
	var controls []element
	for _, field := range form.Fields {
		if len(field.Options) > 0 {
			controls = append(controls, paragraph(cmp.Or(field.Label, " ")), choice(field))
		} else {
			controls = append(controls, inputs(field, minimal)...)
		}
		if field.Hint != "" && !minimal {
			controls = append(controls, smallPrint(field.Hint))
		}
	}
	// Every button in a form must submit or reset it, so Back submits under another name.
	mark := FormMark(form.Action)
	button := func(prefix, label string, tone chat.Tone) element {
		rendered := place.button(chat.Button{Label: label, Tone: tone, Action: form.Action})
		rendered.Name, rendered.FormAction = prefix+mark, "submit"
		return rendered
	}
	buttons := []element{button(submitPrefix, form.Submit, chat.Active)}
	if form.Back != "" {
		buttons = append(buttons, button(backPrefix, form.Back, ""))
	}
	var elements []element
	if form.Intro != "" && !minimal {
		elements = append(elements, paragraph(form.Intro))
	}
	elements = append(elements, element{Tag: "form", Name: "the_form", Elements: append(controls, row(buttons))})
	return encode(heading(chat.Card{Title: form.Title, Tone: chat.Active}), form.Title, elements)
}

func inputs(field chat.Field, minimal bool) (elements []element) {
	field.Value = printable(field.Value)
	limit := inputLength
	if minimal {
		limit = inputLength * 5 / 4 // fills each input, where Spread would leave a fifth free
	}
	for i, part := range field.Spread(limit) {
		input := element{Tag: "input", Name: part.Name, Default: part.Value}
		if field.Multiline || strings.Contains(part.Value, "\n") {
			input.InputType, input.AutoResize = "multiline_text", !minimal
		}
		if !minimal {
			input.Width = "fill"
		}
		if i == 0 || !minimal {
			input.Label = plain(part.Label)
		}
		elements = append(elements, input)
	}
	return elements
}

func choice(field chat.Field) element {
	menu := element{Tag: "select_static", Name: field.Name, Width: "fill"}
	for i, each := range field.Options {
		menu.Options = append(menu.Options, option{plain(cmp.Or(each.Label, each.Value, " ")), cmp.Or(each.Value, noValue)})
		if each.Value == field.Value {
			menu.InitialIndex = i + 1
		}
	}
	return menu
}
