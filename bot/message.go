package bot

import (
	"cmp"
	"crypto/rand"
	"slices"
	"time"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/store"
)

// Message is something that the step's key wants shown.
type Message struct {
	// Name lets later steps change the message. Without one it is sent and forgotten.
	Name string     `json:"name"`
	Card chat.Card  `json:"card"`
	File *chat.File `json:"file,omitempty"`
	// Channel is where it goes; by default, the DM of the person whose key it is.
	Channel work.ChannelID `json:"channel,omitempty"`
	// Thread names an earlier message to answer.
	Thread string `json:"thread,omitempty"`
	// Until is when it stops being worth sending, if ever.
	Until time.Time `json:"until,omitzero"`
	// Unasked marks a message that a schedule brings, rather than the person.
	Unasked bool `json:"-"`
	// InPlace means never to send it again: once it is too old to change, it stays as it is.
	InPlace bool `json:"in_place,omitempty"`
	// Formless says that none of its buttons opens a form, so its card is never needed to put back in a form's place.
	Formless bool `json:"formless,omitempty"`
	// Background lets the key's other messages go first.
	Background bool `json:"background,omitempty"`
	// About tags what it shows of other people, starting with their ids, so that it can be found when that changes.
	About []string `json:"about,omitempty"`
}

// A messageState holds what a message should show, and what its parts on the platform do show.
// Delivery makes calls until they match.
type messageState struct {
	Message
	seed
	Parts      []part    `json:"parts,omitempty"`
	Retired    []part    `json:"retired,omitempty"` // earlier copies, to delete
	Removed    bool      `json:"removed,omitempty"`
	Trimmed    bool      `json:"trimmed,omitempty"` // its card is no longer kept
	Once       bool      `json:"once,omitempty"`
	Queued     bool      `json:"queued,omitempty"`
	FormOpen   bool      `json:"form_open,omitempty"` // a form stands in its place
	FormOpened time.Time `json:"form_opened,omitzero"`
	Changed    time.Time `json:"changed"`
	// BestEffort says that its team had left its channel by the last attempt, so it is dropped if that
	// channel cannot be reached. Other messages wait for the bot to be invited back.
	BestEffort bool `json:"best_effort,omitempty"`
}

// A part is one platform message. A long card takes several.
type part struct {
	Key    string         `json:"key,omitempty"`
	ID     chat.MessageID `json:"id,omitempty"`
	Tried  time.Time      `json:"tried,omitzero"`
	Sent   time.Time      `json:"sent,omitzero"`
	Digest string         `json:"digest,omitempty"` // of what it shows; empty when unknown
}

var (
	// messages holds each recent message with its card, for as long as a private one can be changed in place.
	messages = store.Declare[messageState]("messages", store.Policy{
		Owner: store.Any, Keep: store.Days(30), Age: store.AgeOf(messageState.idleSince), Erase: store.Deleted,
	})
	// outbox numbers the messages that wait for delivery, which keeps their order.
	outbox = store.Declare[string]("outbox", store.Policy{Owner: store.Any, Keep: store.WhileNeeded, Erase: store.Deleted})
	// unreachable marks a person who left or blocked the bot.
	unreachable = store.Declare[time.Time]("unreachable", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})
)

// Send shows a message, changing in place any earlier one of its name.
func (s *Step) Send(m Message) { s.setMessage(m, false) }

// Repost shows a message where the person is looking: in place if they just
// tapped it, and else moved to the end of the conversation.
func (s *Step) Repost(m Message) { s.setMessage(m, s.Event.Action.Card != m.Name) }

// Refresh changes a message in place, if it was ever shown.
func (s *Step) Refresh(m Message) {
	if s.Has(m.Name) {
		s.Send(m)
	}
}

// Has reports whether a message of that name is shown or on its way.
func (s *Step) Has(name string) bool {
	row, found := s.message(name)
	return found && !row.Removed
}

// Remove deletes a message. Only m's name and delivery options are used.
func (s *Step) Remove(m Message) {
	if row, found := s.message(m.Name); found {
		m.Channel = row.Channel
		s.prioritise(row, &m)
		row.Message, row.Removed, row.FormOpen = m, true, false
		s.touch(row)
	}
}

// Unreachable reports whether a person has left or blocked the bot.
func Unreachable(r store.Reader, key store.Key) bool { return unreachable.Has(r, key, "") }

// markReachable makes a person reachable again, since they have just acted.
func (s *Step) markReachable() {
	if s.Event.Kind != chat.Posted && Unreachable(s, s.Key()) {
		unreachable.Delete(s, "")
	}
}

// deleteOldCopyWithin is the age up to which a reposted message's old copy is deleted. Feishu cannot recall an older one.
const deleteOldCopyWithin = 20 * time.Hour

// typingTime is how long an open form is assumed to be in use.
const typingTime = 2 * time.Hour

func (s *Step) setMessage(m Message, repost bool) {
	once := m.Name == ""
	m.Name = cmp.Or(m.Name, rand.Text()[:12])
	if m.Channel == "" {
		m.Card = m.Card.Owned(work.PersonID(s.Key()), m.Name)
	}
	for _, person := range s.about {
		m.About = append(m.About, string(person))
	}
	row, _ := s.message(m.Name)
	if row.Channel != m.Channel {
		row.retire()
	}
	// A scheduled message must not replace a form that the person may still be typing in.
	typing := row.FormOpen && m.Unasked && s.Now.Sub(row.FormOpened) < typingTime
	s.prioritise(row, &m)
	row.Message, row.Removed, row.Trimmed, row.Once = m, false, false, once && !m.Card.HasActions()
	// A copy that is still on its way will arrive at the end anyway.
	if repost && !typing && !slices.ContainsFunc(row.Parts, func(p part) bool { return p.ID == "" }) {
		row.Parts = slices.DeleteFunc(row.Parts, func(p part) bool { return s.Now.Sub(p.Sent) > deleteOldCopyWithin })
		row.retire()
	}
	s.touch(row)
}

func (row *messageState) retire() {
	row.Retired, row.Parts, row.FormOpen = append(row.Retired, row.Parts...), nil, false
}
