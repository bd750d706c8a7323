// Package fakefeishu is a strict stand-in for Feishu. It speaks the Open API, the
// long connection and the webhook, and shows tests what users would see.
package fakefeishu

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"daybook/adapters/feishu"
	"daybook/bot/work"
	"daybook/e2e/screen"
)

// The app and its tenant.
const (
	AppID             = "cli_test"
	AppSecret         = "test-app-secret"
	EncryptKey        = "test-encrypt-key"
	VerificationToken = "test-verification-token"
	BotID             = "ou_bot"
	tenantKey         = "tenant_test"
)

// Options shape the tenant. The zero value is a long connection with every scope of the import file.
type Options struct {
	// Now dates messages, and decides the uuid's hour, the day for recalls and the 14 days for updates.
	Now func() time.Time
	// Webhook sends events to the address given to SetWebhook.
	Webhook bool
	// RateLimits enforces the documented rates, by the real clock. Exceeding one is a fault.
	RateLimits bool
	// NoEmail leaves addresses out of profiles, as many tenants do.
	NoEmail bool
	// Zones puts time zones in profiles, which Feishu does not promise.
	Zones bool
	// Withheld scopes are not granted.
	Withheld []string
	// NoThreads makes groups refuse replies in threads.
	NoThreads bool
	// BareSubmits leaves the value out of a form's callback, as some clients do.
	BareSubmits bool
	// SplitFrames sends each event of the long connection in two frames.
	SplitFrames bool
}

// Workspace is one tenant with the app installed. It is safe for concurrent use.
type Workspace struct {
	// URL is the bot's api_url.
	URL string

	options    Options
	mux        *http.ServeMux
	client     *http.Client
	scopes     []string
	userScopes []string
	subscribed []string
	closed     chan struct{}

	mu       sync.Mutex
	serial   int
	users    map[string]*account      // by open id
	chats    map[string]*conversation // by chat id
	messages map[string]*message
	uuids    map[string]*message
	files    map[string]screen.File
	commands []string
	token    string
	billed   int
	calls    map[string]int
	windows  map[string][]time.Time
	disrupt  func(route string) Mishap
	faults   []string
	grants   grants
	minutes  []Minute

	sockets []*socket
	webhook string
	met     bool // a bot has been listening
	last    *event
}

var _ screen.Workspace = (*Workspace)(nil)

type account struct {
	screen.User
	blocked bool
	work    Work
}

// conversation is a group or a DM.
type conversation struct {
	id, name string
	direct   bool
	members  []string // open ids
	messages []*message
}

// New starts a server that stops with the test.
func New(t testing.TB, options Options) *Workspace {
	t.Helper()
	if options.Now == nil {
		options.Now = time.Now
	}
	w := &Workspace{
		options: options, mux: http.NewServeMux(), closed: make(chan struct{}),
		client: &http.Client{Timeout: ackDeadline, Transport: &http.Transport{MaxIdleConnsPerHost: 64}},
		users:  map[string]*account{}, chats: map[string]*conversation{}, messages: map[string]*message{},
		uuids: map[string]*message{}, files: map[string]screen.File{}, calls: map[string]int{}, windows: map[string][]time.Time{},
		grants: grants{access: map[string]*grant{}, refresh: map[string]*grant{}},
	}
	var imported struct {
		Scopes struct{ Tenant, User []string }
		Event  struct {
			Names []string `json:"add_events"`
		}
		Callback struct {
			Names []string `json:"add_callbacks"`
		}
	}
	for _, file := range []feishu.ImportFile{feishu.ScopesFile, feishu.EventsFile} {
		if err := json.Unmarshal(file.JSON(), &imported); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
	}
	w.scopes, w.subscribed = imported.Scopes.Tenant, slices.Concat(imported.Event.Names, imported.Callback.Names)
	w.userScopes = imported.Scopes.User
	w.addRoutes()
	w.addGrantRoutes()
	w.addWorkRoutes()
	server := httptest.NewServer(w.mux)
	w.URL = server.URL
	t.Cleanup(func() {
		close(w.closed)
		w.DropSockets()
		w.client.CloseIdleConnections()
		server.Close()
	})
	return w
}

// Config is what a bot needs to use this workspace.
func (w *Workspace) Config() feishu.Config {
	config := feishu.Config{AppID: AppID, AppSecret: AppSecret, APIURL: w.URL, Unpaced: !w.options.RateLimits}
	if w.options.Webhook {
		config.EncryptKey, config.VerificationToken = EncryptKey, VerificationToken
	}
	return config
}

func openID(handle string) string { return "ou_" + handle }

func groupID(name string) string { return "oc_" + name }

