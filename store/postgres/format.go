package postgres

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"log/slog"

	"daybook/store"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

//go:embed schema.sql
var schema string

// migrations lists the SQL that leads to each format, from an empty database to store.Format.
// Package migrate then changes the rows. A River with new migrations needs a new format too.
func migrations() []string {
	return []string{schema, `DROP FUNCTION IF EXISTS daybook_ticket; ALTER INDEX IF EXISTS daybook_jobs_agenda RENAME TO daybook_jobs_due`}
}

// upgrade runs the steps that the database lacks, all or none, and one replica at a time.
// With asIs it only fills an empty database.
func (s *Store) upgrade(ctx context.Context, steps []string, asIs bool) error {
	return pgx.BeginTxFunc(ctx, s.heartbeat, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) (err error) {
		if _, err := tx.Exec(ctx, `SET LOCAL idle_in_transaction_session_timeout = '1min'; SELECT pg_advisory_xact_lock(hashtext('daybook'), 0)`); err != nil {
			return err
		}
		s.format, err = formatOf(ctx, tx)
		if err != nil || s.format >= len(steps) || asIs && s.format > 0 {
			return cmp.Or(err, store.RefuseNewer(s.format))
		}
		if s.format > 0 {
			// Replicas of the older release would go on writing rows in their format.
			if err := s.Alone(ctx); err != nil {
				return fmt.Errorf("upgrade to format %d: %w", len(steps), err)
			}
		}
		if err := s.upgradeRiver(ctx); err != nil {
			return fmt.Errorf("migrate River's tables: %w", err)
		}
		for ; s.format < len(steps); s.format++ {
			if _, err := tx.Exec(ctx, steps[s.format]); err != nil {
				return fmt.Errorf("upgrade to format %d: %w", s.format+1, err)
			}
		}
		_, err = tx.Exec(ctx, `UPDATE daybook_format SET format = $1`, s.format)
		return err
	})
}

// Exclusively implements store.Store. The lock lasts as long as a connection of its own, so a replica that dies frees it.
func (s *Store) Exclusively(ctx context.Context, fn func() error) error {
	conn, err := pgx.ConnectConfig(ctx, s.pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer conn.Close(context.WithoutCancel(ctx))
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock(hashtext('daybook'), hashtext($1))`, s.schema); err != nil {
		return err
	}
	return fn()
}

func formatOf(ctx context.Context, tx pgx.Tx) (format int, err error) {
	var exists bool
	err = tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'daybook_format')`).Scan(&exists)
	if exists {
		err = tx.QueryRow(ctx, `SELECT format FROM daybook_format`).Scan(&format)
	}
	return format, err
}

// upgradeRiver works on other connections, since River's steps cannot share a transaction.
func (s *Store) upgradeRiver(ctx context.Context) error {
	migrator, err := rivermigrate.New(riverpgxv5.New(s.pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	return err
}
