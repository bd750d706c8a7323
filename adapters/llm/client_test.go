package llm

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/e2e/fakemodel"
	"daybook/prompts"
	"daybook/store/retry"
)

type draft struct {
	Done []struct {
		Text string   `json:"text"`
		Refs []string `json:"refs"`
	} `json:"done"`
}

func request() prompts.Request {
	return prompts.Request{Name: "draft.v1", Schema: prompts.SchemaOf[draft](), MaxTokens: 500, Messages: []prompts.Message{
		{Role: prompts.System, Text: "Draft a report."}, {Role: prompts.User, Text: "[e1] 修复登录"},
	}}
}

func start(t *testing.T, config Config) (*Client, *fakemodel.Server) {
	server := fakemodel.New(t)
	config.URL, config.Name = server.URL, fakemodel.Name
	client, err := New(config)
	require.NoError(t, err)
	return client, server
}

// drafts asks twice, and returns the second request: by then no call may be refused.
func drafts(t *testing.T, client *Client, server *fakemodel.Server, asked prompts.Request) fakemodel.Request {
	reply, err := client.Complete(t.Context(), asked)
	require.NoError(t, err)
	got, _, err := prompts.Read[draft](reply)
	require.NoError(t, err)
	assert.Equal(t, "修复登录", got.Done[0].Text)
	assert.Positive(t, reply.TokensIn*reply.TokensOut)

	learning := len(server.Requests())
	_, err = client.Complete(t.Context(), asked)
	require.NoError(t, err)
	require.Len(t, server.Requests(), learning+1)
	return server.Requests()[learning]
}

func TestSpeaksToEveryProvider(t *testing.T) {
	for name, provider := range fakemodel.Providers() {
		t.Run(name, func(t *testing.T) {
			client, server := start(t, Config{Provider: name, Key: fakemodel.Key})
			server.Be(provider)
			sent := drafts(t, client, server, request())
			assert.NotEmpty(t, sent.Format)
			assert.NotContains(t, sent.Fields, "temperature")
			assert.Equal(t, "500", string(sent.Fields["max_tokens"])+string(sent.Fields["max_completion_tokens"]))
			assert.Empty(t, client.Check(t.Context())[0].Problem)
		})
	}
}

func TestLearnsWhatAnUnknownProviderRefuses(t *testing.T) {
	for format, provider := range map[string]fakemodel.Provider{
		"json_schema": fakemodel.Providers()["openai"],
		"json_object": fakemodel.Providers()["glm"],
		"":            {Formats: []string{"json_schema", "json_object"}},
	} {
		client, server := start(t, Config{})
		server.Be(provider)
		assert.Equal(t, format, drafts(t, client, server, request()).Format)
	}
}

func TestAnOpenSchemaIsNotSentAsStrict(t *testing.T) {
	client, server := start(t, Config{Provider: "anthropic"})
	server.Be(fakemodel.Providers()["anthropic"])
	open := request()
	open.Name, open.Schema = "tools.v1", prompts.SchemaOf[struct{ Arguments json.RawMessage }]()
	assert.Empty(t, drafts(t, client, server, open).Format)
	assert.True(t, drafts(t, client, server, request()).Strict)
}

func TestARefusalThatNothingMendsIsNotRemembered(t *testing.T) {
	client, server := start(t, Config{})
	server.AnswerWith(fakemodel.Always(fakemodel.Fail(400, "", "no")))
	_, err := client.Complete(t.Context(), request())
	assert.Equal(t, retry.KindPermanent, retry.AdviceOf(err).Kind)
	server.AnswerWith(fakemodel.Faithful)
	assert.Equal(t, "json_schema", drafts(t, client, server, request()).Format)
}

func TestMakesRoomForReasoning(t *testing.T) {
	client, server := start(t, Config{})
	server.Next(fakemodel.Answer{Reasoning: "Let me see", Truncated: true})
	assert.Equal(t, "4596", string(drafts(t, client, server, request()).Fields["max_tokens"]))
}

