// Package vault keeps people's tokens and calendar addresses encrypted in the store.
// Each lies under its owner's key, so erasing a person takes their secrets too.
package vault

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	"daybook/bot/work"
	"daybook/store"
	"daybook/store/retry"
)

// Name says what a secret is for. It starts with the consent that it serves.
type Name string

// CalendarURL is the address of a person's own ICS calendar.
const CalendarURL = Name(work.CalendarConsent) + "/url"

// Grant names what a DeviceFlow gave for one kind of source.
func Grant(consent work.Consent) Name { return Name(consent) + "/grant" }

// DeviceCode names an Authorization's code while it waits for the person.
func DeviceCode(consent work.Consent) Name { return Name(consent) + "/code" }

// ErrWrongKey means that a secret was not encrypted with this key, for this owner and name.
var ErrWrongKey = retry.NeedsOperator(errors.New(
	"a saved credential cannot be decrypted: restore the secret_key or " + KeyFile + " that it was saved with, or connect again"))

var secrets = store.Declare[sealed]("secrets", store.Policy{Owner: store.Person, Keep: store.WhileNeeded, Erase: store.Deleted})

type sealed struct {
	Box []byte `json:"box"`
	// Leased is when the lease of a running Rotate expires.
	Leased time.Time `json:"leased,omitzero"`
}

// Vault is safe for concurrent use.
type Vault struct {
	db   store.Store
	now  func() time.Time
	aead cipher.AEAD
}

const shortestKey = 32

// New does no I/O. The key is random text, not a password.
func New(db store.Store, now func() time.Time, key string) (*Vault, error) {
	key = strings.TrimSpace(key)
	if len(key) < shortestKey {
		return nil, fmt.Errorf("secret_key must be at least %d random characters; `openssl rand -hex 32` makes one", shortestKey)
	}
	sum := sha256.Sum256([]byte(key))
	block, err := aes.NewCipher(sum[:])
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return &Vault{db: db, now: now, aead: aead}, err
}

// Put saves a secret of the transaction's key.
func (v *Vault) Put(tx store.Tx, name Name, secret string) {
	secrets.Put(tx, string(name), sealed{Box: v.aead.Seal(nil, nil, []byte(secret), binding(tx.Key(), name))})
}

// Get returns a secret, or "" if there is none.
func (v *Vault) Get(ctx context.Context, owner work.PersonID, name Name) (secret string, err error) {
	err = v.db.View(ctx, func(r store.Reader) error {
		secret, err = v.Read(r, store.Key(owner), name)
		return err
	})
	return secret, err
}

// Read is Get within a transaction.
func (v *Vault) Read(r store.Reader, owner store.Key, name Name) (string, error) {
	row, found := secrets.Get(r, owner, string(name))
	if !found {
		return "", nil
	}
	secret, err := v.aead.Open(nil, nil, row.Box, binding(owner, name))
	if err != nil {
		return "", ErrWrongKey
	}
	return string(secret), nil
}

// Owners lists the people who have a secret of that name.
func (v *Vault) Owners(ctx context.Context, name Name) (owners []work.PersonID, err error) {
	err = v.db.View(ctx, func(r store.Reader) error {
		for row := range r.Scan(string(secrets), "", store.Range{Prefix: string(name)}) {
			owners = append(owners, work.PersonID(row.Key))
		}
		return nil
	})
	return owners, err
}

// Check examines whether the key opens every secret.
func (v *Vault) Check(ctx context.Context) []work.Check {
	check := work.Check{Subject: "secret key"}
	err := v.db.View(ctx, func(r store.Reader) error {
		for row := range r.Scan(string(secrets), "", store.Range{}) {
			if _, err := v.Read(r, row.Key, Name(row.ID)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		check.Problem, check.Fix = err.Error(), "Put the earlier key back, or have people connect again with /report connect."
	}
	return []work.Check{check}
}

// Has reports whether a secret exists. It needs no key.
func Has(r store.Reader, owner store.Key, name Name) bool { return secrets.Has(r, owner, string(name)) }

// Delete removes a secret of the transaction's key.
func Delete(tx store.Tx, name Name) { secrets.Delete(tx, string(name)) }

// Clear removes every secret of the transaction's key that serves a consent.
func Clear(tx store.Tx, consent work.Consent) {
	secrets.Clear(tx, store.Range{Prefix: string(consent) + "/"})
}

// binding keeps a secret from being moved to another person or use.
func binding(owner store.Key, name Name) []byte { return []byte(string(owner) + "\x00" + string(name)) }
