package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/cmd/daybook/config"
	"daybook/cmd/daybook/doctor"
	"daybook/e2e/fakefeishu"
	"daybook/e2e/fakemodel"
	"daybook/e2e/fakeslack"
	"daybook/e2e/gitrepo"
	"daybook/e2e/screen"
	"daybook/store/bolt"
)

// office has mei in a team on each platform, and a configuration for both.
type office struct {
	slack  *fakeslack.Workspace
	feishu *fakefeishu.Workspace
	repo   *gitrepo.Repo
	ids    map[screen.Workspace]work.PersonID
	config string
}

func newOffice(t *testing.T, options fakeslack.Options) office {
	newUser(t)
	options.FormWait = -1
	o := office{slack: fakeslack.New(t, options), feishu: fakefeishu.New(t, fakefeishu.Options{}), repo: gitrepo.New(t)}
	o.ids = map[screen.Workspace]work.PersonID{o.slack: o.slack.AddUser(mei()), o.feishu: o.feishu.AddUser(mei())}
	o.repo.Commit(gitrepo.Commit{At: time.Now().AddDate(0, 0, -2), Email: "mei@example.com", Message: "Translated the invoice"})
	now := time.Now().UTC() // always within the hours, when new members are welcomed
	o.config = fmt.Sprintf("week: Mon-Sun\nhours: %s-%s\n", now.Add(-2*time.Hour).Format("15:04"), now.Add(2*time.Hour).Format("15:04"))
	o.config += fmt.Sprintf(`zone: UTC
admins: mei@example.com
slack: {bot_token: %s, app_token: %s, api_url: %q, unpaced: true}
feishu: {app_id: %s, app_secret: %s, api_url: %q, unpaced: true}
teams:
  - {name: web, channel: %q, git: %[9]q}
  - {name: api, channel: %[8]q, git: %[9]q}
`, fakeslack.BotToken, fakeslack.AppToken, o.slack.APIURL(), fakefeishu.AppID, fakefeishu.AppSecret, o.feishu.URL,
		o.slack.AddChannel("web", "mei"), o.feishu.AddChannel("api", "mei"), o.repo.Dir)
	writeFile(t, "daybook.yaml", o.config)
	return o
}

// problems is what the checks found, a line each. Each must come with a fix.
func problems(t *testing.T, checks []work.Check) string {
	var lines []string
	for _, check := range checks {
		if check.Problem != "" {
			assert.NotEmpty(t, check.Fix, check.Subject)
			lines = append(lines, check.Subject+": "+check.Problem)
		}
	}
	return strings.Join(lines, "\n")
}

func TestDoctorPassesASoundInstallationAlsoWhileItRuns(t *testing.T) {
	o := newOffice(t, fakeslack.Options{})
	writeFile(t, "daybook.yaml", o.config+fmt.Sprintf("model: {url: %q, name: %s, key: %s}", fakemodel.New(t).URL, fakemodel.Name, fakemodel.Key))

	result := decoded[diagnosis](t, daybook(t, "doctor", "--json").exits(statusDone))
	assert.True(t, result.OK)
	assert.Empty(t, problems(t, result.Checks))
	assert.NoDirExists(t, "data")

	db, err := bolt.Open("data", time.Now)
	require.NoError(t, err)
	defer db.Close()
	out := daybook(t, "doctor", "--test-card", "mei@example.com").exits(statusFailed)
	assert.Regexp(t, `(?m)^ok +store .*in use`, out)
	assert.Contains(t, out, "stop daybook serve for this test")
}

func TestDoctorNamesEachFaultWithItsFix(t *testing.T) {
	o := newOffice(t, fakeslack.Options{Without: []string{"chat:write"}})
	o.slack.AddUser(screen.User{Handle: "bo", Name: "Bo", Email: "bo@example.com"})
	ops := o.slack.AddChannel("ops", "bo")
	o.repo.Commit(gitrepo.Commit{At: time.Now(), Email: "bo@laptop.example.com"})
	writeFile(t, "data/"+bolt.FileName, strings.Repeat("not a store ", 1000))
	writeFile(t, "daybook.yaml", strings.Replace(o.config, fakefeishu.AppSecret, "hunter2x9", 1)+fmt.Sprintf(`
  - {name: ops, channel: %q, git: %q, pilot: typo@example.com}
  - {name: lost, channel: "slack:C9999999", git: ./absent}
model: {url: %q, name: %s, key: hunter2x9}`, ops, o.repo.Dir, fakemodel.New(t).URL, fakemodel.Name))

	out := daybook(t, "doctor", "--json").exits(statusFailed)
	found := problems(t, decoded[diagnosis](t, out).Checks)
	for _, want := range []string{
		"store ", "slack scope chat:write: not granted", "Feishu credentials:", "channel slack:C9999999:", "absent", fakemodel.Name,
		"match no member: bo@laptop.example.com", "no commit matches these: Bo (slack:", "nobody in the channel: typo@example.com",
	} {
		assert.Contains(t, found, want)
	}
	assert.NotContains(t, out, "hunter2x9")
}

func TestDoctorWarnsOfAYearWithoutHolidays(t *testing.T) {
	c := &config.Config{Store: t.TempDir(), Org: work.Org{Defaults: work.Settings{Holidays: "CN"}, Teams: []work.Team{{Name: "api"}}}}
	in := func(year int) string {
		return problems(t, doctor.Examine(t.Context(), c, doctor.Options{Now: time.Date(year, 6, 1, 0, 0, 0, 0, time.UTC)}))
	}
	assert.NotContains(t, in(2025), "holidays")
	assert.Contains(t, in(2090), "holidays of team api (CN): those of 2090 are not known")
}

func TestDoctorConfirmsThatAClickArrives(t *testing.T) {
	o := newOffice(t, fakeslack.Options{})
	for workspace, id := range o.ids {
		p := daybook(t, "doctor", "--test-card", string(id))
		eventually(t, func() bool { return len(workspace.Messages("mei")) == 1 }, &p.out)
		_, err := workspace.Tap("mei", workspace.Messages("mei")[0], "Test")
		require.NoError(t, err)
		assert.Contains(t, p.exits(statusDone), "ok    test card for "+string(id))
		assert.Contains(t, workspace.Messages("mei")[0].Text, "The click arrived")
		assert.Empty(t, workspace.Faults())
	}
	assert.Contains(t, daybook(t, "doctor", "--test-card", "mei@example.com", "--wait", "1ms").exits(statusFailed), "no click arrived")
}
