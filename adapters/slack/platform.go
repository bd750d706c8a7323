// Package slack is Daybook's chat.Platform for Slack, over Socket Mode or signed HTTP.
package slack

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

	sdk "github.com/slack-go/slack"

	"daybook/adapters/internal/lanes"
	"daybook/adapters/internal/ratelimit"
	"daybook/bot/chat"
	"daybook/store/retry"
)

// Config is the slack section of the configuration.
type Config struct {
	BotToken      string `yaml:"bot_token"`
	AppToken      string `yaml:"app_token"`      // switches on Socket Mode
	SigningSecret string `yaml:"signing_secret"` // switches on POST /slack/events
	APIURL        string `yaml:"api_url"`
	// Unpaced leaves rate limits to whatever answers at APIURL.
	Unpaced bool `yaml:"unpaced"`
	// Replicas, if set, says how many processes share the app's rate limits just now.
	Replicas func() int `yaml:"-"`
}

// Platform is one Slack workspace. It is also the http.Handler for POST /slack/events.
type Platform struct {
	config  Config
	log     *slog.Logger
	api     *sdk.Client
	limiter ratelimit.Limiter

	self    atomic.Pointer[sdk.AuthTestResponse]
	session atomic.Pointer[session] // set while Run takes events
	// Forms and homes are shown after the ack. Homes may wait for their rate limit; forms must not wait behind them.
	forms, homes *lanes.Queue
	people       profileCache
	dms          sync.Map // user id to the id of their DM with the bot
}

// A session is one call of Run.
type session struct {
	ctx    context.Context
	handle chat.Handler
}

// New checks the configuration. It does no I/O.
func New(config Config, log *slog.Logger) (*Platform, error) {
	config.BotToken = strings.TrimSpace(config.BotToken)
	config.AppToken = strings.TrimSpace(config.AppToken)
	config.SigningSecret = strings.TrimSpace(config.SigningSecret)
	config.APIURL = strings.TrimSuffix(cmp.Or(config.APIURL, sdk.APIURL), "/") + "/"
	switch {
	case config.BotToken == "":
		return nil, errors.New("slack.bot_token is missing: " + findBotToken)
	case strings.HasPrefix(config.BotToken, "xapp-"), strings.HasPrefix(config.BotToken, "xoxp-"):
		return nil, errors.New("slack.bot_token is not a bot token: " + findBotToken)
	case strings.HasPrefix(config.AppToken, "xox"):
		return nil, errors.New("slack.app_token is not an app-level token: " + findAppToken)
	case config.AppToken == "" && config.SigningSecret == "":
		return nil, errors.New("slack needs app_token (Socket Mode) or signing_secret (HTTP) to receive events: " + findAppToken)
	case !isWebURL(config.APIURL):
		return nil, errors.New("slack.api_url must be an http or https address, such as " + sdk.APIURL)
	}
	return &Platform{
		config: config,
		log:    cmp.Or(log, slog.New(slog.DiscardHandler)).With("platform", name),
		api:    newClient(config),
		forms:  lanes.New(64),
		homes:  lanes.New(16),
		people: newProfileCache(),
	}, nil
}

const (
	findBotToken = "copy the Bot User OAuth Token (xoxb-…) from the app's OAuth & Permissions page"
	findAppToken = "generate an app-level token (xapp-…) with the scope connections:write on the app's Basic Information page"
)

// Name implements chat.Platform.
func (p *Platform) Name() string { return name }

// Connect checks the tokens. If Slack refuses one, the error names it and is marked
// retry.NeedsOperator. Any other failure is transient.
func (p *Platform) Connect(ctx context.Context) error {
	if _, err := p.authenticate(ctx); err != nil || p.config.AppToken == "" {
		return err
	}
	_, err := p.socketURL(ctx)
	return err
}

// Run implements chat.Platform.
func (p *Platform) Run(ctx context.Context, handle chat.Handler) error {
	err := p.retryConnect(ctx, func() error {
		_, err := p.identity(ctx)
		return err
	})
	if err == nil {
		err = p.receive(ctx, handle)
	}
	if refused(err) {
		return err
	}
	return nil
}

func (p *Platform) receive(ctx context.Context, handle chat.Handler) error {
	defer p.Settle()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &session{ctx, handle}
	p.session.Store(s)
	defer p.session.Store(nil)
	if p.config.AppToken != "" {
		return p.runSocketMode(s, cancel)
	}
	<-ctx.Done()
	return nil
}

// Settle waits until the forms and homes of all acknowledged events have been shown.
func (p *Platform) Settle() {
	p.forms.Wait()
	p.homes.Wait()
}

// identity is the bot's own account, asked for once.
func (p *Platform) identity(ctx context.Context) (*sdk.AuthTestResponse, error) {
	if self := p.self.Load(); self != nil {
		return self, nil
	}
	return p.authenticate(ctx)
}

func (p *Platform) authenticate(ctx context.Context) (self *sdk.AuthTestResponse, err error) {
	err = p.call(ctx, "auth.test", func() (err error) {
		self, err = p.api.AuthTestContext(ctx)
		return err
	})
	if err != nil {
		return nil, nameCredential(err, "bot_token", findBotToken)
	}
	p.self.Store(self)
	return self, nil
}

// nameCredential adds to a refusal which setting is wrong, and how to fix it.
func nameCredential(err error, key, fix string) error {
	if refused(err) {
		return retry.NeedsOperator(fmt.Errorf("slack.%s was refused (%w): %s", key, err, fix))
	}
	return err
}

func refused(err error) bool { return retry.AdviceOf(err).Kind == retry.KindNeedsOperator }

func isWebURL(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != ""
}
