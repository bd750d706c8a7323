package terminal

import (
	"image/color"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"daybook/bot/chat"
)

// Cards are as wide as the terminal, within these limits.
const minWidth, maxWidth = 16, 100

// The terminal's own sixteen colours suit any theme, with no need to ask for its background.
func colourOf(tone chat.Tone) color.Color {
	switch tone {
	case chat.Active:
		return lipgloss.Cyan
	case chat.Good:
		return lipgloss.Green
	case chat.Warning:
		return lipgloss.Yellow
	}
	return lipgloss.BrightBlack
}

func strong(text string) string { return lipgloss.NewStyle().Bold(true).Render(text) }
func muted(text string) string  { return lipgloss.NewStyle().Faint(true).Render(text) }
func toned(tone chat.Tone, text string) string {
	return lipgloss.NewStyle().Foreground(colourOf(tone)).Render(text)
}

func hyperlink(label, address string) string {
	if address == "" {
		return muted(label)
	}
	return ansi.SetHyperlink(escapeBytes(address)) + toned(chat.Active, label) + ansi.ResetHyperlink()
}

// escapeBytes percent-encodes all but printable ASCII, which is all that OSC 8 may carry.
func escapeBytes(address string) string {
	const hex = "0123456789ABCDEF"
	var out []byte
	for _, b := range []byte(address) {
		if b > ' ' && b <= '~' {
			out = append(out, b)
		} else {
			out = append(out, '%', hex[b>>4], hex[b&15])
		}
	}
	return string(out)
}

// box draws a card in a border. Its own buttons are left to the bar below it.
func box(card chat.Card, width int) string {
	l := style{strong: strong, muted: muted, link: hyperlink, button: func(c choice) string {
		if c.onItem {
			return muted("[" + c.name() + "]")
		}
		return ""
	}}
	var lines []string
	for _, r := range l.rows(card) {
		marker := muted(r.marker)
		for _, line := range wrap(r.text, innerWidth(width)-len(r.indent())) {
			lines, marker = append(lines, marker+line), r.indent()
		}
	}
	return frame(lines, card.Tone, width)
}

// The border and its padding take this many cells on each side.
const frameWidth = 2

func innerWidth(width int) int { return width - 2*frameWidth }

func frame(lines []string, tone chat.Tone, width int) string {
	return lipgloss.NewStyle().Border(lipgloss.RoundedBorder()).BorderForeground(colourOf(tone)).
		Padding(0, 1).Width(width).Render(strings.Join(lines, "\n"))
}

// bar draws buttons side by side, on as many lines as they need.
func bar(buttons []choice, selected, width int) []string {
	var lines []string
	for i, c := range buttons {
		style := lipgloss.NewStyle().Reverse(i == selected).Bold(i == selected)
		if c.Tone != "" {
			style = style.Foreground(colourOf(c.Tone))
		}
		text := " " + style.Render("[ "+c.name()+" ]")
		if last := len(lines) - 1; last >= 0 && ansi.StringWidth(lines[last]+text) <= width {
			lines[last] += text
		} else {
			lines = append(lines, text)
		}
	}
	return lines
}
