package slack

import "sync"

// maxWaiting bounds the memory that a flood of events can take.
const maxWaiting = 20_000

// lanes runs tasks of one key in order, and tasks of different keys side by side.
type lanes struct {
	slots chan struct{}

	mu      sync.Mutex
	idle    sync.Cond
	queues  map[string][]func()
	waiting int
}

func newLanes(width int) *lanes {
	l := &lanes{slots: make(chan struct{}, width), queues: map[string][]func(){}}
	l.idle.L = &l.mu
	return l
}

// add queues a task without blocking. It reports false if too many are waiting.
func (l *lanes) add(key string, task func()) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.waiting >= maxWaiting {
		return false
	}
	l.waiting++
	if l.queues[key] = append(l.queues[key], task); len(l.queues[key]) == 1 {
		go l.drain(key, task)
	}
	return true
}

func (l *lanes) drain(key string, task func()) {
	for ; task != nil; task = l.next(key) {
		l.slots <- struct{}{}
		task()
		<-l.slots
	}
}

func (l *lanes) next(key string) func() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.waiting--; l.waiting == 0 {
		l.idle.Broadcast()
	}
	rest := l.queues[key][1:]
	if len(rest) == 0 {
		delete(l.queues, key)
		return nil
	}
	l.queues[key] = rest
	return rest[0]
}

// wait returns once no task is queued or running.
func (l *lanes) wait() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for l.waiting > 0 {
		l.idle.Wait()
	}
}
