//go:build chaos

package chaos

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/e2e/binary"
)

// A replica is a machine, on which one process follows another.
type replica struct {
	*binary.Installation
	*binary.Process
	o *office
	// trap, when someone waits on it, is handed the replica's next Slack message before Slack has it.
	trap chan heldCall
}

type heldCall struct{ release, done chan struct{} }

func (o *office) newReplica(config binary.Config) *replica {
	r := &replica{o: o, trap: make(chan heldCall)}
	api, err := url.Parse(o.slack.APIURL())
	require.NoError(o, err)
	slack := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: api.Scheme, Host: api.Host})
	slack.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
	gate := httptest.NewServer(r.trapping(slack))
	o.Cleanup(gate.Close)
	config.Slack = new(o.slack.Config())
	config.Slack.APIURL = gate.URL + api.Path
	r.Installation = binary.Install(o.T, config)
	return r
}

// trapping stands in for the instant between a replica's deciding to send and the bytes leaving its machine.
func (r *replica) trapping(slack http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return
		}
		request.Body = io.NopCloser(bytes.NewReader(body))
		if strings.HasSuffix(request.URL.Path, "chat.postMessage") && bytes.Contains(body, []byte("Daily+report")) {
			select {
			case held := <-r.trap:
				defer close(held.done)
				held.release <- struct{}{}
				<-held.release
				ctx, cancel := context.WithTimeout(context.WithoutCancel(request.Context()), time.Second)
				defer cancel()
				request = request.WithContext(ctx)
			default:
			}
		}
		slack.ServeHTTP(w, request)
	})
}

func (r *replica) start() { r.Process = r.Start() }

// restart kills the process, which must not have ended by itself.
func (r *replica) restart() {
	r.Kill()
	assert.EqualError(r.o, r.Wait(), "signal: killed", r.Log())
	assert.NotContains(r.o, r.Log(), "panic")
	r.o.tally.add("kills")
	r.start()
}

// killAlone ends most lives amid their first few calls, so that a slow machine does as much in each
// as a quick one. Some end during start-up, and some last long enough for retries.
func (o *office) killAlone(count int) {
	r, d := o.replicas[0], newDice(kills, 0)
	for range count {
		switch d.below(20) {
		case 0, 1:
			d.pause(50 * time.Millisecond)
		case 2:
			d.pause(2 * time.Second)
		default:
			enough := o.writes.Load() + int64(1+d.below(8))
			for o.writes.Load() < enough && time.Since(r.Started) < time.Second {
				time.Sleep(200 * time.Microsecond)
			}
			d.pause(time.Duration(1+d.below(2)*50) * time.Millisecond)
		}
		r.restart()
	}
}

const (
	// pastTheLease is longer than a silent replica keeps its jobs.
	pastTheLease = 16 * time.Second
	// killsInASpell are spread over about pastTheLease.
	killsInASpell = 22

	doubledByFreeze = "Slack messages doubled by a frozen sender"
)

// killReplicas goes in spells. In each, one replica is spared, since it takes a few heartbeats to
// notice the dead. Every other spell freezes a second, and the ones between restart the database.
func (o *office) killReplicas(count int) {
	d := newDice(kills, 0)
	for spell := 0; count > 0; spell++ {
		victims := slices.Delete(slices.Clone(o.replicas), spell/2%3, spell/2%3+1)
		var freezing sync.WaitGroup
		if spell%2 == 0 {
			frozen := victims[0]
			victims = victims[1:]
			freezing.Go(frozen.freeze)
		} else {
			o.restartDatabase()
		}
		for range min(count, killsInASpell) {
			d.pause(2 * pastTheLease / killsInASpell)
			victims[d.below(len(victims))].restart()
		}
		count -= killsInASpell
		freezing.Wait()
	}
}

func (o *office) restartDatabase() {
	for _, r := range o.replicas {
		require.NoError(o, r.Ready()) // one that starts with no database exits, by design
	}
	require.NoError(o, database.Restart())
	o.tally.add("database restarts")
}

// freeze stops the replica past its lease: in the middle of sending to Slack, if it soon does that.
func (r *replica) freeze() {
	held, caught := heldCall{make(chan struct{}), make(chan struct{})}, false
	select {
	case r.trap <- held:
		<-held.release
		caught = true
	case <-time.After(time.Duration(size(3, 15)) * time.Second):
	}
	r.Signal(syscall.SIGSTOP)
	r.o.tally.add("freezes")
	time.Sleep(pastTheLease)
	if caught {
		before := len(r.o.checkDoubles())
		close(held.release)
		<-held.done
		r.o.tally.add("freezes in the middle of a send")
		if len(r.o.checkDoubles()) > before {
			r.o.tally.add(doubledByFreeze)
		}
	}
	r.Signal(syscall.SIGCONT)
	time.Sleep(2 * time.Second) // only the sender knows that it was frozen, so let it say so
}
