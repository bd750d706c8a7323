package evidence_test

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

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

// BenchmarkADay reads all of one person's sources from cold. It has one recorded meeting at either size, since more would time their pacing.
func BenchmarkADay(b *testing.B) {
	for _, each := range []int{10, 100} {
		b.Run(fmt.Sprint(each), func(b *testing.B) {
			midnight := time.Date(2026, 3, 10, 0, 0, 0, 0, time.UTC)
			q := work.Query{Who: work.Identity{ID: mei}, Span: workday.Span{From: midnight, To: midnight.AddDate(0, 0, 1)}}
			for b.Loop() {
				b.StopTimer()
				tenant, pieces := busyDay(b, midnight.Add(12*time.Hour), each), 0
				b.StartTimer()
				for _, listing := range tenant.Catalog() {
					found, err := listing.Source.Evidence(b.Context(), q)
					require.NoError(b, err)
					pieces += len(found)
				}
				require.Equal(b, 3*each+1, pieces)
			}
		})
	}
}

// busyDay connects Mei, who has that many each of events, documents and tasks an hour before noon.
func busyDay(b *testing.B, noon time.Time, each int) *evidence.Tenant {
	now, at := func() time.Time { return noon }, noon.Add(-time.Hour)
	fake := fakefeishu.New(b, fakefeishu.Options{Now: now})
	fake.AddUser(screen.User{Handle: "mei"})
	fake.AddMinute(fakefeishu.Minute{Title: "Review", Summary: "Agreed the scope", At: at, Participants: []string{"mei"}})
	for i := range each {
		title := fmt.Sprint("Work ", i)
		fake.AddWork("mei", fakefeishu.Work{
			Events: []fakefeishu.Event{{Title: title, Start: at, End: noon}},
			Edits:  []fakefeishu.Edit{{Title: title, At: at}},
			Tasks:  []fakefeishu.Task{{Title: title, Done: at}},
		})
	}
	db, err := bolt.Open(b.TempDir(), now)
	require.NoError(b, err)
	b.Cleanup(func() { require.NoError(b, db.Close()) })
	secrets, err := vault.New(db, now, strings.Repeat("k", 32))
	require.NoError(b, err)
	platform, err := feishu.New(fake.Config(), db, now, slog.New(slog.DiscardHandler))
	require.NoError(b, err)
	tenant := evidence.New(platform.API(), secrets, now)
	for _, consent := range []work.Consent{work.CalendarConsent, work.DocumentsConsent} {
		invitation, err := tenant.Start(b.Context(), consent)
		require.NoError(b, err)
		require.NoError(b, fake.Agree("mei", invitation.URL, true))
		secret, err := tenant.Poll(b.Context(), mei, invitation.Code)
		require.NoError(b, err)
		require.NoError(b, db.Update(b.Context(), store.Key(mei), func(tx store.Tx) error {
			secrets.Put(tx, vault.Grant(consent), secret)
			return nil
		}))
	}
	return tenant
}