func TestSendsExtraFieldsAndNothingFromTheEnvironment(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "another")
	t.Setenv("OPENAI_ORGANIZATION", "another")
	client, server := start(t, Config{Provider: "DeepSeek", Extra: map[string]any{"temperature": 0.2, "thinking": nil}})
	sent := drafts(t, client, server, request())
	assert.Equal(t, "0.2", string(sent.Fields["temperature"]))
	assert.NotContains(t, sent.Fields, "thinking")
	assert.Empty(t, sent.Header.Get("Authorization")+sent.Header.Get("OpenAI-Organization"))
}

func TestReadsReasoningAndEstimatesMissingUsage(t *testing.T) {
	client, server := start(t, Config{})
	server.Next(fakemodel.Answer{Body: "\n\n" + `{"choices":[{"message":{"content":null,"reasoning":"so"},"finish_reason":null}]}`})
	reply, err := client.Complete(t.Context(), request())
	require.NoError(t, err)
	assert.Equal(t, prompts.Reply{Model: fakemodel.Name, Reasoning: "so", TokensIn: request().Tokens(), TokensOut: 1}, reply)
}

func TestErrorsSayWhatToDo(t *testing.T) {
	fail := fakemodel.Fail
	raw := func(status int, body string) fakemodel.Answer { return fakemodel.Answer{Status: status, Body: body} }
	for _, c := range []struct {
		provider string
		want     error
		verdict  retry.Kind
		answers  []fakemodel.Answer
	}{
		{"", prompts.ErrNoCredit, retry.KindNeedsOperator, []fakemodel.Answer{
			fail(429, "insufficient_quota", ""), fail(429, "credit_balance_exhausted", ""), fail(429, "project_spend_limit_exceeded", ""),
			fail(402, "", "Insufficient Balance"), fail(400, "Arrearage", ""), fail(429, "1113", ""), raw(429, `{"error":{"code":1113}}`),
			raw(429, `{"error":{"type":"exceeded_current_quota_error","code":null}}`), fail(403, "AccountOverdueError", ""),
			fail(400, "", "Your credit balance is too low"),
		}},
		{"", prompts.ErrFiltered, retry.KindPermanent, []fakemodel.Answer{
			fail(400, "content_filter", ""), fail(400, "", "Content Exists Risk"), fail(400, "data_inspection_failed", ""),
			fail(400, "1301", ""), fail(400, "InputTextSensitiveContentDetected", ""),
			raw(200, `{"choices":[{"message":{"refusal":"No."}}]}`), raw(200, `{"choices":[{"message":{},"finish_reason":"content_filter"}]}`),
		}},
		{"", prompts.ErrTooLong, retry.KindPermanent, []fakemodel.Answer{
			fail(400, "context_length_exceeded", ""), raw(400, `{"error":{"code":400,"type":"exceed_context_size_error"}}`),
			raw(400, `{"object":"error","message":"This model's maximum context length is 4096 tokens"}`),
		}},
		{"qwen", prompts.ErrBusy, retry.KindTransient, []fakemodel.Answer{fail(429, "insufficient_quota", ""), fail(429, "1302", ""), raw(429, "slow down")}},
		{"", errKey, retry.KindNeedsOperator, []fakemodel.Answer{fail(401, "", ""), fail(403, "", ""), raw(400, `[{"error":{"code":400,"message":"API key not valid"}}]`)}},
		{"", errNotFound, retry.KindNeedsOperator, []fakemodel.Answer{raw(404, `{"error":"model not found"}`), raw(307, "moved"), fail(400, "", "Model Not Exist")}},
		{"", nil, retry.KindTransient, []fakemodel.Answer{
			fakemodel.Down(), raw(502, "<html>"), raw(200, "<html>"), raw(200, `{"choices":[null]}`), fail(200, "", "upstream failed"),
			fakemodel.Say(strings.Repeat("a", maxResponseBytes)),
		}},
	} {
		client, server := start(t, Config{Provider: c.provider})
		for i, answer := range c.answers {
			server.Next(answer)
			_, err := client.Complete(t.Context(), request())
			require.Error(t, err, answer.Body)
			assert.True(t, c.want == nil || errors.Is(err, c.want), "%s: %v", answer.Body, err)
			assert.Equal(t, c.verdict, retry.AdviceOf(err).Kind, answer.Body)
			assert.Len(t, server.Requests(), i+1, answer.Body)
		}
	}
}

