package e2e

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/adapters/feishu"
	"daybook/adapters/feishu/evidence"
	"daybook/adapters/ics"
	"daybook/bot/vault"
	"daybook/bot/work"
	"daybook/e2e/fakefeishu"
	"daybook/e2e/scenario"
	"daybook/flows/engine"
	"daybook/store"
)

// startConnected starts a bot whose people can connect their own sources.
func startConnected(w *scenario.World, calendarHosts ...string) {
	w.Helper()
	w.Config.Sources = nil
	startConnectedWithSources(w, calendarHosts...)
}

// startConnectedWithSources keeps the teams' sources too.
func startConnectedWithSources(w *scenario.World, calendarHosts ...string) {
	w.Helper()
	shared := slices.Clip(w.Config.Sources)
	w.OnStart = func() {
		secrets, err := vault.New(w.Store, w.Now, strings.Repeat("k", 32))
		require.NoError(w, err)
		calendars := ics.NewPersonal(secrets, calendarHosts)
		w.Config.Connections = engine.Connections{Vault: secrets, Calendars: calendars}
		w.Config.Sources = append(shared, work.Listing{Source: calendars, Needs: work.CalendarConsent})
		if platform, err := w.Bot.Platform(feishu.Name); err == nil {
			tenant := evidence.New(platform.(*feishu.Platform).API(), secrets, w.Now)
			w.Config.Connections.DeviceFlows = map[string]vault.DeviceFlow{feishu.Name: tenant}
			w.Config.Sources = append(w.Config.Sources, tenant.Catalog()...)
		}
	}
	w.Start()
}

// tablesHolding names the tables, and "jobs", in which text can be read.
func tablesHolding(w *scenario.World, text string) (tables []string) {
	require.NoError(w, w.Store.View(context.Background(), func(r store.Reader) error {
		for _, table := range r.Tables() {
			for row := range r.Scan(table, "", store.Range{}) {
				if strings.Contains(row.ID+string(row.Value), text) {
					tables = append(tables, table)
					break
				}
			}
		}
		for job := range r.Jobs() {
			if strings.Contains(string(job.Args)+job.Error, text) {
				tables = append(tables, "jobs")
			}
		}
		return nil
	}))
	return tables
}

func serveCalendar(w *scenario.World) (address, host string) {
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/quince/basic.ics" {
			http.NotFound(out, r)
			return
		}
		_, _ = io.WriteString(out, "BEGIN:VCALENDAR\nX-MS-WKHRSTART;TZID=Asia/Shanghai:100000\nX-MS-WKHREND;TZID=Asia/Shanghai:190000\n"+
			"BEGIN:VEVENT\nUID:1\nSUMMARY:Pricing review\nDTSTART:20260310T030000Z\nDTEND:20260310T040000Z\nEND:VEVENT\nEND:VCALENDAR\n")
	}))
	w.Cleanup(server.Close)
	return server.URL + "/quince/basic.ics", server.Listener.Addr().String()
}

func TestACalendarLinkIsReadKeptSecretAndForgotten(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := w.Person("mei")
		address, host := serveCalendar(w)
		w.UseModel()
		startConnected(w, host)
		mei.Says("/report connect")
		mei.Sees("Chat · off", "Calendars · off", "private event", "Documents · off", "goes to the model")

		form := mei.Opens("Add a calendar link")
		require.Contains(w, form.Set("ICS link", "/srv/work.ics").Save(), "Paste the whole link")
		form.Set("ICS link", address+".old").Save()
		mei.Sees("could not read that calendar", "404")
		mei.Skips("Your sources")
		mei.Opens("Add a calendar link").Set("ICS link", " <"+address+"> ").Save()
		mei.Sees("Your calendar is connected")
		mei.Sees("working hours as 10:00-19:00")
		mei.Sees("Calendars · on")
		mei.Skips("could not read")
		mei.Says("/report")
		mei.Sees("Pricing review")
		require.Empty(w, tablesHolding(w, "quince"))
		require.NotContains(w, mei.Shown(), "quince")
		require.Contains(w, tablesHolding(w, "Pricing review"), "traces")

		mei.Taps("Turn off calendars")
		mei.Sees("Calendars · off")
		require.Empty(w, tablesHolding(w, string(vault.CalendarURL)))
		require.ElementsMatch(w, []string{"drafts", "messages"}, tablesHolding(w, "Pricing review"), "only the draft's line stays")
		mei.Says("/report settings")
		mei.Sees("09:00-18:00")
	})
}

