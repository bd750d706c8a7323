package openapi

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
		var p pacer
		limits := []Limit{{}, {"send", 50, time.Second}, {"send", 1000, time.Minute}}
		var starts []time.Time
		for range 1000 {
			done, err := p.wait(t.Context(), limits...)
			require.NoError(t, err)
			starts = append(starts, time.Now())
			done()
		}
		for i := 50; i < len(starts); i++ {
			require.Equal(t, time.Second, starts[i].Sub(starts[i-50]))
		}
		_, err := p.wait(t.Context(), limits...)
		advice := retry.AdviceOf(err)
		assert.Equal(t, retry.KindSnooze, advice.Kind)
		assert.Equal(t, 41*time.Second, advice.Wait)

		time.Sleep(2 * time.Minute)
		_, err = p.wait(t.Context(), Limit{"mei", 5, time.Second})
		require.NoError(t, err)
		assert.Len(t, p.windows, 1, "idle windows are forgotten")
	})
}

func TestACallCountsFromItsEnd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p pacer
		limit, began := Limit{"mei", 1, time.Second}, time.Now()
		done, err := p.wait(t.Context(), limit)
		require.NoError(t, err)
		time.AfterFunc(400*time.Millisecond, done)
		_, err = p.wait(t.Context(), limit)
		require.NoError(t, err)
		assert.Equal(t, 1400*time.Millisecond, time.Since(began))
	})
}
