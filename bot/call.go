package bot

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"time"

	"daybook/bot/chat"
)

type verb string

const (
	send   verb = "send"
	update verb = "update"
	remove verb = "delete"
)

// A call is one request to a platform that brings a message nearer to what is wanted.
type call struct {
	verb       verb
	name       string // of the message
	once       bool
	bestEffort bool
	part       part      // as it stood before the call
	began      time.Time // of the part's first send
	outgoing   chat.Outgoing
	platform   chat.Platform
}

// nextCall returns the next call that the parts need in order to show the wanted cards, if any.
func (row *messageState) nextCall(wanted []chat.Card) (call, bool) {
	if len(row.Parts) > len(wanted) {
		row.Retired, row.Parts = append(row.Retired, row.Parts[len(wanted):]...), row.Parts[:len(wanted)]
	}
	if len(row.Retired) > 0 {
		old := row.Retired[0]
		row.after(old)
		if old.ID == "" {
			// It may or may not have arrived. Sending its key again finds out, and shows no content.
			return call{verb: send, part: old, outgoing: chat.Outgoing{Card: chat.Text("…")}}, true
		}
		return call{verb: remove, part: old}, true
	}
	for i, card := range wanted {
		if i == len(row.Parts) {
			row.Parts = append(row.Parts, row.newPart(card))
		}
		switch p := row.Parts[i]; {
		case p.ID == "":
			return call{verb: send, part: p, outgoing: chat.Outgoing{Card: card, File: row.File}}, true
		case p.Digest != digest(card):
			return call{verb: update, part: p, outgoing: chat.Outgoing{Card: card}}, true
		}
	}
	return call{}, false
}

// begin records that a call is about to be made, since it may take effect even if we never get its answer.
func (row *messageState) begin(c call) {
	p := row.part(c.part.Key)
	switch {
	case c.verb == update:
		p.Digest = ""
	case c.verb == send && p.Tried.IsZero():
		p.Tried, p.Digest = time.Now(), digest(c.outgoing.Card)
	case c.verb == send && p.Digest != digest(c.outgoing.Card):
		p.Digest = "" // either attempt may be the one that arrives
	}
}

// succeed records a call's effect.
func (row *messageState) succeed(c call, id chat.MessageID, now time.Time) {
	p := row.part(c.part.Key)
	switch {
	case c.verb == remove:
		row.drop(c.part.Key)
	case c.verb == update && !row.FormOpen:
		p.Digest = digest(c.outgoing.Card)
	case c.verb == send:
		p.ID, p.Sent = id, now
	}
}

func (row *messageState) part(key string) *part {
	for _, parts := range [][]part{row.Parts, row.Retired} {
		if i := slices.IndexFunc(parts, func(p part) bool { return p.Key == key }); i >= 0 {
			return &parts[i]
		}
	}
	return &part{}
}

func (row *messageState) drop(key string) {
	is := func(p part) bool { return p.Key == key }
	row.Parts, row.Retired = slices.DeleteFunc(row.Parts, is), slices.DeleteFunc(row.Retired, is)
}

func (c call) do(ctx context.Context) (chat.MessageID, error) {
	switch c.verb {
	case send:
		c.outgoing.Key, c.outgoing.Tried = c.part.Key, c.part.Tried
		return c.platform.Send(ctx, c.outgoing)
	case update:
		return c.part.ID, c.platform.Update(ctx, c.part.ID, c.outgoing.Card)
	default:
		return c.part.ID, c.platform.Delete(ctx, c.part.ID)
	}
}

func digest(card chat.Card) string {
	card.Priority = chat.Essential
	encoded, _ := json.Marshal(card)
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:12])
}
