package slack

import (
	"strings"
	"testing"

	sdk "github.com/slack-go/slack"
	"github.com/slack-go/slack/slackutilsx"
	"github.com/stretchr/testify/require"
)

func offline(f *testing.F) *Platform {
	p, err := New(Config{BotToken: "xoxb-test", SigningSecret: "test", APIURL: "http://127.0.0.1:0/"}, nil)
	require.NoError(f, err)
	p.self.Store(&sdk.AuthTestResponse{UserID: "UBOT"})
	return p
}

func FuzzTypedTextSurvivesSlacksMarkup(f *testing.F) {
	p := offline(f)
	f.Add("a < b && <@U1|mei> &amp; <https://example.com|c>")
	f.Fuzz(func(t *testing.T, text string) {
		p.unescape(text)
		require.Equal(t, text, p.unescape(slackutilsx.EscapeMessage(text)))
	})
}

func FuzzPayloads(f *testing.F) {
	p := offline(f)
	f.Add(`{"command":"/report","text":"team","user_id":"U1","trigger_id":"1"}`)
	f.Add(`{"type":"block_actions","user":{"id":"U1"},"actions":[{"value":"{\"name\":\"draft.edit\"}"}],"container":{"channel_id":"D1","message_ts":"1.2"}}`)
	f.Add(`{"type":"view_submission","user":{"id":"U1"},"view":{"private_metadata":"{}","state":{"values":{"done_1n":{"done":{"value":"a"}}}}}}`)
	f.Add(`{"type":"event_callback","event_id":"E1","event":{"type":"message","channel_type":"im","user":"U1","ts":"1.2","text":"a",` +
		`"blocks":[{"type":"rich_text","elements":[{"type":"rich_text_list","elements":[{"type":"rich_text_section","elements":[{"type":"emoji","unicode":"1f44d"}]}]}]}]}}`)
	f.Fuzz(func(t *testing.T, payload string) {
		for _, kind := range []string{"slash_commands", "interactive", "events_api"} {
			from := string(p.decode(kind, []byte(payload)).From)
			require.True(t, from == "" || strings.HasPrefix(from, "slack:"), from)
		}
	})
}
