package bolt

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.etcd.io/bbolt"

	"daybook/store"
	"daybook/store/storetest"
)

func TestConformance(t *testing.T) {
	storetest.Run(t, func(place string, now func() time.Time) (store.Store, error) { return Open(place, now) })
}

func open(t testing.TB, dir string) *Store {
	t.Helper()
	s, err := Open(dir, time.Now)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return s
}

func mustUpdate(t testing.TB, s *Store, fn func(store.Tx)) {
	t.Helper()
	require.NoError(t, s.Update(t.Context(), "mei", func(tx store.Tx) error { fn(tx); return nil }))
}

func put(id, value string) func(store.Tx) {
	return func(tx store.Tx) { tx.Put("notes", id, []byte(value)) }
}

func notes(t *testing.T, s *Store) (ids []string) {
	t.Helper()
	require.NoError(t, s.View(t.Context(), func(r store.Reader) error {
		for row := range r.Scan("notes", "", store.Range{}) {
			ids = append(ids, row.ID)
		}
		return nil
	}))
	return ids
}

func commits(t *testing.T, s *Store) (n int) {
	require.NoError(t, s.db.View(func(file *bbolt.Tx) error { n = file.ID(); return nil }))
	return n
}

// inOneGroup, within a synctest bubble, holds the writer until each call is waiting for it, in order.
func inOneGroup(s *Store, calls ...func()) {
	release := make(chan struct{})
	go func() { _ = s.change(func(*tx) error { <-release; return nil }) }()
	for _, call := range calls {
		synctest.Wait()
		go call()
	}
	synctest.Wait()
	close(release)
	synctest.Wait()
}

func TestAGroupSharesOneCommitAndSurvivesItsFailures(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, t.TempDir())
		before, refusal := commits(t, s), errors.New("no")
		write := func(id string, then func() error) error {
			return s.Update(t.Context(), "mei", func(tx store.Tx) error {
				tx.Delete("notes", "a")
				put(id, "x")(tx)
				return then()
			})
		}
		inOneGroup(s,
			func() { mustUpdate(t, s, put("a", "x")) },
			func() { assert.ErrorIs(t, write("b", func() error { return refusal }), refusal) },
			func() { assert.ErrorContains(t, write("c", func() error { panic("boom") }), "boom") },
			func() { mustUpdate(t, s, put("d", "x")) },
		)
		assert.Equal(t, []string{"a", "d"}, notes(t, s))
		assert.Equal(t, before+1, commits(t, s))
	})
}

func TestChangingNothingLeavesTheDiskAlone(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	mustUpdate(t, s, put("a", "x"))
	before := commits(t, s)
	mustUpdate(t, s, put("a", "x"))
	mustUpdate(t, s, func(tx store.Tx) { tx.Delete("notes", "absent"); tx.Cancel("absent") })
	require.Error(t, s.Update(t.Context(), "mei", func(tx store.Tx) error { put("b", "x")(tx); return errors.New("no") }))
	require.NoError(t, s.Settle(t.Context()))
	require.NoError(t, s.Close())
	assert.Equal(t, before, commits(t, open(t, dir)))
}

func TestACancelSparesTheAttemptClaimedLaterInItsGroup(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, t.TempDir())
		job := store.Job{ID: "draft", Queue: "q"}
		mustUpdate(t, s, func(tx store.Tx) { tx.Enqueue(job) })
		outcomes := make(chan error, 2)
		inOneGroup(s,
			func() { mustUpdate(t, s, func(tx store.Tx) { tx.Cancel(job.ID); tx.Enqueue(job) }) },
			func() {
				_ = s.Work(t.Context(), "q", 1, func(ctx context.Context, _ store.Claim) error { outcomes <- ctx.Err(); return nil })
			},
		)
		assert.NoError(t, <-outcomes)
	})
}

func TestTimersFireOnTimeWithoutPolling(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var looks atomic.Int64
		s, err := Open(t.TempDir(), func() time.Time { looks.Add(1); return time.Now() })
		require.NoError(t, err)
		defer s.Close()
		fired := make(chan time.Time)
		go func() {
			_ = s.Work(t.Context(), "q", 1, func(context.Context, store.Claim) error { fired <- time.Now(); return nil })
		}()
		due := time.Now().Add(time.Hour + time.Second)
		mustUpdate(t, s, func(tx store.Tx) { tx.Enqueue(store.Job{ID: "timer", Queue: "q", At: due}) })
		assert.Equal(t, due, <-fired)
		assert.Less(t, looks.Load(), int64(100), "about one look at the clock a minute")
	})
}

func TestTheWriterOutlivesAnUpdateThatEndsItsGoroutine(t *testing.T) {
	s := open(t, t.TempDir())
	assert.Error(t, s.Update(t.Context(), "mei", func(tx store.Tx) error { put("a", "x")(tx); runtime.Goexit(); return nil }))
	mustUpdate(t, s, put("b", "x"))
	assert.Equal(t, []string{"b"}, notes(t, s))
}

func TestBadNamesAreRefused(t *testing.T) {
	s := open(t, t.TempDir())
	for want, fn := range map[string]func(store.Tx){
		"may take 32768 bytes": put(strings.Repeat("x", 40_000), "x"),
		"must be UTF-8":        func(tx store.Tx) { tx.Enqueue(store.Job{ID: "\xff"}) },
		"encode job":           func(tx store.Tx) { tx.Enqueue(store.Job{ID: "a", Args: []byte("{")}) },
	} {
		assert.ErrorContains(t, s.Update(t.Context(), "mei", func(tx store.Tx) error { fn(tx); return nil }), want)
	}
}

func TestALongReaderHoldsUpNoWrite(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the map grows with the file")
	}
	s := open(t, t.TempDir())
	require.NoError(t, s.View(t.Context(), func(r store.Reader) error {
		for n := range 4 {
			mustUpdate(t, s, put(fmt.Sprint(n), strings.Repeat("x", 1<<20)))
		}
		assert.Empty(t, r.Tables())
		return nil
	}))
}

func TestAClosedStoreSaysSo(t *testing.T) {
	s := open(t, t.TempDir())
	require.NoError(t, s.Close())
	assert.ErrorIs(t, s.Update(t.Context(), "mei", func(store.Tx) error { return nil }), ErrClosed)
	assert.ErrorIs(t, s.View(t.Context(), func(store.Reader) error { return nil }), ErrClosed)
	assert.ErrorIs(t, s.Work(t.Context(), "q", 1, nil), ErrClosed)
	assert.ErrorIs(t, s.Settle(t.Context()), ErrClosed)
}
