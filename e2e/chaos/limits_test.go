//go:build chaos

package chaos

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/e2e/binary"
	"daybook/e2e/fakefeishu"
	"daybook/e2e/fakemodel"
	"daybook/e2e/fakeslack"
	"daybook/e2e/gitrepo"
	"daybook/e2e/screen"
)

// A desk is one process that takes both platforms' webhooks, for people who each have a commit today.
type desk struct {
	*binary.Installation
	*binary.Process
	slack  *fakeslack.Workspace
	model  *fakemodel.Server
	people []string
}

func newDesk(t *testing.T, people int) *desk {
	d := &desk{slack: fakeslack.New(t, fakeslack.Options{HTTP: true, FormWait: -1}), model: fakemodel.New(t)}
	repo, commits := gitrepo.New(t), []gitrepo.Commit(nil)
	for n := range people {
		handle := fmt.Sprint("p", n)
		d.slack.AddUser(screen.User{Handle: handle, Name: handle, Email: handle + "@example.com"})
		d.people = append(d.people, handle)
		commits = append(commits, gitrepo.Commit{Email: handle + "@example.com", At: time.Now().Add(-time.Minute), Message: "Fix the redirect loop"})
	}
	repo.Commits(commits...)
	d.Installation = binary.Install(t, binary.Config{
		Slack: new(d.slack.Config()), Feishu: new(fakefeishu.New(t, fakefeishu.Options{Webhook: true}).Config()), Model: d.model,
		Teams: []binary.Team{{Name: "web", Channel: d.slack.AddChannel("web", d.people...), Git: []string{repo.Dir}}},
	})
	d.Process = d.Serve()
	d.slack.SetURL(d.URL("/slack/events"))
	for _, handle := range d.people {
		d.sees(t, handle, "Welcome")
	}
	return d
}

func (d *desk) sees(t *testing.T, handle, text string) screen.Message {
	for deadline := time.Now().Add(binary.Timeout); ; time.Sleep(2 * time.Millisecond) {
		messages := d.slack.Messages(handle)
		if i := slices.IndexFunc(messages, func(m screen.Message) bool { return strings.Contains(m.Text, text) }); i >= 0 {
			return messages[i]
		}
		require.True(t, time.Now().Before(deadline), "%s never saw %q:\n%s%s", handle, text, shown(messages), d.Log())
	}
}

