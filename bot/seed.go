package bot

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"time"

	"daybook/bot/chat"
)

// A seed determines the keys of a queued message's parts before any is sent, so
// that a bot restored from a backup looks for the keys that the old one used.
type seed struct {
	Seed string `json:"seed,omitempty"`
	// Since is when another bot may have begun sending it.
	Since time.Time `json:"since,omitzero"`
}

func newSeed() seed { return seed{Seed: rand.Text()} }

// after reseeds from a retired part, so that new parts never reuse an earlier key.
func (s *seed) after(retired part) { s.Seed = retired.Key }

func (row *messageState) newPart(card chat.Card) part {
	sum := sha256.Sum256([]byte(row.Seed + "/" + strconv.Itoa(len(row.Parts))))
	p := part{Key: hex.EncodeToString(sum[:13]), Tried: row.Since}
	if row.File != nil {
		p.Digest = digest(card) // a file never changes, whoever sent it
	}
	return p
}
