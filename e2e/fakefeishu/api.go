package fakefeishu

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// Routes that tests count or disrupt.
const (
	TokenRoute     = "POST /open-apis/auth/v3/tenant_access_token/internal"
	BootstrapRoute = "POST /callback/ws/endpoint"
	SendRoute      = "POST /open-apis/im/v1/messages"
	ReplyRoute     = "POST /open-apis/im/v1/messages/{id}/reply"
	UpdateRoute    = "PATCH /open-apis/im/v1/messages/{id}"
	DeleteRoute    = "DELETE /open-apis/im/v1/messages/{id}"
	HistoryRoute   = "GET /open-apis/im/v1/messages"
	MembersRoute   = "GET /open-apis/im/v1/chats/{id}/members"
	CommandsRoute  = "POST /open-apis/application/v7/app_slash_commands"
)

// Route is one endpoint.
type Route struct {
	Pattern string // as for http.ServeMux
	Scope   string // a tenant scope that it needs
	Free    bool   // it does not count against the quota
	Open    bool   // it needs no tenant token; Serve checks any other
	Serve   func(Request) Answer
}

// Request is a call with its body read.
type Request struct {
	*http.Request
	Content []byte
}

// Answer is an endpoint's result. One with a Code is HTTP 400 unless it has a Status.
type Answer struct {
	Status, Code int
	Message      string
	Data         Object
	Beside       Object // fields that stand beside "data"
}

// Mishap is something that goes wrong with a call.
type Mishap int

// The mishaps.
const (
	None         Mishap = iota
	RateLimited         // HTTP 429, to be tried again in a second
	ChatLimited         // a chat's rate limit, which comes as HTTP 400
	ServerError         // HTTP 502, before anything is done
	QuotaSpent          // HTTP 429 that waiting does not mend
	TokenRevoked        // the tenant token stops working
	TimedOut            // the call succeeds, but the gateway answers 504
	Hung                // the call succeeds, and no answer comes while the caller waits
)

// Disrupt has choose decide the fate of each call from now on; nil ends it. Choose must be safe for concurrent use.
func (w *Workspace) Disrupt(choose func(route string) Mishap) {
	w.locked(func() { w.disrupt = choose })
}

// FailNext is Disrupt for the next call of one route.
func (w *Workspace) FailNext(route string, mishap Mishap) {
	var spent atomic.Bool
	w.Disrupt(func(called string) Mishap {
		if called == route && !spent.Swap(true) {
			return mishap
		}
		return None
	})
}

// Handle adds an endpoint, with the tokens, scopes, limits, billing and mishaps of all the others.
func (w *Workspace) Handle(route Route) {
	w.mux.HandleFunc(route.Pattern, func(out http.ResponseWriter, r *http.Request) {
		content, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(content))
		var choose func(string) Mishap
		w.locked(func() { choose = w.disrupt; w.calls[route.Pattern]++ })
		mishap := None
		if choose != nil {
			mishap = choose(route.Pattern)
		}
		var answer Answer
		if w.locked(func() { answer = w.admit(route, r, mishap) }); answer.Code == 0 {
			if answer = route.Serve(Request{r, content}); answer.Code == 0 && !route.Free {
				w.locked(func() { w.billed++ })
			}
		}
		switch mishap {
		case Hung:
			select {
			case <-r.Context().Done():
			case <-w.closed:
			}
			fallthrough
		case TimedOut:
			out.WriteHeader(http.StatusGatewayTimeout)
		case ServerError:
			http.Error(out, "<html>Bad Gateway</html>", http.StatusBadGateway)
		default:
			answer.write(out)
		}
	})
}

func (a Answer) write(out http.ResponseWriter) {
	body := Object{"code": a.Code, "msg": cmp.Or(a.Message, "success"), "data": a.Data}
	for key, value := range a.Beside {
		body[key] = value
	}
	out.Header().Set("Content-Type", "application/json; charset=utf-8")
	if a.Code == 99991400 {
		out.Header().Set("x-ogw-ratelimit-reset", "1")
	}
	if a.Code != 0 {
		out.WriteHeader(cmp.Or(a.Status, http.StatusBadRequest))
	}
	_, _ = io.WriteString(out, encode(body))
}

// admit is the gateway. An Answer without a code lets the call through.
func (w *Workspace) admit(route Route, r *http.Request, mishap Mishap) Answer {
	tooFast := Answer{Status: http.StatusTooManyRequests, Code: 99991400, Message: "request trigger frequency limit"}
	switch mishap {
	case RateLimited:
		return tooFast
	case ChatLimited:
		return chatLimited()
	case ServerError:
		return Answer{Code: -1}
	case QuotaSpent:
		return Answer{Status: http.StatusTooManyRequests, Code: 99991403, Message: "This month's API call quota has been exceeded"}
	case TokenRevoked:
		w.token = ""
	}
	switch {
	case !route.Open && (w.token == "" || r.Header.Get("Authorization") != "Bearer "+w.token):
		return Answer{Code: 99991663, Message: "Invalid access token for authorization"}
	case route.Scope != "" && !w.granted(route.Scope):
		if !slices.Contains(w.scopes, route.Scope) {
			w.fault("%s needs %s, which the import file lacks", route.Pattern, route.Scope)
		}
		return Answer{Code: 99991672, Message: "Access denied. One of the following scopes is required: [" + route.Scope + "]"}
	case w.exceeds(route.Pattern, 50, time.Second) || w.exceeds(route.Pattern, 1000, time.Minute):
		return tooFast
	}
	return Answer{}
}

