package chat

import (
	"time"

	"daybook/bot/work"
)

// Kind is what happened.
type Kind string

// The kinds of event.
const (
	// Message is Text addressed to the bot: a DM, a slash command ("/report cancel"),
	// a menu item as its command, or a group mention with the mention taken out.
	Message Kind = "said"
	// Click is a click on the button that carries Action.
	Click Kind = "tapped"
	// Submitted is a form's Action with its Values.
	Submitted Kind = "submitted"
	// Dismissed is a form that opened in place and was left; Action is the form's.
	Dismissed Kind = "dismissed"
	// OpenedHome asks for Reply.Home.
	OpenedHome Kind = "opened_home"
	// MembersChanged says that someone joined or left Channel. From may be empty.
	MembersChanged Kind = "members_changed"
	// ProfileChanged brings From's new Profile.
	ProfileChanged Kind = "profile_changed"
	// Posted is From's new, edited or deleted Post in Channel, not addressed to the bot.
	Posted Kind = "posted"
	// PlatformError brings a Problem that admins should hear of.
	PlatformError Kind = "troubled"
)

// Event is something that happened on a platform.
type Event struct {
	// ID is the same on every delivery of the event. It is empty only for
	// events that the platform never repeats, or that are harmless to repeat.
	ID   string
	Kind Kind
	From work.PersonID
	// At is when a message was written; zero means now.
	At time.Time
	// Channel is where it happened; empty in a DM.
	Channel work.ChannelID

	// Text is plain: it keeps its lines, and a link reads "label (url)".
	Text string
	// Attached reports an image, file or voice message that came with the text.
	Attached bool

	Action  Action
	Values  Values
	Message MessageID // the message that was clicked, or whose form was sent

	Profile Profile
	Post    Post
	Problem Problem

	// CanToast says that the acknowledgement can show Reply.Toast.
	CanToast bool
	// CanReplace says that the acknowledgement can replace Message with
	// Reply.Card, and that a form opens in its place.
	CanReplace bool
}

// Post is a message in a channel.
type Post struct {
	ID      string
	Thread  string // the id of the thread's first message
	Text    string
	URL     string
	Private bool // the channel is private
	Deleted bool
}

// Problem is a platform's own problem.
type Problem struct {
	Platform string
	// Used and Budget are this month's calls, when they near the budget.
	Used, Budget int
	// Reason describes anything else, such as a revoked token.
	Reason string
}

// Reply is what the acknowledgement shows. Forms and homes bypass delivery:
// the platform shows them at once and never retries.
type Reply struct {
	Toast string
	Card  *Card
	Form  *Form
	Home  *Card
	// Invalid refuses a submitted form, which stays open with what was typed.
	Invalid *FieldError
}

// FieldError says what is wrong with one field.
type FieldError struct {
	Field string
	Text  string
}
