package evidence

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"daybook/adapters/feishu/openapi"
	"daybook/bot/vault"
	"daybook/bot/work"
	"daybook/store/retry"
)

// A grant is what the vault keeps for a person and a consent. One without tokens has expired.
type grant struct {
	ID      string    `json:"id"` // new each time the person connects
	Scopes  []string  `json:"scopes"`
	Access  string    `json:"access,omitempty"`
	Refresh string    `json:"refresh,omitempty"`
	Expires time.Time `json:"expires,omitzero"`
}

func (g grant) with(token openapi.UserToken, now time.Time) grant {
	const margin = 5 * time.Minute
	g.Access, g.Refresh, g.Expires = token.Access, token.Refresh, now.Add(time.Duration(token.Lasts)*time.Second-margin)
	return g
}

func (g grant) encode() (string, error) {
	encoded, err := json.Marshal(g)
	return string(encoded), err
}

// Start implements vault.DeviceFlow. It asks only for the sources whose scopes the app has.
func (t *Tenant) Start(ctx context.Context, consent work.Consent) (vault.Authorization, error) {
	granted, err := t.api.Scopes(ctx, openapi.AsUser)
	if err != nil {
		return vault.Authorization{}, err
	}
	var scopes []string
	for _, s := range t.sources {
		if s.needs == consent && len(s.missing(granted)) == 0 {
			scopes = append(scopes, s.scopes...)
		}
	}
	if len(scopes) == 0 {
		return vault.Authorization{}, vault.ErrNotOffered
	}
	device, err := t.api.StartDevice(ctx, append(scopes, offlineAccess))
	return vault.Authorization{
		URL: device.URL, Code: device.Code,
		Lasts: time.Duration(cmp.Or(device.Lasts, 240)) * time.Second, Interval: time.Duration(cmp.Or(device.Interval, 5)) * time.Second,
	}, err
}

// Poll implements vault.DeviceFlow. Anyone who has the page's address can agree, so it asks who did.
func (t *Tenant) Poll(ctx context.Context, who work.PersonID, code string) (string, error) {
	token, err := t.api.PollDevice(ctx, code)
	if err != nil {
		return "", vaultError(err)
	}
	user, err := call[struct {
		OpenID string `json:"open_id"`
	}](ctx, t.api, openapi.Request{Path: "authen/v1/user_info", UserToken: token.Access})
	if err != nil {
		return "", err
	}
	if user.OpenID != openID(who) {
		return "", vault.ErrOtherAccount
	}
	return grant{ID: rand.Text(), Scopes: strings.Fields(token.Scope)}.with(token, t.now()).encode()
}

// Renew implements vault.DeviceFlow. A refresh token lasts about a week, which is shorter than a holiday.
func (t *Tenant) Renew(ctx context.Context, who work.PersonID, consent work.Consent) error {
	a, err := t.account(ctx, who, consent)
	if a == nil {
		return err
	}
	return a.refreshIfExpired(ctx)
}

func vaultError(err error) error {
	refusal, _ := errors.AsType[openapi.OAuthError](err)
	// The codes say that a refresh token is another app's, unknown, expired, revoked or spent.
	if slices.Contains([]int{20024, 20026, 20037, 20064, 20073}, refusal.Code) {
		return vault.ErrExpired
	}
	switch refusal.Reason {
	case "authorization_pending":
		return vault.ErrPending
	case "slow_down":
		return vault.ErrSlowDown
	case "access_denied":
		return vault.ErrDenied
	case "expired_token", "invalid_grant":
		return vault.ErrExpired
	}
	return err
}

// An account is a grant in use by one query.
type account struct {
	grant
	tenant *Tenant
	who    work.PersonID
	name   vault.Name
	secret string // the grant as it is saved
}

// account is nil for someone who has not connected.
func (t *Tenant) account(ctx context.Context, who work.PersonID, consent work.Consent) (*account, error) {
	a := &account{tenant: t, who: who, name: vault.Grant(consent)}
	secret, err := t.vault.Get(ctx, who, a.name)
	if secret == "" {
		return nil, err
	}
	if err := a.load(secret); err != nil {
		return nil, err
	}
	return a, nil
}

func (a *account) load(secret string) error {
	a.secret, a.grant = secret, grant{}
	if json.Unmarshal([]byte(secret), &a.grant) != nil || a.Access == "" {
		return retry.Permanent(vault.ErrExpired)
	}
	return nil
}

func (a *account) refreshIfExpired(ctx context.Context) error {
	if a.tenant.now().Before(a.Expires) {
		return nil
	}
	return a.rotate(ctx)
}

func (a *account) rotate(ctx context.Context) error {
	secret, err := a.tenant.vault.Rotate(ctx, a.who, a.name, a.secret, func(ctx context.Context) (string, error) {
		token, err := a.tenant.api.RefreshUser(ctx, a.Refresh)
		if err != nil && !errors.Is(vaultError(err), vault.ErrExpired) {
			return "", err
		}
		return a.with(token, a.tenant.now()).encode()
	})
	if err != nil {
		return err
	}
	return a.load(secret)
}
