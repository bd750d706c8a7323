package migrate_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/store"
	"daybook/store/bolt"
	"daybook/store/migrate"
	"daybook/store/postgres"
	"daybook/store/postgres/pgtest"
	"daybook/store/retry"
)

var (
	server pgtest.Server
	later  = time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC)
	counts = store.Table[int]("counts")
	labels = store.Table[string]("counts")
)

func TestMain(m *testing.M) {
	defer server.Stop()
	m.Run()
}

func opened[S store.Store](db S, err error) func(*testing.T) store.Store {
	return func(t *testing.T) store.Store {
		require.NoError(t, err)
		t.Cleanup(func() { db.Close() })
		return db
	}
}

func onBothStores(t *testing.T, test func(*testing.T, store.Store)) {
	t.Run("bolt", func(t *testing.T) { test(t, opened(bolt.Open(t.TempDir(), time.Now))(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, opened(postgres.Open(t.Context(), server.Database(t), time.Now))(t)) })
}

// fill writes what steps expects, in more than one batch.
func fill(t *testing.T, db store.Store) {
	for _, key := range []store.Key{"mei", "sam"} {
		require.NoError(t, db.Update(t.Context(), key, func(tx store.Tx) error {
			for n := range 300 {
				counts.Put(tx, fmt.Sprint(n), n)
			}
			for n := range 150 {
				tx.Enqueue(store.Job{ID: fmt.Sprint(key, n), Queue: "q", At: later, Args: []byte("1")})
			}
			tx.Put("old", "", []byte("1"))
			return nil
		}))
	}
}

// steps would fail or go wrong if any change met its own output.
func steps() []migrate.Step {
	return []migrate.Step{{To: 2, Run: func(m *migrate.Migration) error {
		err := migrate.Rewrite(m, "counts", func(_ store.Tx, _ string, n int) *string {
			if n == 7 {
				return nil
			}
			return new(fmt.Sprint("#", n))
		})
		if err == nil {
			err = m.Jobs(func(_ store.Reader, job store.Job) (store.Job, error) {
				if job.ID == "sam7" {
					return store.Job{}, nil
				}
				job.Args = fmt.Appendf(nil, "[%s]", job.Args)
				return job, nil
			})
		}
		if err == nil {
			err = m.Drop("old")
		}
		return err
	}}}
}

func requireMigrated(t *testing.T, db store.Store) {
	require.NoError(t, migrate.Check(t.Context(), db))
	require.NoError(t, db.View(t.Context(), func(r store.Reader) error {
		assert.Equal(t, []string{"counts", "store"}, r.Tables())
		rows, jobs := 0, 0
		for _, key := range []store.Key{"mei", "sam"} {
			for id, label := range labels.Scan(r, key, store.Range{}) {
				assert.Equal(t, "#"+id, label)
				rows++
			}
		}
		for job := range r.Jobs() {
			assert.Equal(t, "[1]", string(job.Args))
			assert.True(t, job.At.Equal(later))
			jobs++
		}
		assert.Equal(t, []int{598, 299}, []int{rows, jobs})
		return nil
	}))
}

// dying loses every commit after the first few.
type dying struct {
	store.Store
	commits int
}

var errKilled = errors.New("killed")

func (d *dying) Update(ctx context.Context, key store.Key, fn func(store.Tx) error) error {
	d.commits--
	return d.Store.Update(ctx, key, func(tx store.Tx) error {
		if err := fn(tx); err != nil || d.commits >= 0 {
			return err
		}
		return errKilled
	})
}

func TestAMigrationKilledAnywhereChangesEachRowOnce(t *testing.T) {
	for commits := 0; ; commits++ {
		db := opened(bolt.Open(t.TempDir(), time.Now))(t)
		fill(t, db)
		require.ErrorIs(t, migrate.Check(t.Context(), db), store.ErrOlderFormat)
		err := migrate.Run(t.Context(), &dying{db, commits}, steps())
		require.NoError(t, migrate.Run(t.Context(), db, steps()))
		requireMigrated(t, db)
		if err == nil {
			assert.Greater(t, commits, 10)
			return
		}
		require.ErrorIs(t, err, errKilled)
	}
}

func TestReplicasThatStartTogetherMigrateOnce(t *testing.T) {
	address := server.Database(t)
	first := opened(postgres.Open(t.Context(), address, time.Now))(t)
	fill(t, first)
	require.ErrorIs(t, migrate.Run(t.Context(), &dying{first, 2}, steps()), errKilled)
	var replicas sync.WaitGroup
	for range 4 {
		db := opened(postgres.Open(t.Context(), address, time.Now))(t)
		replicas.Go(func() { assert.NoError(t, migrate.Run(t.Context(), db, steps())) })
	}
	replicas.Wait()
	requireMigrated(t, first)
}

func TestANewStoreNeedsNoStepAndANewerOneIsRefused(t *testing.T) {
	onBothStores(t, func(t *testing.T, db store.Store) {
		require.NoError(t, migrate.Run(t.Context(), db, nil))
		info, err := migrate.Inspect(t.Context(), db)
		require.NoError(t, err)
		assert.NotEmpty(t, info.ID)
		assert.Equal(t, store.Info{ID: info.ID, Format: store.Format, Target: store.Format, Origin: store.Format}, info)

		info.Target++
		require.NoError(t, db.Update(t.Context(), store.InfoKey, func(tx store.Tx) error { store.Infos.Put(tx, "", info); return nil }))
		assert.ErrorIs(t, migrate.Run(t.Context(), db, steps()), store.ErrNewerFormat)
	})
}

func TestARewrittenJobKeepsItsStateAndStillRuns(t *testing.T) {
	onBothStores(t, func(t *testing.T, db store.Store) {
		var ran []string
		work := func() {
			ctx, stop := context.WithCancel(t.Context())
			var worker sync.WaitGroup
			worker.Go(func() {
				assert.NoError(t, db.Work(ctx, "q", 1, func(_ context.Context, c store.Claim) error {
					ran = append(ran, c.ID)
					return retry.NeedsOperator(errors.New("revoked"))
				}))
			})
			require.NoError(t, db.Settle(ctx))
			stop()
			worker.Wait()
		}
		enqueue := func(id string) {
			require.NoError(t, db.Update(t.Context(), "mei", func(tx store.Tx) error {
				counts.Put(tx, "", 1)
				tx.Enqueue(store.Job{ID: id, Queue: "q"})
				return nil
			}))
		}
		enqueue("stuck")
		work()
		enqueue("due")
		require.NoError(t, migrate.Run(t.Context(), db, []migrate.Step{{To: 2, Run: func(m *migrate.Migration) error {
			return m.Jobs(func(_ store.Reader, job store.Job) (store.Job, error) {
				job.ID = strings.ToUpper(job.ID)
				return job, nil
			})
		}}}))
		work()
		assert.Equal(t, []string{"stuck", "DUE"}, ran)
		require.NoError(t, db.View(t.Context(), func(r store.Reader) error {
			job, _ := r.Job("STUCK")
			assert.Equal(t, store.NeedsOperator, job.State)
			_, found := r.Job("stuck")
			assert.False(t, found)
			return nil
		}))
	})
}
