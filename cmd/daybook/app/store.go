package app

import (
	"context"
	"fmt"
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

// Alone fails while a bot serves from the same database. A folder's store would not have opened.
func Alone(ctx context.Context, db store.Store) error {
	shared, ok := db.(*postgres.Store)
	if !ok {
		return nil
	}
	count, err := shared.Serving(ctx)
	if count > 0 {
		return fmt.Errorf("the store is in use (running replicas: %d); stop them all, and allow a killed one a few seconds", count)
	}
	return err
}
