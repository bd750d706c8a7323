package engine

import (
	"strings"

	"daybook/bot/chat"
	"daybook/flows/command"
)

// Command is a subcommand of /report.
type Command struct {
	names []string // the English name, then its aliases
	Run   func(t *Tx, args string)
	// Open lets someone in no team use it, so that they can always reach their own data.
	Open bool
}

// Action is what a button or a form does.
type Action struct {
	Run  func(*Tx, chat.Action)
	Open bool
}

// OnCommand registers `/report NAME ARGS`, given the name and its aliases.
func (e *Engine) OnCommand(names string, run func(t *Tx, args string)) {
	e.commands = append(e.commands, Command{strings.Fields(names), run, false})
}

// OnOpenCommand registers a command that needs no team.
func (e *Engine) OnOpenCommand(names string, run func(t *Tx, args string)) {
	e.commands = append(e.commands, Command{strings.Fields(names), run, true})
}

// FindCommand returns the command that text starts with, and the rest of text.
func (e *Engine) FindCommand(text string) (_ Command, args string, found bool) {
	for _, c := range e.commands {
		if args, ok := command.CutName(text, c.names); ok {
			return c, args, true
		}
	}
	return Command{}, "", false
}

// CommandNames lists every name and alias.
func (e *Engine) CommandNames() (names []string) {
	for _, c := range e.commands {
		names = append(names, c.names...)
	}
	return names
}

// OnAction registers what a button or a form does.
func (e *Engine) OnAction(name string, run func(*Tx, chat.Action)) {
	e.actions[name] = Action{run, false}
}

// OnOpenAction registers an action that needs no team.
func (e *Engine) OnOpenAction(name string, run func(*Tx, chat.Action)) {
	e.actions[name] = Action{run, true}
}

// Action returns the action of that name. Its Run is nil if there is none.
func (e *Engine) Action(name string) Action { return e.actions[name] }
