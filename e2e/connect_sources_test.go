package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/adapters/feed"
	"daybook/adapters/github"
	"daybook/adapters/gitlab"
	"daybook/adapters/jira"
	"daybook/adapters/notes"
	"daybook/bot/work"
	"daybook/e2e/fakefeishu"
	"daybook/e2e/fakegithub"
	"daybook/e2e/fakegitlab"
	"daybook/e2e/fakejira"
	"daybook/e2e/gitrepo"
	"daybook/e2e/scenario"
	"daybook/store"
)

// worksInForges has mei land one change across git, GitHub and Jira, and review and discuss others.
func worksInForges(w *scenario.World, mei *scenario.Person) (sources []work.Source) {
	hub, lab, tracker := fakegithub.New(w.Now), fakegitlab.New(w.Now), fakejira.New(w.Now, true, "PAY")
	w.Repo.Commit(gitrepo.Commit{At: w.Time("2026-01-05 10:00"), Message: "Start"})
	own := w.Repo.Commit(gitrepo.Commit{At: w.Time("10:00"), Email: mei.Email, Branch: "pay-7", Message: "Back off when the gateway is busy"})
	squash := mei.Commits("16:59", "Retry failed refunds (#1)")
	mei.Commits("14:00", "Fix the login redirect loop")
	mei.Commits("14:10", "fix typo")
	hub.AddUser(fakegithub.User{Login: "meilin", CommitEmail: mei.Email})
	api := hub.Repo("acme/api")
	api.Pull("meilin", "Retry failed refunds", "", "pay-7", own).Merge("sam", squash)
	api.Pull("sam", "Drop legacy coupons", "", "coupons").Review("meilin", "approved", "")
	api.Issue("sam", "Invoices round wrongly", "").Comment("meilin", "Only in yen")
	lab.Publish("mei", mei.Email)
	lab.Project("acme/web").Request("li", "Redesign the cart", "", "cart").Log("mei", "approved this merge request")
	robot, inJira := fakejira.User{ID: "robot", App: true}, fakejira.User{ID: "712020:a1", Email: mei.Email}
	tracker.Create("PAY-7", "Customers lose money", robot, inJira).Move(inJira, "Done")

	serve := func(fake http.Handler, token string) feed.Access {
		server := httptest.NewServer(fake)
		w.Cleanup(server.Close)
		return feed.Access{URL: server.URL, Token: token, Now: w.Now}
	}
	list := func(name string) func(feed.Service, error) {
		return func(service feed.Service, err error) {
			require.NoError(w, err)
			sources = append(sources, feed.New(service, feed.Options{Now: w.Now, Tickets: []string{"PAY"}}).Source(name))
		}
	}
	list("acme/api")(github.New(serve(hub, fakegithub.Token)))
	list("acme/web")(gitlab.New(serve(lab, fakegitlab.Token)))
	list("PAY")(jira.New(serve(tracker, fakejira.Token), fakejira.Email))
	return sources
}

func TestADayInEverySourceTellsEachThingOnce(t *testing.T) {
	for _, writer := range []string{"code", "model"} {
		t.Run(writer, func(t *testing.T) {
			scenario.Run(t, func(w *scenario.World) {
				if writer == "model" {
					w.UseModel()
				}
				mei, tenant, folder := w.Person("mei"), w.Screen.(*fakefeishu.Workspace), w.TempDir()
				note := "# Design review\nTime: 15:00-15:30\nAttendees: Mei <mei@example.com>\n\n- [ ] Mei: write up the backoff policy\n"
				require.NoError(w, os.WriteFile(filepath.Join(folder, "2026-03-10.md"), []byte(note), 0o600))
				for _, source := range append(worksInForges(w, mei), notes.New(folder, notes.Options{Name: "notes"})) {
					w.Config.Sources = append(w.Config.Sources, work.Listing{Source: source, Teams: work.Audience{"platform"}})
				}
				tenant.AddWork("mei", fakefeishu.Work{
					Events: []fakefeishu.Event{{Title: "Standup", Start: w.Time("09:30"), End: w.Time("09:45")}},
					Edits:  []fakefeishu.Edit{{Title: "Launch plan", At: w.Time("14:00")}},
					Tasks:  []fakefeishu.Task{{Title: "Sign the contract", Done: w.Time("15:00")}},
				})
				tenant.AddMinute(fakefeishu.Minute{Title: "Standup", Summary: "All well", At: w.Time("09:31"), Participants: []string{"mei"}})
				address, host := serveCalendar(w)
				listChat(w)
				startConnectedWithSources(w, host)
				turnsOnChat(w, mei)
				addsCalendar(mei, address)
				connectsFeishu(w, mei)
				writesIn(w, "platform", "mei", "", "Traced the checkout outage to the cache")

				mei.Says("/report")
				card := mei.Sees("Daily report")
				draft := inspected(w, func(r store.Reader) work.Draft { d, _ := work.Drafts.Get(r, store.Key(mei.ID), "2026-03-10"); return d })
				require.Empty(w, draft.Gaps)
				for _, told := range []string{
					"failed refunds", "PAY-7", "login redirect", "legacy coupons", "Redesign the cart", "Invoices round", "Launch plan",
					"Sign the contract", "Standup", "Pricing review", "Design review", "checkout outage", "backoff policy",
				} {
					require.Contains(w, card.Text, told)
				}
				card.Without("Mei:")
				require.Equal(w, 1, strings.Count(card.Text, "Standup"), card.Text)
				if writer == "model" { // the fake writes a line for every entry
					return
				}
				card.Without("typo", "gateway", "lose money")
				// The line from a private channel is for its author alone.
				shared := slices.DeleteFunc(work.In(work.Done, draft.Lines), func(l work.Line) bool { return len(l.Audience) == 0 })
				require.Len(w, shared, 10, card.Text)
			}, scenario.Only("only Feishu has documents, tasks and minutes to connect", scenario.Feishu))
		})
	}
}
