package storetest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/store"
)

func scanRules() map[string]func(*rig) {
	return map[string]func(*rig){
		"scans agree with a sorted list":    scansAgreeWithAList,
		"a scan's loop may write":           loopMayWrite,
		"a scan crosses a long deleted gap": scanCrossesAGap,
	}
}

func scanIDs(rd store.Reader, key store.Key, ids store.Range) (found []string) {
	for row := range rd.Scan(string(notes), key, ids) {
		found = append(found, row.ID)
	}
	return found
}

// scansAgreeWithAList uses names that are empty, prefixes of one another, or look like separators.
func scansAgreeWithAList(r *rig) {
	names := []string{"", "\x00", "\x00\x01", "a", "a\x00", "a/", "a/b", "ab", "b", "日", "日报", "\xff", "\xff\xff"}
	random := rand.New(rand.NewPCG(1, 2))
	name := func() string { return names[random.IntN(len(names))] }
	tables := map[string][]store.Row{}
	for _, key := range names[1:] {
		for _, table := range names {
			for _, id := range names {
				if random.IntN(2) == 0 {
					tables[table] = append(tables[table], store.Row{Key: store.Key(key), ID: id, Value: []byte(table + "|" + id)})
				}
			}
		}
		r.update(store.Key(key), func(tx store.Tx) {
			for table, rows := range tables {
				for _, row := range rows {
					if row.Key == tx.Key() {
						tx.Put(table, row.ID, row.Value)
					}
				}
			}
		})
	}
	often := func() string { return []string{"", name()}[random.IntN(2)] }
	for range 1500 {
		table, key := name(), store.Key(often())
		ids := store.Range{Prefix: often(), From: often(), To: often(), Reverse: random.IntN(2) == 0}
		var want, got []store.Row
		for _, row := range tables[table] {
			if (key == "" || row.Key == key) && strings.HasPrefix(row.ID, ids.Prefix) && row.ID >= ids.From && (ids.To == "" || row.ID < ids.To) {
				want = append(want, row)
			}
		}
		if ids.Reverse {
			slices.Reverse(want)
		}
		r.view(func(rd store.Reader) {
			for row := range rd.Scan(table, key, ids) {
				row.Value = slices.Clone(row.Value)
				got = append(got, row)
			}
		})
		require.Equal(r, want, got, "table %q, key %q, %#v", table, key, ids)
	}
}

func fill(tx store.Tx, from, to int) (ids []string) {
	for n := from; n < to; n++ {
		ids = append(ids, fmt.Sprintf("%04d", n))
		notes.Put(tx, ids[len(ids)-1], strings.Repeat("x", 200))
	}
	return ids
}

func loopMayWrite(r *rig) {
	for _, reverse := range []bool{false, true} {
		var want []string
		r.update(mei, func(tx store.Tx) { notes.Clear(tx, store.Range{}); want = fill(tx, 0, 200) })
		r.update(mei, func(tx store.Tx) {
			want := append(slices.Clone(want), fill(tx, 200, 300)...)
			var seen []string
			for id := range notes.Scan(tx, mei, store.Range{Reverse: reverse}) {
				seen = append(seen, id)
				notes.Delete(tx, id)
				notes.Put(tx, "!"+id, "sorts first")
				notes.Put(tx, id+"+", "sorts next")
				assert.Len(r, scanIDs(tx, mei, store.Range{Prefix: id}), 1, "a later scan sees the new row")
			}
			if reverse {
				slices.Reverse(seen)
			}
			assert.Equal(r, want, seen)
			assert.Len(r, scanIDs(tx, mei, store.Range{}), 600)
		})
	}
}

func scanCrossesAGap(r *rig) {
	r.update(mei, func(tx store.Tx) { fill(tx, 0, 600) })
	r.update(mei, func(tx store.Tx) {
		notes.Clear(tx, store.Range{From: "0001", To: "0300"})
		notes.Clear(tx, store.Range{From: "0301"})
		assert.Equal(r, []string{"0000", "0300"}, scanIDs(tx, mei, store.Range{}))
		assert.Equal(r, []string{"0300", "0000"}, scanIDs(tx, "", store.Range{Reverse: true}))
		assert.Equal(r, []string{"0000"}, scanIDs(tx, mei, store.Range{To: "0200", Reverse: true}))
	})
}
