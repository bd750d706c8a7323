package terminal

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/chat"
)

const hostile = "a\x1b[2J\x1b]0;x\a\r\u009b\u202e\x9bb"

func hostileCard() chat.Card {
	return chat.Card{Title: hostile, Subtitle: hostile, Notes: []string{hostile},
		Buttons: []chat.Button{{Label: hostile, URL: "https://example.com/" + hostile}},
		Sections: []chat.Section{{Heading: hostile, Text: hostile, Items: []chat.Item{{
			Lead: hostile, Text: hostile, Aside: hostile,
			Links: []chat.Link{{Label: hostile, URL: "https://example.com/\u009c"}, {Label: "x", URL: "file:///x"}},
		}}}}}
}

func TestPlainTextIsInert(t *testing.T) {
	assert.NotRegexp(t, "[\x1b\a\r\u009b\u009c\u202e]|file:", plain(hostileCard()))
	assert.Empty(t, Links(hostileCard()))
	assert.Equal(t, "a␛[2J␛]0;x␇␍���b", Inert(hostile))
}

func TestHundredsOfLinksTakeOneLine(t *testing.T) {
	links := slices.Repeat([]chat.Link{{Label: "#1", URL: "https://example.com/1"}}, 300)
	card := chat.Card{Sections: []chat.Section{{Items: []chat.Item{{Text: "Fix\nmore", Links: links}}}}}
	assert.Equal(t, "  • Fix\n    more (#1, #1, #1, #1, +296)\n    https://example.com/1", plain(card))
	assert.Len(t, Links(card), 300)
}

func TestRepeatedButtonsGoByNumber(t *testing.T) {
	card := func(first, second int) chat.Card {
		item := func(number int, target string) chat.Item {
			return chat.Item{Number: number, Text: target, Button: &chat.Button{Label: "完成", Action: chat.Action{Name: "plan.done", Target: target}}}
		}
		return chat.Card{Sections: []chat.Section{{Items: []chat.Item{item(first, "a"), item(second, "b")}}}}
	}
	for typed, c := range map[string]chat.Card{"完成 7": card(3, 7), "done７": card(3, 7), "完成2": card(0, 0), "Done 2": card(1, 1)} {
		found := matching(c, typed)
		require.Len(t, found, 1, typed)
		assert.Equal(t, "b", found[0].Action.Target, typed)
	}
	assert.Equal(t, "  3. a [完成 3]\n  7. b [完成 7]", plain(card(3, 7)))

	event, question := (&Chat{Labels: labels}).interpret(Message{Card: card(3, 7)}, "done")
	assert.Empty(t, event.Kind)
	assert.Equal(t, "Which one? [完成 3] [完成 7]", question)
}
