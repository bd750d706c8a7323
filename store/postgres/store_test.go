package postgres

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/store"
	"daybook/store/storetest"
)

// Each rule gets a schema, which is cheaper than a database.
func TestConformance(t *testing.T) {
	address := server.Database(t)
	admin := replica(t, address)
	storetest.Run(t, func(place string, now func() time.Time) (store.Store, error) {
		schema := fmt.Sprintf("rule_%.8x", sha256.Sum256([]byte(place)))
		if _, err := admin.pool.Exec(t.Context(), "CREATE SCHEMA IF NOT EXISTS "+schema); err != nil {
			return nil, err
		}
		return Open(t.Context(), address+"&search_path="+schema, now)
	})
}

func TestFormats(t *testing.T) {
	address := server.Database(t)
	var starting sync.WaitGroup
	for range 4 {
		starting.Go(func() {
			if s, err := Open(t.Context(), address+"&pool_max_conns=1", time.Now); assert.NoError(t, err) {
				update(t, s, "mei", func(tx store.Tx) { increment(tx, "") })
				s.Close()
			}
		})
	}
	starting.Wait()
	s := replica(t, address)
	assert.Equal(t, 4, count(t, s, "mei", ""), "replicas that start together share one set of tables")

	require.Len(t, migrations(), store.Format)
	step := `CREATE TABLE added ()`
	assert.ErrorContains(t, s.upgrade(t.Context(), append(migrations(), step, `nonsense`), false), "upgrade to format 4")
	replica(t, address)
	require.NoError(t, s.upgrade(t.Context(), append(migrations(), step), false), "a failed upgrade leaves nothing")
	_, err := Open(t.Context(), address, time.Now)
	assert.ErrorIs(t, err, store.ErrNewerFormat)
}

func TestFormatKeepsUpWithRiver(t *testing.T) {
	migrator, err := rivermigrate.New(riverpgxv5.New(nil), nil)
	require.NoError(t, err)
	assert.Len(t, migrator.AllVersions(), 8, "append a step to migrations, so that existing databases get River's new ones")
}

func TestErrorsKeepThePassword(t *testing.T) {
	address := server.Database(t)
	nowhere := "?host=" + t.TempDir()
	for address, want := range map[string]string{
		"postgres://daybook:s3cret@/db" + nowhere:                           "failed to connect",
		" POSTGRESQL://daybook@/db" + nowhere + "&password=s3cret\r\n":      "failed to connect",
		strings.Replace(address, "daybook@/", "daybook:s3cret@/missing", 1): "does not exist",
		"postgres://daybook:s3cret@/db" + nowhere + "&connect_timeout=soon": "not valid",
		"postgres://daybook:1/s3cret@/db" + nowhere:                         "not valid",
		"postgres://daybook:a@s3cret@/db" + nowhere:                         "not valid",
		"postgres://daybook:1#s3cret@/db" + nowhere:                         "not valid",
		"postgres://daybook:%s3cret@/db" + nowhere:                          "not valid",
		"mysql://daybook:s3cret@/db" + nowhere:                              "not valid",
	} {
		_, err := Open(t.Context(), address, time.Now)
		require.ErrorContains(t, err, want, address)
		assert.NotContains(t, fmt.Sprintf("%+v", err), "s3cret")
	}
}

func TestInstallationsInTwoSchemasAreApart(t *testing.T) {
	address := server.Database(t)
	first := replica(t, address)
	update(t, first, "mei", func(tx store.Tx) { increment(tx, "") })
	execute(t, first, `CREATE SCHEMA other`)
	second := replica(t, address+"&search_path=other")
	assert.Zero(t, count(t, second, "mei", ""))
	calls := hold(t, second)
	enqueue(t, first, "first")
	enqueue(t, second, "second")
	assert.Equal(t, "second", receive(t, calls).ID)
}

