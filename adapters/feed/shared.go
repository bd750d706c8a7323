package feed

import (
	"context"
	"fmt"
	"sync"
	"time"
)

// shared lets concurrent queries wait for one run of a slow job, and later ones reuse its outcome.
type shared struct {
	mu   sync.Mutex
	last *run
}

type run struct {
	done  chan struct{}
	from  time.Time
	ended time.Time
	err   error
}

// do runs the job, unless a run that reached back to from is under way or ended within the fresh
// window. The job outlives a caller that gives up: others may be waiting, and the next query gains by it.
func (s *shared) do(ctx context.Context, now func() time.Time, from time.Time, job func(context.Context) error) error {
	for {
		s.mu.Lock()
		r := s.last
		if r == nil || r.over() && (r.from.After(from) || now().Sub(r.ended).Abs() >= fresh) {
			r = &run{done: make(chan struct{}), from: from}
			s.last = r
			go r.start(context.WithoutCancel(ctx), now, job)
		}
		s.mu.Unlock()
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
	r.err = contained(func() error { return job(ctx) })
	r.ended = now()
	close(r.done)
}

func (r *run) over() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

// contained keeps an answer that trips a client library from ending the process.
func contained(job func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its answer could not be read: %v", cause)
		}
	}()
	return job()
}
