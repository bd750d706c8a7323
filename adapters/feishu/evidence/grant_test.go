package evidence_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/vault"
	"daybook/bot/work"
	"daybook/e2e/fakefeishu"
)

func TestEachWayADeviceFlowFails(t *testing.T) {
	r := newRig(t, "calendar:calendar.event:read")
	_, err := r.tenant.Start(t.Context(), work.CalendarConsent)
	assert.ErrorIs(t, err, vault.ErrNotOffered)
	for outcome, act := range map[error]func(vault.Authorization){
		vault.ErrPending:      func(vault.Authorization) {},
		vault.ErrSlowDown:     func(i vault.Authorization) { _, _ = r.tenant.Poll(t.Context(), mei, i.Code) },
		vault.ErrDenied:       func(i vault.Authorization) { require.NoError(t, r.Agree("mei", i.URL, false)) },
		vault.ErrOtherAccount: func(i vault.Authorization) { require.NoError(t, r.Agree("li", i.URL, true)) },
		vault.ErrExpired:      func(i vault.Authorization) { r.advance(i.Lasts + time.Second) },
	} {
		authorization, err := r.tenant.Start(t.Context(), work.DocumentsConsent)
		require.NoError(t, err)
		act(authorization)
		secret, err := r.tenant.Poll(t.Context(), mei, authorization.Code)
		assert.ErrorIs(t, err, outcome)
		assert.Empty(t, secret)
	}
}

func TestManyProcessesSpendARefreshTokenOnce(t *testing.T) {
	r := newRig(t)
	r.connect("mei")
	r.advance(3 * time.Hour)
	before := r.Calls(fakefeishu.UserTokenRoute)
	var all sync.WaitGroup
	for range 6 {
		process := r.another()
		all.Go(func() {
			_, err := r.read(process, "calendar", mei, 10, 11)
			assert.NoError(t, err)
		})
	}
	all.Wait()
	assert.Equal(t, before+1, r.Calls(fakefeishu.UserTokenRoute))
}

func TestAGrantOutlastsAHolidayAnOutageAndRestarts(t *testing.T) {
	r := newRig(t)
	r.connect("mei")
	for range 10 {
		r.advance(24 * time.Hour)
		r.FailNext(fakefeishu.UserTokenRoute, fakefeishu.ServerError)
		require.Error(t, r.another().Renew(t.Context(), mei, work.CalendarConsent))
		require.NoError(t, r.another().Renew(t.Context(), mei, work.CalendarConsent))
	}
	assert.Empty(t, r.lines("calendar", 20, 21))
	_, err := r.read(r.tenant, "tasks", mei, 20, 21)
	assert.ErrorIs(t, err, vault.ErrExpired, "the grant that was not renewed")
}

func TestALostGrantSaysSoAndIsNotTriedAgain(t *testing.T) {
	for name, lose := range map[string]func(*rig){
		"revoked": func(r *rig) { r.Revoke("mei") },
		"the answer to a refresh was lost": func(r *rig) {
			r.advance(3 * time.Hour)
			r.FailNext(fakefeishu.UserTokenRoute, fakefeishu.TimedOut)
			require.Error(t, r.tenant.Renew(t.Context(), mei, work.CalendarConsent))
		},
	} {
		r := newRig(t)
		r.connect("mei")
		lose(r)
		before := r.Calls(fakefeishu.UserTokenRoute)
		for range 2 {
			_, err := r.read(r.tenant, "calendar", mei, 10, 11)
			assert.ErrorIs(t, err, vault.ErrExpired, name)
		}
		assert.Equal(t, before+1, r.Calls(fakefeishu.UserTokenRoute), name)
	}
}
