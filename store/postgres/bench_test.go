package postgres

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/store"
	"daybook/store/bolt"
	"daybook/store/postgres/pgtest"
)

// beside runs a benchmark on bolt, then on one and on three replicas. All of them sync to disk.
func beside(b *testing.B, run func(*testing.B, []store.Store)) {
	durable := pgtest.Server{Durable: true}
	defer durable.Stop()
	b.Run("bolt", func(b *testing.B) {
		s, err := bolt.Open(b.TempDir(), time.Now)
		require.NoError(b, err)
		b.Cleanup(func() { s.Close() })
		run(b, []store.Store{s})
	})
	for _, replicas := range []int{1, 3} {
		b.Run(fmt.Sprint("replicas=", replicas), func(b *testing.B) {
			address, stores := durable.Database(b), make([]store.Store, replicas)
			for n := range stores {
				stores[n] = replica(b, address)
			}
			run(b, stores)
		})
	}
}

// spread makes b.N calls from some goroutines, on each store in turn.
func spread(b *testing.B, stores []store.Store, goroutines int, op func(s store.Store, n int)) {
	var calls atomic.Int64
	var all sync.WaitGroup
	b.ResetTimer()
	for range goroutines {
		all.Go(func() {
			for n := int(calls.Add(1)); n <= b.N; n = int(calls.Add(1)) {
				op(stores[n%len(stores)], n)
			}
		})
	}
	all.Wait()
	require.NoError(b, stores[0].Settle(b.Context()))
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "ops/s")
}

func anyone() store.Key { return store.Key(strconv.Itoa(rand.N(1000))) }

func idle(b *testing.B, stores []store.Store) {
	for _, s := range stores {
		work(b, s, 32, func(context.Context, store.Claim) error { return nil })
	}
}

// BenchmarkUpdate is three reads and three small writes for one of 1,000 people.
func BenchmarkUpdate(b *testing.B) {
	for _, writers := range []int{1, 64} {
		b.Run(fmt.Sprint("writers=", writers), func(b *testing.B) {
			beside(b, func(b *testing.B, stores []store.Store) {
				spread(b, stores, writers, func(s store.Store, n int) {
					update(b, s, anyone(), func(tx store.Tx) {
						for table, id := range map[string]string{"events": strconv.Itoa(rand.Int()), "notes": strconv.Itoa(n), "days": "today"} {
							tx.Get(table, tx.Key(), id)
							tx.Put(table, id, fmt.Appendf(nil, "%100d", n))
						}
					})
				})
			})
		})
	}
}

// BenchmarkJobs enqueues, claims and finishes jobs.
func BenchmarkJobs(b *testing.B) {
	beside(b, func(b *testing.B, stores []store.Store) {
		idle(b, stores)
		spread(b, stores, 64, func(s store.Store, n int) {
			update(b, s, anyone(), func(tx store.Tx) { tx.Enqueue(store.Job{ID: strconv.Itoa(n), Queue: "q"}) })
		})
	})
}

// BenchmarkLoneJob is the time from an enqueue until Settle has seen the job end.
func BenchmarkLoneJob(b *testing.B) {
	beside(b, func(b *testing.B, stores []store.Store) {
		idle(b, stores)
		spread(b, stores, 1, func(s store.Store, _ int) {
			enqueue(b, s, "a")
			require.NoError(b, s.Settle(b.Context()))
		})
	})
}

// BenchmarkTakeover is the time from a replica's freezing until another starts its job.
func BenchmarkTakeover(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		address := server.Database(b)
		link := newLink(b, address)
		frozen, other := replica(b, link.address), replica(b, address)
		enqueue(b, other, "a")
		receive(b, hold(b, frozen))
		calls := hold(b, other)
		link.freeze()
		b.StartTimer()
		receive(b, calls)
		link.thaw()
	}
}

// BenchmarkAtSize reads a first page and runs a job, beside many rows and waiting timers.
func BenchmarkAtSize(b *testing.B) {
	for _, size := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint("rows=", size), func(b *testing.B) {
			s := replica(b, server.Database(b))
			idle(b, []store.Store{s})
			update(b, s, "mei", func(tx store.Tx) {
				for n := range size {
					counts.Put(tx, strconv.Itoa(n), n)
					tx.Enqueue(store.Job{ID: strconv.Itoa(n), Queue: "q", At: time.Now().Add(time.Hour)})
				}
			})
			for b.Loop() {
				update(b, s, "mei", func(tx store.Tx) {
					for range counts.Scan(tx, "mei", store.Range{Reverse: true}) {
						break
					}
					tx.Enqueue(store.Job{ID: "a", Queue: "q"})
				})
				require.NoError(b, s.Settle(b.Context()))
			}
		})
	}
}
