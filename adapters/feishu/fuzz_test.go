package feishu

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzMessageContent(f *testing.F) {
	f.Add(`{"text":"@_user_1 see [the plan](https://example.com/a_(b)) "}`)
	f.Add(`{"zh_cn":{"title":"日报","content":[[{"tag":"at","user_id":"ou_bot"},{"tag":"a","text":"a","href":"https://example.com"},{"tag":"img"}]]}}`)
	f.Fuzz(func(t *testing.T, content string) {
		for _, kind := range []string{"text", "post"} {
			r := parseText(eventMessage{Type: kind, Content: content, Mentions: []mention{{Key: "@_user_1", Name: "Mei"}}}, "ou_bot")
			require.Equal(t, strings.TrimSpace(r.text), r.text)
			require.NotContains(t, r.text, "@_user_1")
		}
	})
}
