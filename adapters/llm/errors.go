package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"

	"daybook/bot/mask"
	"daybook/prompts"
	"daybook/store/retry"
)

var (
	errKey      = errors.New("the provider refused the key")
	errNotFound = errors.New("the provider knows no such address or model")
)

// badRequest is a refusal that dropping an optional field may avoid.
type badRequest struct{ message string }

func (b badRequest) Error() string { return "the provider refused the request: " + b.message }

// errorBody is a provider's error body. Its code may be a string, a number or null.
type errorBody struct {
	Message, Type string
	Code          json.RawMessage
}

func parseErrorBody(body []byte) errorBody {
	var outer struct {
		errorBody                 // older vLLM has no wrapper
		Error     json.RawMessage // an object, or from Ollama a string
	}
	body = bytes.TrimPrefix(bytes.TrimSpace(body), []byte("[")) // Gemini sends a list
	_ = json.NewDecoder(bytes.NewReader(body)).Decode(&outer)   // a proxy's page says nothing that its status does not
	if json.Unmarshal(outer.Error, &outer.errorBody) != nil {
		_ = json.Unmarshal(outer.Error, &outer.Message)
	}
	return outer.errorBody
}

// explain turns a failed exchange into an error that says whether to try again.
func (c *Client) explain(ctx context.Context, wire *exchange) error {
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("no answer in time: %w", ctx.Err())
	case ctx.Err() != nil:
		return ctx.Err()
	case wire.err != nil:
		return errors.New(c.quote(wire.err.Error()))
	}
	fault := parseErrorBody(wire.body)
	code := strings.Trim(string(fault.Code), `"`)
	kind, message := strings.ToLower(code+" "+fault.Type), strings.ToLower(fault.Message)
	detail := c.quote(strings.TrimSpace(fmt.Sprintf("HTTP %d %s", wire.status, fault.Message)))
	switch status := wire.status; {
	case c.isOutOfCredit(status, code, kind, message):
		return retry.NeedsOperator(fmt.Errorf("%w (%s)", prompts.ErrNoCredit, detail))
	case code == "1301" || containsAny(kind, "content_filter", "data_inspection_failed", "sensitivecontentdetected") ||
		strings.Contains(message, "content exists risk"):
		return retry.Permanent(prompts.ErrFiltered)
	case status == http.StatusTooManyRequests || code == "1302":
		return retry.Transient(fmt.Errorf("%w (%s)", prompts.ErrBusy, detail), cmp.Or(retryAfter(wire.header), time.Second))
	case status == http.StatusRequestEntityTooLarge || code == "1261" || containsAny(kind, "context_length", "context_size") ||
		containsAny(message, "context length", "context window", "prompt is too long", "range of input length", "token limit", "maximum number of tokens"):
		return retry.Permanent(fmt.Errorf("%w (%s)", prompts.ErrTooLong, detail))
	case status == http.StatusUnauthorized || status == http.StatusBadRequest && strings.Contains(message, "api key"):
		return retry.NeedsOperator(errKey) // the message may quote part of the key
	case status == http.StatusForbidden:
		return retry.NeedsOperator(fmt.Errorf("%w (%s)", errKey, detail))
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || status/100 == 3 || code == "1211" ||
		strings.Contains(kind, "model_not_found") || strings.Contains(message, "model not exist"):
		return retry.NeedsOperator(fmt.Errorf("%w (%s)", errNotFound, detail))
	case status == http.StatusBadRequest || status == http.StatusUnprocessableEntity:
		return retry.Permanent(badRequest{detail})
	case status == http.StatusOK:
		return fmt.Errorf("the response is no chat completion (%s)", detail)
	}
	return retry.Transient(errors.New(detail), retryAfter(wire.header))
}

func (c *Client) isOutOfCredit(status int, code, kind, message string) bool {
	// Qwen calls its rate limit insufficient_quota.
	quota := strings.Contains(kind, "insufficient_quota") && c.provider.name != "qwen"
	return quota || status == http.StatusPaymentRequired || code == "1113" || strings.Contains(message, "credit balance") ||
		containsAny(kind, "credit_balance_exhausted", "spend_limit_exceeded", "arrearage", "exceeded_current_quota", "accountoverdue")
}

// quote makes a provider's words safe to log: one short line with no secret.
func (c *Client) quote(text string) string {
	if c.config.Key != "" {
		text = strings.ReplaceAll(text, c.config.Key, mask.Mark)
	}
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }), " ")
	text, _ = mask.Text(fmt.Sprintf("%.2000s", text))
	return fmt.Sprintf("%.300s", text)
}

func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		return time.Duration(min(seconds, time.Hour.Seconds()) * float64(time.Second))
	}
	if at, err := http.ParseTime(value); err == nil {
		return min(max(time.Until(at), 0), time.Hour)
	}
	return 0
}
