package bolt

import (
	"cmp"
	"iter"
	"slices"

	"go.etcd.io/bbolt"

	"daybook/store"
	"daybook/store/internal/engine"
	"daybook/store/internal/pack"
)

// reader is a store.Reader, on a snapshot or inside an update.
type reader struct {
	data *bbolt.Bucket
	err  error

	// Only an update changes these.
	undo  []entry        // what each of its writes replaced
	added map[string]int // for keys added since its first scan, their place in undo
}

// entry is a key and its value, which is nil if the key is absent.
type entry struct{ key, value []byte }

// run calls fn and returns the transaction's first error.
func (r *reader) run(fn func() error) error {
	err := engine.Call(fn)
	return cmp.Or(r.err, err)
}

func (r *reader) Fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// touch runs fn, which uses bbolt, unless the transaction has failed.
func (r *reader) touch(fn func() error) {
	if r.err == nil {
		r.Fail(guard(fn))
	}
}

func (r *reader) get(key []byte) (value []byte) {
	r.touch(func() error {
		value = r.data.Get(key)
		return nil
	})
	return value
}

// unpack decompresses a stored value, and reports whether there is one.
func (r *reader) unpack(stored []byte) (value []byte, ok bool) {
	if stored == nil {
		return nil, false
	}
	value, err := pack.Decode(stored)
	if err != nil {
		r.Fail(damaged(err))
	}
	return value, err == nil
}

func (r *reader) Get(table string, key store.Key, id string) ([]byte, bool) {
	return r.unpack(r.get(rowKey(table, key, id)))
}

func (r *reader) Scan(table string, key store.Key, ids store.Range) iter.Seq[store.Row] {
	return func(yield func(store.Row) bool) {
		w := r.walker(ids.Reverse)
		owners := slices.Values([]string{string(key)})
		if key == "" {
			owners = w.names(tablePrefix(table))
		}
		for owner := range owners {
			owner := store.Key(owner)
			idStart := len(rowKey(table, owner, ""))
			for e := range w.entries(rowSpan(table, owner, ids)) {
				value, ok := r.unpack(e.value)
				if !ok || !yield(store.Row{Key: owner, ID: string(e.key[idStart:]), Value: value}) {
					return
				}
			}
		}
	}
}

func (r *reader) Tables() []string {
	return slices.Collect(r.walker(false).names([]byte{rowSpace}))
}

func (r *reader) ScrubPending() bool { return r.get([]byte(scrubKey)) != nil }
