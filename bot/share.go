package bot

import (
	"errors"
	"sync"
	"time"

	"daybook/store"
	"daybook/store/retry"
)

// fairShare is how many slow jobs one person may have running in a process. It is
// half of the model's default concurrency, so that the rest is always left for others.
const fairShare = 4

// shares counts each key's running interactive jobs.
type shares struct {
	mu      sync.Mutex
	running map[store.Key]int
}

// take counts a job until done is called, or advises it to wait.
func (s *shares) take(key store.Key) (done func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running[key] >= fairShare {
		return nil, retry.Snooze(errors.New("waiting for the same person's other jobs"), 2*time.Second)
	}
	if s.running == nil {
		s.running = map[store.Key]int{}
	}
	s.running[key]++
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.running[key]--
		if s.running[key] == 0 {
			delete(s.running, key)
		}
	}, nil
}
