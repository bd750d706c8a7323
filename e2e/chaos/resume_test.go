//go:build chaos

package chaos

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/e2e/binary"
	"daybook/e2e/fakemodel"
	"daybook/e2e/screen"
)

// The times are reported and not asserted, since they depend on the machine's load.
func TestInterruptedWorkResumes(t *testing.T) {
	if testing.Short() {
		t.Skip("it measures")
	}
	t.Run("after a restart", func(t *testing.T) {
		o := newOffice(t, "", 1)
		o.open()
		o.timeResumption(20, func() {}, o.replicas[0].restart)
	})
	t.Run("on another replica", func(t *testing.T) {
		o := newOffice(t, database.Database(t), 2)
		o.open()
		// The work begins while only one replica runs, so that it is known which to kill.
		doomed, heir := o.replicas[0], o.replicas[1]
		o.timeResumption(3, func() { require.NoError(t, heir.Stop()) }, func() {
			heir.start()
			require.NoError(t, heir.Ready())
			doomed.Kill()
			doomed, heir = heir, doomed
			heir.start()
		})
	})
}

// timeResumption measures from a kill while the model is writing until the model is asked again.
func (o *office) timeResumption(samples int, prepare, kill func()) {
	var took []time.Duration
	p := o.people[0]
	for ago := 2; len(took) < samples; ago++ {
		r, asked, killed := p.newReport(ago), make(chan time.Time, 8), make(chan struct{})
		o.model.AnswerWith(func(request fakemodel.Request) fakemodel.Answer {
			if strings.Contains(request.Text(), r.marks[0]+" ") {
				asked <- time.Now()
				<-killed
			}
			return fakemodel.Faithful(request)
		})
		await := func() time.Time {
			select {
			case at := <-asked:
				return at
			case <-time.After(binary.Timeout):
				close(killed)
				o.Fatal("the model was not asked")
				return time.Time{}
			}
		}
		for _, r := range o.replicas {
			require.NoError(o, r.Ready())
		}
		prepare()
		p.insist(func() (screen.Ack, error) { return p.Say(p.handle, "/report "+string(r.day)) })
		await()
		began := time.Now()
		kill()
		took = append(took, await().Sub(began).Round(time.Millisecond))
		close(killed)
		p.awaitButton(r, "Confirm")
	}
	slices.Sort(took)
	o.Logf("resumed in %s at the median and %s at worst, of %d", took[samples/2], took[samples-1], samples)
}
