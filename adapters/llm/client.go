// Package llm is the prompts.Model for any OpenAI-compatible endpoint.
package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/tmc/langchaingo/llms"
	"github.com/tmc/langchaingo/llms/openai"

	"daybook/adapters/llm/pool"
	"daybook/prompts"
	"daybook/store/retry"
)

// Client calls one model. It is safe for concurrent use.
type Client struct {
	config   Config
	provider provider
	http     *http.Client

	mu      sync.Mutex
	learned map[string]dialect // by prompt, since a provider may refuse one schema and take the next
}

// New checks the configuration. It makes no call.
func New(config Config) (*Client, error) {
	config, provider, err := config.resolve()
	if err != nil {
		return nil, err
	}
	// A redirect would take people's work to a host that nobody configured.
	noRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{config: config, provider: provider, http: &http.Client{CheckRedirect: noRedirect}, learned: map[string]dialect{}}, nil
}

// Member is the client as one model of a pool.
func (c *Client) Member() pool.Member {
	return pool.Member{Name: c.config.Name, Model: c, Strong: c.config.Strong}
}

// Complete implements prompts.Model. Within one deadline it drops the optional
// fields that the provider refuses, and remembers what worked.
func (c *Client) Complete(ctx context.Context, request prompts.Request) (prompts.Reply, error) {
	if c.config.Context > 0 && request.Tokens() > c.config.Context {
		return prompts.Reply{}, c.named(retry.Permanent(fmt.Errorf("%w of %d tokens", prompts.ErrTooLong, c.config.Context)))
	}
	ctx, cancel := context.WithTimeout(ctx, c.config.Timeout)
	defer cancel()
	var spent prompts.Reply
	for current := c.dialectFor(request.Name); ; {
		reply, err := c.call(ctx, request, current)
		reply.TokensIn, reply.TokensOut = reply.TokensIn+spent.TokensIn, reply.TokensOut+spent.TokensOut
		spent = reply
		if refusal, ok := errors.AsType[badRequest](err); ok {
			current, ok = current.without(refusal.message, request)
			if ok {
				continue
			}
		}
		if err != nil {
			return reply, c.named(err)
		}
		if onlyReasoned(reply) && request.MaxTokens > 0 && !current.alwaysReasons {
			current.alwaysReasons = true
			continue
		}
		c.mu.Lock()
		c.learned[request.Name] = current
		c.mu.Unlock()
		return reply, nil
	}
}

func (c *Client) dialectFor(prompt string) dialect {
	c.mu.Lock()
	defer c.mu.Unlock()
	if learned, ok := c.learned[prompt]; ok {
		return learned
	}
	return c.provider.dialect
}

func (c *Client) named(err error) error { return fmt.Errorf("model %s: %w", c.config.Name, err) }

// onlyReasoned reports whether reasoning used up the token cap before the answer began.
func onlyReasoned(reply prompts.Reply) bool {
	text := strings.TrimSpace(reply.Text)
	return reply.Truncated && (text == "" || strings.HasPrefix(text, "<think>") && !strings.Contains(text, "</think>"))
}

func (c *Client) call(ctx context.Context, request prompts.Request, d dialect) (prompts.Reply, error) {
	wire := &exchange{client: c, request: request, dialect: d}
	// Every option is set, so that langchaingo takes none from OPENAI_* variables.
	model, err := openai.New(openai.WithBaseURL(c.config.URL), openai.WithModel(c.config.Name),
		openai.WithToken(cmp.Or(c.config.Key, "none")), openai.WithOrganization(""), openai.WithHTTPClient(wire))
	if err != nil {
		return prompts.Reply{}, retry.Permanent(err)
	}
	response, err := model.GenerateContent(ctx, messages(request))
	if err != nil {
		return prompts.Reply{}, c.explain(ctx, wire)
	}
	choice, extra := response.Choices[0], wire.extra
	reply := prompts.Reply{
		Model:     c.config.Name,
		Text:      choice.Content,
		Reasoning: cmp.Or(choice.ReasoningContent, extra.Reasoning),
		Truncated: choice.StopReason == "length",
	}
	tokensIn, _ := choice.GenerationInfo["PromptTokens"].(int)
	tokensOut, _ := choice.GenerationInfo["CompletionTokens"].(int)
	// A budget must hold even where the provider does not count.
	reply.TokensIn = cmp.Or(max(tokensIn, 0), request.Tokens())
	reply.TokensOut = cmp.Or(max(tokensOut, 0), prompts.Tokens(reply.Text)+prompts.Tokens(reply.Reasoning))
	switch {
	case extra.Refusal != "" || containsAny(strings.ToLower(choice.StopReason), "content_filter", "sensitive", "safety", "refusal"):
		return reply, retry.Permanent(prompts.ErrFiltered)
	case c.promptWasCut(request, reply):
		return reply, retry.Permanent(fmt.Errorf("%w, and was cut to %d tokens: raise OLLAMA_CONTEXT_LENGTH", prompts.ErrTooLong, reply.TokensIn))
	}
	return reply, nil
}

// promptWasCut notices Ollama's silent cut to half its window. An estimate is at most about twice the true count.
func (c *Client) promptWasCut(request prompts.Request, reply prompts.Reply) bool {
	return c.provider.context > 0 && request.Tokens() > c.provider.context && reply.TokensIn < request.Tokens()/2
}

func messages(request prompts.Request) []llms.MessageContent {
	all := slices.Clone(request.Messages)
	// JSON mode is refused unless the prompt has the word.
	saysJSON := func(message prompts.Message) bool { return containsAny(message.Text, "json", "JSON") }
	if request.Schema != nil && len(all) > 0 && !slices.ContainsFunc(all, saysJSON) {
		all[0].Text += "\n\nAnswer in JSON."
	}
	roles := map[prompts.Role]llms.ChatMessageType{
		prompts.System: llms.ChatMessageTypeSystem, prompts.User: llms.ChatMessageTypeHuman, prompts.Assistant: llms.ChatMessageTypeAI,
	}
	contents := make([]llms.MessageContent, len(all))
	for i, message := range all {
		contents[i] = llms.TextParts(roles[message.Role], message.Text)
	}
	return contents
}
