package e2e

import (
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
	"daybook/e2e/scenario"
	"daybook/flows/engine"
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

// addsCalendar has a person paste the link of serveCalendar.
func addsCalendar(p *scenario.Person, link string) {
	p.Opens("Add a calendar link").Set("ICS link", link).Save()
	p.Sees("Your calendar is connected")
	p.Sees("working hours as 10:00-19:00")
	p.Sees("Calendars · on")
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
		addsCalendar(mei, " <"+address+"> ")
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
		addsCalendar(mei, address)
		mei.Says("/report settings")
		mei.Sees("10:00-19:00")
		mei.Opens("Edit").Set("Hours", "08:00-16:00").Save()
		mei.Sees("08:00-16:00")
		w.Pass(49 * time.Hour)
		mei.Taps("Turn off calendars")
		mei.Sees("Calendars · off")
		mei.Says("/report settings")
		mei.Sees("08:00-16:00")
	})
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
	})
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
		require.Empty(w, tablesHolding(w, "example.com/"))
		mei.Says("/checkin Shared the rota https://example.com/quince.ics?key=1")
		mei.Sees("looks like a calendar link")
		mei.Sees("Noted")
		require.Contains(w, tablesHolding(w, "Shared the rota"), "notes")
		require.Empty(w, tablesHolding(w, "quince"))
	})
}

func TestACalendarLinkInAFormIsNotKept(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := w.Person("mei")
		startConnected(w)
		mei.Notes("/checkin Fixed the build")
		mei.Says("/report")
		mei.Sees("Draft.", "Fixed the build")
		mei.Opens("Edit").Add("Done", "Shared the rota webcal://p1.example.com/published/2/quince").Save()
		mei.Sees("looks like a calendar link")
		mei.Sees("Shared the rota")
		require.Empty(w, tablesHolding(w, "quince"))
	})
}
