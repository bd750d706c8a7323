package feed

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// flight is a singleflight with a short memory: concurrent queries share one run of a slow job,
// and later ones reuse its outcome.
type flight struct {
	mu   sync.Mutex
	last *run
}

type run struct {
	done  chan struct{}
	from  time.Time
	ended time.Time
	err   error
}

// do runs the job, unless a run that covers from is under way or ended within resultTTL.
// The job goes on if its caller gives up, since others may be waiting for it.
func (f *flight) do(ctx context.Context, now func() time.Time, from time.Time, job func(context.Context) error) error {
	for {
		f.mu.Lock()
		r := f.last
		if r == nil || r.finished() && (r.from.After(from) || now().Sub(r.ended).Abs() >= resultTTL) {
			r = &run{done: make(chan struct{}), from: from}
			f.last = r
			go r.start(context.WithoutCancel(ctx), now, job)
		}
		f.mu.Unlock()
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-r.done:
			if !r.from.After(from) {
				return r.err
			}
		}
	}
}

func (r *run) start(ctx context.Context, now func() time.Time, job func(context.Context) error) {
	ctx, cancel := context.WithTimeout(ctx, syncTimeout)
	defer cancel()
	r.err = recovered(func() error { return job(ctx) })
	r.ended = now()
	close(r.done)
}

func (r *run) finished() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

// recovered turns a panic into an error. Client libraries panic on some malformed answers.
func recovered(job func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its answer could not be read: %v", cause)
		}
	}()
	return job()
}
