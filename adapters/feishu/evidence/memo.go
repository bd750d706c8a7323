package evidence

import (
	"maps"
	"sync"
	"time"
)

// keepMemos outlasts the days that are read by default.
const keepMemos = 7 * day

// A memo remembers answers in memory, since each costs calls. The zero memo is ready.
type memo[T any] struct {
	mu    sync.Mutex
	slots map[string]*slot[T]
	swept time.Time
}

type slot[T any] struct {
	sync.Mutex
	value T
	read  time.Time // zero before the first answer
	asked time.Time
}

// get returns the remembered answer if it will do, and else fetches it once for all who ask meanwhile.
func (m *memo[T]) get(key string, now time.Time, willDo func(value T, read time.Time) bool, fetch func() (T, error)) (T, error) {
	s := m.slot(key, now)
	s.Lock()
	defer s.Unlock()
	if willDo(s.value, s.read) {
		return s.value, nil
	}
	value, err := fetch()
	if err == nil {
		s.value, s.read = value, now
	}
	return value, err
}

func (m *memo[T]) slot(key string, now time.Time) *slot[T] {
	m.mu.Lock()
	defer m.mu.Unlock()
	if now.Sub(m.swept) > time.Hour {
		m.swept = now
		maps.DeleteFunc(m.slots, func(_ string, s *slot[T]) bool { return now.Sub(s.asked) > keepMemos })
	}
	if m.slots == nil {
		m.slots = map[string]*slot[T]{}
	}
	if m.slots[key] == nil {
		m.slots[key] = &slot[T]{}
	}
	m.slots[key].asked = now
	return m.slots[key]
}
