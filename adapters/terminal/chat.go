package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"daybook/bot/chat"
	"daybook/bot/work"
)

// ErrRefused marks the error of a Run that could not use all of its input.
var ErrRefused = errors.New("input refused")

// Labels are the front ends' own words, in the person's language.
type Labels struct {
	// Saved comes before a file's path: "Saved as".
	Saved string
	// Which comes before the buttons that a label could mean: "Which one?"
	Which string
	// FormHelp explains a form in line mode:
	// "2: TEXT changes line 2, -2 removes it, + TEXT adds a line, FIELD: TEXT fills that field."
	FormHelp string
	// Unclear comes before a line that a form cannot use: "Not understood:".
	Unclear string
	// Placeholder stands in the empty input: "Type a note, or /report".
	Placeholder string
	// Keys explains the input: "Tab picks a button · Enter sends · Ctrl-C quits".
	Keys string
	// FormKeys explains a form: "Tab moves on · Ctrl-S saves · Esc goes back".
	FormKeys string
}

// Chat is one person's conversation with the bot. Do not copy it once in use.
type Chat struct {
	Platform *Platform
	Person   work.PersonID
	In       io.Reader
	Out, Err io.Writer
	// Settle waits until the bot has finished what it was asked.
	Settle func(context.Context) error
	Labels Labels
	// Files is the folder that the bot's files are saved in.
	Files string

	shown map[chat.MessageID]int // the version of each message that was last shown

	// A label typed twice is a double click, even if its button has gone meanwhile.
	lastLine  string
	lastClick chat.Event

	mu       sync.Mutex
	progress string
	redraw   func() // set while the interactive front end runs
}

// Run holds the conversation until the person or the input ends it: as cards
// on a terminal, and otherwise in line mode.
func (c *Chat) Run(ctx context.Context) error {
	c.shown = map[chat.MessageID]int{}
	if isTerminal(c.In) && isTerminal(c.Out) && os.Getenv("TERM") != "dumb" {
		return c.runInteractive(ctx)
	}
	return c.runLines(ctx)
}

// Progress shows what a long job is doing; the empty text clears it. Any goroutine may call it.
func (c *Chat) Progress(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	text = oneLine(text)
	switch {
	case text == c.progress:
	case c.redraw != nil:
		c.redraw()
	case isTerminal(c.Err):
		fmt.Fprint(c.Err, "\r", ansi.EraseLineRight, ansi.ResetModeAutoWrap, text, ansi.SetModeAutoWrap)
	}
	c.progress = text
}

// interpret turns a typed line into a click on a button or else a message. Where
// it names several buttons, it returns the question to ask instead.
func (c *Chat) interpret(active Message, line string) (event chat.Event, question string) {
	found := matching(active.Card, line)
	switch {
	case len(found) > 1:
		question = c.Labels.Which
		for _, one := range found {
			question += " [" + one.name() + "]"
		}
		return event, question
	case len(found) == 1 && found[0].Action.Name == "":
		return event, webURL(found[0].URL)
	case len(found) == 1:
		c.lastLine, c.lastClick = normalizeLabel(line), c.click(active, found[0])
		return c.lastClick, ""
	case c.lastLine != "" && c.lastLine == normalizeLabel(line):
		return c.lastClick, ""
	}
	c.lastLine = ""
	return chat.Event{Kind: chat.Message, From: c.Person, Text: line}, ""
}

func (c *Chat) click(message Message, button choice) chat.Event {
	return chat.Event{Kind: chat.Click, From: c.Person, Message: message.ID, Action: button.Action}
}

func (c *Chat) submission(form chat.Form, from chat.MessageID, values chat.Values) chat.Event {
	return chat.Event{Kind: chat.Submitted, From: c.Person, Message: from, Action: form.Action, Values: values}
}

// markShown reports whether a message has changed since it was shown, and counts it as shown.
func (c *Chat) markShown(message Message) bool {
	last := c.shown[message.ID]
	c.shown[message.ID] = message.Version
	return message.Version != last
}

// saveFile saves a file, and says where.
func (c *Chat) saveFile(file *chat.File) (string, error) {
	path, err := save(c.Files, file)
	if err != nil {
		return "", fmt.Errorf("saving %q: %w", file.Name, err)
	}
	return strings.TrimSpace(c.Labels.Saved + " " + oneLine(path)), nil
}

func isCommand(line string) bool { return strings.HasPrefix(normalizeLabel(line), "/") }

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
