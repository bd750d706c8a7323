// Package driver is how an adapter describes itself to the configuration, init, doctor and serve.
// An adapter exports a Platform or a Forge, and cmd/daybook/registry lists it.
package driver

import (
	"context"
	"log/slog"
	"time"

	"daybook/bot/chat"
	"daybook/bot/vault"
	"daybook/bot/work"
	"daybook/store"
)

// Platform describes a chat service.
type Platform struct {
	// Name is the key of its section in the configuration, and the prefix of its ids.
	Name string
	// NewConfig returns a pointer to an empty section, which is filled by its yaml tags.
	NewConfig func() PlatformConfig
	// ClickFix is what doctor advises when a test card's click does not arrive.
	ClickFix string
	Setup    Setup
}

// PlatformConfig is a platform's section of the configuration.
type PlatformConfig interface {
	// Open checks the settings. It does no I/O.
	Open(Env) (Client, error)
}

// Env is what a platform runs with.
type Env struct {
	Store store.Store // nil for init and doctor
	Now   func() time.Time
	Log   *slog.Logger
	// Replicas counts the processes that share the platform's rate limits. Nil means one.
	Replicas func() int
}

// Client is an opened platform. If it is also an http.Handler, it takes POST /NAME/events.
type Client interface {
	chat.Platform
	work.Checker
	// Connect checks the credentials. A refusal is marked with retry.NeedsOperator.
	Connect(ctx context.Context) error
	// Channels are those that the bot is in.
	Channels(ctx context.Context) ([]chat.Channel, error)
	CheckChannel(ctx context.Context, id work.ChannelID) work.Check
}

// WebhookConfig is a PlatformConfig that may choose to take events by HTTP.
type WebhookConfig interface {
	// NeedsListen gives the key that makes that choice, if one does, and what to say when listen is not set.
	NeedsListen() (key, problem string)
}

// MeteredConfig is the PlatformConfig of a service that bills by the call.
type MeteredConfig interface {
	// Usage is this month's calls, and how many are allowed.
	Usage(ctx context.Context, env Env) (used, limit int)
}

// SourceProvider is a Client whose service also holds people's calendars or documents.
type SourceProvider interface {
	// PersonalSources takes a nil vault if they will only be checked.
	PersonalSources(*vault.Vault) PersonalSources
}

// PersonalSources are sources that each person connects for themselves.
type PersonalSources interface {
	vault.DeviceFlow
	work.Checker
	Catalog() work.Catalog
}
