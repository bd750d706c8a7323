package terminal

import (
	"charm.land/bubbles/v2/textarea"
	"charm.land/lipgloss/v2"

	"daybook/bot/chat"
)

// newInput is a text area that grows up to height lines, and then scrolls.
// It uses the real cursor, since that is where an input method shows its candidates.
func newInput(first, later string, height int) *textarea.Model {
	const mostLines = 10_000
	input := textarea.New()
	input.ShowLineNumbers, input.CharLimit = false, 0
	input.DynamicHeight, input.MinHeight, input.MaxHeight, input.MaxContentHeight = true, 1, height, mostLines
	input.SetVirtualCursor(false)
	input.SetPromptFunc(lipgloss.Width(first), func(at textarea.PromptInfo) string {
		if at.LineNumber == 0 {
			return first
		}
		return later
	})
	faint := lipgloss.NewStyle().Faint(true)
	input.SetStyles(textarea.Styles{
		Focused: textarea.StyleState{
			Placeholder: faint, Prompt: lipgloss.NewStyle().Foreground(colourOf(chat.Active)), Selection: lipgloss.NewStyle().Reverse(true),
		},
		Blurred: textarea.StyleState{Placeholder: faint, Prompt: faint},
		Cursor:  textarea.CursorStyle{Blink: true},
	})
	return &input
}
