//go:build bench

// Package bench times the built program against the fakes, and beside its peers. See docs/performance.md.
package bench

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/cmd/daybook/app"
	"daybook/cmd/daybook/config"
	"daybook/e2e/binary"
	"daybook/e2e/fakefeishu"
	"daybook/e2e/fakemodel"
	"daybook/e2e/fakeslack"
	"daybook/e2e/gitrepo"
	"daybook/e2e/screen"
	"daybook/store"
	"daybook/store/bolt"
)

const (
	teamSize    = 50
	commitsEach = 5
)

var subjects = [commitsEach]string{
	"Retry payment callbacks that time out", "fix(orders): keep the coupon after a refund", "Add an index on shipment dates",
	"Document the export format", "Speed up the stock query",
}

// A transport is a platform and the way that its events arrive.
type transport string

const (
	slackHTTP     transport = "Slack HTTP"
	slackSocket   transport = "Slack Socket Mode"
	feishuWebhook transport = "Feishu webhook"
	feishuSocket  transport = "Feishu long connection"
)

// A plan describes an office. Its people are in teams of 50, and it is evening there, so nobody is welcomed.
type plan struct {
	people int
	team   int // their size, if not 50
	over   transport
	limits bool // the platform's real rates
	repos  int  // of each team, over which its commits of today are spread
	model  *fakemodel.Server
	store  string
	more   map[string]any
	adjust func(*binary.Config)
}

// An office is an installation with its platform and people.
type office struct {
	screen.Workspace
	*binary.Installation
	t      *testing.T
	people []work.PersonID
	store  string
	sent   func() int // messages so far
	follow func(*binary.Process)
}

// handle is a person's name in the fakes, and their id in the baselines' driver.
func handle(person int) string { return fmt.Sprintf("U%07d", person) }

func email(person int) string { return fmt.Sprintf("person%d@example.com", person) }

func eveningZone() string {
	return fmt.Sprintf("Etc/GMT%+d", (time.Now().UTC().Hour()-20+36)%24-12)
}

func newOffice(t *testing.T, p plan) *office {
	o := &office{t: t, store: cmp.Or(p.store, filepath.Join(t.TempDir(), "data"))}
	c := binary.Config{Store: o.store, Model: p.model, More: map[string]any{"zone": eveningZone(), "week": "Mon-Sun"}}
	maps.Copy(c.More, p.more)
	o.connect(p, &c)
	size := cmp.Or(p.team, teamSize)
	for first := 0; first < p.people; first += size {
		var members []string
		for i := first; i < min(first+size, p.people); i++ {
			members = append(members, handle(i))
			o.people = append(o.people, o.AddUser(screen.User{Handle: handle(i), Name: fmt.Sprint("Person ", i), Email: email(i)}))
		}
		channel := o.AddChannel(fmt.Sprintf("C%07d", first/size+1), members...)
		c.Teams = append(c.Teams, binary.Team{Name: fmt.Sprint("team", first/size), Channel: channel, Git: todaysCommits(t, first, size, p.repos)})
	}
	if p.adjust != nil {
		p.adjust(&c)
	}
	o.Installation = binary.Install(t, c)
	t.Cleanup(func() { assert.Empty(t, o.Faults()) })
	return o
}

func (o *office) connect(p plan, c *binary.Config) {
	o.follow = func(*binary.Process) {}
	if p.over == slackHTTP || p.over == slackSocket {
		w := fakeslack.New(o.t, fakeslack.Options{HTTP: p.over == slackHTTP, RateLimits: p.limits, FormWait: -1})
		o.Workspace, c.Slack, o.sent = w, new(w.Config()), func() int { return w.Calls()["chat.postMessage"] }
		if p.over == slackHTTP {
			o.follow = func(bot *binary.Process) { w.SetURL(bot.URL("/slack/events")) }
		}
		return
	}
	w := fakefeishu.New(o.t, fakefeishu.Options{Webhook: p.over == feishuWebhook, RateLimits: p.limits})
	o.Workspace, c.Feishu, o.sent = w, new(w.Config()), func() int { return w.Calls(fakefeishu.SendRoute) }
	c.Feishu.MonthlyCalls = 1_000_000
	if p.over == feishuWebhook {
		o.follow = func(bot *binary.Process) { w.SetWebhook(bot.URL("/feishu/events")) }
	}
}

// todaysCommits makes the repositories of the team that begins with a person.
func todaysCommits(t *testing.T, first, size, repos int) (dirs []string) {
	for r := range repos {
		var commits []gitrepo.Commit
		for n := r; n < size*commitsEach; n += repos {
			commits = append(commits, gitrepo.Commit{
				Email: email(first + n/commitsEach), At: time.Now().Add(-time.Duration(n%commitsEach+1) * time.Hour),
				Message: subjects[n%commitsEach], Files: map[string]string{fmt.Sprintf("part%d/main.go", n%7): fmt.Sprint(n)},
			})
		}
		repo := gitrepo.Named(t, fmt.Sprint("service", r))
		repo.Commits(commits...)
		dirs = append(dirs, repo.Dir)
	}
	return dirs
}

// serve starts the bot, and waits until it has read its teams.
func (o *office) serve() *binary.Process {
	bot := o.Serve()
	o.follow(bot)
	awaitRest(o.t, bot)
	return bot
}

// stored opens the store, which no bot may hold unless it is PostgreSQL.
func (o *office) stored(use func(store.Store)) {
	db, err := app.OpenStore(o.t.Context(), &config.Config{Store: o.store})
	require.NoError(o.t, err)
	defer db.Close()
	use(db)
}

func (o *office) view(read func(store.Reader)) {
	o.stored(func(db store.Store) {
		require.NoError(o.t, db.View(o.t.Context(), func(r store.Reader) error {
			read(r)
			return nil
		}))
	})
}

func (o *office) fileSize() int64 {
	file, err := os.Stat(filepath.Join(o.store, bolt.FileName))
	require.NoError(o.t, err)
	return file.Size()
}

func (o *office) count(table string) (rows int) {
	o.view(func(r store.Reader) {
		for range r.Scan(table, "", store.Range{}) {
			rows++
		}
	})
	return rows
}

func (o *office) note(person int) {
	_, err := o.Say(handle(person), "/checkin "+note)
	require.NoError(o.t, err)
}

// ask says text, and waits for a new message that has the button, if one is named.
func (o *office) ask(person int, text, button string) (answer screen.Message) {
	before := o.newest(person).ID
	_, err := o.Say(handle(person), text)
	require.NoError(o.t, err)
	await(o.t, "an answer to "+text, func() bool {
		answer = o.newest(person)
		return answer.ID != before && (button == "" || offers(answer, button))
	})
	return answer
}

func (o *office) newest(person int) (m screen.Message) {
	if all := o.Messages(handle(person)); len(all) > 0 {
		m = all[len(all)-1]
	}
	return m
}

func offers(m screen.Message, label string) bool {
	return slices.ContainsFunc(m.Buttons, func(b screen.Button) bool { return b.Label == label })
}