func TestScansCrossPagesAndOwners(t *testing.T) {
	s := replica(t, server.Database(t))
	var want []string
	for _, key := range []store.Key{"a", "b", "c"} {
		update(t, s, key, func(tx store.Tx) {
			for n := range 300 {
				tx.Put("t", fmt.Sprintf("%03d", n), nil)
				tx.Enqueue(store.Job{ID: fmt.Sprint(key, n), Queue: "q"})
				if n >= 100 && (key != "b" || n != 150) {
					want = append(want, fmt.Sprint(key, n))
				}
			}
		})
	}
	update(t, s, "b", func(tx store.Tx) {
		tx.Delete("t", "150")
		tx.Cancel("a0")
		var forward, backward []string
		for row := range tx.Scan("t", "", store.Range{From: "100"}) {
			forward = append(forward, string(row.Key)+row.ID)
		}
		for row := range tx.Scan("t", "", store.Range{From: "100", Reverse: true}) {
			backward = append([]string{string(row.Key) + row.ID}, backward...)
		}
		assert.Equal(t, want, forward)
		assert.Equal(t, want, backward)
		jobs := 0
		for job := range tx.Jobs(store.Queued) {
			jobs++
			tx.Enqueue(job.Job)
		}
		assert.Equal(t, 899, jobs)
	})
	assert.ErrorContains(t, s.Update(t.Context(), "a", func(tx store.Tx) error {
		tx.Put("t", strings.Repeat("x", longestName), nil)
		return nil
	}), "2600 bytes")
}

func TestScrubClearsTheTablesFile(t *testing.T) {
	address := server.Database(t)
	s := replica(t, address)
	onDisk := func() (found bool) {
		execute(t, s, `CHECKPOINT`)
		require.NoError(t, s.pool.QueryRow(t.Context(), `SELECT position('private' IN pg_read_binary_file(pg_relation_filepath('daybook_rows'))) > 0`).Scan(&found))
		return found
	}
	update(t, s, "mei", func(tx store.Tx) { tx.Put("notes", "a", []byte("private")); increment(tx, "") })
	update(t, s, "mei", func(tx store.Tx) { tx.Delete("notes", "a"); tx.Scrub() })
	require.True(t, onDisk())
	replica(t, address)
	assert.False(t, onDisk())
	assert.Equal(t, 1, count(t, s, "mei", ""))
}

// Format 1 gave a due job its ticket in SQL, as below, and a killed replica left its attempt held.
func TestFormat1OpensWithItsWaitingJobs(t *testing.T) {
	address := server.Database(t)
	old := replica(t, address)
	for _, id := range []string{"ticketed", "held", "timer"} {
		enqueue(t, old, id)
	}
	execute(t, old, `
		CREATE FUNCTION daybook_ticket(queue text, timeout bigint) RETURNS bigint LANGUAGE sql AS $$
			INSERT INTO river_job (kind, queue, args, max_attempts) VALUES ('ticket', queue, jsonb_build_object('timeout', timeout), 25) RETURNING id $$;
		UPDATE daybook_jobs SET ticket = daybook_ticket(queue, timeout) WHERE id <> 'timer';
		INSERT INTO daybook_replicas VALUES ('older', now());
		UPDATE daybook_format SET format = 1`)
	require.NoError(t, old.change(t.Context(), func(tx *tx) error { tx.claim(tx.job("held").ticket, "older"); return nil }))

	command, err := OpenAsIs(t.Context(), address, time.Now)
	require.NoError(t, err)
	defer command.Close()
	assert.ErrorIs(t, command.Update(t.Context(), "mei", func(store.Tx) error { return nil }), store.ErrOlderFormat)
	_, err = Open(t.Context(), address, time.Now)
	require.ErrorContains(t, err, "running replicas: 1")

	execute(t, old, `UPDATE daybook_replicas SET seen = now() - interval '1 hour'`)
	ran := make(chan string, 3)
	work(t, replicaWith(t, address, brisk), 1, func(_ context.Context, c store.Claim) error { ran <- c.ID; return nil })
	assert.ElementsMatch(t, []string{"ticketed", "held", "timer"}, []string{receive(t, ran), receive(t, ran), receive(t, ran)})
}
