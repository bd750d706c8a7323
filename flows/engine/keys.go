package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"

	"daybook/bot/work"
	"daybook/store"
)

// AdminsKey owns what concerns the whole installation.
const AdminsKey store.Key = "admins"

func TeamKey(name string) store.Key { return store.Key("team:" + name) }

func (e *Engine) TeamOf(key store.Key) (work.Team, bool) {
	return e.Org.Team(strings.TrimPrefix(string(key), "team:"))
}

// Fingerprint tells whether a value has changed.
func Fingerprint[T any](value T) string {
	encoded, _ := json.Marshal(value)
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:8])
}
