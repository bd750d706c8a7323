package fakefeishu

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// UserTokenRoute redeems device codes and refresh tokens.
const UserTokenRoute = "POST /oauth/v3/token"

const (
	deviceLife  = 10 * time.Minute
	accessLife  = 2 * time.Hour
	refreshLife = 7 * 24 * time.Hour
)

type grants struct {
	devices         []*device
	access, refresh map[string]*grant // by token
}

type grant struct {
	user   string // open id
	scopes []string
	issued time.Time
	spent  bool
}

type device struct {
	grant
	code, page string
	denied     bool
	polled     time.Time
}

// Agree opens the page of a device flow as a user, and agrees or declines.
func (w *Workspace) Agree(user, page string, agrees bool) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, d := range w.grants.devices {
		if d.page == page {
			d.user, d.denied = openID(user), !agrees
			return nil
		}
	}
	return fmt.Errorf("no such page: %q", page)
}

// Revoke is a user taking back all that they granted the app.
func (w *Workspace) Revoke(user string) {
	w.locked(func() {
		for _, g := range w.grants.access {
			if g.user == openID(user) {
				g.issued = time.Time{}
			}
		}
	})
}

func (w *Workspace) addGrantRoutes() {
	w.handleLocked(Route{Pattern: "POST /oauth/v1/device_authorization", Free: true, Open: true, Serve: w.startDevice})
	w.handleLocked(Route{Pattern: UserTokenRoute, Free: true, Open: true, Serve: w.issueUserToken})
	w.handleLocked(Route{Pattern: "GET /open-apis/authen/v1/user_info", Free: true, Open: true, Serve: w.asUser("", func(_ Request, user *account) Answer {
		return Answer{Data: Object{"open_id": openID(user.Handle), "name": user.Name}}
	})})
}

func oauthError(code int, reason string) Answer {
	return Answer{Code: code, Beside: Object{"error": reason, "error_description": strings.ReplaceAll(reason, "_", " ")}}
}

func (w *Workspace) startDevice(r Request) Answer {
	if id, secret, _ := r.BasicAuth(); id != AppID || secret != AppSecret || r.PostFormValue("client_id") != AppID {
		return oauthError(20002, "invalid_client")
	}
	d := &device{code: w.newID("device-code"), page: "https://accounts.example.com/verify?user_code=" + w.newID("")}
	d.scopes, d.issued = strings.Fields(r.PostFormValue("scope")), w.options.Now()
	for _, scope := range d.scopes {
		if !slices.Contains(w.userScopes, scope) || slices.Contains(w.options.Withheld, scope) {
			w.fault("the app asks a user for %s, which it does not have", scope)
			return oauthError(20068, "invalid_scope")
		}
	}
	w.grants.devices = append(w.grants.devices, d)
	return Answer{Beside: Object{"device_code": d.code, "verification_uri_complete": d.page, "expires_in": deviceLife.Seconds(), "interval": 5}}
}

func (w *Workspace) issueUserToken(r Request) Answer {
	if r.PostFormValue("client_id") != AppID || r.PostFormValue("client_secret") != AppSecret {
		return oauthError(20002, "invalid_client")
	}
	switch r.PostFormValue("grant_type") {
	case "urn:ietf:params:oauth:grant-type:device_code":
		return w.redeem(r.PostFormValue("device_code"))
	case "refresh_token":
		switch g := w.grants.refresh[r.PostFormValue("refresh_token")]; {
		case g == nil:
			return oauthError(20026, "invalid_grant")
		case g.spent:
			return oauthError(20073, "invalid_grant")
		case w.options.Now().Sub(g.issued) > refreshLife:
			return oauthError(20037, "invalid_grant")
		default:
			return w.spend(g)
		}
	}
	return oauthError(20036, "unsupported_grant_type")
}

func (w *Workspace) redeem(code string) Answer {
	now, i := w.options.Now(), slices.IndexFunc(w.grants.devices, func(d *device) bool { return d.code == code })
	if i < 0 || w.grants.devices[i].spent {
		return oauthError(20003, "invalid_grant")
	}
	d := w.grants.devices[i]
	hasty := now.Sub(d.polled) < 5*time.Second
	switch d.polled = now; {
	case now.Sub(d.issued) > deviceLife:
		return oauthError(20004, "expired_token")
	case hasty:
		return oauthError(20095, "slow_down")
	case d.user == "":
		return oauthError(20094, "authorization_pending")
	case d.denied:
		return oauthError(20096, "access_denied")
	}
	return w.spend(&d.grant)
}

func (w *Workspace) spend(old *grant) Answer {
	old.spent = true
	g, access := &grant{user: old.user, scopes: old.scopes, issued: w.options.Now()}, w.newID("u-access")
	answer := Object{"access_token": access, "expires_in": accessLife.Seconds(), "scope": strings.Join(g.scopes, " "), "token_type": "Bearer"}
	if w.grants.access[access] = g; slices.Contains(g.scopes, "offline_access") {
		refresh := w.newID("ur-refresh")
		w.grants.refresh[refresh], answer["refresh_token"] = g, refresh
	}
	return Answer{Beside: answer}
}

// asUser serves an endpoint that takes a user's token.
func (w *Workspace) asUser(scope string, serve func(Request, *account) Answer) func(Request) Answer {
	return func(r Request) Answer {
		switch g := w.grants.access[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]; {
		case g == nil:
			return w.refuse(r, 99991668, "Invalid access token for authorization")
		case w.options.Now().Sub(g.issued) > accessLife:
			return Answer{Code: 99991677, Message: "Authentication token expired"}
		case scope != "" && !slices.Contains(g.scopes, scope):
			return w.refuse(r, 99991679, "the user has not granted "+scope)
		default:
			return serve(r, w.users[g.user])
		}
	}
}
