// Package screen describes a chat platform as its users see it, so that one
// scenario runs on the terminal and on the Slack and Feishu fakes.
package screen

import "daybook/bot/work"

// Workspace is a platform with people in it. Users and channels go by short
// names such as "mei". Each act returns once the bot has acknowledged it.
type Workspace interface {
	// AddUser creates or changes a user, and tells a connected bot of a change.
	AddUser(User) work.PersonID
	// AddChannel creates a channel that the bot is in.
	AddChannel(name string, members ...string) work.ChannelID
	Join(channel, user string) error
	Leave(channel, user string) error
	// Block makes the bot's messages to user fail as they do for someone who left.
	Block(user string)

	// Say types text to the bot, as a slash command where the platform has them.
	Say(user, text string) (Ack, error)
	// Tap presses the first button with that label. The message may be an
	// older copy, as on a device that has not caught up, or someone else's.
	Tap(user string, message Message, label string) (Ack, error)
	// Submit sends a form with its fields' values as they now stand.
	Submit(user string, form Form) (Ack, error)
	// Redeliver sends the last event again, as after a lost acknowledgement.
	Redeliver() error

	// Messages lists what the bot's DM with a user, or a channel with its
	// threads, now shows from the bot, oldest first.
	Messages(userOrChannel string) []Message
	// Faults lists each rule of the platform that the bot has broken, and each ping it caused.
	Faults() []string
}

// User is an account.
type User struct {
	Handle   string
	Name     string
	Email    string
	Zone     string
	Outsider bool // a guest
}

// Ack is what an act showed at once, to that user only.
type Ack struct {
	Toast   string
	Form    *Form
	Invalid string // why a submitted form was refused
}

// Message is one message from the bot.
type Message struct {
	ID      string
	Thread  string // the id of the message that it answers
	Version int    // grows with every change
	Text    string // all that a reader sees but the buttons, unescaped, a paragraph or item a line
	Links   []string
	Buttons []Button
	File    *File
}

// Button is a button and what the platform sends for it.
type Button struct {
	Label   string
	Payload string
}

// File is an attachment.
type File struct {
	Name    string
	Content []byte
}

// Form is an open form.
type Form struct {
	Title  string
	Fields []Field
	State  string // what the platform needs to send it
}

// Field is one input. A choice's Value is the label of one of its Options.
type Field struct {
	Name    string
	Label   string
	Value   string
	Options []string
}
