package bot

import (
	"iter"
	"time"

	"daybook/bot/work"
	"daybook/store"
)

// placements holds where each channel message stands, by name. It outlasts the message's
// card, so that an old post can be amended or withdrawn without its text being kept twice.
var placements = store.Declare[Placement]("placements", store.Policy{
	Owner: store.Team, Keep: work.KeepReports, Age: store.AgeOf(func(p Placement) time.Time { return p.Changed }), Erase: store.Redacted,
})

// Placement is a channel message without its card.
type Placement struct {
	Channel work.ChannelID `json:"channel"`
	Parts   []part         `json:"parts,omitempty"`
	About   []string       `json:"about,omitempty"`
	Changed time.Time      `json:"changed"`
}

// Placements yields a key's channel messages by name.
func Placements(r store.Reader, key store.Key, names store.Range) iter.Seq2[string, Placement] {
	return placements.Scan(r, key, names)
}

// ChannelOf is the channel that a key's message is shown in, if any.
func ChannelOf(r store.Reader, key store.Key, name string) work.ChannelID {
	p, _ := placements.Get(r, key, name)
	return p.Channel
}

// message finds a message of the step's key. An old one comes without its card.
func (s *Step) message(name string) (messageState, bool) {
	if name == "" {
		return messageState{}, false
	}
	row, found := messages.Get(s, s.Key(), name)
	if found || !work.IsTeam(s.Key()) {
		return row, found
	}
	p, found := placements.Get(s, s.Key(), name)
	for i := range p.Parts {
		p.Parts[i].Key = string(p.Parts[i].ID) // a part that was sent needs a key only to be told apart
	}
	return messageState{Message: Message{Name: name, Channel: p.Channel, About: p.About}, Parts: p.Parts, Changed: p.Changed}, found
}

func (s *Step) putMessage(row messageState) {
	messages.Put(s, row.Name, row)
	switch {
	case row.Channel == "":
	case row.Removed:
		placements.Delete(s, row.Name)
	default:
		p := Placement{Channel: row.Channel, About: row.About, Changed: row.Changed.Truncate(day)}
		for _, sent := range row.Parts {
			if sent.ID != "" {
				p.Parts = append(p.Parts, part{ID: sent.ID, Digest: sent.Digest})
			}
		}
		placements.Put(s, row.Name, p)
	}
}

func (s *Step) deleteMessage(row messageState) {
	messages.Delete(s, row.Name)
	if row.Channel != "" {
		placements.Delete(s, row.Name)
	}
}

// idleSince is when a message was last changed, or zero while it waits for delivery.
func (row messageState) idleSince() time.Time {
	if row.Queued {
		return time.Time{}
	}
	return row.Changed
}
