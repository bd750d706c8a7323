// Package lanes runs each person's events in the order of arrival, and different people's at once.
//
// A full queue refuses new work and never blocks, because the caller is a socket's reader,
// which must go on answering pings. A refused event is left unacknowledged.
package lanes

import "sync"

const (
	// maxBytes bounds the memory that a flood of events can hold.
	maxBytes = 64 << 20
	// taskOverhead is counted for each task besides its size, so about 20,000 small ones fit.
	taskOverhead = 3 << 10
)

// Queue has a lane for each key. It is safe for concurrent use.
type Queue struct {
	slots chan struct{}

	mu    sync.Mutex
	idle  sync.Cond
	lanes map[string][]task // the first of each is running, or waiting for a slot
	bytes int
}

type task struct {
	run   func()
	bytes int
}

// New returns a queue that runs up to concurrency tasks at once.
func New(concurrency int) *Queue {
	q := &Queue{slots: make(chan struct{}, concurrency), lanes: map[string][]task{}}
	q.idle.L = &q.mu
	return q
}

// Add queues a task that holds size bytes. It reports false if the queue is full.
func (q *Queue) Add(key string, size int, run func()) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	t := task{run, size + taskOverhead}
	if q.bytes+t.bytes > maxBytes {
		return false
	}
	q.bytes += t.bytes
	q.lanes[key] = append(q.lanes[key], t)
	if len(q.lanes[key]) == 1 {
		go q.drain(key, run)
	}
	return true
}

func (q *Queue) drain(key string, run func()) {
	for run != nil {
		q.slots <- struct{}{}
		run()
		<-q.slots
		run = q.next(key)
	}
}

// next removes the task that has just finished, and returns the one after it or nil.
func (q *Queue) next(key string) func() {
	q.mu.Lock()
	defer q.mu.Unlock()
	lane := q.lanes[key]
	q.bytes -= lane[0].bytes
	lane[0] = task{} // frees its payload while the rest of the lane waits
	if len(lane) > 1 {
		q.lanes[key] = lane[1:]
		return lane[1].run
	}
	delete(q.lanes, key)
	if len(q.lanes) == 0 {
		q.idle.Broadcast()
	}
	return nil
}

// Wait returns once no task is queued or running.
func (q *Queue) Wait() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.lanes) > 0 {
		q.idle.Wait()
	}
}
