package app

import (
	"context"
	"time"

	"daybook/cmd/daybook/config"
	"daybook/store"
	"daybook/store/bolt"
	"daybook/store/postgres"
)

// OpenStore opens the configured store, or creates it.
func OpenStore(ctx context.Context, c *config.Config) (db store.Store, err error) {
	if config.IsRemote(c.Store) {
		db, err = postgres.Open(ctx, c.Store, time.Now)
	} else {
		db, err = bolt.Open(c.Store, time.Now)
	}
	if err != nil {
		return nil, err
	}
	return db, nil
}
