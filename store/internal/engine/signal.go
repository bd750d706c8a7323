package engine

import "sync"

// Signal wakes everyone who waits for it. Call Next before looking, and nothing is missed.
type Signal struct {
	mu   sync.Mutex
	sent chan struct{}
}

// Next returns a channel that the next Send closes.
func (s *Signal) Next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sent == nil {
		s.sent = make(chan struct{})
	}
	return s.sent
}

// Send wakes those who wait now.
func (s *Signal) Send() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sent != nil {
		close(s.sent)
		s.sent = nil
	}
}