func TestOnesOwnHoursOutrankTheCalendars(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := w.Person("mei")
		address, host := serveCalendar(w)
		startConnected(w, host)
		mei.Says("/report connect")
		mei.Sees("Your sources")
		mei.Opens("Add a calendar link").Set("ICS link", address).Save()
		mei.News()
		mei.Says("/report settings")
		mei.Sees("10:00-19:00")
		mei.Opens("Edit").Set("Hours", "08:00-16:00").Save()
		mei.Sees("08:00-16:00")
		w.Pass(49 * time.Hour)
		mei.Taps("Turn off calendars")
		mei.Sees("Calendars · off")
		mei.Says("/report settings")
		mei.Sees("08:00-16:00")
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestAMembersLinkReachesOnlyListedPrivateHosts(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := w.Person("mei")
		address, _ := serveCalendar(w)
		startConnected(w)
		mei.Says("/report connect")
		mei.Sees("Your sources")
		mei.Opens("Add a calendar link").Set("ICS link", address).Save()
		mei.Sees("did not keep the link", "not on the public internet")
		require.Empty(w, tablesHolding(w, string(vault.CalendarURL)))
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestACalendarLinkInAMessageIsNotKept(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := w.Person("mei")
		startConnected(w)
		for _, text := range []string{
			"https://calendar.example.com/calendar/ical/mei%40example.com/private-quince/basic.ics",
			"WEBCAL://p1.example.com/published/2/quince",
			"https://outlook.example.com/owa/calendar/quince/calendar.html",
		} {
			mei.Says(text)
			mei.Sees("looks like a calendar link")
		}
		require.NotContains(w, tablesHolding(w, "note:"), "notes")
		mei.Says("/checkin Shared the rota https://example.com/quince.ics?key=1")
		mei.Sees("looks like a calendar link")
		mei.News()
		require.Contains(w, tablesHolding(w, "Shared the rota"), "notes")
		require.Empty(w, tablesHolding(w, "quince"))
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal, scenario.Slack, scenario.Feishu))
}

// answerInvitation taps a connect button, and has someone answer the page that it brings.
func answerInvitation(w *scenario.World, p *scenario.Person, label, user string, agrees bool) {
	w.Helper()
	p.Taps(label)
	invitation := p.Sees("open this page")
	w.Pass(12 * time.Second)
	w.Restart()
	require.NoError(w, w.Screen.(*fakefeishu.Workspace).Agree(user, invitation.Links[0], agrees))
	w.Pass(6 * time.Second)
}

