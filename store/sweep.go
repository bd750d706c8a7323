package store

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"time"
)

const (
	// sweepBatch is how many rows one transaction changes, so that a sweep delays no event.
	sweepBatch = 64
	// sweepRound is how many rows a sweep holds the ids of at once.
	sweepRound = 50_000
)

// Sweep changes a table's rows of one key, or with an empty key of all. Edit returns a row's
// new value, or nil to delete it. The search runs on a snapshot, and only the changes take the writer.
func Sweep(ctx context.Context, db Store, table string, key Key, ids Range, edit func(Row) []byte) error {
	for found := sweepRound; found == sweepRound; {
		found = 0
		byKey := map[Key][]string{}
		err := db.View(ctx, func(r Reader) error {
			for row := range r.Scan(table, key, ids) {
				if found == sweepRound {
					break
				}
				if !bytes.Equal(edit(row), row.Value) {
					byKey[row.Key] = append(byKey[row.Key], row.ID)
					found++
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		for key, ids := range byKey {
			for batch := range slices.Chunk(ids, sweepBatch) {
				if err := db.Update(ctx, key, func(tx Tx) error { editRows(tx, table, batch, edit); return nil }); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// editRows reads each row again, since it may have changed after the snapshot.
func editRows(tx Tx, table string, ids []string, edit func(Row) []byte) {
	for _, id := range ids {
		value, found := tx.Get(table, tx.Key(), id)
		if !found {
			continue
		}
		if value = edit(Row{tx.Key(), id, value}); value == nil {
			tx.Delete(table, id)
		} else {
			tx.Put(table, id, value)
		}
	}
}

// Expire deletes a table's rows that date from before a time.
func Expire(ctx context.Context, db Store, table Declaration, before time.Time) error {
	if table.Age.Before != nil {
		limit := table.Age.Before(before)
		return Sweep(ctx, db, table.Name, "", Range{To: limit}, func(row Row) []byte {
			if table.Age.End != nil && table.Age.End(row.ID) >= limit {
				return row.Value
			}
			return nil
		})
	}
	return Sweep(ctx, db, table.Name, "", Range{}, func(row Row) []byte {
		if at := table.Age.Of(row.Value); !at.IsZero() && at.Before(before) {
			return nil
		}
		return row.Value
	})
}

// Erase does to every table what its policy says for an erased person. It is safe to repeat.
func Erase(ctx context.Context, db Store, person Key) error {
	for _, table := range Declared() {
		var err error
		if table.Erase == Deleted {
			err = Sweep(ctx, db, table.Name, person, Range{}, func(Row) []byte { return nil })
		}
		if err == nil && table.Redact != nil {
			err = Sweep(ctx, db, table.Name, "", Range{}, func(row Row) []byte { return table.Redact(person, row) })
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Sweep saves the rows that edit changes, as the function of that name does.
func (t Table[T]) Sweep(ctx context.Context, db Store, key Key, ids Range, edit func(*T) (changed bool)) error {
	return Sweep(ctx, db, string(t), key, ids, func(row Row) []byte { return edited(row.Value, edit) })
}

func edited[T any](value []byte, edit func(*T) bool) []byte {
	var row T
	if json.Unmarshal(value, &row) != nil || !edit(&row) {
		return value
	}
	value, _ = json.Marshal(row) // it has just been decoded
	return value
}
