//go:build bench

package bench

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/adapters/git"
	"daybook/bot"
	"daybook/bot/trace"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/e2e/binary"
	"daybook/e2e/screen"
	"daybook/store"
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

func TestGitBesideStandup(t *testing.T) {
	dir, day, authors := gitHistory(t)
	standup := filepath.Join(baselines(t), "node_modules", ".bin", "git-standup")
	from, to := day.From.Format(time.RFC3339), day.To.Format(time.RFC3339)
	ask := func(authors []string) func(int) {
		return func(int) {
			for _, email := range authors {
				runIn(t, dir, standup, "-a", email, "-A", from, "-B", to)
			}
		}
	}
	in := binary.Install(t, binary.Config{})
	evidence := func(int) {
		assert.Contains(t, run(t, in, "evidence", "--everyone", "--json", "--repo", dir, "--from", from, "--to", to), `"commit"`)
	}
	const rounds = 5
	one, all := repeat(rounds, ask(authors[:1])).ms(50), repeat(rounds, ask(authors)).ms(50)
	cold := repeat(rounds, func(int) {
		require.NoError(t, os.RemoveAll(filepath.Join(in.Dir, ".cache")))
		evidence(0)
	}).ms(50)
	later := repeat(rounds, evidence).ms(50)
	t.Logf("git-standup: %.0f ms for one author, %.0f ms for %d", one, all, len(authors))
	t.Logf("daybook evidence --everyone: %.0f ms with no cache (%.1fx) %s, then %.0f ms (%.0fx)", cold, all/cold, against("4x", all >= 4*cold), later, all/later)
	reading, whole := inRunningBot(t, dir, day, authors)
	t.Logf("a running bot: %.1f ms reading git (%.0fx) %s, within %.0f ms for all the finished cards (%.1fx)",
		reading, all/reading, against("50x", all >= 50*reading), whole, all/whole)
}

// inRunningBot has each author in turn ask for the day, which the bot has not read yet.
// It returns the milliseconds that their traces give to the source, and those of the whole.
func inRunningBot(t *testing.T, dir string, day workday.Span, authors []string) (reading, whole float64) {
	o := newOffice(t, plan{people: len(authors), over: slackSocket, adjust: func(c *binary.Config) {
		c.Teams[0].Git, c.More["zone"], c.More["hours"] = []string{dir}, "UTC", "04:00-04:01" // days begin at midnight
	}})
	for person, address := range authors {
		o.AddUser(screen.User{Handle: handle(person), Email: address})
	}
	running := o.serve()
	o.ask(0, "/report", "Redraft")
	began := time.Now()
	for person := range authors {
		o.ask(person, "/report "+day.From.Format(time.DateOnly), "Redraft")
	}
	whole = time.Since(began).Seconds() * 1000
	require.NoError(t, running.Stop())
	found := 0
	o.view(func(r store.Reader) {
		for _, step := range bot.Traces.All(r) {
			for _, entry := range step.Entries {
				if entry.Stage == trace.Source && entry.At.After(began) {
					reading, found = reading+entry.Took.Seconds()*1000, found+entry.Count
				}
			}
		}
	})
	require.Positive(t, found)
	return reading, whole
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
	// An agent's commit goes to whoever asked for it, which git log cannot tell.
	agent, byAgents := regexp.MustCompile(`(?i)copilot|@anthropic\.com|@openai\.com|@cursor\.com|(claude|devin|jules).*\[bot\]`), map[string]bool{}
	for line := range strings.Lines(runIn(t, dir, "env", "TZ=UTC", "git", "log", "--branches", "--remotes", "--tags", "--no-merges", "--date=short-local", "--format=%ad %H %aE")) {
		fields := strings.SplitN(strings.TrimSuffix(line, "\n"), " ", 3)
		if agent.MatchString(fields[2]) {
			byAgents["commit:"+fields[1]] = true
			continue
		}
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
				if strings.HasPrefix(tie, "commit:") && !byAgents[tie] && (n == 0 || want[tie] == e.Person) {
					got[tie] = e.Person
				}
			}
		}
		assert.Equal(t, want, got, day)
		commits += len(want)
	}
	t.Logf("%d days: %d commits are %d pieces of work", len(days), commits, pieces)
}
