package openapi

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	larkcore "github.com/larksuite/oapi-sdk-go/v3/core"

	"daybook/store/retry"
)

// ErrCredentials means that Feishu does not accept the app's id or secret.
var ErrCredentials = errors.New("feishu refused the credentials")

type tenantToken struct {
	sync.Mutex
	value   string
	renewAt time.Time
}

// Authenticate checks the credentials with Feishu, even if a token is at hand.
func (c *Client) Authenticate(ctx context.Context) error {
	c.token.Lock()
	defer c.token.Unlock()
	return c.fetchToken(ctx)
}

// authorized makes the call, and once more with a new token if the tenant's has expired.
func (c *Client) authorized(ctx context.Context, req Request, answer any) error {
	if req.UserToken != "" {
		return c.roundTrip(ctx, req, answer, larkcore.WithUserAccessToken(req.UserToken))
	}
	for refused := ""; ; {
		token, err := c.tenantToken(ctx, refused)
		if err != nil {
			return err
		}
		err = c.roundTrip(ctx, req, answer, larkcore.WithTenantAccessToken(token))
		if refused != "" || CodeOf(err) != codeTenantToken {
			return err
		}
		refused = token
	}
}

func (c *Client) tenantToken(ctx context.Context, refused string) (string, error) {
	c.token.Lock()
	defer c.token.Unlock()
	if c.token.value == refused || time.Now().After(c.token.renewAt) {
		if err := c.fetchToken(ctx); err != nil {
			return "", err
		}
	}
	return c.token.value, nil
}

func (c *Client) fetchToken(ctx context.Context) error {
	var answer struct {
		Token  string `json:"tenant_access_token"`
		Expire time.Duration
	}
	credentials := map[string]string{"app_id": c.app.ID, "app_secret": c.app.Secret}
	err := c.PostCredentials(ctx, "/open-apis/auth/v3/tenant_access_token/internal", credentials, &answer)
	switch code := CodeOf(err); code {
	case 10003, 10005, 10014, 10015:
		// One code covers both mistakes; only its text tells them apart.
		setting := "feishu.app_id"
		if strings.Contains(strings.ToLower(err.Error()), "secret") {
			setting = "feishu.app_secret"
		}
		return retry.NeedsOperator(fmt.Errorf("%w: %s does not accept %s (code %d)", ErrCredentials, c.app.URL, setting, code))
	}
	if err != nil {
		return err
	}
	if answer.Token == "" {
		return fmt.Errorf("feishu: %s gave no token; check feishu.api_url", c.app.URL)
	}
	c.token.value, c.token.renewAt = answer.Token, time.Now().Add(answer.Expire*time.Second-5*time.Minute)
	return nil
}
