package bot

import (
	"cmp"
	"context"
	"time"

	"daybook/store"
)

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
