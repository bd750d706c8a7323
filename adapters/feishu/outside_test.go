package feishu_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/chat"
	"daybook/e2e/fakefeishu"
)

// outside reads data that others wrote.
func outside(t *testing.T, name string) []byte {
	content, err := os.ReadFile("../../../shared/data/feishu/" + name)
	if err != nil {
		t.Skipf("no outside data: %v", err)
	}
	return content
}

func TestRecordedEvents(t *testing.T) {
	var payloads []json.RawMessage
	require.NoError(t, json.Unmarshal(outside(t, "nonebot/message_events.json"), &payloads))
	onBothTransports(t, fakefeishu.Options{}, func(t *testing.T, r *rig) {
		for _, payload := range payloads {
			require.NoError(t, r.Replay(payload))
		}
		events := r.heard()
		require.Len(t, events, 2)
		assert.Equal(t, "bot /say 12345", events[0].Post.Text)
		assert.Equal(t, chat.Event{
			ID: "feishu:om_test2", Kind: chat.Message, From: "feishu:ou_user", Channel: "feishu:oc_test", At: time.UnixMilli(1708399532591), Text: "/say 34567",
		}, events[1])
	})
}

func TestRecordedChallengeAndBotInfo(t *testing.T) {
	challenge, info := outside(t, "nonebot/url_verification.json"), outside(t, "nonebot/bot_info.json")
	r := newRig(t, fakefeishu.Options{Webhook: true}).run()
	assert.JSONEq(t, `{"challenge":"test-challenge"}`, serve(r.bot, fakefeishu.Signed("/", challenge, time.Now())).Body.String())

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if request.Method == http.MethodPost {
			_, _ = w.Write([]byte(`{"code":0,"tenant_access_token":"t","expire":7200}`))
		} else {
			_, _ = w.Write(info)
		}
	}))
	defer server.Close()
	r.config.APIURL = server.URL
	assert.NoError(t, r.another().Connect(t.Context()))
}

func TestOthersCardsPassTheFakesRules(t *testing.T) {
	for _, name := range []string{"application-action-card", "application-form-card", "status-report-card"} {
		assert.NoError(t, fakefeishu.Validate(outside(t, "lageev/"+name+".json")), name)
	}
	var answer struct {
		Card struct{ Data json.RawMessage }
	}
	require.NoError(t, json.Unmarshal(outside(t, "lageev/callback-response.json"), &answer))
	assert.NoError(t, fakefeishu.Validate(answer.Card.Data))
}

func TestScopesAreSpelledAsInTheOfficialList(t *testing.T) {
	type entry struct {
		Name string `json:"scope_name"`
	}
	var official []entry
	require.NoError(t, json.Unmarshal(outside(t, "larksuite-cli/scope_priorities.json"), &official))
	official = append(official, entry{"application:app_slash_command:write"}) // newer than the list
	for _, name := range importedScopes(t) {
		assert.True(t, slices.Contains(official, entry{name}), name)
	}
}
