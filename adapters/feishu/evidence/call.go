package evidence

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"daybook/adapters/feishu/openapi"
	"daybook/bot/chat"
	"daybook/store/retry"
)

const (
	// maxWait outlasts a one-minute rate limit, as when a whole company's day ends at once.
	maxWait  = 70 * time.Second
	maxPages = 50
)

// call is optional work, which stops when the month's calls run short.
func call[T any](ctx context.Context, api *openapi.Client, req openapi.Request) (T, error) {
	req.Priority = chat.Optional
	for deadline := time.Now().Add(maxWait); ; {
		answer, err := openapi.Call[T](ctx, api, req)
		advice := retry.AdviceOf(err)
		if advice.Kind != retry.KindSnooze || time.Until(deadline) < advice.Wait {
			return answer, err
		}
		if !retry.Sleep(ctx, advice.Wait) {
			return answer, ctx.Err()
		}
	}
}

// callAs calls as the person, and once more with a new token if theirs is refused.
func callAs[T any](ctx context.Context, a *account, req openapi.Request) (answer T, err error) {
	for _, prepare := range []func(context.Context) error{a.refreshIfExpired, a.rotate} {
		err = prepare(ctx)
		if err != nil {
			break
		}
		req.UserToken = a.Access
		answer, err = call[T](ctx, a.tenant.api, req)
		if !errors.Is(err, openapi.ErrUserToken) {
			break
		}
	}
	return answer, err
}

type page[T any] struct {
	Items []T
	Hits  []T    `json:"res_units"` // the document search's name for items
	More  bool   `json:"has_more"`
	Token string `json:"page_token"`
}

// list reads every page. Endpoints differ on where a page's token goes, so request places it.
func list[T any](ctx context.Context, a *account, request func(token string) openapi.Request) (all []T, err error) {
	token := ""
	for range maxPages {
		got, err := callAs[page[T]](ctx, a, request(token))
		if err != nil {
			return all, err
		}
		all = append(append(all, got.Items...), got.Hits...)
		if !got.More || got.Token == token {
			return all, nil
		}
		token = got.Token
	}
	return all, retry.Permanent(fmt.Errorf("it has more than %d pages", maxPages))
}

func pageQuery(size, token string) url.Values {
	query := url.Values{"page_size": {size}}
	if token != "" {
		query.Set("page_token", token)
	}
	return query
}
