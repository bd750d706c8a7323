//go:build bench

package bench

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/e2e/binary"
	"daybook/e2e/fakemodel"
	"daybook/store"
)

func TestReport(t *testing.T) {
	const people = 100
	plain := 0.0
	for _, model := range []*fakemodel.Server{nil, fakemodel.New(t)} {
		o := newOffice(t, plan{people: people, over: slackSocket, repos: 20, model: model})
		o.serve()
		took := repeat(people, func(person int) { assert.Contains(t, o.ask(person, "/report", "Confirm").Text, "coupon") })
		if model == nil {
			plain = took.ms(95)
			t.Logf("plain, 20 repositories: p50 %.1f ms, p95 %.1f ms %s; the first after a start %.0f ms",
				took.ms(50), plain, against("p95 under 150 ms", plain < 150), took[:1].ms(100))
			continue
		}
		assert.GreaterOrEqual(t, len(model.Requests()), people)
		t.Logf("with a model that answers at once: p50 %.1f ms, p95 %.1f ms %s", took.ms(50), took.ms(95), against("50 ms beside the call", took.ms(95) <= 50))
	}
}

// dueSoon makes an office whose evening timers all fall due in a moment. It has the bot set
// them for later tonight, and then moves them forward in the store, to save waiting for a whole minute.
func dueSoon(t *testing.T, p plan, replicas int) (o *office, bots []*binary.Process, due time.Time) {
	p.repos, p.more = 1, map[string]any{"evening": "every day at 23:30"}
	o = newOffice(t, p)
	start := timed(func() { require.NoError(t, o.serve().Stop()) })
	due = time.Now().Add(start + time.Duration(replicas)*time.Second + time.Second)
	moved := 0
	o.stored(func(db store.Store) {
		require.NoError(t, db.Update(t.Context(), "bench", func(tx store.Tx) error {
			moved = 0
			for job := range tx.Jobs(store.Queued) {
				if job.Kind == "routine" {
					job.At = due
					tx.Enqueue(job.Job)
					moved++
				}
			}
			return nil
		}))
	})
	require.Equal(t, p.people, moved)
	for range replicas {
		bots = append(bots, o.serve())
	}
	require.Positive(t, time.Until(due), "the machine is too busy to start in time")
	return o, bots, due
}

// An evening is what it took to deliver everyone's draft.
type evening struct {
	took, cpu time.Duration
	memory    float64 // the most that was anonymous, in MiB
}

func runEvening(t *testing.T, p plan, replicas int) (e evening) {
	o, bots, due := dueSoon(t, p, replicas)
	e.cpu = -cpuTime(t, bots[0].ID())
	time.Sleep(time.Until(due))
	await(t, "every draft", func() bool {
		e.memory = max(e.memory, mebibytes(t, bots[0].ID(), "RssAnon"))
		return o.sent() >= p.people
	})
	e.took, e.cpu = time.Since(due), e.cpu+cpuTime(t, bots[0].ID())
	for _, bot := range bots {
		require.NoError(t, bot.Stop())
	}
	for person := range p.people {
		require.Len(t, o.Messages(handle(person)), 1)
		require.Contains(t, o.newest(person).Text, "coupon")
	}
	return e
}

func TestEvening(t *testing.T) {
	var usual evening
	for _, over := range []transport{feishuSocket, slackSocket} {
		t.Run(string(over), func(t *testing.T) {
			usual = runEvening(t, plan{people: 1000, over: over}, 1)
			t.Logf("1,000 drafts: %.2f s %s, %.2f s of CPU, %.0f MiB", usual.took.Seconds(), against("2 s", usual.took <= 2*time.Second), usual.cpu.Seconds(), usual.memory)
		})
	}
	t.Run("ten times", func(t *testing.T) {
		e := runEvening(t, plan{people: 10_000, over: slackSocket}, 1)
		t.Logf("10,000 drafts: %.2f s, %.2f s of CPU, %.0f MiB %s", e.took.Seconds(), e.cpu.Seconds(), e.memory, against("300 MiB", e.memory < 300))
		if usual.took > 0 {
			t.Logf("%.1fx the time of 1,000 %s", e.took.Seconds()/usual.took.Seconds(), against("12x", e.took <= 12*usual.took))
		}
	})
}

func TestWhileTheModelHangs(t *testing.T) {
	model := fakemodel.New(t)
	model.AnswerWith(fakemodel.Always(fakemodel.Hang()))
	o, _, due := dueSoon(t, plan{people: 1000, over: slackHTTP, model: model}, 1)
	time.Sleep(time.Until(due))
	// Notes come at a steady pace, so that a stall counts against every note that meets it.
	took := make(timings, 400)
	var all sync.WaitGroup
	for i := range took {
		time.Sleep(5 * time.Millisecond)
		all.Go(func() { took[i] = timed(func() { o.note(i) }) })
	}
	all.Wait()
	require.NotEmpty(t, model.Requests())
	t.Logf("200 notes a second as 1,000 drafts start: p50 %.1f ms, p99 %.1f ms %s", took.ms(50), took.ms(99), against("50 ms", took.ms(99) < 50))
}

func TestRateLimitsOfFeishu(t *testing.T) {
	whileSlackWaits(t)
	paced(t, feishuSocket, 50, time.Second)
}

func TestRateLimitsOfSlack(t *testing.T) {
	t.Parallel()
	paced(t, slackSocket, 300, time.Minute)
}

var longTest sync.Mutex

// whileSlackWaits runs a long test in the three minutes that TestRateLimitsOfSlack spends idle, one such test at a time.
func whileSlackWaits(t *testing.T) {
	t.Parallel()
	longTest.Lock()
	t.Cleanup(longTest.Unlock)
}

func paced(t *testing.T, over transport, messages int, per time.Duration) {
	const people = 1000
	least := time.Duration((people-1)/messages) * per
	took := runEvening(t, plan{people: people, over: over, limits: true}, 1).took
	t.Logf("1,000 drafts: %.1f s, %.3fx the least of %v %s", took.Seconds(), took.Seconds()/least.Seconds(), least, against("1.1x", took <= least*11/10))
}
