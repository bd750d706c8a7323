package slack

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	sdk "github.com/slack-go/slack"

	"daybook/store/retry"
)

const (
	callTimeout = 30 * time.Second
	// How long a call waits for the rate limit. A series of calls waits a whole
	// window, since giving up would throw away the pages it has read.
	singleCallWait = 2 * time.Second
	seriesWait     = 70 * time.Second
	pageSize       = 999 // the most that every listing method accepts
)

func newClient(config Config) *sdk.Client {
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 64,
		IdleConnTimeout:     time.Minute,
	}
	client := strictClient{&http.Client{Transport: transport, Timeout: callTimeout}, config}
	return sdk.New(config.BotToken,
		sdk.OptionAppLevelToken(config.AppToken), sdk.OptionAPIURL(config.APIURL), sdk.OptionHTTPClient(client))
}

// strictClient works around two faults of the SDK: it sends the token of a form
// in the body only, and it takes {"ok":false} without an error code for success.
type strictClient struct {
	client *http.Client
	config Config
}

func (c strictClient) Do(request *http.Request) (*http.Response, error) {
	method, isAPI := strings.CutPrefix(request.URL.String(), c.config.APIURL)
	if !isAPI || strings.Contains(method, "/") {
		return c.client.Do(request) // an upload
	}
	if request.Header.Get("Authorization") == "" {
		request.Header.Set("Authorization", "Bearer "+c.config.BotToken)
	}
	response, err := c.client.Do(request)
	if err != nil || response.StatusCode != http.StatusOK {
		return response, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	var outcome struct {
		OK    bool
		Error string
	}
	if json.Unmarshal(body, &outcome) != nil || !outcome.OK && outcome.Error == "" {
		return nil, errors.New("the answer is neither a success nor an error")
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

// A caller is call or callInSeries.
type caller func(ctx context.Context, method string, do func() error) error

// call makes one paced call. Its error carries retry advice.
func (p *Platform) call(ctx context.Context, method string, do func() error) error {
	return p.callWithin(ctx, singleCallWait, method, "", do)
}

// callInSeries makes one call of several, and retries it twice if it is rate-limited.
func (p *Platform) callInSeries(ctx context.Context, method string, do func() error) (err error) {
	for range 3 {
		err = p.callWithin(ctx, seriesWait, method, "", do)
		if advice := retry.AdviceOf(err); p.config.Unpaced || advice.Kind != retry.KindSnooze || advice.Wait > seriesWait {
			break
		}
	}
	return err
}

func (p *Platform) callWithin(ctx context.Context, timeout time.Duration, method, conversation string, do func() error) error {
	if err := p.pace(ctx, timeout, method, conversation); err != nil {
		return fmt.Errorf("slack %s: %w", method, err)
	}
	err := do()
	if err == nil {
		return nil
	}
	err = classify(fmt.Errorf("slack %s: %w", method, err))
	if advice := retry.AdviceOf(err); advice.Kind == retry.KindSnooze {
		p.limiter.Pause(method, advice.Wait)
	}
	return err
}

// pages calls read with each cursor until it returns none. A short page is not the end.
func pages(ctx context.Context, call caller, method string, read func(cursor string) (next string, err error)) error {
	for cursor := ""; ; {
		var next string
		err := call(ctx, method, func() (err error) {
			next, err = read(cursor)
			return err
		})
		if err != nil || next == "" {
			return err
		}
		cursor = next
	}
}

// retryConnect repeats try until it works, is refused, or ctx ends.
func (p *Platform) retryConnect(ctx context.Context, try func() error) error {
	for delay := 50 * time.Millisecond; ; delay = min(2*delay, 10*time.Second) {
		err := try()
		if err == nil || refused(err) || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		p.log.WarnContext(ctx, "cannot connect; trying again", "error", err)
		if !retry.Sleep(ctx, max(delay, retry.AdviceOf(err).Wait)) {
			return ctx.Err()
		}
	}
}