func (d *desk) say(t *testing.T, handle, text string) (toast string) {
	ack, err := d.slack.Say(handle, text)
	require.NoError(t, err)
	return ack.Toast
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

// Times are reported and not asserted.
func TestOversizedInputIsRefusedOrCut(t *testing.T) {
	if testing.Short() {
		t.Skip("it measures")
	}
	d, huge := newDesk(t, 3), strings.Repeat("word ", 8<<20)
	entrance := func(name, want string, enter func() string) {
		began := time.Now()
		got := enter()
		t.Logf("%-32s %s", name, time.Since(began).Round(time.Millisecond))
		assert.Regexp(t, want, got, name)
	}
	status := func(request *http.Request) func() string {
		return func() string {
			request.Header.Set("Expect", "100-continue")
			response, err := http.DefaultClient.Do(request)
			require.NoError(t, err)
			response.Body.Close()
			return response.Status
		}
	}
	toSlack := func(body string) func() string {
		request, err := http.NewRequest(http.MethodPost, d.URL("/slack/events"), strings.NewReader(body))
		require.NoError(t, err)
		request.Header.Set("Content-Type", "application/json")
		fakeslack.Sign(request.Header, []byte(body), time.Now())
		return status(request)
	}
	toFeishu := func(body string) func() string {
		return status(fakefeishu.Signed(d.URL("/feishu/events"), []byte(body), time.Now()))
	}
	entrance("Slack webhook, 40 MiB", "^413", toSlack(huge))
	entrance("Slack webhook, 300,000 deep", "^200", toSlack(nested(300_000))) // genuine, so acknowledged and dropped
	entrance("Feishu webhook, 40 MiB", "^413", toFeishu(huge))
	entrance("Feishu webhook, 300,000 deep", "^4", toFeishu(nested(300_000)))
	entrance("note, 900 KiB", "longer than 40000 characters", func() string { return d.say(t, "p0", "/checkin "+huge[:900<<10]) })
	entrance("note, 2,000 deep", "Noted", func() string { return d.say(t, "p2", "/checkin "+nested(2000)) })

	reply := func(handle, text string) func() string {
		d.model.AnswerWith(fakemodel.Always(fakemodel.Answer{Body: `{"choices":[{"message":{"content":"` + text + `"}}]}`}))
		return func() string {
			d.say(t, handle, "/report")
			return d.sees(t, handle, "redirect loop").Text
		}
	}
	entrance("model reply, 300,000 deep", "without the model", reply("p0", `{\"done\":`+nested(300_000)+"}"))
	entrance("model reply, 40 MiB", "without the model", reply("p1", huge))

	run := func(args ...string) func() string {
		return func() string {
			output, _ := d.Command(args...).CombinedOutput()
			return string(output)
		}
	}
	file := func(content string) string {
		path := filepath.Join(t.TempDir(), "input")
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		return path
	}
	entrance("configuration, 40 MiB", "4 MiB", run("serve", "--config", file("# "+huge)))
	entrance("configuration, 300,000 deep", "depth|deep", run("serve", "--config", file("teams: "+nested(300_000))))
	evidence := func(source, path string) func() string {
		return run("evidence", "--everyone", "--zone", binary.Zone(), source, path)
	}
	const calendar = "BEGIN:VCALENDAR\r\n"
	entrance("calendar, 40 MiB", "32 MiB", evidence("--ics", file(calendar+"X-NOTE:"+huge)))
	entrance("calendar, 300,000 deep", "deep|nest", evidence("--ics", file(calendar+strings.Repeat("BEGIN:VEVENT\r\n", 300_000))))
	repo := gitrepo.New(t)
	repo.Commit(gitrepo.Commit{At: time.Now().Add(-time.Minute), Message: huge})
	entrance("commit message, 40 MiB", "word[ word]{0,300}…", evidence("--repo", repo.Dir))
}

// Memory is asserted. The times are reported, since they depend on the machine's load.
func TestOverload(t *testing.T) {
	if testing.Short() {
		t.Skip("it measures")
	}
	const crowd, flooders, clicks, spell = 300, 32, 200, 20 * time.Second
	d := newDesk(t, crowd)
	d.say(t, "p0", "/report")
	card := d.sees(t, "p0", "redirect loop")
	click := func() (took []time.Duration) {
		for range clicks {
			began := time.Now()
			_, _ = d.slack.Tap("p0", card, "Edit") // one that is not acknowledged shows as three seconds
			took = append(took, time.Since(began).Round(100*time.Microsecond))
			time.Sleep(spell / clicks / 2)
		}
		slices.Sort(took)
		return took
	}
	quiet := click()

	// The model hangs, everyone wants a draft, and p1 sends commands from many connections as fast as they are taken.
	d.model.AnswerWith(fakemodel.Always(fakemodel.Hang()))
	var load sync.WaitGroup
	var sent tally
	for n := range flooders {
		load.Go(func() {
			for began, i := time.Now(), n; time.Since(began) < spell; i += flooders {
				if i+2 < crowd {
					_, _ = d.slack.Say(d.people[i+2], "/report")
				}
				_, _ = d.slack.Say("p1", []string{"/checkin Note ", "/report history ", "/report 2026-03-"}[i%3]+strconv.Itoa(10+i%20))
				sent.add("commands")
			}
		})
	}
	loaded := click()
	load.Wait()
	require.Equal(t, 1, strings.Count(shown(d.slack.Messages("p1")), "I now take one message"))
	t.Logf("%d commands from one person in %s, and %d drafts waiting for the model", sent.of("commands"), spell, crowd-2)
	for name, took := range map[string][]time.Duration{"at rest": quiet, "under load": loaded} {
		t.Logf("another's click %s: median %s, worst %s", name, took[clicks/2], took[clicks-1])
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", d.ID()))
	if err != nil {
		t.Skip("memory is read from /proc")
	}
	peak, _ := strconv.Atoi(string(bytes.TrimSpace(regexp.MustCompile(`VmHWM:(\s*\d+)`).FindSubmatch(status)[1])))
	t.Logf("peak resident memory: %d MiB", peak>>10)
	assert.Less(t, peak>>10, 256)
}
