// Package faketerminal puts people into the terminal platform, so that team
// scenarios run through its real text rendering.
package faketerminal

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"daybook/adapters/terminal"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/e2e/screen"
)

// timeout is how long an act waits for the bot, so that a broken scenario fails rather than hangs.
const timeout = time.Minute

// Workspace implements screen.Workspace. It is safe for concurrent use.
type Workspace struct {
	platform *terminal.Platform

	mu       sync.Mutex
	channels map[string]bool
	last     chat.Event
	faults   []string
}

var _ screen.Workspace = (*Workspace)(nil)

// New returns an empty workspace.
func New() *Workspace {
	return &Workspace{platform: terminal.New(), channels: map[string]bool{}}
}

// Platform is what the bot runs on. It outlives a restart of the bot.
func (w *Workspace) Platform() *terminal.Platform { return w.platform }

// AddUser creates or changes a user.
func (w *Workspace) AddUser(user screen.User) work.PersonID {
	id := terminal.PersonID(user.Handle)
	w.platform.SetProfile(chat.Profile{ID: id, Name: user.Name, Email: user.Email, Zone: user.Zone, Outsider: user.Outsider})
	if err := w.announce(chat.Event{Kind: chat.ProfileChanged, From: id}); err != nil {
		w.fault("the profile of %s was not acknowledged: %v", user.Handle, err)
	}
	return id
}

// AddChannel creates a channel.
func (w *Workspace) AddChannel(name string, members ...string) work.ChannelID {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.channels[name] = true
	people := make([]work.PersonID, len(members))
	for i, member := range members {
		people[i] = terminal.PersonID(member)
	}
	w.platform.Join(terminal.ChannelID(name), people...)
	return terminal.ChannelID(name)
}

// Join adds a user to a channel.
func (w *Workspace) Join(channel, user string) error {
	w.platform.Join(terminal.ChannelID(channel), terminal.PersonID(user))
	return w.membersChanged(channel, user)
}

// Leave takes a user out of a channel.
func (w *Workspace) Leave(channel, user string) error {
	w.platform.Leave(terminal.ChannelID(channel), terminal.PersonID(user))
	return w.membersChanged(channel, user)
}

func (w *Workspace) membersChanged(channel, user string) error {
	return w.announce(chat.Event{Kind: chat.MembersChanged, From: terminal.PersonID(user), Channel: terminal.ChannelID(channel)})
}

// Block makes the bot's messages to a user fail.
func (w *Workspace) Block(user string) { w.platform.Block(terminal.PersonID(user)) }

// Say types text to the bot.
func (w *Workspace) Say(user, text string) (screen.Ack, error) {
	return w.act(chat.Event{Kind: chat.Message, From: terminal.PersonID(user), Text: text})
}

// Tap presses a message's first button with that label.
func (w *Workspace) Tap(user string, message screen.Message, label string) (screen.Ack, error) {
	i := slices.IndexFunc(message.Buttons, func(b screen.Button) bool { return b.Label == label })
	if i < 0 {
		return screen.Ack{}, fmt.Errorf("no button %q on the message %q", label, message.Text)
	}
	event, err := tapped(message.Buttons[i])
	if err != nil {
		return screen.Ack{}, err
	}
	event.From = terminal.PersonID(user)
	return w.act(event)
}

// Submit sends a form.
func (w *Workspace) Submit(user string, form screen.Form) (screen.Ack, error) {
	event, err := submitted(form)
	if err != nil {
		return screen.Ack{}, err
	}
	event.From = terminal.PersonID(user)
	return w.act(event)
}

// Redeliver sends the last event again.
func (w *Workspace) Redeliver() error {
	w.mu.Lock()
	last := w.last
	w.mu.Unlock()
	if last.ID == "" {
		return errors.New("no event has been sent yet")
	}
	_, err := w.deliver(last)
	return err
}

// Messages lists a channel's messages or, if there is no such channel, a user's.
func (w *Workspace) Messages(userOrChannel string) []screen.Message {
	w.mu.Lock()
	at := terminal.Address{Person: terminal.PersonID(userOrChannel)}
	if w.channels[userOrChannel] {
		at = terminal.Address{Channel: terminal.ChannelID(userOrChannel)}
	}
	w.mu.Unlock()
	var messages []screen.Message
	for _, message := range w.platform.Messages(at) {
		messages = append(messages, seen(message, at.Channel))
	}
	return messages
}

// Faults lists the acknowledgements that a terminal could not have shown.
func (w *Workspace) Faults() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.faults)
}

func (w *Workspace) fault(format string, args ...any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.faults = append(w.faults, fmt.Sprintf(format, args...))
}

// announce tells the bot of a change, unless it is not running.
func (w *Workspace) announce(event chat.Event) error {
	if !w.platform.Connected() {
		return nil
	}
	_, err := w.act(event)
	return err
}

func (w *Workspace) act(event chat.Event) (screen.Ack, error) {
	event.ID = rand.Text()
	w.mu.Lock()
	w.last = event
	w.mu.Unlock()
	return w.deliver(event)
}

func (w *Workspace) deliver(event chat.Event) (screen.Ack, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	reply, err := w.platform.Deliver(ctx, event)
	if reply.Card != nil {
		w.fault("the card %q came in an acknowledgement, which cannot replace a message", terminal.Text(*reply.Card))
	}
	return acknowledged(reply, event), err
}
