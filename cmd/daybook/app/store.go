package app

import (
	"context"
	"errors"
	"time"

	"daybook/cmd/daybook/config"
	"daybook/store"
	"daybook/store/bolt"
)

// OpenStore opens the configured store, or creates it.
func OpenStore(_ context.Context, c *config.Config) (store.Store, error) {
	if config.IsRemote(c.Store) {
		return nil, errors.New("store: must be a folder, such as ./data")
	}
	db, err := bolt.Open(c.Store, time.Now)
	if err != nil {
		return nil, err
	}
	return db, nil
}