func chatLimited() Answer {
	return Answer{Code: 230020, Message: "This operation triggers the frequency limit"}
}

func (w *Workspace) granted(scope string) bool {
	return slices.Contains(w.scopes, scope) && !slices.Contains(w.options.Withheld, scope)
}

func (w *Workspace) exceeds(subject string, calls int, per time.Duration) bool {
	if !w.options.RateLimits {
		return false
	}
	key := subject + "/" + per.String()
	w.windows[key] = slices.DeleteFunc(w.windows[key], func(t time.Time) bool { return time.Since(t) >= per })
	if len(w.windows[key]) >= calls {
		w.fault("more than %d calls in %v to %s", calls, per, subject)
		return true
	}
	w.windows[key] = append(w.windows[key], time.Now())
	return false
}

// refuse answers a call that a correct bot never makes.
func (w *Workspace) refuse(r Request, code int, why string) Answer {
	w.fault("%s: %s", r.Pattern, why)
	return Answer{Code: code, Message: why}
}

// Page answers with the part of items that page_size and page_token ask for, most at the most.
func Page[T any](r Request, items []T, most int, render func(T) Object) Answer {
	size, err := strconv.Atoi(cmp.Or(r.FormValue("page_size"), "20"))
	if err != nil || size < 1 || size > most {
		return Answer{Code: 99992402, Message: "field validation failed: page_size"}
	}
	from, _ := strconv.Atoi(r.FormValue("page_token"))
	to := min(from+size, len(items))
	page := []Object{}
	for _, item := range items[min(from, to):to] {
		page = append(page, render(item))
	}
	return Answer{Data: Object{"items": page, "has_more": to < len(items), "page_token": strconv.Itoa(to)}}
}

func (w *Workspace) addRoutes() {
	const send, read = "im:message:send_as_bot", "im:message:readonly"
	for _, route := range []Route{
		{Pattern: TokenRoute, Free: true, Open: true, Serve: w.issueToken},
		{Pattern: BootstrapRoute, Free: true, Open: true, Serve: w.bootstrap},
		{Pattern: SendRoute, Scope: send, Serve: w.send},
		{Pattern: ReplyRoute, Scope: send, Serve: w.send},
		{Pattern: UpdateRoute, Scope: send, Serve: w.update},
		{Pattern: DeleteRoute, Scope: send, Serve: w.recall},
		{Pattern: HistoryRoute, Scope: read, Serve: w.history},
		{Pattern: "GET /open-apis/im/v1/messages/{id}", Scope: read, Serve: w.getMessage},
		{Pattern: "POST /open-apis/im/v1/files", Scope: "im:resource", Serve: w.upload},
		{Pattern: "GET /open-apis/im/v1/chats", Scope: "im:chat:read", Serve: w.listGroups},
		{Pattern: MembersRoute, Scope: "im:chat.members:read", Serve: w.listMembers},
		{Pattern: MembersRoute + "/is_in_chat", Scope: "im:chat.members:read", Serve: w.isInGroup},
		{Pattern: "GET /open-apis/contact/v3/users/batch", Scope: "contact:contact.base:readonly", Free: true, Serve: w.listContacts},
		{Pattern: "GET /open-apis/tenant/v2/tenant/query", Scope: "tenant:tenant:readonly", Serve: describeTenant},
		{Pattern: "GET /open-apis/bot/v3/info", Serve: describeBot},
		{Pattern: "GET /open-apis/application/v6/scopes", Serve: w.listScopes},
		{Pattern: CommandsRoute, Scope: "application:app_slash_command:write", Serve: w.addCommand},
	} {
		w.handleLocked(route)
	}
	w.mux.HandleFunc("GET /ws", w.accept)
	w.mux.HandleFunc("/", func(out http.ResponseWriter, r *http.Request) {
		w.locked(func() { w.fault("no such endpoint: %s %s", r.Method, r.URL.Path) })
		http.NotFound(out, r)
	})
}

func (w *Workspace) handleLocked(route Route) {
	serve := route.Serve
	route.Serve = func(r Request) (answer Answer) {
		w.locked(func() { answer = serve(r) })
		return answer
	}
	w.Handle(route)
}

// decode reads a JSON body strictly.
func (r Request) decode(body any) bool {
	decoder := json.NewDecoder(bytes.NewReader(r.Content))
	decoder.DisallowUnknownFields()
	return strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") && decoder.Decode(body) == nil
}
