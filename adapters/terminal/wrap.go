package terminal

import (
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/rivo/uniseg"
)

// wrap breaks styled text into lines of at most width cells. Breaking at spaces
// alone would treat a Chinese sentence as one word, so it follows Unicode's rules.
func wrap(styled string, width int) []string {
	// Terminals disagree on the width of joined and restyled emoji, which would bend the border.
	styled = strings.ReplaceAll(strings.ReplaceAll(styled, "\u200d", ""), "\ufe0f", "")
	breaks := lineBreaks(ansi.Strip(styled), width)
	var out strings.Builder
	for at, state := 0, byte(0); styled != ""; {
		sequence, _, n, next := ansi.DecodeSequence(styled, state, nil)
		styled, state = styled[n:], next
		if sequence[0] != ansi.ESC {
			if len(breaks) > 0 && at+n > breaks[0].start {
				out.WriteByte('\n')
				breaks = breaks[1:]
			}
			at += n
			if len(breaks) > 0 && at > breaks[0].end {
				continue
			}
		}
		out.WriteString(sequence)
	}
	// This cuts words that are longer than a line, and reopens styles and links on each line.
	return strings.Split(lipgloss.Wrap(out.String(), width, ""), "\n")
}

// A lineBreak gives the offsets at which one line ends and the next starts. Spaces lie between.
type lineBreak struct{ end, start int }

func lineBreaks(text string, width int) (breaks []lineBreak) {
	at, end, used := 0, 0, 0
	for state := -1; text != ""; {
		var segment string
		segment, text, _, state = uniseg.FirstLineSegmentInString(text, state)
		word := strings.TrimRight(segment, " \n")
		if used > 0 && used+ansi.StringWidth(word) > width {
			breaks, used = append(breaks, lineBreak{end, at}), 0
		}
		used += ansi.StringWidth(segment)
		if strings.HasSuffix(segment, "\n") {
			used = 0
		}
		at, end = at+len(segment), at+len(word)
	}
	return breaks
}
