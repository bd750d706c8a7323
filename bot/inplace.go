package bot

import (
	"cmp"
	"slices"

	"daybook/bot/chat"
)

// answerInPlace puts the tapped card's new state into the acknowledgement,
// where the platform allows it. That is quicker than delivery and costs no call.
func (s *Step) answerInPlace() {
	event := s.Event
	if !event.CanReplace || event.Action.Owner == "" || s.reply.Invalid != nil || s.ignored {
		return
	}
	closingForm := event.Kind != chat.Click
	row, _ := s.message(event.Action.Card)
	at := slices.IndexFunc(row.Parts, func(p part) bool { return p.ID == event.Message })
	platform, err := s.bot.Platform(string(s.Key()))
	if at < 0 || row.Removed || row.Trimmed || err != nil {
		if closingForm && s.reply.Form == nil {
			s.reply.Card = new(chat.Text(cmp.Or(s.reply.Toast, "✓")))
		}
		return
	}
	row.FormOpen = s.reply.Form != nil
	if row.FormOpen {
		row.Parts[at].Digest, row.FormOpened = "", s.Now
		s.putMessage(row)
		return
	}
	parts := chat.Split(row.Card, platform.Fits)
	// An answer in place could cross with an update that is under way or about to be.
	if row.Queued || row.Card.Busy || len(parts) != len(row.Parts) {
		s.touch(row)
		return
	}
	s.reply.Card, row.Parts[at].Digest = &parts[at], digest(parts[at])
	s.touch(row)
	if _, more := row.nextCall(parts); !more {
		s.touched = slices.DeleteFunc(s.touched, func(name string) bool { return name == row.Name })
	}
}
