package bot

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"time"

	"daybook/bot/chat"
	"daybook/store"
)

// A seed settles the keys of a queued message's parts before any is sent, so
// that a bot restored from a backup looks for the keys that the old one used.
type seed struct {
	Seed string `json:"seed,omitempty"`
	// Since is when another bot may have begun sending it.
	Since time.Time `json:"since,omitzero"`
}

func newSeed() seed { return seed{Seed: rand.Text()} }

// after keeps the keys that follow a retired part from repeating earlier ones.
func (s *seed) after(retired part) { s.Seed = retired.Key }

func (row *messageState) newPart(card chat.Card) part {
	sum := sha256.Sum256([]byte(row.Seed + "/" + strconv.Itoa(len(row.Parts))))
	p := part{Key: hex.EncodeToString(sum[:13]), Tried: row.Since}
	if row.File != nil {
		p.Digest = digest(card) // a file never changes, whoever sent it
	}
	return p
}

// Restored readies the outboxes of a backup that was taken at a time. Each message is looked for on its
// platform, and sent only if it is not there. With holdPosts, nothing new is shown in a channel at all.
func (b *Bot) Restored(ctx context.Context, taken time.Time, holdPosts bool) error {
	return b.EachOwner(ctx, string(outbox), func(s *Step) {
		for _, name := range outbox.Scan(s, s.Key(), store.Range{}) {
			if row, found := s.message(name); found {
				row.Since = cmp.Or(row.Since, taken)
				row.Queued = row.Queued && (!holdPosts || row.Channel == "" || row.Removed)
				s.putMessage(row)
			}
		}
		deliverTask.Now(s, s.Key(), "", None{})
	})
}

// EachOwner runs a step of each key that has rows in a table.
func (b *Bot) EachOwner(ctx context.Context, table string, step func(*Step)) error {
	owners := map[store.Key]bool{}
	err := b.Store.View(ctx, func(r store.Reader) error {
		for row := range r.Scan(table, "", store.Range{}) {
			owners[row.Key] = true
		}
		return nil
	})
	for key := range owners {
		if err == nil {
			err = b.Update(ctx, key, step)
		}
	}
	return err
}
