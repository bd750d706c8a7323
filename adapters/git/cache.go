package git

import "sync"

// cacheBudget is roughly how many commits a cache holds: weeks of a busy repository.
const cacheBudget = 2_000

// cache is emptied whenever the total weight of its values passes cacheBudget.
type cache[K comparable, V any] struct {
	mu     sync.RWMutex
	values map[K]V
	weight int
}

func (c *cache[K, V]) get(key K) (V, bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	value, ok := c.values[key]
	return value, ok
}

func (c *cache[K, V]) put(key K, value V, weight int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.weight += weight
	if c.values == nil || c.weight > cacheBudget {
		c.values, c.weight = map[K]V{}, weight
	}
	c.values[key] = value
}
