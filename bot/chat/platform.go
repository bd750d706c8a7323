// Package chat is the seam between Daybook and the places where people talk to it.
package chat

import (
	"context"
	"errors"
	"time"

	"daybook/bot/work"
)

// Platform is Slack, Feishu or the terminal. Its errors carry advice from package retry.
type Platform interface {
	// Name prefixes the ids of the platform's people and channels.
	Name() string
	// Run passes events to handle until ctx ends, reconnecting as needed. It
	// returns early only when the credentials are refused.
	Run(ctx context.Context, handle Handler) error
	// Fits reports whether a card can be shown as one message. It does no I/O.
	Fits(Card) bool
	// Send shows a message once, however often it is called with the same Key.
	Send(ctx context.Context, m Outgoing) (MessageID, error)
	Update(ctx context.Context, id MessageID, card Card) error
	// Delete removes a message. One that is already gone is no error.
	Delete(ctx context.Context, id MessageID) error
	// Members lists everyone in a channel.
	Members(ctx context.Context, channel work.ChannelID) ([]Profile, error)
}

// CopyLister is a Platform with no idempotency key, where a delayed call and its retry can both show a message.
type CopyLister interface {
	// Copies lists the messages sent with m's Key since m.Tried, oldest first.
	Copies(ctx context.Context, m Outgoing) ([]MessageID, error)
}

// Directory is a Platform that can look people up outside any channel.
type Directory interface {
	// Profiles leaves out those of whom the platform will say nothing.
	Profiles(ctx context.Context, ids []work.PersonID) ([]Profile, error)
}

// Handler stores an event and answers it. The platform acknowledges the event
// only after Handler returns nil.
type Handler func(context.Context, Event) (Reply, error)

// MessageID finds a sent message again. Only its platform may parse it.
type MessageID string

// Outgoing is a card or a file, for one person or one channel.
type Outgoing struct {
	Key     string // unique for ever, at most 40 ASCII characters
	Person  work.PersonID
	Channel work.ChannelID
	Thread  MessageID
	Card    Card
	File    *File
	// Tried is when an earlier attempt began whose outcome is unknown, by the
	// real clock. Send must then find that message rather than repeat it.
	Tried time.Time
}

// File is a document for a person to download.
type File struct {
	Name    string `json:"name"`
	Content []byte `json:"content"`
}

// Profile is what a platform knows of a user. It leaves out what it does not know.
type Profile struct {
	ID       work.PersonID `json:"id"`
	Name     string        `json:"name,omitempty"`
	Email    string        `json:"email,omitempty"`
	Zone     string        `json:"zone,omitempty"`
	Language work.Language `json:"language,omitempty"`
	// Outsider marks bots, guests, and deactivated and external users.
	Outsider bool `json:"outsider,omitempty"`
}

// Channel is a group that the bot is in.
type Channel struct {
	ID   work.ChannelID
	Name string
}

// Outcomes that delivery acts on.
var (
	// ErrUnreachable means that the person left or blocked the bot, or the channel is gone.
	ErrUnreachable = errors.New("the recipient cannot be reached")
	// ErrTooOld means that a message is gone or can no longer be changed.
	ErrTooOld = errors.New("the message can no longer be changed")
	// ErrShed means that the call budget has no room for a card of this priority.
	ErrShed = errors.New("the call budget is kept for more important messages")
)
