package bolt_test

import (
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/store"
	"daybook/store/bolt"
	"daybook/store/bolt/bolttest"
)

func TestTidyShrinksTheFileUnderWritersAndLosesNothing(t *testing.T) {
	const rows, counts = store.Table[string]("rows"), store.Table[int]("counts")
	dir := t.TempDir()
	path := filepath.Join(dir, bolt.FileName)
	db, err := bolt.Open(dir, time.Now)
	require.NoError(t, err)
	update := func(key store.Key, write func(store.Tx)) {
		assert.NoError(t, db.Update(t.Context(), key, func(tx store.Tx) error { write(tx); return nil }))
	}
	size := func() int64 {
		info, err := os.Stat(path)
		require.NoError(t, err)
		return info.Size()
	}
	update("mei", func(tx store.Tx) {
		for i := range 60_000 {
			rows.Put(tx, fmt.Sprint(i%2, i), fmt.Sprint([]string{"marmalade", "runbook"}[i%2], rand.Text(), rand.Text()))
		}
	})
	update("mei", func(tx store.Tx) { rows.Clear(tx, store.Range{Prefix: "0"}); tx.Scrub() })
	before := size()

	var writers sync.WaitGroup
	var stop atomic.Bool
	written := make([]int, 8)
	for n := range written {
		writers.Go(func() {
			for !stop.Load() {
				written[n]++
				update(store.Key(fmt.Sprint(n)), func(tx store.Tx) {
					counts.Put(tx, fmt.Sprint(written[n]), written[n])
					counts.Delete(tx, fmt.Sprint(written[n]-2))
				})
			}
		})
	}
	require.NoError(t, db.View(t.Context(), func(r store.Reader) error { // a backup, say, outlasts the swap
		assert.NoError(t, db.Tidy(t.Context()))
		assert.True(t, rows.Has(r, "mei", "1 1"))
		return nil
	}))
	stop.Store(true)
	writers.Wait()
	_, err = bolt.Open(dir, time.Now)
	assert.ErrorIs(t, err, bolt.ErrInUse)
	assert.Less(t, size(), before*2/3)
	assert.False(t, strings.Contains(bolttest.FileText(t, path), "marmalade"))

	require.NoError(t, db.Close())
	db, err = bolt.Open(dir, time.Now)
	require.NoError(t, err)
	defer db.Close()
	require.NoError(t, db.View(t.Context(), func(r store.Reader) error {
		assert.Len(t, maps.Collect(rows.Scan(r, "mei", store.Range{})), 30_000)
		assert.False(t, r.ScrubPending())
		for n, last := range written {
			assert.Equal(t, []int{last - 1, last}, slices.Sorted(maps.Values(maps.Collect(counts.Scan(r, store.Key(fmt.Sprint(n)), store.Range{})))))
		}
		return nil
	}))
}
