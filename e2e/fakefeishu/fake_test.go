package fakefeishu_test

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	lark "github.com/larksuite/oapi-sdk-go/v3"
	larkcore "github.com/larksuite/oapi-sdk-go/v3/core"
	"github.com/larksuite/oapi-sdk-go/v3/event/dispatcher"
	"github.com/larksuite/oapi-sdk-go/v3/event/dispatcher/callback"
	larkim "github.com/larksuite/oapi-sdk-go/v3/service/im/v1"
	larkws "github.com/larksuite/oapi-sdk-go/v3/ws"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/feishu"
	"daybook/adapters/feishu/openapi"
	"daybook/bot/chat"
	"daybook/e2e/fakefeishu"
	"daybook/e2e/screen"
)

const button = `{"tag":"button","text":{"tag":"plain_text","content":"Go"},"behaviors":[{"type":"callback","value":{"a":"b"}}]}`

func card(elements string) string {
	return `{"schema":"2.0","config":{"update_multi":true},"body":{"elements":[` + elements + `]}}`
}

// The adapter has its own read loop, so the SDK's whole client vouches for the fake.
func TestTheSDKsOwnClientUnderstandsTheFake(t *testing.T) {
	w := fakefeishu.New(t, fakefeishu.Options{})
	w.AddUser(screen.User{Handle: "mei"})
	heard := make(chan string, 1)
	events := dispatcher.NewEventDispatcher("", "").
		OnP2MessageReceiveV1(func(_ context.Context, e *larkim.P2MessageReceiveV1) error {
			heard <- *e.Event.Sender.SenderId.OpenId + *e.Event.Message.Content
			return nil
		}).
		OnP2CardActionTrigger(func(_ context.Context, e *callback.CardActionTriggerEvent) (*callback.CardActionTriggerResponse, error) {
			return &callback.CardActionTriggerResponse{Toast: &callback.Toast{Type: "info", Content: fmt.Sprint(e.Event.Action.Value["a"])}}, nil
		})
	socket := larkws.NewClient(fakefeishu.AppID, fakefeishu.AppSecret, larkws.WithDomain(w.URL), larkws.WithEventHandler(events), larkws.WithLogLevel(larkcore.LogLevelError))
	go func() { _ = socket.Start(t.Context()) }()
	_, err := w.Say("mei", "hello")
	require.NoError(t, err)
	assert.Equal(t, `ou_mei{"text":"hello"}`, <-heard)
	assert.True(t, w.Connected())

	api := lark.NewClient(fakefeishu.AppID, fakefeishu.AppSecret, lark.WithOpenBaseUrl(w.URL), lark.WithEnableTokenCache(false))
	token, err := api.GetTenantAccessTokenBySelfBuiltApp(t.Context(), &larkcore.SelfBuiltTenantAccessTokenReq{AppID: fakefeishu.AppID, AppSecret: fakefeishu.AppSecret})
	require.NoError(t, err)
	body := larkim.NewCreateMessageReqBodyBuilder().ReceiveId("ou_mei").MsgType("interactive").
		Content(card(`{"tag":"markdown","content":"**Hi** <at id=all></at>"},` + button)).Build()
	sent, err := api.Im.Message.Create(t.Context(), larkim.NewCreateMessageReqBuilder().ReceiveIdType("open_id").Body(body).Build(),
		larkcore.WithTenantAccessToken(token.TenantAccessToken))
	require.NoError(t, err)
	require.True(t, sent.Success(), sent.Msg)
	ack, err := w.Tap("mei", w.Messages("mei")[0], "Go")
	require.NoError(t, err)
	assert.Equal(t, "b", ack.Toast)
	assert.Equal(t, []string{"ping: <at id=all>"}, w.Faults())
}

