package chat

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func textOf(card Card) (text string) {
	for _, section := range card.Sections {
		text += section.Heading + section.Text
		for _, item := range section.Items {
			text += item.Lead + item.Text
		}
	}
	return text
}

func FuzzSplitLosesNothing(f *testing.F) {
	f.Add("Done", strings.Repeat("Fixed the 登录 page\n", 90), uint16(0))
	f.Add("", strings.Repeat("长", 3000)+"|short||"+strings.Repeat("word ", 200), uint16(500))
	f.Fuzz(func(t *testing.T, heading, text string, room uint16) {
		if !utf8.ValidString(text) || len(heading) > 100 {
			t.Skip()
		}
		paragraph, list, _ := strings.Cut(text, "|")
		section := Section{Heading: heading, Text: paragraph}
		for item := range strings.SplitSeq(list, "|") {
			section.Items = append(section.Items, Item{Lead: "09:00", Text: item})
		}
		card := Card{Title: "Report", Sections: []Section{section, section}, Buttons: []Button{{Label: "Confirm"}}}
		fits := func(c Card) bool { return len(textOf(c)) <= 1000+int(room) }
		var joined string
		parts := Split(card, fits)
		for i, part := range parts {
			require.True(t, fits(part))
			require.Equal(t, i == 0, part.Title != "")
			require.Equal(t, i == len(parts)-1, part.Buttons != nil)
			joined += textOf(part)
		}
		require.Equal(t, textOf(card), joined)
	})
}

func FuzzGatherUndoesSpread(f *testing.F) {
	f.Add(strings.Repeat("Fixed the 登录 page\n", 90), uint8(0))
	f.Add(strings.Repeat("one long line ", 90)+"\n\n"+strings.Repeat(" ", 300), uint8(90))
	f.Fuzz(func(t *testing.T, text string, room uint8) {
		if !utf8.ValidString(text) {
			t.Skip()
		}
		limit, sent := 10+int(room), Values{}
		for _, input := range (Field{Name: "done", Value: text}).Spread(limit) {
			require.LessOrEqual(t, utf8.RuneCountInString(input.Value), limit)
			sent[input.Name] = input.Value
		}
		require.Equal(t, Values{"done": text}, Gather(sent))
	})
}
