package work

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzAnEditKeepsWhatWasTyped(f *testing.F) {
	f.Add("Fix login\nAdd refunds\n修复支付", "Add refunds today\n修复支付\nFix login\nFix login")
	f.Add("a\na\nb", "b\nc\na")
	f.Fuzz(func(t *testing.T, shown, typed string) {
		read := func(text string) (lines []Line) {
			for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' }) {
				lines = append(lines, Line{Section: Done, Text: line})
			}
			return lines
		}
		d := Draft{State: InReview}
		for _, line := range read(shown) {
			line.ID, line.Origin = d.nextID(), ByModel
			d.Lines = append(d.Lines, line)
		}
		before, lines := slices.Clone(d.Lines), read(typed)
		d.Apply(Edit{Before: before, After: Retype(before, lines)})
		require.Len(t, d.Lines, len(lines))
		ids := map[int]bool{0: true}
		for i, line := range d.Lines {
			require.Equal(t, lines[i].Text, line.Text)
			require.False(t, ids[line.ID], "an id is missing or used twice")
			ids[line.ID] = true
		}
	})
}
