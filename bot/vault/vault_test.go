package vault

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/store"
	"daybook/store/bolt"
)

const mei = "feishu:ou_mei"

func open(t *testing.T, secret string) (v *Vault, folder string) {
	folder = t.TempDir()
	db, err := bolt.Open(folder, time.Now)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	key, err := KeyIn(folder)
	require.NoError(t, err)
	v, err = New(db, time.Now, key)
	require.NoError(t, err)
	change(t, v, mei, func(tx store.Tx) { v.Put(tx, CalendarURL, secret) })
	return v, folder
}

func change(t *testing.T, v *Vault, key store.Key, write func(store.Tx)) {
	require.NoError(t, v.db.Update(context.Background(), key, func(tx store.Tx) error { write(tx); return nil }))
}

func TestASecretOpensOnlyForItsKeyOwnerAndName(t *testing.T) {
	const address = "https://calendar.example.com/private-abc/basic.ics"
	v, folder := open(t, address)
	got, err := v.Get(t.Context(), mei, CalendarURL)
	require.NoError(t, err)
	assert.Equal(t, address, got)
	assert.Empty(t, v.Check(t.Context())[0].Problem)
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	for _, file := range files {
		content, _ := os.ReadFile(file)
		assert.NotContains(t, string(content), "private-abc")
	}

	other, err := New(v.db, time.Now, strings.Repeat("k", 32))
	require.NoError(t, err)
	_, err = other.Get(t.Context(), mei, CalendarURL)
	assert.ErrorIs(t, err, ErrWrongKey)
	assert.Contains(t, other.Check(t.Context())[0].Problem, "secret_key")

	for owner, name := range map[store.Key]Name{"feishu:ou_li": CalendarURL, mei: Grant(work.DocumentsConsent)} {
		change(t, v, owner, func(tx store.Tx) {
			row, _ := secrets.Get(tx, mei, string(CalendarURL))
			secrets.Put(tx, string(name), row)
		})
		_, err = v.Get(t.Context(), work.PersonID(owner), name)
		assert.ErrorIs(t, err, ErrWrongKey)
	}
}

func TestTheKeyFileIsPrivateAndMadeOnce(t *testing.T) {
	folder := t.TempDir()
	var keys [8]string
	var all sync.WaitGroup
	for i := range keys {
		all.Go(func() { keys[i], _ = KeyIn(folder) })
	}
	all.Wait()
	for _, key := range keys {
		assert.Equal(t, keys[0], key)
	}
	info, err := os.Stat(filepath.Join(folder, KeyFile))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())

	require.NoError(t, os.WriteFile(filepath.Join(folder, KeyFile), nil, 0o600))
	_, err = KeyIn(folder)
	assert.ErrorContains(t, err, "holds no key")
	_, err = New(nil, time.Now, "hunter2")
	assert.ErrorContains(t, err, "secret_key must be")
}

func TestConcurrentRotationsExchangeOnce(t *testing.T) {
	v, _ := open(t, "first")
	var exchanges atomic.Int32
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			got, err := v.Rotate(t.Context(), mei, CalendarURL, "first", func(context.Context) (string, error) {
				exchanges.Add(1)
				time.Sleep(2 * leasePoll)
				return "second", nil
			})
			assert.NoError(t, err)
			assert.Equal(t, "second", got)
		})
	}
	all.Wait()
	assert.EqualValues(t, 1, exchanges.Load())
}

func TestRotationOutlivesADeadHolderAndItsOwnCaller(t *testing.T) {
	v, _ := open(t, "first")
	_, err := v.lease(t.Context(), mei, CalendarURL, "first")
	require.NoError(t, err)
	v.now = func() time.Time { return time.Now().Add(lease) }
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = v.Rotate(ctx, mei, CalendarURL, "first", func(ctx context.Context) (string, error) {
		cancel()
		return "second", ctx.Err()
	})
	require.NoError(t, err)
	got, _ := v.Get(t.Context(), mei, CalendarURL)
	assert.Equal(t, "second", got)
}

func TestRotationDoesNotUndoADisconnect(t *testing.T) {
	v, _ := open(t, "first")
	got, err := v.Rotate(t.Context(), mei, CalendarURL, "first", func(context.Context) (string, error) {
		change(t, v, mei, func(tx store.Tx) { Clear(tx, work.CalendarConsent) })
		return "second", nil
	})
	require.NoError(t, err)
	assert.Empty(t, got)
	owners, _ := v.Owners(t.Context(), CalendarURL)
	assert.Empty(t, owners)
}
