package slack_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/e2e/fakeslack"
)

func outsideData(t *testing.T, name string) string {
	path := filepath.Join("../../../shared/data/slack", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("Slack's own data is not at %s", path)
	}
	return path
}

func (b *bot) hears(event string) []chat.Event {
	_, err := b.slack.Send("events_api", []byte(`{"type":"event_callback","event_id":"Ev1","event":`+event+`}`))
	require.NoError(b.t, err)
	return b.take()
}

func gist(events []chat.Event) string {
	var words []string
	for _, e := range events {
		words = append(words, string(e.Kind), string(e.From), string(e.Channel), e.Text, e.Post.Text, e.Problem.Reason)
		if e.Post.Private {
			words = append(words, "(private)")
		}
		if e.Post.Deleted {
			words = append(words, "(deleted)")
		}
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// Every fixture of Slack's Java SDK is acknowledged. Those not listed are bots'
// posts, notices, or other apps' buttons and forms, and must cause no event.
func TestSlacksOwnPayloads(t *testing.T) {
	want := map[string]string{
		"callback_app_uninstalled":      "troubled the Slack app was uninstalled",
		"callback_message_channel":      "posted slack:U234 slack:C123 @U123 test",
		"event_app_home_opened":         "opened_home slack:U061F7AUR",
		"event_file_share":              "posted slack:W111 slack:C111 This is the text in the message",
		"event_message_changed_channel": "posted slack:U111 slack:C111 updated message",
		"event_message_changed_other":   "posted slack:U111 slack:C111 (deleted)",
		"event_message_channel_rich":    "posted slack:U111 slack:C111 Check this snippet",
		"event_message_im":              "said slack:U2147483697 Hello hello can you hear me?",
		"event_message_private_channel": "posted slack:U2147483697 slack:G024BE91L One cannot programmatically detect the difference between `message.mpim` and `message.groups`. (private)",
		"http_slash_command":            "said slack:U2147483697 slack:C2147483705 /weather 94070",
		"socket_slash_command":          "said slack:U111 slack:C111 /hi-socket-mode",
	}
	paths, _ := filepath.Glob(outsideData(t, "payloads") + "/*")
	overBothTransports(t, func(t *testing.T, b *bot) {
		for _, path := range paths {
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
			frame := struct {
				Type    string
				Payload json.RawMessage
			}{"events_api", data}
			switch kind, _, _ := strings.Cut(name, "_"); kind {
			case "http":
				if b.http {
					assert.Equal(t, 200, status(b, signed(strings.TrimSpace(string(data)), time.Now())))
					assert.Equal(t, want[name], gist(b.take()))
				}
				continue
			case "socket":
				require.NoError(t, json.Unmarshal(data, &frame))
			case "interactive":
				frame.Type = kind
			case "event":
				frame.Payload = []byte(`{"type":"event_callback","event":` + string(data) + `}`)
			}
			if frame.Type != "hello" {
				_, err = b.slack.Send(frame.Type, frame.Payload)
				require.NoError(t, err, name)
				assert.Equal(t, want[name], gist(b.take()), name)
			}
		}
	})
}

// With Daybook's value in place of the fixture's, Slack's own clicks and submits become events.
func TestSlacksOwnInteractions(t *testing.T) {
	b := newBot(t, fakeslack.Options{})
	b.run()
	send := func(name, theirs, ours string) chat.Event {
		data, err := os.ReadFile(outsideData(t, "payloads/"+name))
		require.NoError(t, err)
		_, err = b.slack.Send("interactive", []byte(strings.ReplaceAll(string(data), theirs, ours)))
		require.NoError(t, err)
		return b.only()
	}
	tap := send("interactive_block_actions_message_3.json", `"clicked"`, `"{\"name\":\"confirm\"}"`)
	assert.Equal(t, chat.Event{Kind: chat.Click, From: "slack:U03E94MK0", Action: chat.Action{Name: "confirm"}, Message: "slack:D065ZJQQQAE/1700455285.968429"}, tap)
	submit := send("interactive_view_submission_2.json", `"private_metadata": ""`, `"private_metadata": "{}"`)
	assert.Equal(t, "test", submit.Values["agenda-block"])
}

func TestMessagesBecomePlainText(t *testing.T) {
	b := newBot(t, fakeslack.Options{})
	b.run()
	_, err := b.Members(t.Context(), b.team)
	require.NoError(t, err)
	mei := strings.TrimPrefix(string(b.mei), "slack:")
	rich := func(elements string) string {
		return `"text":"the <#C1|markup>","blocks":[{"type":"rich_text","elements":[` + elements + `]}]`
	}
	section := func(spans string) string { return `{"type":"rich_text_section","elements":[` + spans + `]}` }
	word := func(text string) string { return fmt.Sprintf(`{"type":"text","text":%q,"style":{"bold":true}}`, text) }
	for fields, want := range map[string]string{
		`"text":"a &lt;b&gt; &amp;lt; 1 < 2"`: "a <b> &lt; 1 < 2",
		`"text":"<https://example.com/?a=1&amp;b=2|the fix>\n<https://example.com> <http://main.go|main.go> <mailto:li@example.com|li@example.com>"`: "the fix (https://example.com/?a=1&b=2)\nhttps://example.com main.go li@example.com",
		`"text":"<@` + mei + `> <@U9|li> <!here> <!subteam^S1|@ops>"`:                                                                                "@Mei Lin @li @here @ops",
		rich(section(word("done:\n")) + `,{"type":"rich_text_list","style":"ordered","offset":1,"elements":[` + section(word("a")) + `,` +
			section(`{"type":"link","url":"https://example.com/1","text":"PR"}`) + `]},{"type":"rich_text_list","style":"bullet","indent":1,"elements":[` +
			section(`{"type":"emoji","name":"cn","unicode":"1f1e8-1f1f3"},{"type":"emoji","name":"ship"}`) + `]},{"type":"rich_text_preformatted","elements":[` +
			word("x < y") + `]},{"type":"rich_text_quote","elements":[` + word("said") + `]}`): "done:\n2. a\n3. PR (https://example.com/1)\n  - 🇨🇳:ship:\nx < y\nsaid",
		rich(section(`{"type":"not_invented_yet"}`)): "the #markup",
	} {
		events := b.hears(`{"type":"message","channel_type":"im","channel":"D1","user":"U1","ts":"1700000000.000100",` + fields + `}`)
		require.Len(t, events, 1, fields)
		assert.Equal(t, want, events[0].Text)
		assert.Equal(t, time.UnixMicro(1700000000000100).UTC(), events[0].At)
	}
}

func TestWhichEventsCount(t *testing.T) {
	b := newBot(t, fakeslack.Options{})
	b.run()
	message := func(where, fields string) string {
		return `{"type":"message","channel":"C1","ts":"1.000000","channel_type":"` + where + `",` + fields + `}`
	}
	for event, want := range map[string]string{
		message("mpim", `"user":"U1","text":"between us"`):                                  "",
		message("im", `"user":"UDAYBOOK","text":"my own"`):                                  "",
		message("im", `"user":"U1","bot_id":"B1","text":"beep"`):                            "",
		message("im", `"subtype":"message_changed","message":{"user":"U1","text":"again"}`): "",
		message("channel", `"user":"U1","subtype":"thread_broadcast","text":"also"`):        "posted slack:U1 slack:C1 also",
		message("channel", `"user":"U1","text":"<@UDAYBOOK> /report"`):                      "said slack:U1 slack:C1 /report",
		`{"type":"app_home_opened","user":"U1","tab":"messages"}`:                           "",
		`{"type":"member_joined_channel","user":"UDAYBOOK","channel":"C1"}`:                 "members_changed slack:C1",
		`{"type":"tokens_revoked","tokens":{"bot":["UDAYBOOK"]}}`:                           "troubled slack.bot_token was revoked",
		`{"type":"channel_id_changed","old_channel_id":"G1","new_channel_id":"C1"}`:         "troubled channel slack:G1 is now slack:C1",
		`{"type":"not_invented_yet","user":{"id":1}}`:                                       "",
		message("im", `"user":"U1","text":"<@UDAYBOOK> help"`):                              "said slack:U1 help",
		`"nonsense"`: "",
	} {
		assert.Equal(t, want, gist(b.hears(event)), event)
	}
	changed := b.hears(`{"type":"user_change","user":{"id":"W1","name":"li","deleted":true,"locale":"zh-CN"}}`)
	assert.Equal(t, chat.Profile{ID: "slack:W1", Name: "li", Language: work.Chinese, Outsider: true}, changed[0].Profile)
}