func TestConnectingFeishu(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, tenant := w.Person("mei"), w.Screen.(*fakefeishu.Workspace)
		w.Person("li")
		tenant.AddWork("mei", fakefeishu.Work{
			Events: []fakefeishu.Event{{Title: "Pricing review", Start: w.Time("10:00"), End: w.Time("11:00")}},
			Edits:  []fakefeishu.Edit{{Title: "Launch plan", At: w.Time("14:00")}},
			Tasks:  []fakefeishu.Task{{Title: "Sign the contract", Done: w.Time("15:00")}},
		})
		tenant.AddMinute(fakefeishu.Minute{
			Title: "Pricing review", Summary: "Agreed three tiers", At: w.Time("10:02"),
			Participants: []string{"mei"}, Todos: map[string]string{"mei": "Send the quote"},
		})
		startConnected(w)
		mei.Says("/日报 连接")
		mei.Sees("Your sources")
		answerInvitation(w, mei, "Connect Feishu documents", "mei", false)
		mei.Sees("you declined")
		answerInvitation(w, mei, "Connect Feishu documents", "li", true)
		mei.Sees("a different account agreed")
		require.Empty(w, tablesHolding(w, "documents/"))
		mei.Taps("Connect Feishu documents")
		mei.Sees("open this page")
		w.SetClock("17:30")
		w.Settle()
		mei.Sees("the link ran out")

		for _, label := range []string{"Connect Feishu documents", "Connect Feishu calendar"} {
			answerInvitation(w, mei, label, "mei", true)
			mei.Sees(": connected")
			mei.Sees("Documents · on")
		}
		mei.Says("/report")
		draft := mei.Sees("Sign the contract", "Launch plan", "Pricing review", "Plan", "Send the quote")
		require.Equal(w, 1, strings.Count(draft.Text, "Pricing review"), draft.Text)
		for _, secret := range []string{"u-access", "ur-refresh", "device-code"} {
			require.Empty(w, tablesHolding(w, secret))
		}

		w.Pass(10 * 24 * time.Hour)
		mei.Skips("Daily report")
		mei.SeesNothing()
		tenant.Revoke("mei")
		w.Pass(5 * 24 * time.Hour)
		mei.Sees("Calendars: I no longer have access")
		mei.Sees("Documents: I no longer have access")
		mei.Says("/report connect")
		mei.Sees("Calendars · needs connecting again")
		mei.Taps("Turn off documents")
		mei.Sees("Documents · off")
		require.Empty(w, tablesHolding(w, "documents/"))
		require.Empty(w, tablesHolding(w, "three tiers"))
	}, scenario.Only("not yet tried elsewhere", scenario.Feishu))
}

func TestAPrivateEventsMinutesDoNotGiveItsTitle(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, tenant := w.Person("mei"), w.Screen.(*fakefeishu.Workspace)
		tenant.AddWork("mei", fakefeishu.Work{Events: []fakefeishu.Event{
			{Title: "Layoff talk", Start: w.Time("10:00"), End: w.Time("11:00"), Private: true},
			{Title: "Pricing review", Start: w.Time("10:30"), End: w.Time("11:30")},
		}})
		for _, m := range [][3]string{{"Layoff talk", "09:58", "List the leavers"}, {"Pricing review", "10:31", "Send the quote"}} {
			tenant.AddMinute(fakefeishu.Minute{
				Title: m[0], Summary: "Agreed", At: w.Time(m[1]), Participants: []string{"mei"}, Todos: map[string]string{"mei": m[2]},
			})
		}
		startConnected(w)
		mei.Says("/report connect")
		mei.News()
		for _, label := range []string{"Connect Feishu documents", "Connect Feishu calendar"} {
			answerInvitation(w, mei, label, "mei", true)
			mei.News()
		}
		mei.Says("/report")
		mei.Sees("private event", "Pricing review", "Send the quote")
		require.Empty(w, tablesHolding(w, "Layoff"))
		require.Empty(w, tablesHolding(w, "leavers"))
	}, scenario.Only("not yet tried elsewhere", scenario.Feishu))
}

func TestACalendarLinkInAFormIsNotKept(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := w.Person("mei")
		startConnected(w)
		mei.Says("/checkin Fixed the build")
		mei.News()
		mei.Says("/report")
		mei.News()
		mei.Opens("Edit").Add("Done", "Shared the rota webcal://p1.example.com/published/2/quince").Save()
		mei.Sees("looks like a calendar link")
		mei.Sees("Shared the rota")
		require.Empty(w, tablesHolding(w, "quince"))
	}, scenario.Only("not yet tried elsewhere", scenario.Slack, scenario.Feishu))
}
