// Package terminal is the chat platform that needs no account. A Platform
// holds the conversations in memory, and a Chat shows one person's.
package terminal

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"sync"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/store/retry"
)

const name = "terminal"

// PersonID is the id of the person with that short name.
func PersonID(person string) work.PersonID { return work.PersonID(name + ":" + person) }

// ChannelID is the id of the channel with that short name.
func ChannelID(channel string) work.ChannelID { return work.ChannelID(name + ":" + channel) }

// Message is a card or file as it now stands.
type Message struct {
	ID      chat.MessageID
	Thread  chat.MessageID
	Card    chat.Card
	File    *chat.File
	Version int

	changed int // the platform's count of changes when this one last changed
	deleted bool
}

// Address names a conversation: a person's, or a channel's.
type Address struct {
	Person  work.PersonID
	Channel work.ChannelID
}

// Platform implements chat.Platform. It is safe for concurrent use.
type Platform struct {
	process string // keeps message ids apart from those of other processes

	mu            sync.Mutex
	handle        chat.Handler
	profiles      map[work.PersonID]chat.Profile
	members       map[work.ChannelID][]work.PersonID
	blocked       map[work.PersonID]bool
	conversations map[Address][]*Message
	messages      map[chat.MessageID]*Message
	sent          map[string]chat.MessageID
	changes       int
	next          chan struct{} // closed at the next change
}

// New returns a platform with nobody in it. Anyone can be written to without being added.
func New() *Platform {
	return &Platform{
		process:       rand.Text()[:12],
		profiles:      map[work.PersonID]chat.Profile{},
		members:       map[work.ChannelID][]work.PersonID{},
		blocked:       map[work.PersonID]bool{},
		conversations: map[Address][]*Message{},
		messages:      map[chat.MessageID]*Message{},
		sent:          map[string]chat.MessageID{},
		next:          make(chan struct{}),
	}
}

// Name is "terminal".
func (p *Platform) Name() string { return name }

// Fits is always true: a terminal scrolls.
func (p *Platform) Fits(chat.Card) bool { return true }

// Send adds a message to its conversation, once for each Key.
func (p *Platform) Send(_ context.Context, m chat.Outgoing) (chat.MessageID, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if id, ok := p.sent[m.Key]; ok && m.Key != "" {
		return id, nil
	}
	to := Address{Channel: m.Channel}
	_, reachable := p.members[m.Channel]
	if m.Channel == "" {
		to, reachable = Address{Person: m.Person}, !p.blocked[m.Person]
	}
	if !reachable {
		return "", retry.Permanent(chat.ErrUnreachable)
	}
	id := chat.MessageID(fmt.Sprintf("%s-%d", p.process, len(p.messages)+1))
	message := &Message{ID: id, Thread: m.Thread, Card: m.Card, File: m.File}
	p.conversations[to] = append(p.conversations[to], message)
	p.messages[id], p.sent[m.Key] = message, id
	p.touch(message)
	return id, nil
}

// Update replaces a message's card. A message of an earlier process gives chat.ErrTooOld.
func (p *Platform) Update(_ context.Context, id chat.MessageID, card chat.Card) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	message := p.messages[id]
	if message == nil || message.deleted {
		return retry.Permanent(chat.ErrTooOld)
	}
	message.Card = card
	p.touch(message)
	return nil
}

// Delete takes a message out of its conversation.
func (p *Platform) Delete(_ context.Context, id chat.MessageID) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if message := p.messages[id]; message != nil {
		message.deleted = true
		p.touch(message)
	}
	return nil
}

// Messages lists a conversation, oldest first.
func (p *Platform) Messages(at Address) []Message {
	p.mu.Lock()
	defer p.mu.Unlock()
	var shown []Message
	for _, message := range p.conversations[at] {
		if !message.deleted {
			shown = append(shown, *message)
		}
	}
	return shown
}

// byChange lists a person's messages with the one that changed last at the end.
func (p *Platform) byChange(person work.PersonID) []Message {
	messages := p.Messages(Address{Person: person})
	slices.SortFunc(messages, func(a, b Message) int { return a.changed - b.changed })
	return messages
}

// nextChange is closed when a message next changes, or the bot comes or goes.
func (p *Platform) nextChange() <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.next
}

func (p *Platform) touch(message *Message) {
	p.changes++
	message.Version, message.changed = message.Version+1, p.changes
	p.wake()
}

func (p *Platform) wake() {
	close(p.next)
	p.next = make(chan struct{})
}
