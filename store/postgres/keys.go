package postgres

import (
	"context"
	"sync"

	"daybook/store"
)

// keyLocks makes this replica's updates of a key wait here and not in the
// database, where one busy key would take up every connection.
type keyLocks struct {
	mu    sync.Mutex
	byKey map[store.Key]*keyLock
}

type keyLock struct {
	held  chan struct{}
	users int
}

func (k *keyLocks) lock(ctx context.Context, key store.Key) (unlock func(), err error) {
	l := k.count(key, +1)
	select {
	case l.held <- struct{}{}:
		return func() { <-l.held; k.count(key, -1) }, nil
	case <-ctx.Done():
		k.count(key, -1)
		return nil, ctx.Err()
	}
}

func (k *keyLocks) count(key store.Key, users int) *keyLock {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.byKey == nil {
		k.byKey = map[store.Key]*keyLock{}
	}
	l := k.byKey[key]
	if l == nil {
		l = &keyLock{held: make(chan struct{}, 1)}
		k.byKey[key] = l
	}
	l.users += users
	if l.users == 0 {
		delete(k.byKey, key)
	}
	return l
}