func TestEachCardRuleIsEnforced(t *testing.T) {
	const submit = `{"tag":"button","name":"s","form_action_type":"submit","text":{"tag":"plain_text","content":"Go"}}`
	form := func(controls string) string { return `{"tag":"form","name":"f","elements":[` + controls + `]}` }
	nested := func(inner string, depth int) string {
		return strings.Repeat(`{"tag":"collapsible_panel","elements":[`, depth) + inner + strings.Repeat("]}", depth)
	}
	require.NoError(t, fakefeishu.Validate([]byte(card(form(submit)+","+nested(button, 5)))))
	for problem, content := range map[string]string{
		"30 KB":            card(`{"tag":"markdown","content":"` + strings.Repeat("a", 31<<10) + `"}`),
		"200 elements":     card(strings.Repeat(button+",", 100) + button),
		"5 deep":           card(nested(button, 6)),
		"update_multi":     strings.Replace(card(button), "true", "false", 1),
		"schema":           strings.Replace(card(button), "2.0", "1.0", 1),
		"unknown tag":      card(`{"tag":"action"}`),
		"unknown property": card(`{"tag":"markdown","colour":"red"}`),
		"element_id":       card(`{"tag":"markdown","element_id":"1st"}`),
		"at the root":      card(nested(form(submit), 1)),
		"submit button":    card(form(`{"tag":"input","name":"a"}`)),
		"unique name":      card(form(`{"tag":"input","name":"s"},` + submit)),
		"max_length is":    card(form(`{"tag":"input","name":"a","max_length":2000},` + submit)),
		"default_value":    card(form(`{"tag":"input","name":"a","default_value":"` + strings.Repeat("a", 1001) + `"},` + submit)),
		"an object":        card(strings.Replace(button, `{"a":"b"}`, `"b"`, 1)),
	} {
		assert.ErrorContains(t, fakefeishu.Validate([]byte(content)), problem)
	}
}

func TestAddedRoutesShareTheGateway(t *testing.T) {
	w := fakefeishu.New(t, fakefeishu.Options{RateLimits: true})
	serve := func(r fakefeishu.Request) fakefeishu.Answer {
		return fakefeishu.Answer{Data: fakefeishu.Object{"token": r.Header.Get("Authorization")}}
	}
	w.Handle(fakefeishu.Route{Pattern: "GET /open-apis/task/v2/tasklists", Open: true, Serve: serve})
	w.Handle(fakefeishu.Route{Pattern: "GET /open-apis/hire/v1/jobs", Scope: "hire:job", Serve: serve})
	config := w.Config()
	config.Unpaced = true
	bot, err := feishu.New(config, nil, time.Now, slog.Default())
	require.NoError(t, err)

	answer, err := openapi.Call[struct{ Token string }](t.Context(), bot.API(), openapi.Request{Path: "task/v2/tasklists", UserToken: "u-1"})
	require.NoError(t, err)
	assert.Equal(t, "Bearer u-1", answer.Token)
	assert.ErrorIs(t, bot.API().Do(t.Context(), openapi.Request{Path: "hire/v1/jobs"}, nil), openapi.ErrScope)
	assert.Equal(t, 1, w.Billed())

	mei := w.AddUser(screen.User{Handle: "mei"})
	for i := 0; err == nil && i < 40; i++ {
		_, err = bot.Send(t.Context(), chat.Outgoing{Key: fmt.Sprint(i), Person: mei})
	}
	assert.Equal(t, []string{"GET /open-apis/hire/v1/jobs needs hire:job, which the import file lacks", "more than 5 calls in 1s to oc_dm_mei"}, w.Faults())
}

// BenchmarkTap is one tap, answered with a new card, among 5,000 users.
func BenchmarkTap(b *testing.B) {
	w := fakefeishu.New(b, fakefeishu.Options{})
	bot, err := feishu.New(w.Config(), nil, time.Now, slog.New(slog.DiscardHandler))
	require.NoError(b, err)
	draft := chat.Text("Draft", chat.Button{Label: "Confirm", Action: chat.Action{Name: "confirm"}})
	go func() {
		_ = bot.Run(b.Context(), func(context.Context, chat.Event) (chat.Reply, error) { return chat.Reply{Card: &draft}, nil })
	}()
	for i := range 5000 {
		_, err := bot.Send(b.Context(), chat.Outgoing{Key: fmt.Sprint(i), Person: w.AddUser(screen.User{Handle: fmt.Sprint(i)}), Card: draft})
		require.NoError(b, err)
	}
	for b.Loop() {
		_, err := w.Tap("7", w.Messages("7")[0], "Confirm")
		require.NoError(b, err)
	}
}
