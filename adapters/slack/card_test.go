package slack_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/chat"
	"daybook/e2e/fakeslack"
	"daybook/e2e/screen"
)

func TestCardShowsEverythingAsText(t *testing.T) {
	b := newBot(t, fakeslack.Options{})
	undo := chat.Button{Label: "Undo", Action: chat.Action{Name: "undo"}}
	shown := b.show(chat.Card{
		Title: hostile, Subtitle: "Monday",
		Sections: []chat.Section{{Heading: "Done", Text: "a\nb", Items: []chat.Item{
			{Number: 4, Lead: "api", Text: hostile, Aside: "2h", Links: []chat.Link{{Label: "#12", URL: "https://example.com/12"}, {Label: "trap", URL: "javascript:alert(1)"}}},
			{Number: 5, Text: "five"}, {Number: 9, Text: "nine"}, {Text: "bullet"}, {Text: "note", Button: &undo},
		}}},
		Notes:   []string{hostile},
		Buttons: []chat.Button{{Label: "Trap", URL: "slack://open"}, {Label: "Confirm", Tone: chat.Active, Action: chat.Action{Name: "confirm"}}},
	})
	assert.Equal(t, []string{
		hostile, "Monday", "Done", "a", "b", "4. api " + hostile + " 2h #12 trap", "5. five", "9. nine", "• bullet", "note", hostile,
	}, strings.Split(shown.Text, "\n"))
	assert.Equal(t, []string{"https://example.com/12"}, shown.Links)
	assert.Equal(t, []screen.Button{{Label: "Undo", Payload: `{"name":"undo"}`}, {Label: "Confirm", Payload: `{"name":"confirm"}`}}, shown.Buttons)
}

func TestALongLineFitsOneMessage(t *testing.T) {
	b := newBot(t, fakeslack.Options{})
	for _, character := range []string{"a", "报", "<", `"`, `\`, "😀"} {
		line := strings.Repeat(character, 6_000)
		card := chat.Card{Title: "Report", Sections: []chat.Section{{Heading: "Done", Items: []chat.Item{{Number: 1, Text: line}}}}}
		assert.True(t, b.Fits(card), character)
		assert.Contains(t, b.show(card).Text, line)
	}
}

// awkward makes strings from empty to longer than most of Block Kit's limits.
func awkward(random *rand.Rand, longest int) string {
	piece := []string{"word ", "报告", hostile, " ", "\n", `\"`}[random.IntN(6)]
	length := min([]int{0, 1, 24, 25, 76, 151, 2001, 3001}[random.IntN(8)], longest)
	return string([]rune(strings.Repeat(piece, length))[:length])
}

func TestSlackAcceptsEveryPartThatFits(t *testing.T) {
	b, random := newBot(t, fakeslack.Options{}), rand.New(rand.NewPCG(3, 4))
	for round := range 12 {
		button := chat.Button{Label: awkward(random, 100), Action: chat.Action{Name: "go"}}
		card := chat.Card{Title: awkward(random, 200), Subtitle: awkward(random, 2001), Notes: []string{awkward(random, 200)}}
		for range random.IntN(28) {
			card.Buttons = append(card.Buttons, button)
		}
		section := chat.Section{Heading: awkward(random, 200), Text: awkward(random, 3001)}
		lines := []int{200, 60, 5}[min(round, 2)]
		for i := range lines {
			item := chat.Item{Number: random.IntN(2) * (i + 1), Text: fmt.Sprintf("[%d]", i) + awkward(random, 15_000/lines), Aside: awkward(random, 24)}
			if round == 1 || random.IntN(4) == 0 {
				item.Button = &button
			}
			if random.IntN(4) == 0 {
				item.Links = []chat.Link{{Label: awkward(random, 24), URL: "https://example.com/a"}}
			}
			section.Items = append(section.Items, item)
		}
		card.Sections = []chat.Section{section}
		var all strings.Builder
		for _, part := range chat.Split(card, b.Fits) {
			all.WriteString(b.show(part).Text)
		}
		for i := range lines {
			require.Equal(t, 1, strings.Count(all.String(), fmt.Sprintf("[%d]", i)))
		}
	}
}

func TestAnyFormWithinTheLimitsOpensAndComesBackWhole(t *testing.T) {
	b, random := newBot(t, fakeslack.Options{}), rand.New(rand.NewPCG(5, 6))
	b.run()
	for range 15 {
		form, want := chat.Form{Title: awkward(random, 80), Intro: awkward(random, 3001), Submit: awkward(random, 80), Back: awkward(random, 80)}, chat.Values{}
		room := chat.MaxFormText
		for i := range chat.MaxFormFields {
			field := chat.Field{Name: fmt.Sprint("f", i), Label: awkward(random, 2001), Hint: awkward(random, 2001), Value: awkward(random, room)}
			if i == 0 {
				field.Value = awkward(random, 200)
				for n := range random.IntN(250) {
					field.Options = append(field.Options, chat.Option{Value: fmt.Sprint("zone", n), Label: fmt.Sprint("Zone ", n)})
				}
				field.Options = append(field.Options, chat.Option{Value: field.Value, Label: awkward(random, 80)})
			}
			room -= len([]rune(field.Value))
			form.Fields, want[field.Name] = append(form.Fields, field), field.Value
		}
		b.replies(chat.Reply{Form: &form})
		shown := b.ok(b.slack.Say("mei", "/report settings")).Form
		require.NotNil(t, shown, b.slack.Faults())
		b.replies(chat.Reply{})
		b.take()
		b.ok(b.slack.Submit("mei", *shown))
		require.Equal(t, want, b.only().Values)
	}
}

func TestACrowdedHomeKeepsItsButtons(t *testing.T) {
	b := newBot(t, fakeslack.Options{})
	b.run()
	home := chat.Card{Title: "Today", Buttons: []chat.Button{{Label: "Settings", Action: chat.Action{Name: "settings"}}}}
	for range 150 {
		home.Sections = append(home.Sections, chat.Section{Text: "a report"})
	}
	b.replies(chat.Reply{Home: &home})
	shown, err := b.slack.OpenHome("mei")
	require.NoError(t, err)
	assert.Equal(t, 98, strings.Count(shown.Text, "a report"))
	assert.Len(t, shown.Buttons, 1)
}
