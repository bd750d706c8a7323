//go:build chaos

package chaos

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"daybook/e2e/fakefeishu"
	"daybook/e2e/fakemodel"
	"daybook/e2e/fakeslack"
)

// Each kind of chance has its own stream of the seed.
const (
	habits = iota
	calls
	repeats
	drops
	kills
)

// dice is a seeded generator that is safe for concurrent use.
type dice struct {
	mu     sync.Mutex
	source *rand.Rand
}

func newDice(kind, index int) *dice {
	return &dice{source: rand.New(rand.NewPCG(*seed, uint64(kind<<16+index)))}
}

func (d *dice) below(n int) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.source.IntN(n)
}

func (d *dice) oneIn(n int) bool { return d.below(n) == 0 }

func (d *dice) pause(longest time.Duration) { time.Sleep(time.Duration(d.below(int(longest)))) }

// mishap picks one of the choices for a call in twenty, during the storm.
func mishap[T any](o *office, d *dice, service string, choices ...T) (none T, happens bool) {
	if !o.stormy.Load() || !d.oneIn(20) {
		return none, false
	}
	o.tally.add("failed calls to " + service)
	return choices[d.below(len(choices))], true
}

func (o *office) arrangeMishaps() {
	slack, feishu, model := newDice(calls, 0), newDice(calls, 1), newDice(calls, 2)
	o.slack.Chaos(func(method string) fakeslack.Fault {
		if strings.HasPrefix(method, "chat.") {
			o.writes.Add(1)
		}
		fault, _ := mishap(o, slack, "Slack", []fakeslack.Fault{
			{Status: http.StatusTooManyRequests, RetryAfter: time.Second}, {Status: http.StatusServiceUnavailable}, {Cut: true},
			{TakesEffect: true, Cut: true}, {TakesEffect: true, Error: "fatal_error"}, {TakesEffect: true, Hang: true},
		}...)
		return fault
	})
	o.feishu.Disrupt(func(route string) fakefeishu.Mishap {
		if strings.Contains(route, "/messages") {
			o.writes.Add(1)
		}
		fault, _ := mishap(o, feishu, "Feishu", fakefeishu.RateLimited, fakefeishu.ServerError, fakefeishu.TokenRevoked, fakefeishu.TimedOut, fakefeishu.Hung)
		return fault
	})
	o.model.AnswerWith(func(request fakemodel.Request) fakemodel.Answer {
		if answer, happens := mishap(o, model, "the model", fakemodel.Hang(), fakemodel.Hang(), fakemodel.Down(), fakemodel.Busy("1")); happens {
			return answer
		}
		return fakemodel.Faithful(request)
	})
}

// sometimesHanging makes a source go silent for up to three seconds and then drop the call.
func (o *office) sometimesHanging(source http.Handler) http.Handler {
	d := newDice(calls, 3)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if silence, happens := mishap(o, d, "a source", 0, time.Second, 3*time.Second); happens {
			select {
			case <-r.Context().Done():
			case <-time.After(silence):
			}
			panic(http.ErrAbortHandler)
		}
		source.ServeHTTP(w, r)
	})
}

// repeatEvents delivers events again, some at once and some long after later ones.
func (o *office) repeatEvents(s *site, d *dice) {
	var kept []func()
	for ; o.stormy.Load(); d.pause(400 * time.Millisecond) {
		kept = append(kept, s.keep())
		kept[len(kept)-1-d.below(len(kept))*d.below(2)]()
		o.tally.add("redeliveries")
	}
}

func (o *office) dropSockets() {
	for d := newDice(drops, 0); o.stormy.Load(); d.pause(3 * time.Second) {
		[]func(){o.slack.DropSockets, o.feishu.DropSockets}[d.below(2)]()
		o.tally.add("socket drops")
	}
}

// A tally counts what happened, for the report.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(what string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[what]++
}

func (t *tally) of(what string) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.counts[what]
}

func (t *tally) String() (table string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, what := range slices.Sorted(maps.Keys(t.counts)) {
		table += fmt.Sprintf("\n%7d  %s", t.counts[what], what)
	}
	return table
}
