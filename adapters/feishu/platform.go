// Package feishu is the chat platform for Feishu and Lark.
package feishu

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"daybook/adapters/feishu/cards"
	"daybook/adapters/feishu/openapi"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/store"
	"daybook/store/retry"
)

// Name prefixes the ids of Feishu's people and channels.
const Name = "feishu"

// Defaults of Config.
const (
	DefaultURL          = "https://open.feishu.cn"
	DefaultMonthlyCalls = 10_000
)

// Config is the feishu section of the configuration.
type Config struct {
	AppID     string `yaml:"app_id"`
	AppSecret string `yaml:"app_secret"`
	// With both of these, events come by webhook rather than the long connection.
	EncryptKey        string `yaml:"encrypt_key"`
	VerificationToken string `yaml:"verification_token"`

	APIURL       string `yaml:"api_url"`
	MonthlyCalls int    `yaml:"monthly_calls"`
	// Unpaced leaves rate limits to the server, for proxies and tests.
	Unpaced bool `yaml:"unpaced"`
}

// Webhook reports whether events come by HTTP.
func (c Config) Webhook() bool { return c.EncryptKey != "" || c.VerificationToken != "" }

func (c Config) validate() error {
	address, err := url.Parse(c.APIURL)
	switch {
	case c.AppID == "":
		return errors.New("feishu.app_id is empty: copy it from the app's Credentials page")
	case c.AppSecret == "":
		return errors.New("feishu.app_secret is empty: copy it from the app's Credentials page")
	case c.Webhook() && c.EncryptKey == "":
		return errors.New("feishu.encrypt_key is empty: the webhook needs it as well as verification_token")
	case c.Webhook() && c.VerificationToken == "":
		return errors.New("feishu.verification_token is empty: the webhook needs it as well as encrypt_key")
	case err != nil || address.Host == "" || address.User != nil || address.Scheme != "https" && address.Scheme != "http":
		return errors.New("feishu.api_url must be an address such as https://open.feishu.cn or https://open.larksuite.com")
	case c.MonthlyCalls < 0:
		return errors.New("feishu.monthly_calls must be a positive number")
	}
	return nil
}

// Platform implements chat.Platform, and http.Handler for the webhook.
type Platform struct {
	config Config
	api    *openapi.Client
	memory memory
	now    func() time.Time
	log    *slog.Logger

	handler   atomic.Pointer[chat.Handler] // set while Run runs
	botID     atomic.Pointer[string]       // set by Connect
	tenantKey atomic.Pointer[string]
	taps      tapGate
	errands   sync.WaitGroup // calls made after an acknowledgement
}

// New does no I/O. Without a store, calls are not counted and nothing is remembered.
func New(config Config, db store.Store, now func() time.Time, log *slog.Logger) (*Platform, error) {
	for _, setting := range []*string{&config.AppID, &config.AppSecret, &config.EncryptKey, &config.VerificationToken, &config.APIURL} {
		*setting = strings.TrimSpace(*setting)
	}
	config.APIURL = strings.TrimSuffix(strings.TrimRight(cmp.Or(config.APIURL, DefaultURL), "/"), "/open-apis")
	config.MonthlyCalls = cmp.Or(config.MonthlyCalls, DefaultMonthlyCalls)
	if err := config.validate(); err != nil {
		return nil, err
	}
	p := &Platform{config: config, memory: memory{db, log}, now: now, log: log}
	p.api = openapi.New(
		openapi.App{URL: config.APIURL, ID: config.AppID, Secret: config.AppSecret, Unpaced: config.Unpaced},
		&openapi.Budget{Calls: config.MonthlyCalls, Store: db, Now: now, Log: log, Warn: p.warnOfBudget},
	)
	return p, nil
}

// Name implements chat.Platform.
func (p *Platform) Name() string { return Name }

// Fits implements chat.Platform.
func (p *Platform) Fits(card chat.Card) bool { return cards.Fits(card) }

