package main

import (
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"daybook/bot/collect"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/cmd/daybook/app"
	"daybook/cmd/daybook/config"
	"daybook/e2e/fakegithub"
	"daybook/e2e/fakegitlab"
	"daybook/e2e/fakejira"
	"daybook/e2e/fakeslack"
	"daybook/e2e/gitrepo"
	"daybook/flows/drafting"
)

// withRepository serves a forge's API and, to its token, a repository of acme's.
func withRepository(t *testing.T, api http.Handler, token string, repo *gitrepo.Repo) string {
	program, err := exec.LookPath("git")
	require.NoError(t, err)
	backend := &cgi.Handler{Path: program, Root: "/acme", Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(repo.Dir), "GIT_HTTP_EXPORT_ALL=1"}}
	mux := http.NewServeMux()
	mux.Handle("/api/", api)
	mux.HandleFunc("/acme/{repo}/{rest...}", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != token {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		r.URL.Path = "/acme/" + filepath.Base(repo.Dir) + "/" + r.PathValue("rest")
		backend.ServeHTTP(w, r)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL
}

// forgeDay has mei land one piece of work across git, GitHub and Jira, and review another in GitLab.
func forgeDay(t *testing.T) *fakejira.Server {
	newUser(t)
	api, web := gitrepo.Named(t, "api"), gitrepo.Named(t, "web")
	api.Commit(gitrepo.Commit{At: time.Now().AddDate(0, 0, -60), Message: "Start"})
	web.Commit(gitrepo.Commit{At: time.Now().AddDate(0, 0, -60), Message: "Start"})
	own := api.Commit(gitrepo.Commit{At: time.Now().Add(-time.Hour), Email: "mei@example.com", Branch: "pay-7", Message: "Back off when the gateway is busy"})
	squash := api.Commit(gitrepo.Commit{At: time.Now(), Email: "mei@example.com", Message: "Retry failed refunds (#1)"})

	github, gitlab, jira := fakegithub.New(time.Now), fakegitlab.New(time.Now), fakejira.New(time.Now, true, "PAY")
	github.AddUser(fakegithub.User{Login: "meilin", CommitEmail: "mei@example.com"})
	github.Repo("acme/api").Pull("meilin", "Retry failed refunds", "", "pay-7", own).Review("sam", "approved", "").Merge("sam", squash)
	gitlab.Publish("mei", "mei@example.com")
	gitlab.Project("acme/web").Request("li", "Redesign the cart", "", "cart").Log("mei", "approved this merge request")
	inJira := fakejira.User{ID: "712020:a1", Email: "mei@example.com"}
	jira.Create("PAY-7", "Customers lose money", fakejira.User{ID: "robot", App: true}, inJira).Move(inJira, "Done")
	tracker := httptest.NewServer(jira)
	t.Cleanup(tracker.Close)

	slack := fakeslack.New(t, fakeslack.Options{FormWait: -1})
	slack.AddUser(mei())
	writeFile(t, "daybook.yaml", fmt.Sprintf(`zone: UTC
admins: mei@example.com
slack: {bot_token: %s, app_token: %s, api_url: %q, unpaced: true}
github: {url: %q, token: %s}
gitlab: {url: %q, token: %s}
jira: {url: %q, token: %s, email: %s}
teams: [{name: pay, channel: %q, github: [acme], gitlab: [acme/web], jira: [PAY]}]
`, fakeslack.BotToken, fakeslack.AppToken, slack.APIURL(),
		withRepository(t, github, fakegithub.Token, api), fakegithub.Token, withRepository(t, gitlab, fakegitlab.Token, web), fakegitlab.Token,
		tracker.URL, fakejira.Token, fakejira.Email, slack.AddChannel("pay", "mei")))
	return jira
}

func TestCommitsRequestAndTicketAreOneLine(t *testing.T) {
	forgeDay(t)
	c, err := config.Load("")
	require.NoError(t, err)
	span := workday.Span{From: time.Now().Add(-2 * time.Hour), To: time.Now().Add(time.Hour)}
	evidence, gaps := collect.From(t.Context(), app.Sources(c, nil, nil), work.Query{Span: span, Who: work.Identity{Emails: []string{"mei@example.com"}}})
	require.Empty(t, gaps)

	kinds := map[string]work.Kind{}
	for _, e := range evidence {
		kinds[e.ID] = e.Kind
	}
	draft := drafting.Drafter{}.Draft(t.Context(), drafting.Input{Language: work.English, Span: span, Now: time.Now(), Evidence: evidence})
	require.Len(t, draft.Lines, 2)
	var joined []work.Kind
	for _, id := range draft.Lines[0].Evidence {
		joined = append(joined, kinds[id])
	}
	assert.Subset(t, joined, []work.Kind{work.Commit, work.RequestOpened, work.RequestMerged, work.Transition})
	assert.Contains(t, draft.Lines[0].Text, "failed refunds")
	assert.NotContains(t, draft.Lines[0].Text, "opened", "it was merged")
	assert.Contains(t, draft.Lines[1].Text, "Redesign the cart")
}

func TestDoctorChecksForgesAndNamesStrangers(t *testing.T) {
	jira := forgeDay(t)
	strangers := "GitHub acme: these accounts match nobody: sam\nGitLab acme/web: these accounts match nobody: li"
	assert.Equal(t, strangers, problems(t, decoded[diagnosis](t, daybook(t, "doctor", "--json").exits(statusDone)).Checks))
	jira.Expire()
	assert.Contains(t, daybook(t, "doctor").exits(statusFailed), "the token has expired")
}

func TestAMisconfiguredForgeIsRefused(t *testing.T) {
	newUser(t)
	for _, c := range [][3]string{
		{"", "github: [acme]", "teams[0].github[0]: github is not configured"},
		{"gitlab: {url: https://git.example.com}", "gitlab: [acme]", "gitlab.token: it is missing"},
		{"github: {token: t, ca_file: absent.pem}", "github: [acme]", "github.ca_file: open "},
		{"jira: {url: https://acme.atlassian.net, token: t}", "jira: [PAY]", "jira.email: Jira Cloud needs"},
		{"jira: {url: https://jira.example.com, token: t}", `jira: "PAY，OPS"`, "must be one name"},
	} {
		writeFile(t, "daybook.yaml", "slack: {bot_token: b}\n"+c[0]+"\nteams: [{name: pay, channel: slack:C1, "+c[1]+"}]")
		_, err := config.Load("")
		assert.ErrorContains(t, err, c[2])
	}
}

func TestDraftReadsTheConfiguredForges(t *testing.T) {
	forgeDay(t)
	at := func(hours time.Duration) string { return time.Now().Add(hours * time.Hour).Format(time.RFC3339) }
	args := []string{"draft", "--email", "mei@example.com", "--from", at(-2), "--to", at(1)}
	assert.Regexp(t, `(?s)failed refunds.*PAY-7.*Redesign the cart`, daybook(t, args...).exits(statusDone))
	assert.NotContains(t, daybook(t, append(args, "--notes", t.TempDir())...).exits(statusDone), "refunds")
}