func TestPassesOnRetryAfter(t *testing.T) {
	client, server := start(t, Config{})
	server.Next(fakemodel.Busy("7"))
	_, err := client.Complete(t.Context(), request())
	assert.Equal(t, 7*time.Second, retry.AdviceOf(err).Wait)
}

func TestTheKeyIsInNoError(t *testing.T) {
	wrong, _ := start(t, Config{Key: "not-the-one"})
	check := wrong.Check(t.Context())[0]
	assert.NotContains(t, check.Problem, "not-the-one")
	assert.Contains(t, check.Fix, "model.key")

	client, server := start(t, Config{Key: fakemodel.Key})
	server.Next(fakemodel.Fail(500, "", "echo\x1b\n"+fakemodel.Key))
	_, err := client.Complete(t.Context(), request())
	assert.EqualError(t, err, "model fake-model: HTTP 500 echo [masked]")
}

func TestGivingUpAbortsTheCall(t *testing.T) {
	client, server := start(t, Config{})
	server.Next(fakemodel.Hang())
	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-server.Hanging; cancel() }()
	_, err := client.Complete(ctx, request())
	assert.ErrorIs(t, err, context.Canceled)
	<-server.Aborted

	client, server = start(t, Config{Timeout: 20 * time.Millisecond})
	server.Next(fakemodel.Hang())
	_, err = client.Complete(t.Context(), request())
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestOllamaNeverDraftsFromACutPrompt(t *testing.T) {
	long := request()
	long.Messages[1].Text = strings.Repeat("word ", 6000)
	client, server := start(t, Config{Provider: "ollama"})
	_, err := client.Complete(t.Context(), long)
	assert.ErrorIs(t, err, prompts.ErrTooLong)
	assert.Empty(t, server.Requests())

	client, server = start(t, Config{Provider: "ollama", Context: 32_000})
	server.Next(fakemodel.Answer{Body: `{"choices":[{"message":{"content":"{}"}}],"usage":{"prompt_tokens":2050}}`})
	_, err = client.Complete(t.Context(), long)
	assert.ErrorIs(t, err, prompts.ErrTooLong)
	_, err = client.Complete(t.Context(), long)
	assert.NoError(t, err)
}

func TestConfig(t *testing.T) {
	for given, want := range map[string]string{
		"https://api.deepseek.com/":                      "deepseek https://api.deepseek.com",
		" https://API.openai.com/v1/chat/completions":    "openai https://API.openai.com/v1",
		"https://dashscope-intl.aliyuncs.com":            "qwen https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
		"http://localhost:11434":                         "ollama http://localhost:11434/v1",
		"https://api.openai.com.example.com/gateway/v1/": "other https://api.openai.com.example.com/gateway/v1",
	} {
		config, provider, err := Config{URL: given, Name: "m"}.resolve()
		require.NoError(t, err)
		assert.Equal(t, want, provider.name+" "+config.URL)
	}
	const url = "https://example.com"
	for want, config := range map[string]Config{
		"model.url: must be":   {URL: "example.com", Name: "m"},
		"model.url: must have": {URL: url + "?key=hidden", Name: "m"},
		"model.name":           {URL: url},
		"model.key":            {URL: url, Name: "m", Key: "Bearer hidden"},
		"model.provider":       {URL: url, Name: "m", Provider: "acme"},
		"model.extra":          {URL: url, Name: "m", Extra: map[string]any{"stream": true}},
	} {
		_, err := New(config)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hidden")
	}
	assert.InDelta(t, 0.004, Config{PriceIn: 2, PriceOut: 8}.Cost(1000, 250), 1e-9)
}
