// Package engine is what every subject shares: a person's view and transaction, their days,
// access checks, notices, the audit log, and the hooks by which subjects hear of each other.
package engine

import (
	"sync"

	"daybook/bot"
	"daybook/bot/work"
	"daybook/store"
)

// Engine holds what the subjects share. They add their commands, buttons and hooks to it before the bot starts.
type Engine struct {
	Config
	Hooks Hooks
	Bot   *bot.Bot
	// Roles applies the configuration to a person.
	Roles func(work.Person) work.Member
	// OrgFingerprint changes whenever the teams, people or defaults of the configuration do.
	OrgFingerprint func() string
	// NoRoster says that no team's roster could bring an erased person back, so nothing need keep them out.
	NoRoster bool

	teams    directory
	commands []Command
	actions  map[string]Action
}

// New makes an engine that no subject has joined yet.
func New(b *bot.Bot, config Config) *Engine {
	e := &Engine{Config: config, Bot: b, teams: newDirectory(config.Org), actions: map[string]Action{}}
	e.Roles, e.OrgFingerprint = e.applyConfig, sync.OnceValue(func() string { return Fingerprint(e.Org) })
	OnTx(e, noticeTask, (*Tx).deliverNotice)
	e.registerAddresses()
	return e
}

// AdminsKey owns what concerns the whole installation.
const AdminsKey store.Key = "admins"
