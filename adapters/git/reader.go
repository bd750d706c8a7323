package git

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"daybook/bot/workday"
)

// reader keeps what has been read of a repository on disk, and shares it among all who ask.
type reader struct {
	source   string
	cache    string // the folder for saved graphs, if any
	diffs    bool
	find     func() (folder, error)
	progress func(status string)

	flights singleflight.Group
	latest  atomic.Pointer[refresh]
	asking  atomic.Int32 // queries under way

	building sync.Mutex // one span at a time, so that overlapping spans read each commit once
	commits  commitCache
}

// refresh is the outcome of reading the refs once.
type refresh struct {
	began    time.Time
	stamp    stamp
	snapshot *snapshot
	err      error
}

// current returns the repository as it is now.
func (r *reader) current(ctx context.Context) (*snapshot, error) {
	asked := time.Now()
	for {
		// A refresh that began before this call may have missed a new commit.
		if last := r.latest.Load(); last != nil && (!last.began.Before(asked) || last.stamp.unchanged()) {
			return last.snapshot, last.err
		}
		if _, err := share(ctx, &r.flights, "refs", r.refresh); err != nil {
			return nil, err
		}
	}
}

func (r *reader) refresh(ctx context.Context) (*refresh, error) {
	now := &refresh{began: time.Now()}
	previous := &snapshot{}
	if last := r.latest.Load(); last != nil && last.err == nil {
		previous = last.snapshot
	}
	var f folder
	f, now.err = r.find()
	if now.err == nil {
		before := takeStamp(f)
		now.snapshot, now.err = previous.next(ctx, f, r.cache, r.progress)
		if now.err == nil {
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

// maxReadAhead bounds the commits whose sizes are read before anyone asks for them.
const maxReadAhead = 1000

// addDiffstats fills in the paths, sizes and diffs of the pieces chosen from a span, which the caller owns.
func (r *reader) addDiffstats(ctx context.Context, f folder, chosen, span []piece) error {
	stats, missing := r.cachedDiffstats(chosen)
	if len(missing) > 0 {
		read, err := share(ctx, &r.flights, strings.Join(missing, " "), func(ctx context.Context) (map[string]diffstat, error) {
			return r.readDiffstats(ctx, f, missing, span), nil
		})
		if err != nil {
			return err
		}
		maps.Copy(stats, read)
	}
	for i := range chosen {
		p, stat := &chosen[i], stats[chosen[i].diffable]
		p.Paths, p.Size, p.Diff, p.Masked = slices.Clone(stat.paths), stat.size, stat.diff, stat.masked
	}
	return nil
}

func (r *reader) cachedDiffstats(pieces []piece) (stats map[string]diffstat, missing []string) {
	stats = map[string]diffstat{}
	for _, p := range pieces {
		if stat, ok := r.commits.diffstats.get(p.diffable); ok {
			stats[p.diffable] = stat
		} else if p.diffable != "" {
			missing = append(missing, p.diffable)
		}
	}
	return stats, slices.Compact(missing)
}

// readDiffstats reads only the wanted commits for the first person to ask about a span. A second,
// now or later, means that a team is asking, so it reads the rest too, which saves processes.
func (r *reader) readDiffstats(ctx context.Context, f folder, wanted []string, span []piece) map[string]diffstat {
	r.building.Lock()
	defer r.building.Unlock()
	stats, others := r.cachedDiffstats(span)
	wanted = slices.DeleteFunc(slices.Clone(wanted), func(hash string) bool { _, ok := stats[hash]; return ok })
	if len(wanted) == 0 {
		return stats
	}
	if (len(stats) > 0 || r.asking.Load() > 1) && len(others) <= maxReadAhead {
		wanted = others
	}
	read := readDiffstats(ctx, f, wanted, r.diffs)
	for _, hash := range wanted {
		stats[hash] = read[hash]
		r.commits.diffstats.put(hash, read[hash], 1)
	}
	return stats
}
