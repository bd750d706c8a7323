// Package engine is what every subject shares: a person's view and transaction, their days,
// access checks, notices, the audit log, and the hooks by which subjects hear of each other.
package engine

import (
	"strings"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/flows/command"
)

// Engine holds what the subjects share. They add their commands, buttons and hooks to it before the bot starts.
type Engine struct {
	Config
	Hooks Hooks
	Bot   *bot.Bot
	// Roles applies the configuration to a person.
	Roles func(work.Person) work.Member

	commands []subcommand
	actions  map[string]func(*Tx, chat.Action)
}

// New makes an engine that no subject has joined yet.
func New(b *bot.Bot, config Config) *Engine {
	f := &Engine{Config: config, Bot: b, Roles: config.Org.Member, actions: map[string]func(*Tx, chat.Action){}}
	OnTx(f, NoticeTask, (*Tx).deliverNotice)
	return f
}

// A subcommand is a word after /report.
type subcommand struct {
	names []string // the English name, then its aliases
	run   func(t *Tx, args string)
}

// OnCommand registers `/report NAME ARGS`, given the name and its aliases.
func (e *Engine) OnCommand(names string, run func(t *Tx, args string)) {
	e.commands = append(e.commands, subcommand{strings.Fields(names), run})
}

// FindCommand returns the command that text starts with, and the rest of text.
func (e *Engine) FindCommand(text string) (run func(*Tx, string), args string, found bool) {
	for _, c := range e.commands {
		if args, ok := command.CutName(text, c.names); ok {
			return c.run, args, true
		}
	}
	return nil, "", false
}

// CommandNames lists every name and alias.
func (e *Engine) CommandNames() (names []string) {
	for _, c := range e.commands {
		names = append(names, c.names...)
	}
	return names
}

// OnAction registers what a button or form does.
func (e *Engine) OnAction(name string, act func(*Tx, chat.Action)) { e.actions[name] = act }

// Action returns what a button or form does, or nil.
func (e *Engine) Action(name string) func(*Tx, chat.Action) { return e.actions[name] }
