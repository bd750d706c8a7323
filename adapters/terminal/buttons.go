package terminal

import (
	"slices"
	"strconv"
	"strings"

	"daybook/bot/chat"
)

// A choice is a button as it is shown and typed.
type choice struct {
	chat.Button
	number   int // what may be typed after the label
	onItem   bool
	repeated bool // the label needs its number
}

func (c choice) name() string {
	if c.repeated {
		return oneLine(c.Label) + " " + strconv.Itoa(c.number)
	}
	return oneLine(c.Label)
}

// choices lists the items' buttons and then the card's own. Buttons that share a
// label go by their items' numbers, or are counted where those do not tell them apart.
func choices(card chat.Card) []choice {
	var all []choice
	for _, section := range card.Sections {
		for _, item := range section.Items {
			if item.Button != nil {
				all = append(all, choice{Button: *item.Button, number: item.Number, onItem: true})
			}
		}
	}
	for _, button := range card.Buttons {
		all = append(all, choice{Button: button})
	}
	byLabel := map[string][]*choice{}
	for i := range all {
		label := normalizeLabel(all[i].Label)
		byLabel[label] = append(byLabel[label], &all[i])
	}
	for _, group := range byLabel {
		numbers := map[int]bool{0: true}
		for _, c := range group {
			numbers[c.number] = true
		}
		for i, c := range group {
			c.repeated = len(group) > 1
			if c.repeated && len(numbers) <= len(group) {
				c.number = i + 1
			}
		}
	}
	return all
}

// Buttons lists a card's buttons in reading order.
func Buttons(card chat.Card) []chat.Button {
	var buttons []chat.Button
	for _, c := range choices(card) {
		buttons = append(buttons, c.Button)
	}
	return buttons
}

// matching lists the buttons that a typed line names: by label or, failing that,
// by the end of the action's name, which is the same in every language.
func matching(card chat.Card, line string) []choice {
	typed, all := normalizeLabel(line), choices(card)
	named := func(word func(choice) string) []choice {
		return slices.DeleteFunc(slices.Clone(all), func(c choice) bool {
			number, ok := strings.CutPrefix(typed, word(c))
			return !ok || word(c) == "" || number != "" && (c.number == 0 || number != strconv.Itoa(c.number))
		})
	}
	if found := named(func(c choice) string { return normalizeLabel(c.Label) }); len(found) > 0 {
		return found
	}
	return named(func(c choice) string { return verb(c.Action) })
}

// verb is "confirm" for the action "draft.confirm".
func verb(action chat.Action) string {
	return normalizeLabel(action.Name[strings.LastIndexByte(action.Name, '.')+1:])
}

// activeOf is the message whose buttons can be clicked: the most recently changed one that has any.
func activeOf(byChange []Message) Message {
	for _, message := range slices.Backward(byChange) {
		if len(choices(message.Card)) > 0 {
			return message
		}
	}
	return Message{}
}
