package postgres

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

//go:embed schema.sql
var schema string

// migrations lists the steps from an empty database to today's format, whose number is their
// count. To change the format, or to take a River that has new migrations, append a step.
func migrations() []string { return []string{schema} }

// upgrade runs the steps that the database lacks, all or none, and one replica at a time.
func (s *Store) upgrade(ctx context.Context, steps []string) error {
	return pgx.BeginTxFunc(ctx, s.pulse, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SET LOCAL idle_in_transaction_session_timeout = '1min'; SELECT pg_advisory_xact_lock(hashtext('daybook'), 0)`); err != nil {
			return err
		}
		format, err := formatOf(ctx, tx)
		switch {
		case err != nil || format == len(steps):
			return err
		case format > len(steps):
			return fmt.Errorf("%w (its format is %d, and this version reads up to %d)", ErrNewerFormat, format, len(steps))
		}
		if err := s.upgradeRiver(ctx); err != nil {
			return fmt.Errorf("migrate River's tables: %w", err)
		}
		for ; format < len(steps); format++ {
			if _, err := tx.Exec(ctx, steps[format]); err != nil {
				return fmt.Errorf("migrate to format %d: %w", format+1, err)
			}
		}
		_, err = tx.Exec(ctx, `UPDATE daybook_format SET format = $1`, format)
		return err
	})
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

// scrub rewrites the tables if a transaction asked for that, since dead rows keep their bytes.
// If it cannot have the tables to itself soon, the request waits for the next start.
func (s *Store) scrub(ctx context.Context) error {
	var asked []int64
	if err := s.pulse.QueryRow(ctx, `SELECT array_agg(id) FROM daybook_scrubs`).Scan(&asked); err != nil || asked == nil {
		return err
	}
	if _, err := s.pulse.Exec(ctx, `SET lock_timeout = '1s'`); err != nil {
		return err
	}
	defer s.pulse.Reset()
	_, err := s.pulse.Exec(ctx, `VACUUM FULL daybook_rows, daybook_jobs`)
	if err == nil {
		_, err = s.pulse.Exec(ctx, `DELETE FROM daybook_scrubs WHERE id = ANY($1)`, asked)
	}
	if code := codeOf(err); code == lockNotAvailable || code == deadlock {
		return nil
	}
	return err
}

// ErrNewerFormat means that a later version has migrated the database.
var ErrNewerFormat = errors.New("the database was written by a newer Daybook; upgrade, or restore a backup")
