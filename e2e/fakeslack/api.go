package fakeslack

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

type method struct {
	scope     string // others may depend on the channel
	perMinute int
	serve     func(url.Values) (object, error)
}

func (w *Workspace) api() map[string]method {
	return map[string]method{
		"auth.test":                    {"", 300, w.authTest},
		"apps.connections.open":        {"", 50, w.connectionsOpen},
		"chat.postMessage":             {"chat:write", 300, w.chatPostMessage},
		"chat.update":                  {"chat:write", 50, w.chatUpdate},
		"chat.delete":                  {"chat:write", 50, w.chatDelete},
		"conversations.history":        {"", 50, w.conversationsHistory},
		"conversations.replies":        {"", 50, w.conversationsReplies},
		"conversations.info":           {"", 50, w.conversationsInfo},
		"conversations.list":           {"channels:read", 20, w.conversationsList},
		"conversations.members":        {"", 100, w.conversationsMembers},
		"conversations.open":           {"im:write", 50, w.conversationsOpen},
		"files.getUploadURLExternal":   {"files:write", 100, w.filesGetUploadURL},
		"files.completeUploadExternal": {"files:write", 100, w.filesCompleteUpload},
		"files.delete":                 {"files:write", 50, w.filesDelete},
		"users.info":                   {"users:read", 100, w.usersInfo},
		"users.list":                   {"users:read", 20, w.usersList},
		"views.open":                   {"", 100, w.viewsOpen},
		"views.publish":                {"", 100, w.viewsPublish},
	}
}

// A refusal is an answer with "ok": false. With a reason, it is the bot's fault.
type refusal struct {
	code, reason, needed string
}

func (r refusal) Error() string { return r.code + ": " + r.reason }

func broken(code, format string, args ...any) error {
	return refusal{code: code, reason: fmt.Sprintf(format, args...)}
}

func (w *Workspace) granted(scope string) bool { return slices.Contains(w.app.OAuth.Scopes.Bot, scope) }

func (w *Workspace) need(scope string) error {
	if scope == "" || w.granted(scope) {
		return nil
	}
	return refusal{code: "missing_scope", reason: scope, needed: scope}
}

func (w *Workspace) serveAPI(rw http.ResponseWriter, r *http.Request) {
	name, args := r.PathValue("method"), arguments(r)
	token := cmp.Or(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), args.Get("token"))
	if w.options.Observe != nil {
		w.options.Observe(name, args)
	}
	fault := w.nextFault(name, args)
	var answer object
	if fault == (Fault{}) || fault.TakesEffect {
		answer = w.execute(name, token, args)
	}
	switch {
	case fault.Hang:
		select {
		case <-r.Context().Done():
		case <-w.closed:
		}
		fallthrough
	case fault.Cut:
		panic(http.ErrAbortHandler)
	case fault.Status != 0:
		if fault.RetryAfter > 0 {
			rw.Header().Set("Retry-After", strconv.Itoa(int((fault.RetryAfter+time.Second-1)/time.Second)))
		}
		rw.WriteHeader(fault.Status)
		answer = object{"ok": false}
	case fault.Error != "":
		answer = object{"ok": false, "error": fault.Error}
	}
	rw.Header().Set("Content-Type", "application/json")
	rw.Header().Set("X-OAuth-Scopes", strings.Join(w.app.OAuth.Scopes.Bot, ","))
	_ = json.NewEncoder(rw).Encode(answer)
}

func (w *Workspace) execute(name, token string, args url.Values) object {
	defer w.lock()()
	answer, err := w.authorized(name, token, args)
	if refused, ok := errors.AsType[refusal](err); ok {
		if refused.reason != "" {
			w.fault("%s: %v", name, refused)
		}
		return object{"ok": false, "error": refused.code, "needed": refused.needed}
	}
	answer["ok"] = true
	return answer
}

func (w *Workspace) authorized(name, token string, args url.Values) (object, error) {
	m, known := w.methods[name]
	switch {
	case !known:
		return nil, broken("unknown_method", "the fake does not serve it")
	case token == "":
		return nil, refusal{code: "not_authed"}
	case token != BotToken && token != AppToken:
		return nil, refusal{code: "invalid_auth"}
	case (token == AppToken) != (name == "apps.connections.open"):
		return nil, refusal{code: "not_allowed_token_type"}
	}
	if err := w.need(m.scope); err != nil {
		return nil, err
	}
	return m.serve(args)
}

// arguments reads a form or a JSON body alike.
func arguments(r *http.Request) url.Values {
	if !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") {
		_ = r.ParseForm()
		return r.Form
	}
	var fields map[string]json.RawMessage
	_ = json.NewDecoder(r.Body).Decode(&fields)
	args := url.Values{}
	for key, raw := range fields {
		text := string(raw)
		_ = json.Unmarshal(raw, &text) // only a string is unquoted
		args.Set(key, text)
	}
	return args
}

func (w *Workspace) authTest(url.Values) (object, error) {
	return object{"url": "https://slack.example.com/", "team": "Example", "team_id": teamID, "user": "daybook", "user_id": BotUser, "bot_id": botID}, nil
}
