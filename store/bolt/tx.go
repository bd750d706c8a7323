package bolt

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	"go.etcd.io/bbolt"

	"daybook/store"
	"daybook/store/internal/pack"
)

// tx is a store.Tx. It writes straight into its group's bbolt transaction, and can take its writes back.
type tx struct {
	reader
	key  store.Key
	now  func() time.Time
	live *attempts

	movedJobs bool
	cancelled []*attempt // to interrupt once this commits
	completed []*attempt // to mark once this commits
}

func (t *tx) Key() store.Key { return t.key }

func (t *tx) Put(table, id string, value []byte) {
	t.set(rowKey(table, t.key, id), pack.Encode(value))
}

func (t *tx) Delete(table, id string) { t.set(rowKey(table, t.key, id), nil) }

// Scrub writes a new value each time, so that a copy under way sees the change.
func (t *tx) Scrub() { t.set([]byte(scrubKey), []byte(rand.Text())) }

// set stores value, or deletes the key if value is nil. Changing nothing is no write.
func (t *tx) set(key, value []byte) {
	old := t.get(key)
	if (old == nil) == (value == nil) && bytes.Equal(old, value) {
		return
	}
	t.touch(func() error {
		if len(key) > bbolt.MaxKeySize {
			return fmt.Errorf("a table, key and id may take %d bytes together, not %d", bbolt.MaxKeySize, len(key))
		}
		if old == nil && t.added != nil {
			t.added[string(key)] = len(t.undo)
		}
		t.undo = append(t.undo, entry{key, old})
		return t.write(entry{key, value})
	})
}

func (t *tx) write(e entry) error {
	if e.value == nil {
		return t.data.Delete(e.key)
	}
	return t.data.Put(e.key, e.value)
}

func (t *tx) rollBack() error {
	for _, e := range slices.Backward(t.undo) {
		if err := t.write(e); err != nil {
			return err
		}
	}
	return nil
}
