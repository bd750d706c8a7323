package ratelimit

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/store/retry"
)

func TestShortWaitsBlockAndLongOnesSnooze(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var l Limiter
		limits := []Limit{{}, {"send", 50, time.Second}, {"send", 1000, time.Minute}}
		var starts []time.Time
		for range 1000 {
			done, err := l.Wait(t.Context(), 2*time.Second, limits...)
			require.NoError(t, err)
			starts = append(starts, time.Now())
			done()
		}
		for i := 50; i < len(starts); i++ {
			require.Equal(t, time.Second, starts[i].Sub(starts[i-50]))
		}
		_, err := l.Wait(t.Context(), 2*time.Second, limits...)
		advice := retry.AdviceOf(err)
		assert.Equal(t, retry.KindSnooze, advice.Kind)
		assert.Equal(t, 41*time.Second, advice.Wait)

		time.Sleep(2 * time.Minute)
		_, err = l.Wait(t.Context(), 2*time.Second, Limit{"mei", 5, time.Second})
		require.NoError(t, err)
		assert.Len(t, l.calls, 1, "idle windows are forgotten")
	})
}

func TestACallCountsFromItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var l Limiter
		limit, began := Limit{"mei", 1, time.Second}, time.Now()
		done, err := l.Wait(t.Context(), 2*time.Second, limit)
		require.NoError(t, err)
		time.AfterFunc(400*time.Millisecond, done)
		_, err = l.Wait(t.Context(), 2*time.Second, limit)
		require.NoError(t, err)
		assert.Equal(t, 1400*time.Millisecond, time.Since(began))
	})
}

func TestAPauseHoldsBackOnlyItsSubject(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var l Limiter
		l.Pause("send", time.Minute)
		l.Pause("send", time.Second)
		_, err := l.Wait(t.Context(), 0, Limit{"send", 5, time.Second})
		assert.Equal(t, time.Minute, retry.AdviceOf(err).Wait)
		_, err = l.Wait(t.Context(), 0, Limit{"update", 5, time.Second})
		assert.NoError(t, err)
	})
}
