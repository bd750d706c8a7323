package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/e2e/gitrepo"
)

// transcript is output that a test may read while the command writes it.
type transcript struct {
	mu   sync.Mutex
	text strings.Builder
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.Write(p)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}

// process is one run of the command line.
type process struct {
	t         *testing.T
	out, errs transcript
	terminate context.CancelFunc
	ended     chan struct{}
	status    int
}

// newUser gives the test an empty home and folder, and none of the machine's settings.
func newUser(t *testing.T) {
	home := t.TempDir()
	for _, name := range strings.Fields("XDG_STATE_HOME XDG_CACHE_HOME XDG_CONFIG_HOME LC_ALL LC_MESSAGES LANG " +
		"DAYBOOK_MODEL_URL DAYBOOK_MODEL_NAME DAYBOOK_MODEL_KEY SLACK_BOT_TOKEN SLACK_APP_TOKEN FEISHU_SECRET") {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", home)
	t.Setenv("TZ", "Asia/Shanghai")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Chdir(t.TempDir())
}

func start(t *testing.T, input string, args ...string) *process {
	ctx, cancel := context.WithCancel(t.Context())
	p := &process{t: t, terminate: cancel, ended: make(chan struct{})}
	go func() {
		defer close(p.ended)
		p.status = run(ctx, args, strings.NewReader(input), &p.out, &p.errs)
	}()
	t.Cleanup(func() { <-p.ended })
	return p
}

// exits waits for the status, and returns standard output.
func (p *process) exits(status int) string {
	p.t.Helper()
	<-p.ended
	require.Equal(p.t, status, p.status, "%s\n%s", &p.out, &p.errs)
	return p.out.String()
}

// output waits for the end, whatever its status.
func (p *process) output() string {
	<-p.ended
	return p.out.String()
}

// prints waits for a pattern on either stream, and returns its last group.
func (p *process) prints(pattern string) string {
	p.t.Helper()
	var found []string
	eventually(p.t, func() bool {
		found = regexp.MustCompile(pattern).FindStringSubmatch(p.out.String() + p.errs.String())
		return found != nil
	}, &p.out, &p.errs)
	return found[len(found)-1]
}

func eventually(t *testing.T, holds func() bool, context ...any) {
	t.Helper()
	require.Eventually(t, holds, 30*time.Second, 2*time.Millisecond, "%v", context)
}

func daybook(t *testing.T, args ...string) *process { return start(t, "", args...) }

func decoded[T any](t *testing.T, text string) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &value), text)
	return value
}

func writeFile(t *testing.T, path, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}

func readFile(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

// shop holds li's work of 10 March 2026 in Shanghai, which runs past midnight, and one commit of mei's.
func shop(t *testing.T) *gitrepo.Repo {
	repo := gitrepo.New(t)
	at := time.Date(2026, 3, 10, 2, 0, 0, 0, time.UTC)
	repo.Commits(
		gitrepo.Commit{At: at, Message: "Add refunds to the cart"},
		gitrepo.Commit{At: at.Add(time.Hour), Message: "Translated the invoice", Email: "mei@example.com"},
		gitrepo.Commit{At: at.Add(16 * time.Hour), Message: "Speed up search"},
	)
	return repo
}

func TestBadInputIsRefusedWithTheFix(t *testing.T) {
	newUser(t)
	repo := " --repo " + shop(t).Dir
	li := repo + " --email li@example.com"
	writeFile(t, "bad.yaml", "zone: UTC\nzoen: UTC\n")
	for _, c := range [][2]string{
		{"drafr", "draft"},
		{"draft --nope", "See daybook draft --help"},
		{"draft yesterday", "See daybook draft --help"},
		{"draft", "pass --repo"},
		{"draft --repo absent", `--repo "absent": no such file`},
		{"draft --repo .", "is not a git repository"},
		{"draft --ics absent.ics", "--ics"},
		{"draft --notes bad.yaml", "is not a folder of notes"},
		{"draft" + repo, "pass --email"},
		{"draft" + repo + " --email li", "--email must be"},
		{"draft" + li + " --zone Mars", "--zone"},
		{"draft" + li + " --hours lots", "--hours"},
		{"draft" + li + " --lang fr", "--lang must be"},
		{"draft" + li + " --day 2026-02-30", "--day"},
		{"draft" + li + " --from 2026-03-10", "both --from and --to"},
		{"draft" + li + " --from 2026-03-10 --to noon", "--to must be a time"},
		{"draft" + li + " --from 2026-03-10 --to 2026-03-09", "later than --from"},
		{"draft" + li + " --config absent.yaml", "does not exist"},
		{"draft" + li + " --config bad.yaml", "line 2: zoen"},
		{"doctor --config bad.yaml", "line 2: zoen"},
		{"serve", "run daybook init"},
		{"init --yes", "--platform"},
		{"init --yes --platform slack", "SLACK_APP_TOKEN"},
		{"when sometime", "sometime"},
	} {
		p := daybook(t, strings.Fields(c[0])...)
		p.exits(statusRefused)
		assert.Contains(t, p.errs.String(), c[1], c[0])
	}
}

func TestAnInterruptedCommandFailsAndPrintsNoData(t *testing.T) {
	newUser(t)
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	var out, errs strings.Builder
	assert.Equal(t, statusFailed, run(ctx, []string{"evidence", "--json", "--notes", "."}, nil, &out, &errs))
	assert.Equal(t, "daybook: interrupted\n", out.String()+errs.String())
}

func TestHelpVersionAndCompletions(t *testing.T) {
	for _, command := range rootCommand().Commands() {
		assert.Contains(t, daybook(t, command.Name(), "--help").exits(statusDone), "Examples:", command.Name())
	}
	assert.Contains(t, daybook(t, "--version").exits(statusDone), "daybook version ")
	assert.Contains(t, daybook(t, "__complete", "draft", "--lang", "").exits(statusDone), "zh")
}

func TestEveryCommandIsDocumented(t *testing.T) {
	page := readFile(t, "../../docs/cli.md")
	for _, command := range rootCommand().Commands() {
		assert.True(t, strings.Contains(page, "`daybook "+command.Name()), "docs/cli.md lacks %s", command.Name())
	}
}
