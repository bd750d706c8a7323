package bolt

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.etcd.io/bbolt"

	"daybook/store"
)

func person(n int) store.Key { return store.Key("slack:U0" + strconv.Itoa(1_000_000+n)) }

// together runs b.N calls of op on some goroutines.
func together(b *testing.B, goroutines int, op func(n int) error) {
	var calls atomic.Int64
	var all sync.WaitGroup
	b.ReportAllocs()
	b.ResetTimer()
	for range goroutines {
		all.Go(func() {
			for n := int(calls.Add(1)); n <= b.N; n = int(calls.Add(1)) {
				if err := op(n); err != nil {
					b.Error(err)
				}
			}
		})
	}
	all.Wait()
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "ops/s")
}

// BenchmarkCheckin is the hot path: three reads and three small writes for one of 1,000 people.
// The baseline is the same work in one plain bbolt transaction each.
func BenchmarkCheckin(b *testing.B) {
	tables, value := []string{"events", "notes", "days"}, make([]byte, 100)
	ids := func(n int) []string {
		return []string{strconv.FormatUint(rand.Uint64(), 36), fmt.Sprintf("%09d", n), "today"}
	}
	for _, writers := range []int{1, 64} {
		b.Run(fmt.Sprintf("store/writers=%d", writers), func(b *testing.B) {
			s := open(b, b.TempDir())
			together(b, writers, func(n int) error {
				return s.Update(b.Context(), person(rand.N(1000)), func(tx store.Tx) error {
					for i, id := range ids(n) {
						tx.Get(tables[i], tx.Key(), id)
						tx.Put(tables[i], id, strconv.AppendInt(value[:90:90], int64(n), 10))
					}
					return nil
				})
			})
		})
		b.Run(fmt.Sprintf("baseline/writers=%d", writers), func(b *testing.B) {
			db, err := bbolt.Open(filepath.Join(b.TempDir(), FileName), 0o600, nil)
			require.NoError(b, err)
			defer db.Close()
			together(b, writers, func(n int) error {
				key := person(rand.N(1000))
				return db.Update(func(tx *bbolt.Tx) error {
					for i, id := range ids(n) {
						table, err := tx.CreateBucketIfNotExists([]byte(tables[i]))
						if err != nil {
							return err
						}
						table.Get([]byte(string(key) + id))
						if err := table.Put([]byte(string(key)+id), value); err != nil {
							return err
						}
					}
					return nil
				})
			})
		})
	}
}

// BenchmarkJobs enqueues, claims and finishes jobs beside four waiting timers a person.
func BenchmarkJobs(b *testing.B) {
	for _, people := range []int{1000, 10_000} {
		b.Run(fmt.Sprintf("people=%d", people), func(b *testing.B) {
			s := open(b, b.TempDir())
			for first := 0; first < 4*people; first += 1000 {
				mustUpdate(b, s, func(tx store.Tx) {
					for n := first; n < first+1000; n++ {
						tx.Enqueue(store.Job{ID: fmt.Sprint("timer/", n), Queue: "q", Key: person(n / 4), At: time.Now().Add(time.Hour)})
					}
				})
			}
			go func() {
				assert.NoError(b, s.Work(b.Context(), "q", 32, func(context.Context, store.Claim) error { return nil }))
			}()
			together(b, 64, func(n int) error {
				err := s.Update(b.Context(), person(n%people), func(tx store.Tx) error {
					tx.Enqueue(store.Job{ID: fmt.Sprint("send/", tx.Key(), "/", n), Queue: "q", Key: tx.Key()})
					return nil
				})
				if err != nil || n < b.N {
					return err
				}
				return s.Settle(b.Context())
			})
		})
	}
}

// BenchmarkFirstPage reads the newest 20 rows of a table, whatever its size.
func BenchmarkFirstPage(b *testing.B) {
	for _, rows := range []int{10_000, 1_000_000} {
		b.Run(fmt.Sprintf("rows=%d", rows), func(b *testing.B) {
			s := open(b, b.TempDir())
			for first := 0; first < rows; first += 10_000 {
				mustUpdate(b, s, func(tx store.Tx) {
					for n := first; n < first+10_000; n++ {
						tx.Put("reports", fmt.Sprintf("%09d", n), []byte("{}"))
					}
				})
			}
			for b.Loop() {
				require.NoError(b, s.View(b.Context(), func(r store.Reader) error {
					seen := 0
					for range r.Scan("reports", "mei", store.Range{Reverse: true}) {
						seen++
						if seen == 20 {
							break
						}
					}
					return nil
				}))
			}
		})
	}
}

// BenchmarkAfterDeleting is a lone update in a file with much free space, as pruning or a backup under load leaves it.
func BenchmarkAfterDeleting(b *testing.B) {
	for _, mebibytes := range []int{0, 40, 400} {
		b.Run(fmt.Sprintf("MiB=%d", mebibytes), func(b *testing.B) {
			s := open(b, b.TempDir())
			for n := range mebibytes {
				mustUpdate(b, s, func(tx store.Tx) { tx.Put("traces", fmt.Sprintf("%04d", n), make([]byte, 1<<20)) })
			}
			mustUpdate(b, s, func(tx store.Tx) { store.Table[string]("traces").Clear(tx, store.Range{}) })
			for n := 0; b.Loop(); n++ {
				mustUpdate(b, s, put("a", fmt.Sprint(n)))
			}
		})
	}
}

// BenchmarkPrune is how long one round of pruning holds the writer, commit included, beside a lone update.
func BenchmarkPrune(b *testing.B) {
	now := time.Now()
	s, err := Open(b.TempDir(), func() time.Time { return now })
	require.NoError(b, err)
	defer s.Close()
	for range 50 {
		require.NoError(b, s.change(func(t *tx) error {
			for range 1000 {
				id := fmt.Sprint("deliver/", person(rand.N(1000)), "/", rand.Int())
				t.Enqueue(store.Job{ID: id, Queue: "q"})
				now = now.Add(time.Millisecond)
				t.finish(t.claim(id), nil)
			}
			return nil
		}))
	}
	now = now.Add(2 * store.KeepDone)
	for name, round := range map[string]func(*tx){
		"prune":    func(t *tx) { t.prune(pruneStep) },
		"baseline": func(t *tx) { put("a", fmt.Sprint(rand.Int()))(t) },
	} {
		b.Run(name, func(b *testing.B) {
			const rounds = 200 // far fewer than would use the jobs up
			for range rounds {
				require.NoError(b, s.change(func(t *tx) error { round(t); return nil }))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/rounds, "ns/op")
		})
	}
}
