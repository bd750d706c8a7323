package engine

import (
	"context"
	"time"

	"daybook/bot/vault"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/drafting"
	"daybook/prompts"
)

// Config is all that the flows depend on besides the bot.
type Config struct {
	Org     work.Org
	Sources work.Catalog
	Drafter drafting.Drafter
	// Model reads schedules and conversation. It may be nil.
	Model   prompts.Model
	Prompts prompts.Library
	Backups Backups
	// Connections are the sources that people turn on themselves.
	Connections Connections
	// Erasers take a person out of what the sources keep.
	Erasers []work.Eraser
}

// Connections are what people's own sources need. With no Vault only chat can be turned on.
type Connections struct {
	Vault       *vault.Vault
	DeviceFlows map[string]vault.DeviceFlow // by platform
	Calendars   CalendarReader
}

// CalendarReader reads the calendar at an address, and returns the working hours that it states, if any.
type CalendarReader interface {
	Hours(ctx context.Context, address string, now time.Time) (*workday.Hours, error)
}

// Backups says where scheduled backups go. With no Folder there are none.
type Backups struct {
	Folder string
	Every  time.Duration
	Keep   int
}
