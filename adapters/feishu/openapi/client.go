// Package openapi calls Feishu's Open API within its rate limits and the monthly call budget.
package openapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	larkcore "github.com/larksuite/oapi-sdk-go/v3/core"

	"daybook/adapters/internal/ratelimit"
	"daybook/bot/chat"
)

const (
	callTimeout = 15 * time.Second
	// maxPacingWait is how long a call waits for the rate limit before it is snoozed.
	maxPacingWait = 2 * time.Second
)

// App is a custom app on one host.
type App struct {
	URL, ID, Secret string
	Unpaced         bool
	Replicas        func() int
}

// Client is safe for concurrent use. Its errors carry advice from package retry.
type Client struct {
	Budget *Budget

	app     App
	sdk     *larkcore.Config
	limiter ratelimit.Limiter
	token   tenantToken
}

// New does no I/O.
func New(app App, budget *Budget) *Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 64
	// The SDK's token cache stays off: it is shared by the whole process, ignores
	// the host, and answers a refused token by sending it again.
	return &Client{Budget: budget, app: app, sdk: &larkcore.Config{
		BaseUrl: app.URL, AppId: app.ID, AppSecret: app.Secret,
		Logger: discardLogger{}, Serializable: &compactJSON{},
		HttpClient: &http.Client{
			Transport: transport,
			// A redirect would take the secret to another host.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}}
}

// Request is one call.
type Request struct {
	Method string // GET by default
	Path   string // after /open-apis/; ID replaces a segment ":id"
	ID     string
	Query  url.Values
	Body   any // sent as JSON, unless it is a *larkcore.Formdata

	Priority  chat.Priority
	Limit     ratelimit.Limit // applies besides the app's limits on each endpoint
	Timeout   time.Duration   // 15 seconds by default
	UserToken string          // acts as a user rather than as the app
}

// Call returns the "data" of the answer.
func Call[T any](ctx context.Context, c *Client, req Request) (T, error) {
	var answer struct{ Data T }
	err := c.Do(ctx, req, &answer)
	return answer.Data, err
}

// Items yields the items of every page, fetching a page only when it is reached. An error ends it.
func Items[T any](ctx context.Context, c *Client, req Request) iter.Seq2[T, error] {
	type page struct {
		Items []T
		More  bool   `json:"has_more"`
		Token string `json:"page_token"`
	}
	return func(yield func(T, error) bool) {
		req, query := req, url.Values{}
		maps.Copy(query, req.Query)
		req.Query = query
		for {
			got, err := Call[page](ctx, c, req)
			if err != nil {
				yield(*new(T), err)
				return
			}
			for _, item := range got.Items {
				if !yield(item, nil) {
					return
				}
			}
			if !got.More || got.Token == query.Get("page_token") {
				return
			}
			query.Set("page_token", got.Token)
		}
	}
}

// Do decodes the whole answer into answer, unless that is nil.
func (c *Client) Do(ctx context.Context, req Request, answer any) error {
	req.Method = cmp.Or(req.Method, http.MethodGet)
	billable := !strings.HasPrefix(req.Path, "contact/") && !strings.HasPrefix(req.Path, "authen/")
	if billable {
		if err := c.Budget.admit(ctx, req.Priority); err != nil {
			return err
		}
	}
	if !c.app.Unpaced {
		endpoint := req.Method + " " + req.Path
		// A call counts from its end, which is the latest that Feishu can have seen it.
		done, err := c.limiter.Wait(ctx, maxPacingWait, req.Limit,
			ratelimit.Limit{Subject: endpoint, Calls: ratelimit.Share(50, c.app.Replicas), Per: time.Second},
			ratelimit.Limit{Subject: endpoint, Calls: ratelimit.Share(1000, c.app.Replicas), Per: time.Minute})
		if err != nil {
			return fmt.Errorf("feishu: %w", err)
		}
		defer done()
	}
	req.Path = "/open-apis/" + req.Path
	err := c.authorized(ctx, req, answer)
	if err == nil && billable {
		c.Budget.count(ctx)
	}
	return err
}

// PostCredentials calls an endpoint that takes no token and costs nothing. Its path is given in full.
func (c *Client) PostCredentials(ctx context.Context, path string, body, answer any) error {
	return c.roundTrip(ctx, Request{Method: http.MethodPost, Path: path, Body: body}, answer)
}

func (c *Client) roundTrip(ctx context.Context, req Request, answer any, options ...larkcore.RequestOptionFunc) error {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(req.Timeout, callTimeout))
	defer cancel()
	call := req.Method + " " + req.Path
	resp, err := larkcore.Request(ctx, &larkcore.ApiReq{
		HttpMethod: req.Method, ApiPath: req.Path, Body: req.Body,
		PathParams: larkcore.PathParams{"id": req.ID}, QueryParams: larkcore.QueryParams(req.Query),
	}, c.sdk, options...)
	if err != nil {
		return fmt.Errorf("feishu: %s: %w", call, err)
	}
	if err := errorOf(call, resp); err != nil || answer == nil {
		return err
	}
	if err := json.Unmarshal(resp.RawBody, answer); err != nil {
		return fmt.Errorf("feishu: %s: unreadable answer: %w", call, err)
	}
	return nil
}

// JSON encodes without the six-byte escapes of < > and &, which count against size limits.
func JSON(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

type compactJSON struct{ larkcore.DefaultSerialization }

func (*compactJSON) Serialize(value any) ([]byte, error) { return JSON(value) }

// discardLogger drops the SDK's log: all that it would say also comes back as an error.
type discardLogger struct{}

func (discardLogger) Debug(context.Context, ...any) {}
func (discardLogger) Info(context.Context, ...any)  {}
func (discardLogger) Warn(context.Context, ...any)  {}
func (discardLogger) Error(context.Context, ...any) {}
