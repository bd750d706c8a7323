package feed

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"daybook/bot/work"
	"daybook/store"
)

// ErasedAccounts holds, under an erased person's key, the hashes of their accounts and addresses.
// No feed stores their activity again, though the service still lists it.
var ErasedAccounts = store.Declare[[]string]("feed_unkept", store.Policy{Owner: store.Person, Keep: store.Forever, Erase: store.Marker})

type erasedSet map[string]bool

func erasedIn(r store.Reader) erasedSet {
	marks := erasedSet{}
	for _, own := range ErasedAccounts.All(r) {
		for _, mark := range own {
			marks[mark] = true
		}
	}
	return marks
}

func hashed(text string) string {
	sum := sha256.Sum256([]byte(strings.ToLower(text)))
	return hex.EncodeToString(sum[:12])
}

// accountMark is the hash of a handle at a service. key is the service's name, or any of its keys in the store.
func accountMark(key store.Key, handle string) string {
	kind, _, _ := strings.Cut(strings.TrimPrefix(string(key), "source:"), ":")
	return hashed(kind + " " + strings.TrimPrefix(strings.TrimSpace(handle), "@"))
}

func (erased erasedSet) owns(key store.Key, e entry) bool {
	return erased[accountMark(key, e.Handle)] || slices.ContainsFunc(e.Emails, func(email string) bool { return erased[hashed(email)] })
}

func (erased erasedSet) putAccount(tx store.Tx, e entry) {
	if erased.owns(tx.Key(), e) {
		accountRows.Delete(tx, e.Handle)
	} else {
		accountRows.Put(tx, e.Handle, e)
	}
}

func (erased erasedSet) putRecord(tx store.Tx, id string, r record) {
	if len(erased) > 0 {
		theirs := func(e work.Evidence) bool { return erased[accountMark(tx.Key(), e.Person)] }
		if slices.ContainsFunc(slices.Concat(r.Acts, r.Open), theirs) {
			r.Acts, r.Open, r.Branch = slices.DeleteFunc(slices.Clone(r.Acts), theirs), slices.DeleteFunc(slices.Clone(r.Open), theirs), ""
		}
	}
	recordRows.Put(tx, id, r)
}

// Erase drops a person's accounts and acts from every feed. It is safe to repeat.
func Erase(ctx context.Context, db store.Store, who work.Identity) error {
	var marks erasedSet
	keys := map[store.Key]bool{}
	err := db.Update(ctx, store.Key(who.ID), func(tx store.Tx) error {
		marks = erasedSet{}
		earlier, _ := ErasedAccounts.Get(tx, tx.Key(), "")
		for _, mark := range earlier {
			marks[mark] = true
		}
		for _, email := range who.Emails {
			marks[hashed(email)] = true
		}
		for kind, handle := range who.Accounts {
			if handle != "" {
				marks[accountMark(store.Key(kind), handle)], marks[hashed(handle)] = true, true // it may be an address
			}
		}
		for key, e := range accountRows.All(tx) {
			if marks.owns(key, e) {
				marks[accountMark(key, e.Handle)], keys[key] = true, true
			}
		}
		for key := range progressRows.All(tx) {
			keys[key] = true
		}
		if len(marks) > 0 {
			ErasedAccounts.Put(tx, "", slices.Sorted(maps.Keys(marks)))
		}
		return nil
	})
	for key := range keys {
		if err != nil {
			break
		}
		err = db.Update(ctx, key, func(tx store.Tx) error {
			for _, e := range accountRows.Scan(tx, key, store.Range{}) {
				marks.putAccount(tx, e)
			}
			for id, r := range recordRows.Scan(tx, key, store.Range{}) {
				marks.putRecord(tx, id, r)
			}
			return nil
		})
	}
	return err
}
