package storetest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/stretchr/testify/assert"

	"daybook/store"
)

const (
	notes  store.Table[string] = "notes"
	counts store.Table[int]    = "counts"
)

func transactionRules() map[string]func(*rig) {
	return map[string]func(*rig){
		"rows survive a restart":                  rowsSurvive,
		"a failed update leaves nothing":          failedUpdateLeavesNothing,
		"errors are sticky":                       errorsAreSticky,
		"updates of a key are serial":             updatesAreSerial,
		"a view is one snapshot":                  viewIsOneSnapshot,
		"an ended context commits nothing":        endedContextCommitsNothing,
		"tables lists the tables that hold a row": tablesHoldRows,
	}
}

func (r *rig) note(key store.Key, id string) (note string) {
	r.view(func(rd store.Reader) { note, _ = notes.Get(rd, key, id) })
	return note
}

func rowsSurvive(r *rig) {
	r.update(mei, func(tx store.Tx) {
		assert.Equal(r, mei, tx.Key())
		notes.Put(tx, "日报/1", "修好了登录")
		assert.True(r, notes.Has(tx, mei, "日报/1"))
		tx.Put("raw", "", nil)
		buffer := []byte("first")
		tx.Put("raw", "reused", buffer)
		copy(buffer, "later")
		tx.Scrub()
	})
	r.restart()
	assert.Equal(r, "修好了登录", r.note(mei, "日报/1"))
	assert.Empty(r, r.note("sam", "日报/1"))
	r.update("sam", func(tx store.Tx) {
		value, found := tx.Get("raw", mei, "")
		assert.True(r, found, "an empty value is a row")
		assert.Empty(r, value)
		value, _ = tx.Get("raw", mei, "reused")
		assert.Equal(r, "first", string(value))
		notes.Delete(tx, "日报/1")
	})
	assert.NotEmpty(r, r.note(mei, "日报/1"), "an update writes only its own key's rows")
}

func failedUpdateLeavesNothing(r *rig) {
	r.update(mei, func(tx store.Tx) { notes.Put(tx, "changed", "old"); notes.Put(tx, "deleted", "old") })
	r.enqueue(job("cancelled", ""))
	for _, fail := range []func(store.Tx) error{
		func(store.Tx) error { return errors.New("boom") },
		func(store.Tx) error { panic("boom") },
		func(tx store.Tx) error { tx.Fail(errors.New("boom")); return nil },
	} {
		assert.ErrorContains(r, r.Update(r.ctx, mei, func(tx store.Tx) error {
			notes.Put(tx, "changed", "new")
			notes.Put(tx, "changed", "newer")
			notes.Put(tx, "added", "new")
			notes.Delete(tx, "deleted")
			tx.Enqueue(job("enqueued", ""))
			tx.Cancel("cancelled")
			return fail(tx)
		}), "boom")
		assert.Equal(r, []string{"old", "old", ""}, []string{r.note(mei, "changed"), r.note(mei, "deleted"), r.note(mei, "added")})
		assert.Equal(r, []string{"cancelled"}, r.jobIDs())
	}
}

func errorsAreSticky(r *rig) {
	r.update(mei, func(tx store.Tx) { notes.Put(tx, "a", "text") })
	read := func(rd store.Reader) error {
		store.Table[int](notes).Get(rd, mei, "a")
		assert.False(r, notes.Has(rd, mei, "a"))
		assert.Empty(r, slices.Collect(rd.Scan(string(notes), mei, store.Range{})))
		rd.Fail(errors.New("second"))
		return errors.New("third")
	}
	assert.ErrorContains(r, r.View(r.ctx, read), "decode notes a of mei")
	assert.ErrorContains(r, r.Update(r.ctx, mei, func(tx store.Tx) error { return read(tx) }), "decode notes a of mei")
}

func increment(tx store.Tx, id string) {
	n, _ := counts.Get(tx, tx.Key(), id)
	counts.Put(tx, id, n+1)
}

func updatesAreSerial(r *rig) {
	var all sync.WaitGroup
	for n := range 400 {
		all.Go(func() {
			fails := n%5 == 0
			err := r.try(store.Key(fmt.Sprint(n%4)), func(tx store.Tx) {
				increment(tx, "")
				if fails {
					panic("boom")
				}
			})
			assert.Equal(r, fails, err != nil)
		})
	}
	all.Wait()
	got := map[store.Key]int{}
	r.view(func(rd store.Reader) {
		for key, n := range counts.All(rd) {
			got[key] = n
		}
	})
	assert.Equal(r, map[store.Key]int{"0": 80, "1": 80, "2": 80, "3": 80}, got)
}

func viewIsOneSnapshot(r *rig) {
	var writer sync.WaitGroup
	defer writer.Wait()
	writer.Go(func() {
		for range 50 {
			r.update(mei, func(tx store.Tx) { increment(tx, "a"); increment(tx, "b") })
		}
	})
	for a := 0; a < 50 && !r.Failed(); {
		r.view(func(rd store.Reader) {
			a, _ = counts.Get(rd, mei, "a")
			b, _ := counts.Get(rd, mei, "b")
			assert.Equal(r, a, b)
		})
	}
}

func endedContextCommitsNothing(r *rig) {
	ctx, cancel := context.WithCancel(r.ctx)
	cancel()
	assert.ErrorIs(r, r.Update(ctx, mei, func(tx store.Tx) error { notes.Put(tx, "a", "x"); return nil }), context.Canceled)
	assert.Empty(r, r.note(mei, "a"))
}

func tablesHoldRows(r *rig) {
	r.enqueue(job("no row", ""))
	r.update("sam", func(tx store.Tx) { tx.Put("b", "", nil); tx.Put("笔记", "", nil); tx.Put("emptied", "", nil) })
	r.update(mei, func(tx store.Tx) { tx.Put("b", "", nil); tx.Put("a/b", "", nil); tx.Put("a", "", nil) })
	r.update("sam", func(tx store.Tx) {
		tx.Delete("emptied", "")
		assert.Equal(r, []string{"a", "a/b", "b", "笔记"}, tx.Tables())
	})
}
