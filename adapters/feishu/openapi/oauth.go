package openapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// Actor is whom a scope lets the app act as.
type Actor string

// The actors.
const (
	AsApp  Actor = "tenant"
	AsUser Actor = "user"
)

// Console is the app's page in the developer console.
func (c *Client) Console() string { return c.app.URL + "/app/" + url.PathEscape(c.app.ID) }

// Scopes are those that the tenant has granted the app.
func (c *Client) Scopes(ctx context.Context, actor Actor) (map[string]bool, error) {
	answer, err := Call[struct {
		Scopes []struct {
			Name   string `json:"scope_name"`
			Type   Actor  `json:"scope_type"`
			Status int    `json:"grant_status"`
		}
	}](ctx, c, Request{Path: "application/v6/scopes"})
	granted := map[string]bool{}
	for _, s := range answer.Scopes {
		if s.Status == 1 && cmp.Or(s.Type, AsApp) == actor {
			granted[s.Name] = true
		}
	}
	return granted, err
}

// Device is the start of a device flow.
type Device struct {
	Code     string `json:"device_code"`
	URL      string `json:"verification_uri_complete"`
	Lasts    int    `json:"expires_in"` // seconds, as is Interval
	Interval int
}

// UserToken is what lets the app act as one user.
type UserToken struct {
	Access  string `json:"access_token"`
	Lasts   int    `json:"expires_in"`
	Refresh string `json:"refresh_token"`
	Scope   string
}

// OAuthError is the accounts host's refusal.
type OAuthError struct {
	Reason      string `json:"error"` // as in RFC 6749 and RFC 8628
	Description string `json:"error_description"`
	Code        int
}

func (e OAuthError) Error() string {
	return fmt.Sprintf("feishu: %s: %s (code %d)", e.Reason, e.Description, e.Code)
}

// StartDevice asks for a page where a user can grant the scopes.
func (c *Client) StartDevice(ctx context.Context, scopes []string) (device Device, err error) {
	form := url.Values{"client_id": {c.app.ID}, "scope": {strings.Join(scopes, " ")}}
	basic := &http.Request{Header: http.Header{}}
	basic.SetBasicAuth(c.app.ID, c.app.Secret)
	err = c.postForm(ctx, "/oauth/v1/device_authorization", basic.Header, form, &device)
	return device, err
}

// PollDevice asks once for the token of a device flow.
func (c *Client) PollDevice(ctx context.Context, code string) (UserToken, error) {
	return c.userToken(ctx, url.Values{"grant_type": {"urn:ietf:params:oauth:grant-type:device_code"}, "device_code": {code}})
}

// RefreshUser spends a refresh token.
func (c *Client) RefreshUser(ctx context.Context, refresh string) (UserToken, error) {
	return c.userToken(ctx, url.Values{"grant_type": {"refresh_token"}, "refresh_token": {refresh}})
}

func (c *Client) userToken(ctx context.Context, form url.Values) (token UserToken, err error) {
	form.Set("client_id", c.app.ID)
	form.Set("client_secret", c.app.Secret)
	err = c.postForm(ctx, "/oauth/v3/token", http.Header{}, form, &token)
	if err == nil && token.Access == "" {
		err = errors.New("feishu: the accounts host gave no token")
	}
	return token, err
}

// postForm bypasses the SDK, which sends no forms and has no device flow.
func (c *Client) postForm(ctx context.Context, path string, header http.Header, form url.Values, answer any) error {
	const longestAnswer = 1 << 20
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	accounts := strings.Replace(c.app.URL, "://open.", "://accounts.", 1)
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, accounts+path, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	req.Header = header
	req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	resp, err := c.sdk.HttpClient.Do(req)
	if err != nil {
		return fmt.Errorf("feishu: %w", err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, longestAnswer))
	var refusal OAuthError
	switch {
	case err != nil:
		return fmt.Errorf("feishu: %s: %w", path, err)
	case json.Unmarshal(body, &refusal) == nil && (refusal.Reason != "" || refusal.Code != 0):
		return refusal
	case resp.StatusCode != http.StatusOK || json.Unmarshal(body, answer) != nil:
		return fmt.Errorf("feishu: %s: unreadable answer (HTTP %d)", path, resp.StatusCode)
	}
	return nil
}
