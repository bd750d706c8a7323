package feishu_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/chat"
	"daybook/e2e/fakefeishu"
)

func TestACardShowsAllOfItsParts(t *testing.T) {
	r := newRig(t, fakefeishu.Options{})
	r.send(chat.Outgoing{Person: mei, Card: chat.Card{
		Title: "Monday", Subtitle: "Draft", Tone: chat.Active, Notes: []string{"GitLab was out of reach"},
		Sections: []chat.Section{{Heading: "Done", Text: "A good day", Items: []chat.Item{
			{Number: 1, Lead: "api", Text: "Fix login", Aside: "2h", Links: []chat.Link{{Label: "a1b2", URL: "https://example.com/a (b)"}}},
			{Number: 5, Text: "Review", Links: []chat.Link{{Label: "notes", URL: "javascript:alert(1)"}}},
			{Text: "Late push", Button: &chat.Button{Label: "Add", Action: edit()}},
		}}},
		Buttons: []chat.Button{{Label: "Confirm", Tone: chat.Active, Action: edit()}, {Label: "Help", URL: "https://example.com/help"}},
	}})
	shown := r.newest("mei")
	assert.Equal(t, "Monday\nDraft\nDone\nA good day\n1. api Fix login 2h a1b2\n5. Review notes\n• Late push\nGitLab was out of reach", shown.Text)
	assert.Equal(t, []string{"https://example.com/a%20%28b%29", "https://example.com/help"}, shown.Links)
	assert.Len(t, shown.Buttons, 3)
}

func TestUsersTextStaysText(t *testing.T) {
	r := newRig(t, fakefeishu.Options{})
	pieces := []string{
		"<at id=all></at>", `<at user_id="all">`, "[x](https://example.com)", "![a](k)", "https://example.com", "**", "_", "~~", "`", `\`, "&lt;", "&#60;",
		"</font>", "<br>", ":DONE:", "# ", "> ", "- ", "1. ", "---", "\n", " ", "|", `"`, `{"tag":`, "日报", "a",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		text := ""
		for range 1 + random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		text = strings.TrimSpace(text + "z")
		r.send(chat.Outgoing{Channel: team, Card: chat.Card{Title: text, Notes: []string{text}, Sections: []chat.Section{{
			Heading: text, Text: text,
			Items: []chat.Item{{Text: text}, {Lead: text, Text: text, Aside: text, Links: []chat.Link{{Label: text, URL: "https://example.com/e"}}}},
		}}}})
		shown := r.newest("team")
		require.Equal(t, strings.ReplaceAll("@\n@\n@\n• @\n• @ @ @ @\n@", "@", text), shown.Text)
		require.Equal(t, []string{"https://example.com/e"}, shown.Links)
	}
}

func TestWhateverFitsIsAccepted(t *testing.T) {
	r := newRig(t, fakefeishu.Options{})
	line := func(text string) chat.Card {
		return chat.Card{Title: "日报", Sections: []chat.Section{{Items: []chat.Item{{Number: 1, Text: text}}}}, Buttons: draft().Buttons}
	}
	assert.True(t, r.bot.Fits(line(strings.Repeat("长", 6000))))

	report, actionable := line(""), line("")
	for i := range 200 {
		item := chat.Item{Number: i + 2, Text: strings.Repeat("长", 50)}
		report.Sections[0].Items = append(report.Sections[0].Items, item)
		item.Button = &draft().Buttons[0]
		actionable.Sections[0].Items = append(actionable.Sections[0].Items, item)
	}
	for _, card := range []chat.Card{report, actionable, line(strings.Repeat(`长"<`, 10_000)), chat.Text(strings.Repeat(`长"\`, 10_000))} {
		parts := chat.Split(card, r.bot.Fits)
		assert.Greater(t, len(parts), 1)
		shown := 0
		for _, part := range parts {
			r.send(chat.Outgoing{Key: r.key() + strings.Repeat("k", 32), Channel: team, Card: part})
			shown += strings.Count(r.newest("team").Text, "长")
		}
		assert.Equal(t, 10_000, shown)
	}
	r.send(chat.Outgoing{Person: mei, Card: chat.Card{}})
}

func TestAnyFormWithinTheLimitsOpens(t *testing.T) {
	r := newRig(t, fakefeishu.Options{}).run()
	open := func(fields []chat.Field) {
		form, want := editor(), chat.Values{}
		form.Fields, form.Intro = fields, strings.Repeat("说明", 50)
		for _, field := range fields {
			want[field.Name] = field.Value
		}
		r.send(chat.Outgoing{Person: mei, Card: draft()})
		r.reply(chat.Reply{Form: form})
		shown := r.tap("mei", "Edit").Form
		require.NotNil(t, shown)
		r.reply(chat.Reply{})
		_, err := r.Submit("mei", *shown)
		require.NoError(t, err)
		require.Equal(t, want, r.last().Values)
	}
	fields := func(first string, options []chat.Option) (all []chat.Field) {
		for i := range chat.MaxFormFields {
			all = append(all, chat.Field{Name: fmt.Sprint("field", i), Label: "今天完成的工作", Hint: "每行一条，留空即删除", Multiline: true, Options: options})
		}
		all[0].Value, all[0].Options = first, nil
		return all
	}
	for _, char := range []string{"<", `"`, `\`, "长", "😀"} {
		open(fields(strings.Repeat(char, chat.MaxFormText), nil))
		// Lines of these lengths spread over the most inputs.
		for _, line := range []int{800, 1000} {
			open(fields(strings.Repeat(char+"\n"+strings.Repeat(char, line)+"\n", chat.MaxFormText/(line+3)), nil))
		}
	}
	options := []chat.Option{{Label: "None"}}
	for i := range 30 {
		options = append(options, chat.Option{Value: fmt.Sprint(i), Label: fmt.Sprint("Team ", i)})
	}
	open(fields("text", options))
}
