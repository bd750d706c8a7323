package feed

import (
	"context"
	"maps"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"daybook/bot/work"
	"daybook/store"
)

var (
	progressRows = store.Declare[progress]("feed_progress", store.Policy{Owner: store.Service, Keep: store.WhileNeeded, Erase: store.Impersonal})
	recordRows   = store.Declare[record]("feed_records", store.Policy{Owner: store.Service, Keep: store.WhileNeeded, Erase: store.Redacted})
)

// project syncs one repository or tracker's project for everyone who asks.
type project struct {
	Project
	instance *Instance
	key      store.Key
	commits  func() work.Source // nil if it has none to read
	syncs    flight
	current  atomic.Pointer[snapshot]
}

// read returns what is held, synced back to from if that can be done in time.
func (p *project) read(ctx context.Context, from time.Time) (*snapshot, error) {
	if p.current.Load() == nil {
		if err := p.load(ctx); err != nil {
			return &snapshot{}, err
		}
	}
	// Round down, so that people whose days start at slightly different times share a sync.
	from = earlier(from, p.instance.opts.Now()).Truncate(6 * time.Hour)
	err := p.syncs.do(ctx, p.instance.opts.Now, from, func(ctx context.Context) error {
		if err := p.sync(ctx, from); err != nil {
			return err
		}
		return p.instance.refreshProfiles(ctx, p.Project, p.current.Load())
	})
	return p.current.Load(), err
}

func (p *project) load(ctx context.Context) error {
	var at progress
	records := map[string]record{}
	err := p.instance.view(ctx, func(r store.Reader) {
		at, _ = progressRows.Get(r, p.key, "")
		maps.Insert(records, recordRows.Scan(r, p.key, store.Range{}))
	})
	if err == nil {
		p.current.CompareAndSwap(nil, newSnapshot(at, records))
	}
	return err
}

func (p *project) sync(ctx context.Context, from time.Time) error {
	held, now := p.current.Load(), p.instance.opts.Now()
	oldest := now.Add(-Keep)
	next := held.progress
	opts := ListOptions{Now: now, Since: held.Synced.Add(-overlap), Cursor: held.Cursor, Open: now.Sub(held.Listed) >= day}
	from = later(from, oldest)
	if held.Synced.IsZero() {
		opts.Since, next.From = from, from
	} else if from.Before(held.From) {
		opts.Since, opts.Cursor, next.From = earlier(from, opts.Since), "", from
	}
	if opts.Open {
		opts.Cursor, next.Listed = "", now
	}
	opts.Since = later(opts.Since, oldest)
	changes, err := p.instance.service.Changes(ctx, p.Project, opts)
	if err != nil {
		return err
	}
	next.From, next.Synced, next.Cursor = later(next.From, oldest), now, changes.Cursor
	changed, err := p.readItems(ctx, held, changes, opts)
	for _, r := range changed {
		if !r.Read.IsZero() && !r.Read.After(r.Updated.Add(changes.TimestampSlack)) {
			next.Cursor = "" // it may change again unseen
		}
	}
	if err != nil {
		next = held.progress // what was read is kept, and the next sync goes on from there
	} else if opts.Open {
		prune(held, changes.Items, changed, oldest)
	}
	if failed := p.commit(context.WithoutCancel(ctx), held, next, changed); failed != nil {
		return failed
	}
	return err
}

// readItems returns the records that differ from those held; with an error, some of them.
func (p *project) readItems(ctx context.Context, held *snapshot, changes Changes, opts ListOptions) (map[string]record, error) {
	var mu sync.Mutex
	var accounts []Account
	changed := map[string]record{}
	group, readCtx := errgroup.WithContext(ctx)
	group.SetLimit(maxCalls / 2)
	for _, item := range changes.Items {
		old := held.records[item.ID]
		current := old.Updated.Equal(item.Updated) && (old.Open == nil) == (len(item.Owners) == 0)
		wanted := !item.Updated.Before(opts.Since)
		if current && (!wanted || old.Read.After(item.Updated.Add(changes.TimestampSlack))) || !wanted && old.Updated.IsZero() && len(item.Owners) == 0 {
			continue
		}
		group.Go(func() error {
			if item.Branch == "" {
				item.Branch = old.Branch
			}
			var read time.Time
			if wanted || !old.Read.IsZero() {
				if err := recovered(func() error { return item.History(readCtx, &item) }); Gone(err) {
					item.Acts, item.Owners = nil, nil
				} else if err != nil {
					return err
				}
				read = opts.Now
			}
			r := p.instance.recordOf(p.Project, item, opts.Now.Add(-Keep))
			r.Read = read
			mu.Lock()
			defer mu.Unlock()
			changed[item.ID], accounts = r, append(accounts, item.Owners...)
			for _, act := range item.Acts {
				accounts = append(accounts, act.By)
			}
			return nil
		})
	}
	err := group.Wait()
	if failed := p.instance.saveAccounts(context.WithoutCancel(ctx), accounts, time.Time{}); failed != nil {
		return nil, failed
	}
	return changed, err
}

// prune runs after a listing of all open work. An item missing from it is no longer open: it was
// deleted, moved or left idle. Acts before oldest are dropped. A zero record in changed means a deletion.
func prune(held *snapshot, listed []Item, changed map[string]record, oldest time.Time) {
	present := map[string]bool{}
	for _, item := range listed {
		present[item.ID] = true
	}
	for id, old := range held.records {
		if _, replaced := changed[id]; replaced {
			continue
		}
		r := old.since(oldest)
		if !present[id] {
			r.Open = nil
		}
		if len(r.Acts)+len(r.Open) == 0 {
			changed[id] = record{}
		} else if !reflect.DeepEqual(r, old) {
			changed[id] = r
		}
	}
}

func (p *project) commit(ctx context.Context, held *snapshot, next progress, changed map[string]record) error {
	// A sync that found nothing is not worth a write: repeating it after a restart costs no more.
	idle := held.progress
	idle.Synced = next.Synced
	if len(changed) == 0 && idle == next {
		same := *held
		same.progress = next
		p.current.Store(&same)
		return nil
	}
	err := p.instance.update(ctx, p.key, func(tx store.Tx) {
		progressRows.Put(tx, "", next)
		erased := erasedIn(tx)
		for id, r := range changed {
			if r.Updated.IsZero() {
				recordRows.Delete(tx, id)
			} else if stored, _ := recordRows.Get(tx, p.key, id); !stored.Updated.After(r.Updated) { // another process may be ahead
				erased.putRecord(tx, id, r)
			}
		}
	})
	if err != nil {
		return err
	}
	records := maps.Clone(held.records)
	maps.Copy(records, changed)
	maps.DeleteFunc(records, func(_ string, r record) bool { return r.Updated.IsZero() })
	p.current.Store(newSnapshot(next, records))
	return nil
}
