package app

import (
	"context"
	"errors"
	"time"

	"daybook/cmd/daybook/config"
	steps "daybook/flows/migrate"
	"daybook/store"
	"daybook/store/backup"
	"daybook/store/bolt"
	"daybook/store/migrate"
	"daybook/store/postgres"
)

// OpenStore readies the configured store for a bot: it creates or upgrades it, and removes erased data.
func OpenStore(ctx context.Context, c *config.Config) (store.Store, error) {
	db, err := OpenUnmigrated(ctx, c)
	if err != nil {
		return nil, err
	}
	before, err := migrate.Inspect(ctx, db)
	if err == nil {
		err = db.View(ctx, backup.Whole)
	}
	if err == nil {
		err = Migrate(ctx, db)
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	if before.Format == 0 || before.Format == store.Format {
		return db, nil
	}
	// Opening it again gives back the space of the rows that the migration replaced.
	if err := db.Close(); err != nil {
		return nil, err
	}
	return OpenUnmigrated(ctx, c)
}

// OpenUnmigrated is OpenStore for a caller that is about to replace the rows.
func OpenUnmigrated(ctx context.Context, c *config.Config) (store.Store, error) {
	if config.IsRemote(c.Store) {
		return asStore(postgres.Open(ctx, c.Store, time.Now))
	}
	return asStore(bolt.Open(c.Store, time.Now))
}

// OpenStoreAsIs opens the store for a command, and neither upgrades nor rewrites it.
// Anything but a backup must call migrate.Check before it reads rows.
func OpenStoreAsIs(ctx context.Context, c *config.Config) (db store.Store, err error) {
	if config.IsRemote(c.Store) {
		db, err = postgres.OpenAsIs(ctx, c.Store, time.Now)
	} else {
		db, err = bolt.OpenAsIs(c.Store, time.Now)
	}
	if err != nil {
		return nil, err
	}
	info, err := migrate.Inspect(ctx, db)
	if err == nil && info.Format == 0 { // a new store must know its format before its first row
		err = Migrate(ctx, db)
	}
	if err != nil && !errors.Is(err, store.ErrOlderFormat) {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// Migrate brings the rows and jobs to the present format.
func Migrate(ctx context.Context, db store.Store) error { return migrate.Run(ctx, db, steps.Steps()) }

// Compact rewrites the store, which no bot may be using, and returns its sizes in bytes.
func Compact(ctx context.Context, c *config.Config) (before, after int64, err error) {
	if !config.IsRemote(c.Store) {
		return bolt.Compact(c.Store)
	}
	db, err := postgres.OpenAsIs(ctx, c.Store, time.Now)
	if err != nil {
		return 0, 0, err
	}
	defer db.Close()
	return db.Compact(ctx)
}

// Alone fails while a bot serves from the same database. A folder's store would not have opened.
func Alone(ctx context.Context, db store.Store) error {
	if shared, ok := db.(*postgres.Store); ok {
		return shared.Alone(ctx)
	}
	return nil
}

// asStore keeps a nil pointer out of the interface.
func asStore(db store.Store, err error) (store.Store, error) {
	if err != nil {
		return nil, err
	}
	return db, nil
}