// API is the client that Feishu's evidence sources share, with its pacing and budget.
func (p *Platform) API() *openapi.Client { return p.api }

// Usage is this month's billable calls, and how many there may be.
func (p *Platform) Usage(ctx context.Context) (used, budget int) {
	return p.api.Budget.Used(ctx), p.config.MonthlyCalls
}

// Connect checks the credentials and that the app has a bot. An error that
// trying again cannot mend has the verdict retry.AskHelp.
func (p *Platform) Connect(ctx context.Context) error {
	if p.botID.Load() != nil {
		return nil
	}
	var info struct {
		Bot struct {
			OpenID string `json:"open_id"`
		}
	}
	if err := p.api.Do(ctx, openapi.Request{Path: "bot/v3/info"}, &info); err != nil {
		return err
	}
	if info.Bot.OpenID == "" {
		return retry.NeedsPerson(errors.New("feishu: the app has no bot; add the Bot capability and publish a version"))
	}
	p.botID.Store(&info.Bot.OpenID)
	return nil
}

// Run implements chat.Platform.
func (p *Platform) Run(ctx context.Context, handle chat.Handler) error {
	defer p.errands.Wait()
	defer p.handler.Store(nil)
	for failures := 0; ctx.Err() == nil; failures++ {
		began := time.Now()
		err := p.serve(ctx, handle)
		if errors.Is(err, openapi.ErrCredentials) {
			return err
		}
		if ctx.Err() != nil {
			break
		}
		if time.Since(began) > 5*time.Second && errors.Is(err, errDropped) {
			failures = 0
		}
		p.log.WarnContext(ctx, "feishu: reconnecting", "error", err)
		select {
		case <-time.After(reconnectDelay(failures, err)):
		case <-ctx.Done():
		}
	}
	return nil
}

// reconnectDelay is shorter than the 90 seconds that Feishu suggests, since a tap is lost while no one listens.
func reconnectDelay(failures int, err error) time.Duration {
	if errors.Is(err, errDropped) {
		return min(10*time.Millisecond<<min(failures, 10), 2*time.Second)
	}
	return min(retry.AdviceOf(err).Delay(failures+1), 30*time.Second)
}

func (p *Platform) serve(ctx context.Context, handle chat.Handler) error {
	if err := p.Connect(ctx); err != nil {
		return err
	}
	if p.handler.Load() == nil {
		p.registerCommands(ctx)
		p.handler.Store(&handle)
	}
	if p.config.Webhook() {
		<-ctx.Done()
		return nil
	}
	return p.listen(ctx, handle)
}

func (p *Platform) warnOfBudget(ctx context.Context, month string, used int) error {
	handle := p.handler.Load()
	if handle == nil {
		return errors.New("feishu: not running")
	}
	_, err := (*handle)(ctx, chat.Event{
		ID: qualified("budget:" + month), Kind: chat.Troubled,
		Trouble: chat.Trouble{Platform: Name, Used: used, Budget: p.config.MonthlyCalls},
	})
	return err
}

// qualified prefixes one of Feishu's ids with the platform's name.
func qualified(id string) string {
	if id == "" {
		return ""
	}
	return Name + ":" + id
}

func personID(openID string) work.PersonID { return work.PersonID(qualified(openID)) }

func channelID(chatID string) work.ChannelID { return work.ChannelID(qualified(chatID)) }

// native takes the platform's name off an id.
func native[ID ~string](id ID) string { return strings.TrimPrefix(string(id), Name+":") }

// message is a sent message and, unless it is in a DM, its group.
type message struct{ group, id string }

func (m message) ID() chat.MessageID {
	if m.group == "" {
		return chat.MessageID(m.id)
	}
	return chat.MessageID(fmt.Sprintf("%s/%s", m.group, m.id))
}

func parseMessage(id chat.MessageID) message {
	if group, rest, ok := strings.Cut(string(id), "/"); ok {
		return message{group, rest}
	}
	return message{id: string(id)}
}
