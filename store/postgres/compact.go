package postgres

import (
	"context"
	"fmt"

	"daybook/store"
)

// Compact rewrites the tables while no replica is serving, and returns their sizes in bytes.
func (s *Store) Compact(ctx context.Context) (before, after int64, err error) {
	if s.format < store.Format {
		return 0, 0, store.ErrOlderFormat
	}
	if err := s.Alone(ctx); err != nil {
		return 0, 0, err
	}
	const size = `SELECT pg_total_relation_size('daybook_rows') + pg_total_relation_size('daybook_jobs')`
	if err := s.pool.QueryRow(ctx, size).Scan(&before); err != nil {
		return 0, 0, err
	}
	if err := s.vacuum(ctx); err != nil {
		return 0, 0, fmt.Errorf("rewrite the tables: %w", err)
	}
	err = s.pool.QueryRow(ctx, size).Scan(&after)
	return before, after, err
}

// scrub rewrites the tables if a transaction asked for that. The request waits for a
// later start if other replicas are serving, the tables are busy or the disk is full.
func (s *Store) scrub(ctx context.Context) error {
	var asked bool
	if err := s.View(ctx, func(r store.Reader) error { asked = r.ScrubPending(); return nil }); err != nil || !asked {
		return err
	}
	if serving, err := s.Serving(ctx); err != nil || serving > 0 {
		return err
	}
	err := s.vacuum(ctx)
	if code := codeOf(err); code == lockNotAvailable || code == deadlock || code == diskFull {
		return nil
	}
	return err
}

// vacuum copies the live rows to new files, since dead rows keep their bytes.
func (s *Store) vacuum(ctx context.Context) error {
	var asked []int64
	if err := s.heartbeat.QueryRow(ctx, `SELECT array_agg(id) FROM daybook_scrubs`).Scan(&asked); err != nil {
		return err
	}
	if _, err := s.heartbeat.Exec(ctx, `SET lock_timeout = '1s'`); err != nil {
		return err
	}
	defer s.heartbeat.Reset()
	if _, err := s.heartbeat.Exec(ctx, `VACUUM FULL daybook_rows, daybook_jobs`); err != nil {
		return err
	}
	_, err := s.heartbeat.Exec(ctx, `DELETE FROM daybook_scrubs WHERE id = ANY($1)`, asked)
	return err
}
