package evidence

import (
	"maps"
	"sync"
	"time"
)

// cacheIdleTTL outlasts the days that are read by default.
const cacheIdleTTL = 7 * day

// A cache keeps answers in memory, since each costs billable calls. The zero cache is ready.
type cache[T any] struct {
	mu      sync.Mutex
	entries map[string]*cacheEntry[T]
	swept   time.Time
}

type cacheEntry[T any] struct {
	sync.Mutex
	value T
	read  time.Time // zero before the first answer
	used  time.Time
}

// get returns the cached value if valid accepts it, and otherwise fetches it. Concurrent callers share one fetch.
func (c *cache[T]) get(key string, now time.Time, valid func(value T, read time.Time) bool, fetch func() (T, error)) (T, error) {
	e := c.entry(key, now)
	e.Lock()
	defer e.Unlock()
	if valid(e.value, e.read) {
		return e.value, nil
	}
	value, err := fetch()
	if err == nil {
		e.value, e.read = value, now
	}
	return value, err
}

func (c *cache[T]) entry(key string, now time.Time) *cacheEntry[T] {
	c.mu.Lock()
	defer c.mu.Unlock()
	if now.Sub(c.swept) > time.Hour {
		c.swept = now
		maps.DeleteFunc(c.entries, func(_ string, e *cacheEntry[T]) bool { return now.Sub(e.used) > cacheIdleTTL })
	}
	if c.entries == nil {
		c.entries = map[string]*cacheEntry[T]{}
	}
	if c.entries[key] == nil {
		c.entries[key] = &cacheEntry[T]{}
	}
	c.entries[key].used = now
	return c.entries[key]
}
