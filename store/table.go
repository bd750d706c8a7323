package store

import (
	"encoding/json"
	"fmt"
	"iter"
)

// Table names a set of rows of one type, stored as JSON. Make one with Declare.
type Table[T any] string

// Get reads one row.
func (t Table[T]) Get(r Reader, key Key, id string) (row T, found bool) {
	value, found := r.Get(string(t), key, id)
	if !found {
		return row, false
	}
	return t.decode(r, Row{key, id, value})
}

// Has reports whether a row exists, without decoding it.
func (t Table[T]) Has(r Reader, key Key, id string) bool {
	_, found := r.Get(string(t), key, id)
	return found
}

// Scan yields one key's rows by id.
func (t Table[T]) Scan(r Reader, key Key, ids Range) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		for raw := range r.Scan(string(t), key, ids) {
			if row, ok := t.decode(r, raw); !ok || !yield(raw.ID, row) {
				return
			}
		}
	}
}

// All yields every key's rows.
func (t Table[T]) All(r Reader) iter.Seq2[Key, T] {
	return func(yield func(Key, T) bool) {
		for raw := range r.Scan(string(t), "", Range{}) {
			if row, ok := t.decode(r, raw); !ok || !yield(raw.Key, row) {
				return
			}
		}
	}
}

// Put writes a row of the transaction's key.
func (t Table[T]) Put(tx Tx, id string, row T) {
	value, err := json.Marshal(row)
	if err != nil {
		tx.Fail(fmt.Errorf("encode %s %s: %w", string(t), id, err))
		return
	}
	tx.Put(string(t), id, value)
}

// Delete removes a row of the transaction's key.
func (t Table[T]) Delete(tx Tx, id string) { tx.Delete(string(t), id) }

// Clear removes the rows of the transaction's key in a range.
func (t Table[T]) Clear(tx Tx, ids Range) {
	for raw := range tx.Scan(string(t), tx.Key(), ids) {
		tx.Delete(string(t), raw.ID)
	}
}

func (t Table[T]) decode(r Reader, raw Row) (row T, ok bool) {
	if err := json.Unmarshal(raw.Value, &row); err != nil {
		r.Fail(fmt.Errorf("decode %s %s of %s: %w", string(t), raw.ID, raw.Key, err))
		return row, false
	}
	return row, true
}
