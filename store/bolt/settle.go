package bolt

import (
	"context"
	"fmt"

	"daybook/store"
)

// Settle implements store.Store. A due job counts even if nobody works its
// queue yet; if ctx ends first, the error says what was still to do.
func (s *Store) Settle(ctx context.Context) error {
	for {
		moved := s.progress.Next()
		var pending string
		// Claims are made by the writer, so there the job index and the attempts agree.
		if err := s.change(func(t *tx) error {
			pending = s.pending(t)
			return nil
		}); err != nil {
			return err
		}
		s.wake.Send()
		if pending == "" {
			return nil
		}
		select {
		case <-moved:
		case <-s.open.Done():
			return ErrClosed
		case <-ctx.Done():
			return fmt.Errorf("%s: %w", pending, ctx.Err())
		}
	}
}

// pending describes some work that is due or running, or is empty.
func (s *Store) pending(t *tx) string {
	if n := s.live.count.Load(); n > 0 {
		return fmt.Sprintf("jobs still running: %d", n)
	}
	for queue := range t.queues(store.Queued) {
		for id, at := range t.jobIndex(store.Queued, store.Queue(queue)) {
			if at.After(s.now()) {
				break
			}
			return fmt.Sprintf("job %q is due in queue %q", id, queue)
		}
	}
	return ""
}

func (s *Store) jobsMoved() {
	s.wake.Send()
	s.progress.Send()
}
