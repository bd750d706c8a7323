// Package feishu is the chat platform for Feishu and Lark.
package feishu

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"daybook/adapters/feishu/cards"
	"daybook/adapters/feishu/openapi"
	"daybook/bot/chat"
	"daybook/store"
	"daybook/store/retry"
)

// Name prefixes the ids of Feishu's people and channels.
const Name = "feishu"

// Platform implements chat.Platform, and http.Handler for the webhook.
type Platform struct {
	config Config
	api    *openapi.Client
	memory memory
	now    func() time.Time
	log    *slog.Logger

	handler    atomic.Pointer[chat.Handler] // set while Run runs
	botID      atomic.Pointer[string]       // set by Connect
	tenantKey  atomic.Pointer[string]
	clicks     clickGate
	background sync.WaitGroup // calls made after an acknowledgement
}

// New does no I/O. Without a store, calls are not counted and nothing is remembered.
func New(config Config, db store.Store, now func() time.Time, log *slog.Logger) (*Platform, error) {
	config = config.tidied()
	if err := config.validate(); err != nil {
		return nil, err
	}
	p := &Platform{config: config, memory: memory{db, log}, now: now, log: log}
	p.api = openapi.New(
		openapi.App{URL: config.APIURL, ID: config.AppID, Secret: config.AppSecret, Unpaced: config.Unpaced, Replicas: config.Replicas},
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
// a retry cannot fix is marked retry.NeedsOperator.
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
		return retry.NeedsOperator(errors.New("feishu: the app has no bot; add the Bot capability and publish a version"))
	}
	p.botID.Store(&info.Bot.OpenID)
	return nil
}

// Run implements chat.Platform.
func (p *Platform) Run(ctx context.Context, handle chat.Handler) error {
	defer p.background.Wait()
	defer p.handler.Store(nil)
	for wait := new(backoff); ctx.Err() == nil; {
		began := time.Now()
		err := p.serve(ctx, handle)
		if errors.Is(err, openapi.ErrCredentials) {
			return err
		}
		if ctx.Err() != nil {
			break
		}
		p.log.WarnContext(ctx, "feishu: reconnecting", "error", err)
		retry.Sleep(ctx, wait.after(err, time.Since(began)))
	}
	return nil
}

// backoff waits less than the 90 seconds that Feishu suggests, since a click is lost while no one listens.
type backoff struct{ drops, failures int }

func (b *backoff) after(err error, lasted time.Duration) time.Duration {
	if !errors.Is(err, errDropped) {
		b.failures++
		return min(retry.AdviceOf(err).Delay(b.failures), 30*time.Second)
	}
	b.drops++
	b.failures = 0
	if lasted > 5*time.Second {
		b.drops = 0
	}
	return 10 * time.Millisecond << min(b.drops, 7)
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
		ID: qualified("budget:" + month), Kind: chat.PlatformError,
		Problem: chat.Problem{Platform: Name, Used: used, Budget: p.config.MonthlyCalls},
	})
	return err
}
