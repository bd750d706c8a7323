//go:build bench

package bench

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/e2e/binary"
)

// timings are how long each try took.
type timings []time.Duration

func timed(do func()) time.Duration {
	began := time.Now()
	do()
	return time.Since(began)
}

func repeat(times int, do func(try int)) (all timings) {
	for try := range times {
		all = append(all, timed(func() { do(try) }))
	}
	return all
}

// ms is a percentile in milliseconds.
func (all timings) ms(percentile float64) float64 {
	rank := int(math.Ceil(percentile / 100 * float64(len(all))))
	return slices.Sorted(slices.Values(all))[rank-1].Seconds() * 1000
}

// against words a result beside its target. A miss fails no test, since the machine may be busy.
func against(target string, met bool) string {
	if met {
		return "[met: " + target + "]"
	}
	return "[MISSED: " + target + "]"
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for began := time.Now(); !done(); time.Sleep(max(time.Since(began)/200, 100*time.Microsecond)) {
		require.Less(t, time.Since(began), 5*time.Minute, "waiting for %s", what)
	}
}

// awaitRest waits until a process has stopped using the processor.
func awaitRest(t *testing.T, p *binary.Process) {
	await(t, "the bot to rest", func() bool {
		before := cpuTime(t, p.ID())
		time.Sleep(300 * time.Millisecond)
		return cpuTime(t, p.ID()) == before
	})
}

func procFile(t *testing.T, pid int, name string) string {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	require.NoError(t, err, "the benchmarks need Linux")
	return string(text)
}

// cpuTime is a process's user and system time so far, to 10 ms.
func cpuTime(t *testing.T, pid int) (used time.Duration) {
	_, stat, _ := strings.Cut(procFile(t, pid, "stat"), ") ")
	for _, field := range strings.Fields(stat)[11:13] {
		ticks, err := strconv.Atoi(field)
		require.NoError(t, err)
		used += time.Duration(ticks) * 10 * time.Millisecond
	}
	return used
}

// mebibytes reads a line of a process's status, such as VmRSS.
func mebibytes(t *testing.T, pid int, line string) float64 {
	_, rest, _ := strings.Cut(procFile(t, pid, "status"), line+":")
	var kibibytes float64
	_, err := fmt.Sscan(rest, &kibibytes)
	require.NoError(t, err)
	return kibibytes / 1024
}
