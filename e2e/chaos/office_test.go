//go:build chaos

package chaos

import (
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot/workday"
	"daybook/e2e/binary"
	"daybook/e2e/fakefeishu"
	"daybook/e2e/fakejira"
	"daybook/e2e/fakemodel"
	"daybook/e2e/fakeslack"
	"daybook/e2e/gitrepo"
	"daybook/e2e/screen"
)

// reportDays is how many past days each person has a commit on, and so can report.
const reportDays = 60

// An office is an installation with two teams on each platform.
type office struct {
	*testing.T
	store    string
	slack    *fakeslack.Workspace
	feishu   *fakefeishu.Workspace
	model    *fakemodel.Server
	sites    []*site
	people   []*person
	replicas []*replica
	today    workday.Date

	began  time.Time
	stormy atomic.Bool  // calls fail, and people start new work
	ended  atomic.Bool  // people stop waiting
	writes atomic.Int64 // calls that send, change or delete a message
	tally  tally
	// recovery is how long the bot has, after the storm, to finish what it owes.
	// It covers a job's longest likely backoff on a busy machine.
	recovery time.Duration
}

// A site is a platform. The names of its people and teams start with its letter.
type site struct {
	screen.Workspace
	name   string
	letter byte
	keep   func() (redeliver func())
	form   func(handle string, ack screen.Ack) *screen.Form
}

func newOffice(t *testing.T, store string, replicas int) *office {
	if store == "" {
		store = filepath.Join(t.TempDir(), "data")
	}
	o := &office{
		T: t, store: store, model: fakemodel.New(t), recovery: 3 * time.Minute,
		slack: fakeslack.New(t, fakeslack.Options{FormWait: -1}), feishu: fakefeishu.New(t, fakefeishu.Options{}),
	}
	o.sites = []*site{
		{o.slack, "Slack", 's', o.slack.Keep, func(handle string, _ screen.Ack) *screen.Form {
			form, _ := o.slack.AwaitForm(handle)
			return form
		}},
		{o.feishu, "Feishu", 'f', o.feishu.Keep, func(_ string, ack screen.Ack) *screen.Form { return ack.Form }},
	}
	zone, err := workday.LoadZone(binary.Zone())
	require.NoError(t, err)
	now := time.Now().In(zone)
	o.today = workday.DateOf(now)

	tracker := httptest.NewServer(o.sometimesHanging(fakejira.New(time.Now, true, "PAY")))
	t.Cleanup(tracker.Close)
	const everyMinute = "* * * * *"
	config := binary.Config{Store: store, Feishu: new(o.feishu.Config()), Teams: o.hire(now), More: map[string]any{
		"zone": zone.String(), "morning": everyMinute, "evening": everyMinute, "nudge": everyMinute,
		"model": map[string]string{"url": o.model.URL, "name": fakemodel.Name, "timeout": "2s"},
		"jira":  map[string]string{"url": tracker.URL, "token": fakejira.Token, "email": fakejira.Email},
	}}
	for range replicas {
		o.replicas = append(o.replicas, o.newReplica(config))
	}
	o.arrangeMishaps()
	return o
}

func (o *office) hire(now time.Time) (teams []binary.Team) {
	repo := gitrepo.New(o.T)
	for _, s := range o.sites {
		for t, name := range []string{"-web", "-api"} {
			team, size := string(s.letter)+name, size(2, 5)
			var handles []string
			for i := range size {
				handle := string([]byte{s.letter, byte('a' + t*size + i)})
				id := s.AddUser(screen.User{Handle: handle, Name: "Person " + handle, Email: handle + "@example.com"})
				o.people, handles = append(o.people, o.newPerson(s, id, handle, team)), append(handles, handle)
			}
			teams = append(teams, binary.Team{Name: team, Channel: s.AddChannel(team, handles...), Git: []string{repo.Dir}, More: map[string]any{"jira": "PAY"}})
		}
	}
	var commits []gitrepo.Commit
	for ago := range reportDays {
		for _, p := range o.people {
			commits = append(commits, gitrepo.Commit{
				Email: p.handle + "@example.com", At: now.AddDate(0, 0, -ago).Add(-time.Hour),
				Message: "Add the " + p.mark(committed, ago) + " page", Files: map[string]string{p.handle: fmt.Sprint(ago)},
			})
		}
	}
	slices.Reverse(commits)
	repo.Commits(commits...)
	return teams
}

// open starts the replicas and waits until everyone has been welcomed.
func (o *office) open() {
	o.began = time.Now()
	for _, r := range o.replicas {
		r.start()
	}
	require.Eventually(o, func() bool {
		return !slices.ContainsFunc(o.people, func(p *person) bool { return len(p.Messages(p.handle)) == 0 })
	}, binary.Timeout, 10*time.Millisecond, "not everyone was welcomed")
}

// endure keeps people at work during a storm, lets the bot recover, and returns the promises that it broke.
func (o *office) endure(storm func()) []finding {
	o.open()
	var working sync.WaitGroup
	defer working.Wait()
	defer o.ended.Store(true)
	defer o.stormy.Store(false)
	o.stormy.Store(true)
	for _, p := range o.people {
		working.Go(p.work)
	}
	for i, s := range o.sites {
		working.Go(func() { o.repeatEvents(s, newDice(repeats, i)) })
	}
	working.Go(o.dropSockets)
	storm()
	o.stormy.Store(false)

	calm := time.Now()
	timeUp := time.AfterFunc(o.recovery, func() { o.ended.Store(true) })
	defer timeUp.Stop()
	working.Wait()
	found := o.checkScreens()
	for !o.ended.Load() && len(found) > 0 {
		time.Sleep(200 * time.Millisecond)
		found = o.checkScreens()
	}
	o.Logf("seed %d: %s of storm, %s to recover", *seed, calm.Sub(o.began).Round(time.Second), time.Since(calm).Round(100*time.Millisecond))
	for _, r := range o.replicas {
		require.NoError(o, r.Ready())
		require.NoError(o, r.Stop(), r.Log())
		require.NotContains(o, r.Log(), "panic")
	}
	found = slices.Concat(found, o.checkStore(), o.checkRules())
	o.Log(o.tally.String())
	return found
}
