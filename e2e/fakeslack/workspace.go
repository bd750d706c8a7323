// Package fakeslack is a strict Slack on loopback. It speaks the Web API, Socket
// Mode and signed HTTP, and shows what its users would see as a screen.Workspace.
package fakeslack

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"daybook/adapters/slack"
	"daybook/bot/work"
	"daybook/e2e/screen"
)

// The credentials that the workspace accepts, and the bot's own user.
const (
	BotToken      = "xoxb-fake"
	AppToken      = "xapp-fake"
	SigningSecret = "secret"
	BotUser       = "UDAYBOOK"

	botID  = "BDAYBOOK"
	teamID = "T0000001"
)

// Options change the workspace. The zero value is Socket Mode without rate limits.
type Options struct {
	// HTTP sends events as signed requests, to the address given to SetURL.
	HTTP bool
	// RateLimits refuses calls over the documented rates, and counts each as a fault.
	RateLimits bool
	// Without takes scopes away from those in the manifest.
	Without []string
	// PageSize caps listings below what the bot asks for.
	PageSize int
	// Now dates what users write. The bot's messages always go by the real clock.
	Now func() time.Time
	// FormWait is how long an act waits for a form or home unless SettleWith was
	// called. Zero means 300 ms; with less than zero, use AwaitForm.
	FormWait time.Duration
	// Timeout is how long an act waits for a bot to connect. Zero means 10 s.
	Timeout time.Duration
	// Observe sees every Web API call. Arguments that are not strings come as JSON.
	Observe func(method string, args url.Values)
}

// Workspace is one Slack workspace with the app installed. It is safe for concurrent use.
type Workspace struct {
	options  Options
	app      manifest
	methods  map[string]method
	server   *httptest.Server
	client   *http.Client
	closed   chan struct{}
	routines sync.WaitGroup

	mu       sync.Mutex
	serial   int
	losing   bool             // events are being lost
	users    map[string]*user // by handle and by id
	roster   []*user
	channels map[string]*channel // by name and by id
	uploads  map[string]*upload
	triggers map[string]*trigger
	modals   map[string]*view
	stamps   map[int64]bool
	faults   []string
	traffic  traffic
	link     link
}

var _ screen.Workspace = (*Workspace)(nil)

type manifest struct {
	Features struct {
		Commands []struct{ Command string } `yaml:"slash_commands"`
	}
	OAuth struct {
		Scopes struct{ Bot []string }
	} `yaml:"oauth_config"`
	Settings struct {
		Subscriptions struct {
			Events []string `yaml:"bot_events"`
		} `yaml:"event_subscriptions"`
	}
}

type user struct {
	screen.User
	id          string
	dm          *channel
	blocked     bool
	external    bool
	home        *view
	homeVersion int
	lastAct     *trigger
}

type channel struct {
	id, name string
	owner    *user // of a DM
	private  bool
	members  []*user
	messages []*message
}

// New starts a workspace that closes with the test.
func New(t testing.TB, options Options) *Workspace {
	options.FormWait = cmp.Or(options.FormWait, 300*time.Millisecond)
	options.Timeout = cmp.Or(options.Timeout, 10*time.Second)
	if options.Now == nil {
		options.Now = time.Now
	}
	w := &Workspace{
		options: options, closed: make(chan struct{}),
		client: &http.Client{Timeout: ackDeadline, Transport: &http.Transport{MaxIdleConnsPerHost: 128}},
		users:  map[string]*user{}, channels: map[string]*channel{}, uploads: map[string]*upload{},
		triggers: map[string]*trigger{}, modals: map[string]*view{}, stamps: map[int64]bool{},
		traffic: traffic{calls: map[string]int{}, recent: map[string][]time.Time{}, queued: map[string][]Fault{}},
		link:    link{tickets: map[string]bool{}},
	}
	if err := yaml.Unmarshal([]byte(slack.Manifest()), &w.app); err != nil {
		t.Fatalf("the manifest: %v", err)
	}
	w.app.OAuth.Scopes.Bot = slices.DeleteFunc(w.app.OAuth.Scopes.Bot, func(scope string) bool { return slices.Contains(options.Without, scope) })
	w.methods = w.api()
	w.user(BotUser).Name = "Daybook"

	mux := http.NewServeMux()
	mux.HandleFunc("/api/{method}", w.serveAPI)
	mux.HandleFunc("POST /upload/{file}", w.serveUpload)
	mux.HandleFunc("GET /socket", w.serveSocket)
	w.server = httptest.NewServer(mux)
	t.Cleanup(func() {
		close(w.closed)
		w.server.Close()
		w.DropSockets()
		w.routines.Wait()
		w.client.CloseIdleConnections()
	})
	return w
}

// APIURL is the value for slack.api_url.
func (w *Workspace) APIURL() string { return w.server.URL + "/api/" }

// Config connects an adapter to this workspace.
func (w *Workspace) Config() slack.Config {
	config := slack.Config{BotToken: BotToken, AppToken: AppToken, APIURL: w.APIURL(), Unpaced: !w.options.RateLimits}
	if w.options.HTTP {
		config.AppToken, config.SigningSecret = "", SigningSecret
	}
	return config
}

// Faults implements screen.Workspace.
func (w *Workspace) Faults() []string {
	defer w.lock()()
	return slices.Clone(w.faults)
}

// Calls counts the Web API calls so far, by method.
func (w *Workspace) Calls() map[string]int {
	defer w.lock()()
	return maps.Clone(w.traffic.calls)
}

// Messages implements screen.Workspace.
func (w *Workspace) Messages(userOrChannel string) (shown []screen.Message) {
	defer w.lock()()
	c := w.channels[userOrChannel]
	if u := w.users[userOrChannel]; u != nil {
		c = u.dm
	}
	if c == nil {
		return nil
	}
	for _, m := range c.messages {
		if m.User == BotUser {
			shown = append(shown, m.shown)
		}
	}
	return shown
}

// user finds an account, or makes it. A handle such as U0000000 is its own id.
func (w *Workspace) user(handle string) *user {
	if u := w.users[handle]; u != nil {
		return u
	}
	u := &user{User: screen.User{Handle: handle}, id: w.idFor("U", handle)}
	u.dm = &channel{id: "D" + u.id[1:], owner: u}
	w.users[handle], w.users[u.id], w.channels[u.dm.id] = u, u, u.dm
	w.roster = append(w.roster, u)
	return u
}

func (w *Workspace) idFor(kind, name string) string {
	if len(name) >= 8 && strings.HasPrefix(name, kind) && name == strings.ToUpper(name) {
		return name
	}
	return w.newID(kind)
}

func (w *Workspace) newID(kind string) string {
	w.serial++
	return fmt.Sprintf("%s0F%08d", kind, w.serial)
}

func (w *Workspace) lock() (unlock func()) {
	w.mu.Lock()
	return w.mu.Unlock
}

func (w *Workspace) fault(format string, args ...any) {
	w.faults = append(w.faults, fmt.Sprintf(format, args...))
}

// object is JSON on its way to the bot.
type object = map[string]any

func (u *user) personID() work.PersonID { return work.PersonID("slack:" + u.id) }
