package evidence_test

import (
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/feishu"
	"daybook/adapters/feishu/evidence"
	"daybook/bot/vault"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/e2e/fakefeishu"
	"daybook/e2e/screen"
	"daybook/store"
	"daybook/store/bolt"
)

const mei work.PersonID = "feishu:ou_mei"

type rig struct {
	*fakefeishu.Workspace
	t      testing.TB
	db     store.Store
	vault  *vault.Vault
	config feishu.Config
	tenant *evidence.Tenant
	zone   *time.Location
	clock  atomic.Int64
}

// newRig starts on the evening of Tuesday 10 March 2026 in Shanghai.
func newRig(t testing.TB, withheld ...string) *rig {
	r := &rig{t: t}
	r.zone, _ = workday.LoadZone("Asia/Shanghai")
	r.set(r.at(10, 18))
	r.Workspace = fakefeishu.New(t, fakefeishu.Options{Now: r.now, Withheld: withheld})
	r.AddUser(screen.User{Handle: "mei", Name: "Mei"})
	r.AddUser(screen.User{Handle: "li", Name: "Li"})
	db, err := bolt.Open(t.TempDir(), r.now)
	require.NoError(t, err)
	t.Cleanup(func() {
		assert.NoError(t, db.Close())
		assert.Empty(t, r.Faults())
	})
	r.vault, err = vault.New(db, r.now, strings.Repeat("k", 32))
	require.NoError(t, err)
	r.db, r.config = db, r.Config()
	r.tenant = r.another()
	return r
}

// another is a second process on the same store.
func (r *rig) another() *evidence.Tenant {
	platform, err := feishu.New(r.config, r.db, r.now, slog.New(slog.DiscardHandler))
	require.NoError(r.t, err)
	return evidence.New(platform.API(), r.vault, r.now)
}

func (r *rig) now() time.Time          { return time.Unix(0, r.clock.Load()) }
func (r *rig) set(t time.Time)         { r.clock.Store(t.UnixNano()) }
func (r *rig) advance(d time.Duration) { r.clock.Add(int64(d)) }

func (r *rig) at(day, hour int) time.Time { return time.Date(2026, 3, day, hour, 0, 0, 0, r.zone) }

func (r *rig) connect(user string) {
	who := work.PersonID("feishu:ou_" + user)
	for _, consent := range []work.Consent{work.CalendarConsent, work.DocumentsConsent} {
		authorization, err := r.tenant.Start(r.t.Context(), consent)
		require.NoError(r.t, err)
		require.NoError(r.t, r.Agree(user, authorization.URL, true))
		secret, err := r.tenant.Poll(r.t.Context(), who, authorization.Code)
		require.NoError(r.t, err)
		require.NoError(r.t, r.db.Update(r.t.Context(), store.Key(who), func(tx store.Tx) error {
			r.vault.Put(tx, vault.Grant(consent), secret)
			return nil
		}))
	}
}

// read queries one source, or all of them, for the days of March from first to last.
func (r *rig) read(tenant *evidence.Tenant, source string, who work.PersonID, first, last int) (found []work.Evidence, err error) {
	q := work.Query{Who: work.Identity{ID: who}, Span: workday.Span{From: r.at(first, 5), To: r.at(last+1, 5)}}
	for _, listing := range tenant.Catalog() {
		if strings.HasSuffix(listing.Source.Name(), source) {
			more, failure := listing.Source.Evidence(r.t.Context(), q)
			found = append(found, more...)
			if failure != nil {
				err = failure
			}
		}
	}
	return found, err
}

// lines describes what a source says of Mei.
func (r *rig) lines(source string, first, last int) (lines []string) {
	r.t.Helper()
	found, err := r.read(r.tenant, source, mei, first, last)
	require.NoError(r.t, err)
	for _, e := range found {
		lines = append(lines, strings.TrimSpace(e.At.In(r.zone).Format("2 15:04 ")+string(e.Kind)+" "+e.Title))
	}
	return lines
}