func directID(openID string) string { return "oc_dm_" + strings.TrimPrefix(openID, "ou_") }

// AddUser implements screen.Workspace. An outsider belongs to another tenant.
func (w *Workspace) AddUser(user screen.User) work.PersonID {
	id := openID(user.Handle)
	w.mu.Lock()
	known, existed := w.users[id]
	changed := existed && known.User != user
	if !existed {
		known = &account{}
		w.users[id], w.chats[directID(id)] = known, &conversation{id: directID(id), direct: true, members: []string{id}}
	}
	known.User = user
	profile, connected := w.contact(id), w.listening()
	w.mu.Unlock()
	if changed && connected {
		// Someone who passes out of the tenant has resigned from it.
		kind := map[bool]string{false: "contact.user.updated_v3", true: "contact.user.deleted_v3"}[user.Outsider]
		if err := w.Emit(kind, Object{"object": profile, "old_object": Object{}}); err != nil {
			w.locked(func() { w.fault("a profile change was not taken: %v", err) })
		}
	}
	return work.PersonID("feishu:" + id)
}

// AddChannel implements screen.Workspace.
func (w *Workspace) AddChannel(name string, members ...string) work.ChannelID {
	group := &conversation{id: groupID(name), name: name}
	for _, handle := range members {
		group.members = append(group.members, openID(handle))
	}
	w.locked(func() { w.chats[group.id] = group })
	return work.ChannelID("feishu:" + group.id)
}

// Join implements screen.Workspace.
func (w *Workspace) Join(channel, user string) error { return w.regroup(channel, user, true) }

// Leave implements screen.Workspace.
func (w *Workspace) Leave(channel, user string) error { return w.regroup(channel, user, false) }

func (w *Workspace) regroup(channel, user string, joins bool) error {
	id, kind := openID(user), "im.chat.member.user.deleted_v1"
	w.mu.Lock()
	group, met := w.chats[groupID(channel)], w.met
	if group == nil || w.users[id] == nil {
		w.mu.Unlock()
		return fmt.Errorf("no channel %q or no user %q", channel, user)
	}
	if group.members = slices.DeleteFunc(group.members, func(member string) bool { return member == id }); joins {
		group.members, kind = append(group.members, id), "im.chat.member.user.added_v1"
	}
	w.mu.Unlock()
	if !met {
		return nil
	}
	return w.Emit(kind, Object{"chat_id": group.id, "users": []Object{{"user_id": Object{"open_id": id}}}})
}

// Block implements screen.Workspace.
func (w *Workspace) Block(user string) { w.locked(func() { w.users[openID(user)].blocked = true }) }

// Messages implements screen.Workspace.
func (w *Workspace) Messages(userOrChannel string) (shown []screen.Message) {
	w.mu.Lock()
	defer w.mu.Unlock()
	chat := w.chats[directID(openID(userOrChannel))]
	if chat == nil {
		chat = w.chats[groupID(userOrChannel)]
	}
	if chat == nil {
		return nil
	}
	for _, m := range chat.messages {
		if m.sender == BotID && !m.deleted {
			shown = append(shown, screen.Message{
				ID: m.id, Thread: m.root, Version: m.version, File: m.file,
				Text: strings.Join(m.view.lines, "\n"), Links: slices.Clone(m.view.links), Buttons: slices.Clone(m.view.buttons),
			})
		}
	}
	return shown
}

// Faults implements screen.Workspace.
func (w *Workspace) Faults() (faults []string) {
	w.locked(func() { faults = slices.Clone(w.faults) })
	return faults
}

// Billed is the number of calls that count against the monthly quota.
func (w *Workspace) Billed() (n int) {
	w.locked(func() { n = w.billed })
	return n
}

// Calls is the number of requests to a route, such as SendRoute, whatever their outcome.
func (w *Workspace) Calls(route string) (n int) {
	w.locked(func() { n = w.calls[route] })
	return n
}

// Commands lists the slash commands that the app has registered.
func (w *Workspace) Commands() (names []string) {
	w.locked(func() { names = slices.Clone(w.commands) })
	return names
}

func (w *Workspace) locked(do func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	do()
}

// These two need the lock held.

func (w *Workspace) fault(format string, args ...any) {
	w.faults = append(w.faults, fmt.Sprintf(format, args...))
}

func (w *Workspace) newID(prefix string) string {
	w.serial++
	return prefix + strconv.Itoa(w.serial)
}

// Object is a JSON object. The fake shares no types with the adapter, so that neither can hide the other's mistake.
type Object = map[string]any

func encode(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func millis(t time.Time) string { return strconv.FormatInt(t.UnixMilli(), 10) }
