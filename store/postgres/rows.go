package postgres

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

	"daybook/store"
)

// longestName is what surely fits in an entry of PostgreSQL's index.
const longestName = 2600

// cell is a row of the transaction's own key. Its value is nil if the row is absent.
type cell struct {
	value   []byte
	written bool
}

func (t *tx) Put(table, id string, value []byte) {
	if size := len(table) + len(t.key) + len(id); size > longestName {
		t.Fail(fmt.Errorf("a table, key and id may take %d bytes together, not %d", longestName, size))
	}
	t.set(table, id, append([]byte{}, value...))
}

func (t *tx) Delete(table, id string) { t.set(table, id, nil) }

// set skips a write that is known to change nothing.
func (t *tx) set(table, id string, value []byte) {
	if old, known := t.rows[table][id]; !known || (old.value == nil) != (value == nil) || !bytes.Equal(old.value, value) {
		t.remember(table, id, cell{value, true})
	}
}

func (t *tx) remember(table, id string, c cell) {
	if t.rows[table] == nil {
		t.rows[table] = map[string]cell{}
	}
	t.rows[table][id] = c
}

func (t *tx) Get(table string, key store.Key, id string) ([]byte, bool) {
	if key != t.key || t.err != nil {
		return t.reader.Get(table, key, id)
	}
	c, known := t.rows[table][id]
	if !known {
		c.value, _ = t.reader.Get(table, key, id)
		t.remember(table, id, c)
	}
	return slices.Clip(c.value), c.value != nil
}

// Scan merges the stored rows with those written before it began, and gives each its latest value.
func (t *tx) Scan(table string, key store.Key, ids store.Range) iter.Seq[store.Row] {
	stored := t.reader.Scan(table, key, ids)
	if key != "" && key != t.key {
		return stored
	}
	order := func(a, b store.Row) int {
		if ids.Reverse {
			a, b = b, a
		}
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.ID, b.ID))
	}
	return func(yield func(store.Row) bool) {
		var written []store.Row
		for id, c := range t.rows[table] {
			if c.written && contains(ids, id) {
				written = append(written, store.Row{Key: t.key, ID: id, Value: c.value})
			}
		}
		slices.SortFunc(written, order)
		for row := range merge(stored, written, order) {
			if c := t.rows[table][row.ID]; c.written && row.Key == t.key && row.Value != nil {
				row.Value = slices.Clip(c.value)
			}
			if t.err != nil || row.Value != nil && !yield(row) {
				return
			}
		}
	}
}

// merge yields two ordered lists as one. Of equal rows, the written one stands.
func merge(stored iter.Seq[store.Row], written []store.Row, order func(a, b store.Row) int) iter.Seq[store.Row] {
	return func(yield func(store.Row) bool) {
		for row := range stored {
			for ; len(written) > 0 && order(written[0], row) < 0; written = written[1:] {
				if !yield(written[0]) {
					return
				}
			}
			if len(written) > 0 && order(written[0], row) == 0 {
				row, written = written[0], written[1:]
			}
			if !yield(row) {
				return
			}
		}
		slices.Values(written)(yield)
	}
}

func (t *tx) Tables() (names []string) {
	candidates := slices.AppendSeq(t.reader.Tables(), maps.Keys(t.rows))
	slices.Sort(candidates)
	for _, name := range slices.Compact(candidates) {
		if t.rows[name] == nil {
			names = append(names, name)
			continue
		}
		for range t.Scan(name, "", store.Range{}) {
			names = append(names, name)
			break
		}
	}
	return names
}

func (t *tx) writeRows() {
	var tables, ids, values [][]byte
	for table, cells := range t.rows {
		var deleted [][]byte
		for id, c := range cells {
			if c.written && c.value == nil {
				deleted = append(deleted, []byte(id))
			} else if c.written {
				tables, ids, values = append(tables, []byte(table)), append(ids, []byte(id)), append(values, c.value)
			}
		}
		if deleted != nil {
			t.queue(`DELETE FROM daybook_rows WHERE tbl = $1 AND key = $2 AND id = ANY($3)`, []byte(table), []byte(t.key), deleted)
		}
	}
	if tables != nil {
		t.queue(`INSERT INTO daybook_rows (key, tbl, id, value) SELECT $1, * FROM unnest($2::bytea[], $3::bytea[], $4::bytea[])
			ON CONFLICT (tbl, key, id) DO UPDATE SET value = excluded.value`, []byte(t.key), tables, ids, values)
	}
}
