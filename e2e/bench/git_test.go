//go:build bench

package bench

import (
	"cmp"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/git"
	"daybook/bot/work"
	"daybook/bot/workday"
)

// gitHistory is a clone with a working tree, a day in it, and the 50 authors last active by then.
func gitHistory(t *testing.T) (dir string, day workday.Span, authors []string) {
	if dir = os.Getenv("BENCH_GIT_REPO"); dir == "" {
		t.Skip("set BENCH_GIT_REPO to a clone of a busy repository")
	}
	from, err := time.Parse(time.DateOnly, cmp.Or(os.Getenv("BENCH_GIT_DAY"), "2026-07-14"))
	require.NoError(t, err)
	day = workday.Span{From: from, To: from.AddDate(0, 0, 1)}
	for _, email := range strings.Fields(runIn(t, dir, "git", "log", "--no-merges", "--until="+day.To.Format(time.RFC3339), "--format=%aE", "-2000")) {
		if len(authors) < 50 && !slices.Contains(authors, email) {
			authors = append(authors, email)
		}
	}
	return dir, day, authors
}

func runIn(t *testing.T, dir, program string, args ...string) string {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	out, err := cmd.Output()
	require.NoError(t, err)
	return string(out)
}

func askEach(t *testing.T, source *git.Repo, day workday.Span, authors []string) {
	for _, email := range authors {
		_, err := source.Evidence(t.Context(), work.Query{Span: day, Who: work.Identity{Emails: []string{email}}})
		assert.NoError(t, err)
	}
}

// TestGitColdProcess is the child that TestGitBesideStandup times from start to exit.
func TestGitColdProcess(t *testing.T) {
	args := os.Args[slices.Index(os.Args, "--")+1:]
	if len(args) == len(os.Args) {
		t.Skip("run by TestGitBesideStandup")
	}
	from, err := time.Parse(time.RFC3339, args[0])
	require.NoError(t, err)
	askEach(t, git.New(".", git.Options{Cache: args[1]}), workday.Span{From: from, To: from.AddDate(0, 0, 1)}, args[2:])
}

func TestGitBesideStandup(t *testing.T) {
	dir, day, authors := gitHistory(t)
	standup := os.Getenv("BENCH_GIT_STANDUP")
	if standup == "" {
		t.Skip("set BENCH_GIT_STANDUP to the git-standup program")
	}
	self, err := os.Executable()
	require.NoError(t, err)
	from, to := day.From.Format(time.RFC3339), day.To.Format(time.RFC3339)
	cache := t.TempDir()
	running := git.New(dir, git.Options{Cache: cache})
	askEach(t, running, day, authors)
	for _, people := range [][]string{authors[:1], authors} {
		process := func(cache string) {
			runIn(t, dir, self, append([]string{"-test.run=^TestGitColdProcess$", "--", from, cache}, people...)...)
		}
		contenders := []func(){
			func() {
				for _, email := range people {
					runIn(t, dir, standup, "-a", email, "-A", from, "-B", to)
				}
			},
			func() { process(t.TempDir()) },
			func() { process(cache) },
			func() { askEach(t, running, day, people) },
		}
		const rounds = 7
		times := make([][]time.Duration, len(contenders))
		for range rounds {
			for i, run := range contenders {
				began := time.Now()
				run()
				times[i] = append(times[i], time.Since(began))
			}
		}
		median := func(i int) float64 { return slices.Sorted(slices.Values(times[i]))[rounds/2].Seconds() * 1000 }
		t.Logf("%2d authors: git-standup %.0f ms; first process %.0f ms (%.2fx); later process %.0f ms (%.2fx); running %.2f ms (%.0fx)",
			len(people), median(0), median(1), median(0)/median(1), median(2), median(0)/median(2), median(3), median(0)/median(3))
	}
}

func TestGitWholeCompany(t *testing.T) {
	dir, day, authors := gitHistory(t)
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / (1 << 20)
	}
	sources := make([]*git.Repo, 20)
	for i := range sources {
		sources[i] = git.New(dir, git.Options{Cache: t.TempDir()})
	}
	for _, state := range []string{"cold", "running"} {
		began := time.Now()
		var people sync.WaitGroup
		for person := range 1000 {
			for _, source := range sources {
				people.Go(func() { askEach(t, source, day, authors[person%len(authors):][:1]) })
			}
		}
		people.Wait()
		t.Logf("1,000 people x 20 repositories, %s: %v", state, time.Since(began).Round(time.Millisecond))
	}
	held := heap()
	runtime.KeepAlive(sources)
	t.Logf("memory held: %.1f MiB a repository", (held-heap())/20)
}

// TestGitAgreesWithLog holds every day of the history to plain git log:
// each commit is accounted for on its own day, under its own author, and nothing else is.
func TestGitAgreesWithLog(t *testing.T) {
	dir, _, _ := gitHistory(t)
	days := map[string]map[string]string{}
	for line := range strings.Lines(runIn(t, dir, "env", "TZ=UTC", "git", "log", "--branches", "--remotes", "--tags", "--no-merges", "--date=short-local", "--format=%ad %H %aE")) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3)
		if days[fields[0]] == nil {
			days[fields[0]] = map[string]string{}
		}
		days[fields[0]]["commit:"+fields[1]] = strings.ToLower(fields[2])
	}
	source, ids, commits, pieces := git.New(dir, git.Options{Cache: t.TempDir()}), map[string]bool{}, 0, 0
	for day, want := range days {
		from, _ := time.Parse(time.DateOnly, day)
		found, err := source.Evidence(t.Context(), work.Query{Span: workday.Span{From: from, To: from.AddDate(0, 0, 1)}, Everyone: true})
		require.NoError(t, err)
		got := map[string]string{}
		for _, e := range found {
			assert.False(t, ids[e.ID], "%s has the id of other work", e.Ref)
			if ids[e.ID] = true; e.Joint {
				continue
			}
			pieces++
			for n, tie := range e.Ties {
				if strings.HasPrefix(tie, "commit:") && (n == 0 || want[tie] == e.Person) {
					got[tie] = e.Person
				}
			}
		}
		assert.Equal(t, want, got, day)
		commits += len(want)
	}
	t.Logf("%d days: %d commits are %d pieces of work", len(days), commits, pieces)
}
