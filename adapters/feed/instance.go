package feed

import (
	"context"
	"strings"
	"sync"
	"time"

	"daybook/bot/work"
	"daybook/store"
)

const (
	day = 24 * time.Hour
	// Keep is how long evidence is kept, and how far back it is read.
	Keep = 45 * day
	// resultTTL is how long the outcome of a sync, even a failure, is reused.
	resultTTL = 30 * time.Second
	// overlap is listed again by each sync, for clocks that differ and search indexes that lag.
	overlap     = time.Hour
	syncTimeout = 5 * time.Minute
)

// Options are what an Instance needs besides its Service.
type Options struct {
	Now func() time.Time
	// Store keeps what was read. Without one it lasts as long as the process.
	Store store.Store
	// People are those whom the configuration describes. Their accounts need no looking up.
	People []work.Identity
	// Tickets are the keys of the tracker's projects, such as PAY, to look for in requests.
	Tickets []string
	// Commits, if set, opens a repository by its clone URL, so that its commits are read too.
	Commits func(cloneURL string) work.Source
}

// Instance is one installation of a service. Its sources share their syncs.
type Instance struct {
	service  Service
	kind     string // github
	key      store.Key
	opts     Options
	accounts directory

	mu       sync.Mutex
	projects map[string]*project
}

// New reads nothing until the first query.
func New(service Service, opts Options) *Instance {
	kind := strings.ToLower(service.Name())
	return &Instance{service: service, kind: kind, key: store.Key("source:" + kind + ":" + service.Host()), opts: opts, projects: map[string]*project{}}
}

func (s *Instance) project(found Project) *project {
	s.mu.Lock()
	defer s.mu.Unlock()
	name := strings.ToLower(found.Path)
	p := s.projects[name]
	if p == nil {
		p = &project{Project: found, instance: s, key: s.key + store.Key("/"+name)}
		// The service names the address, so it is never taken for a path on this machine.
		if s.opts.Commits != nil && (strings.HasPrefix(found.Clone, "https://") || strings.HasPrefix(found.Clone, "http://")) {
			p.commits = sync.OnceValue(func() work.Source { return s.opts.Commits(found.Clone) })
		}
		s.projects[name] = p
	}
	return p
}

// sweep deletes projects that nobody has synced for longer than evidence is kept.
func (s *Instance) sweep(ctx context.Context) error {
	var stale []store.Key
	err := s.view(ctx, func(r store.Reader) {
		for key, p := range progressRows.All(r) {
			if !p.Synced.IsZero() && s.opts.Now().Sub(p.Synced) > Keep {
				stale = append(stale, key)
			}
		}
	})
	for i := 0; i < len(stale) && err == nil; i++ {
		err = s.update(ctx, stale[i], func(tx store.Tx) {
			if p, _ := progressRows.Get(tx, tx.Key(), ""); s.opts.Now().Sub(p.Synced) > Keep {
				progressRows.Delete(tx, "")
				recordRows.Clear(tx, store.Range{})
			}
		})
	}
	return err
}

// view ignores cancellation, so that a query that timed out still gets what is stored.
func (s *Instance) view(ctx context.Context, fn func(store.Reader)) error {
	if s.opts.Store == nil {
		return nil
	}
	return s.opts.Store.View(context.WithoutCancel(ctx), func(r store.Reader) error { fn(r); return nil })
}

func (s *Instance) update(ctx context.Context, key store.Key, fn func(store.Tx)) error {
	if s.opts.Store == nil {
		return nil
	}
	return s.opts.Store.Update(ctx, key, func(tx store.Tx) error { fn(tx); return nil })
}
