package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"daybook/store"
)

// AdminsKey owns what concerns the whole installation.
const AdminsKey store.Key = "admins"

// Fingerprint tells whether a value has changed.
func Fingerprint[T any](value T) string {
	encoded, _ := json.Marshal(value)
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:8])
}
