//go:build outside

package outside

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/slack"
	"daybook/bot/chat"
	"daybook/e2e/fakeslack"
)

// slackTool finds a file in the folder where the outside checkers are installed.
func slackTool(t *testing.T, name string) string {
	folder := os.Getenv("DAYBOOK_OUTSIDE")
	require.NotEmpty(t, folder, "set DAYBOOK_OUTSIDE as docs/slack.md describes")
	path := filepath.Join(folder, name)
	require.FileExists(t, path)
	return path
}

type slackSample struct {
	Card *chat.Card `json:"card"`
	Form *chat.Form `json:"form"`
}

// slackSamples are awkward cards and forms, and all those in the file named by DAYBOOK_CARDS.
func slackSamples(t *testing.T) []slackSample {
	long, button := strings.Repeat("很长 <!here> ", 545), chat.Button{Label: "Confirm", Tone: chat.Active, Action: chat.Action{Name: "confirm"}}
	report := chat.Section{Heading: "Done", Text: "Checkout work."}
	choice := chat.Field{Name: "zone", Label: "Zone", Value: "7"}
	for i := range 200 {
		report.Items = append(report.Items, chat.Item{Number: i + 1, Lead: "api", Text: "Fix the cart", Aside: "2h", Links: []chat.Link{{Label: "#1", URL: "https://example.com/1"}}})
		choice.Options = append(choice.Options, chat.Option{Value: fmt.Sprint(i), Label: fmt.Sprint("Zone ", i)})
	}
	samples := []slackSample{
		{Card: &chat.Card{Title: "Report", Subtitle: "Monday", Sections: []chat.Section{report}, Notes: []string{"From git."}, Buttons: []chat.Button{button, {Label: "Docs", URL: "https://example.com"}}}},
		{Card: &chat.Card{Title: long[:603], Sections: []chat.Section{{Items: []chat.Item{{Text: "a note", Button: &button}, {Text: long, Button: &button}}}}}},
		{Form: &chat.Form{Title: "A title too long for a modal", Intro: "Edit freely.", Submit: "Save", Back: "Back", Fields: []chat.Field{
			{Name: "done", Label: "Done", Hint: "One a line", Value: long, Multiline: true}, {Name: "plan", Label: "Plan"}, choice,
			{Name: "lang", Label: "Language", Options: []chat.Option{{Label: "Default"}, {Value: "zh", Label: "中文"}}},
		}}},
	}
	if path := os.Getenv("DAYBOOK_CARDS"); path != "" {
		file, err := os.Open(path)
		require.NoError(t, err)
		defer file.Close()
		for lines := json.NewDecoder(file); lines.More(); {
			var sample slackSample
			require.NoError(t, lines.Decode(&sample))
			samples = append(samples, sample)
		}
	}
	return samples
}

func TestSlacksPythonSDKAcceptsEveryCard(t *testing.T) {
	python := slackTool(t, "venv/bin/python")
	check := func(payloads ...string) (string, error) {
		command := exec.CommandContext(t.Context(), python, "slack_check.py")
		command.Stdin = strings.NewReader(strings.Join(payloads, "\n"))
		output, err := command.CombinedOutput()
		return strings.TrimSpace(string(output)), err
	}
	output, _ := check(`[{"type":"header","text":{"type":"plain_text","text":"` + strings.Repeat("a", 151) + `"}}]`)
	require.Contains(t, output, "refused", "the checker must be able to fail")

	payloads := slackPayloads(t, slackSamples(t))
	output, err := check(payloads...)
	require.NoError(t, err, output)
	assert.Equal(t, fmt.Sprint(len(payloads)), output)
	t.Log(output, "messages and views accepted")
}

// slackPayloads is what the adapter puts on the wire for each card, as messages and as a Home, and for each form.
func slackPayloads(t *testing.T, samples []slackSample) (payloads []string) {
	var mu sync.Mutex
	workspace := fakeslack.New(t, fakeslack.Options{Observe: func(_ string, args url.Values) {
		mu.Lock()
		defer mu.Unlock()
		if payload := args.Get("blocks") + args.Get("view"); payload != "" {
			payloads = append(payloads, payload)
		}
	}})
	channel := workspace.AddChannel("team")
	p, err := slack.New(workspace.Config(), nil)
	require.NoError(t, err)
	workspace.SettleWith(p.Settle)
	var reply atomic.Pointer[chat.Reply]
	go func() {
		_ = p.Run(t.Context(), func(context.Context, chat.Event) (chat.Reply, error) { return *reply.Load(), nil })
	}()
	for _, sample := range samples {
		reply.Store(&chat.Reply{Form: sample.Form, Home: sample.Card})
		_, err := workspace.Say("mei", "/report")
		require.NoError(t, err)
		if sample.Card != nil {
			for _, part := range chat.Split(*sample.Card, p.Fits) {
				_, err := p.Send(t.Context(), chat.Outgoing{Key: "sample", Channel: channel, Card: part})
				require.NoError(t, err, workspace.Faults())
			}
		}
	}
	require.Empty(t, workspace.Faults())
	require.GreaterOrEqual(t, len(payloads), len(samples))
	return payloads
}
