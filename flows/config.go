package flows

import (
	"daybook/bot/work"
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
