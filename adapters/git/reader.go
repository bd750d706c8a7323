package git

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"daybook/bot/workday"
)

// reader keeps what has been read of a repository on disk, and shares it among all who ask.
type reader struct {
	source   string
	cache    string // the folder for saved outlines, if any
	find     func() (folder, error)
	progress func(status string)

	flights singleflight.Group
	latest  atomic.Pointer[reading]

	building sync.Mutex // one span at a time, so that overlapping spans read each commit once
	commits  commitCache
}

// reading is the outcome of one look at the refs.
type reading struct {
	began    time.Time
	stamp    stamp
	snapshot *snapshot
	err      error
}

// current returns the repository as it is now.
func (r *reader) current(ctx context.Context) (*snapshot, error) {
	asked := time.Now()
	for {
		// A look that began before the question may have missed a commit made just before it.
		if last := r.latest.Load(); last != nil && (!last.began.Before(asked) || last.stamp.holds()) {
			return last.snapshot, last.err
		}
		if _, err := share(ctx, &r.flights, "refs", r.look); err != nil {
			return nil, err
		}
	}
}

func (r *reader) look(ctx context.Context) (*reading, error) {
	now := &reading{began: time.Now()}
	previous := &snapshot{}
	if last := r.latest.Load(); last != nil && last.err == nil {
		previous = last.snapshot
	}
	var f folder
	if f, now.err = r.find(); now.err == nil {
		before := takeStamp(f)
		if now.snapshot, now.err = previous.next(ctx, f, r.cache, r.progress); now.err == nil {
			now.stamp = before
		}
	}
	r.latest.Store(now)
	return now, nil
}

// pieces returns the work of a span. The result is shared and must not be changed.
func (r *reader) pieces(ctx context.Context, s *snapshot, span workday.Span) ([]piece, error) {
	w := s.window(span)
	if pieces, ok := s.spans.get(w); ok || w.from >= w.to {
		return pieces, nil
	}
	return share(ctx, &r.flights, fmt.Sprintf("%p %v", s, w), func(ctx context.Context) ([]piece, error) {
		r.building.Lock()
		defer r.building.Unlock()
		if pieces, ok := s.spans.get(w); ok {
			return pieces, nil
		}
		pieces, err := readSpan(ctx, s, s.byTime[w.from:w.to], &r.commits)
		if err != nil {
			return nil, err
		}
		for i := range pieces {
			pieces[i].Source = r.source
		}
		s.spans.put(w, pieces, len(pieces))
		return pieces, nil
	})
}
