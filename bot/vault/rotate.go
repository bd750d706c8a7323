package vault

import (
	"context"
	"errors"
	"time"

	"daybook/bot/work"
	"daybook/store"
	"daybook/store/retry"
)

const (
	// lease is longer than an exchange, so it expires only if its holder has died.
	lease           = 30 * time.Second
	exchangeTimeout = 20 * time.Second
	leasePoll       = 20 * time.Millisecond
)

// Rotate replaces a single-use secret, and returns the saved one afterwards: "" if it was deleted.
// If several callers in any process hold the stale secret, one calls exchange and the rest get its result.
// An exchange that has begun is finished and saved even if ctx ends, since the old secret is spent.
func (v *Vault) Rotate(ctx context.Context, owner work.PersonID, name Name, stale string, exchange func(context.Context) (string, error)) (string, error) {
	key := store.Key(owner)
	current, err := v.lease(ctx, key, name, stale)
	if err != nil || current != stale {
		return current, err
	}
	ctx = context.WithoutCancel(ctx)
	bounded, cancel := context.WithTimeout(ctx, exchangeTimeout)
	defer cancel()
	fresh, failure := exchange(bounded)
	if failure != nil {
		fresh = stale
	}
	err = v.db.Update(ctx, key, func(tx store.Tx) (err error) {
		// The person may have disconnected or connected anew meanwhile.
		current, err = v.Read(tx, key, name)
		if current == stale {
			current = fresh
			v.Put(tx, name, fresh)
		}
		return err
	})
	return current, errors.Join(failure, err)
}

// lease returns once the secret is ours to exchange, or is no longer the stale one.
func (v *Vault) lease(ctx context.Context, key store.Key, name Name, stale string) (current string, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*lease)
	defer cancel()
	for {
		var taken bool
		err := v.db.Update(ctx, key, func(tx store.Tx) (err error) {
			row, _ := secrets.Get(tx, key, string(name))
			current, err = v.Read(tx, key, name)
			taken = current == stale && !v.now().Before(row.Leased)
			if taken {
				row.Leased = v.now().Add(lease)
				secrets.Put(tx, string(name), row)
			}
			return err
		})
		if err != nil || taken || current != stale {
			return current, err
		}
		if !retry.Sleep(ctx, leasePoll) {
			return "", ctx.Err()
		}
	}
}
