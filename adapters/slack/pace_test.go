package slack

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"daybook/store/retry"
)

// The clock here is simulated, so the figures are exact.
func TestPacerUsesTheWholeAllowanceAndNoMore(t *testing.T) {
	for _, c := range []struct {
		method               string
		calls, conversations int
		limit                int
		per                  time.Duration
	}{
		{"chat.postMessage", 1000, 1000, 300, time.Minute},
		{"chat.postMessage", 30, 1, 1, time.Second},
		{"chat.update", 200, 0, 50, time.Minute},
		{"users.list", 50, 0, 20, time.Minute},
	} {
		synctest.Test(t, func(t *testing.T) {
			p, start := &Platform{}, time.Now()
			times := make([]time.Duration, c.calls)
			var senders sync.WaitGroup
			for i := range times {
				conversation := ""
				if c.conversations > 0 {
					conversation = fmt.Sprint(i % c.conversations)
				}
				senders.Go(func() {
					for {
						err := p.pace(t.Context(), singleCallWait, c.method, conversation)
						if err == nil {
							times[i] = time.Since(start)
							return
						}
						time.Sleep(retry.AdviceOf(err).Wait)
					}
				})
			}
			senders.Wait()
			slices.Sort(times)
			for i := c.limit; i < len(times); i++ {
				assert.GreaterOrEqual(t, times[i]-times[i-c.limit], c.per, c)
			}
			least := time.Duration((c.calls-1)/c.limit) * c.per
			assert.LessOrEqual(t, times[len(times)-1], least+least/20, c)
		})
	}
}

func TestReplicasShareAMethodsRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		replicas := 1
		p := &Platform{config: Config{Replicas: func() int { return replicas }}}
		burst := func(among int) (calls int) {
			for replicas = among; p.pace(t.Context(), 0, "chat.postMessage", "") == nil; {
				calls++
			}
			return calls
		}
		assert.Equal(t, 100, burst(3))
		assert.Equal(t, 200, burst(1), "the others have left")
		assert.Zero(t, burst(2))
		time.Sleep(minute)
		assert.Equal(t, 150, burst(2))
		time.Sleep(minute)
		assert.Equal(t, 1, burst(1000))
	})
}

func TestOnePersonCannotUseUpTheUpdates(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := &Platform{}
		burst := func(conversation string) (calls int) {
			for p.pace(t.Context(), 0, "chat.update", conversation) == nil {
				calls++
			}
			return calls
		}
		assert.Equal(t, 25, burst("D1"))
		assert.Equal(t, 25, burst("D2"))
		time.Sleep(minute)
		assert.Equal(t, 50, burst("C1"), "a team's channel speaks for many")
	})
}
