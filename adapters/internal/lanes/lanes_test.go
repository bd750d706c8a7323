package lanes

import (
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOnePersonsBacklogKeepsItsOrderAndHoldsUpNobodyElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, began := New(2), time.Now()
		var got, want []int
		for i := range 1000 {
			want = append(want, i)
			q.Add("mei", 0, func() {
				time.Sleep(time.Second)
				got = append(got, i)
			})
		}
		waited := time.Hour
		q.Add("li", 0, func() { waited = time.Since(began) })
		q.Wait()
		assert.Equal(t, want, got)
		assert.Zero(t, waited)
	})
}

func TestConcurrencyIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, began := New(4), time.Now()
		for i := range 12 {
			q.Add(fmt.Sprint(i), 0, func() { time.Sleep(time.Second) })
		}
		q.Wait()
		assert.Equal(t, 3*time.Second, time.Since(began))
	})
}

func TestAFullQueueRefusesAndRunsAllThatItTook(t *testing.T) {
	for size, fits := range map[int]int{0: 21_845, 1 << 20: 63} {
		q, release := New(1), make(chan struct{})
		var ran atomic.Int64
		taken := 0
		for q.Add("mei", size, func() { <-release; ran.Add(1) }) {
			taken++
		}
		close(release)
		q.Wait()
		assert.Equal(t, fits, taken)
		assert.EqualValues(t, taken, ran.Load())
		assert.True(t, q.Add("mei", size, func() {}), "there is room again")
	}
}
