package fakeslack_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	sdk "github.com/slack-go/slack"
	"github.com/slack-go/slack/socketmode"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/e2e/fakeslack"
)

// These tests use the SDK directly, to break the rules that the adapter keeps.

func client(w *fakeslack.Workspace) *sdk.Client {
	return sdk.New(fakeslack.BotToken, sdk.OptionAppLevelToken(fakeslack.AppToken), sdk.OptionAPIURL(w.APIURL()))
}

func section(kind, text string) sdk.Block {
	return sdk.NewSectionBlock(&sdk.TextBlockObject{Type: kind, Text: text}, nil, nil)
}

func TestBrokenRulesAreFaults(t *testing.T) {
	w := fakeslack.New(t, fakeslack.Options{})
	w.AddChannel("C0000001")
	full := section("plain_text", strings.Repeat("字", 3_000))
	for i, c := range []struct {
		option sdk.MsgOption
		fault  string
	}{
		{sdk.MsgOptionText("", false), "no_text"},
		{sdk.MsgOptionText("<!channel>", false), "live mention"},
		{sdk.MsgOptionCompose(sdk.MsgOptionText("@here", true), sdk.MsgOptionParse(true)), "live mention"},
		{sdk.MsgOptionBlocks(section("mrkdwn", "@here")), "live mention"},
		{sdk.MsgOptionBlocks(sdk.NewRichTextBlock("", sdk.NewRichTextSection(sdk.NewRichTextSectionBroadcastElement("here")))), "live mention"},
		{sdk.MsgOptionBlocks(section("plain_text", strings.Repeat("a", 3_001))), "invalid_blocks"},
		{sdk.MsgOptionBlocks(slices.Repeat([]sdk.Block{section("plain_text", "a")}, 51)...), "invalid_blocks"},
		{sdk.MsgOptionBlocks(full, full, full, full), "msg_blocks_too_long"},
	} {
		_, _, _ = client(w).PostMessage("C0000001", c.option)
		require.Len(t, w.Faults(), i+1)
		assert.Contains(t, w.Faults()[i], c.fault)
	}
	_, err := client(w).OpenView("made.up", sdk.ModalViewRequest{Type: sdk.VTModal})
	assert.ErrorContains(t, err, "invalid_trigger_id")
}

func TestScopesAndRates(t *testing.T) {
	w := fakeslack.New(t, fakeslack.Options{RateLimits: true, Without: []string{"channels:history"}})
	w.AddChannel("C0000001")
	_, err := client(w).GetConversationHistory(&sdk.GetConversationHistoryParameters{ChannelID: "C0000001"})
	assert.ErrorContains(t, err, "missing_scope")
	for range 20 {
		_, err = client(w).GetUsersPaginated().Next(t.Context())
		require.NoError(t, err)
	}
	_, err = client(w).GetUsersPaginated().Next(t.Context())
	assert.ErrorAs(t, err, new(*sdk.RateLimitedError))
	assert.Len(t, w.Faults(), 2)
}

func TestTheSDKsSocketClientUnderstandsIt(t *testing.T) {
	w := fakeslack.New(t, fakeslack.Options{Timeout: time.Millisecond, FormWait: -1})
	_, err := w.Say("mei", "while the bot is down")
	require.Error(t, err)

	socket, heard := socketmode.New(client(w)), make(chan struct{})
	go func() { _ = socket.RunContext(t.Context()) }()
	go func() {
		for event := range socket.Events {
			if command, ok := event.Data.(sdk.SlashCommand); ok {
				_ = socket.Ack(*event.Request, sdk.Msg{Text: command.Command + " " + command.Text})
				return
			} else if event.Type == socketmode.EventTypeEventsAPI {
				_ = socket.Ack(*event.Request)
				close(heard)
			}
		}
	}()
	select {
	case <-heard:
	case <-time.After(20 * time.Second):
		t.Fatal("the missed message was not redelivered")
	}
	ack, err := w.Say("mei", "/REPORT a < b")
	require.NoError(t, err)
	assert.Equal(t, "/report a < b", ack.Toast)
	assert.Empty(t, w.Faults())
}
