package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/e2e/scenario"
	"daybook/e2e/screen"
)

func TestNothingIsKeptOfAGuestWhileAChannelCannotBeRead(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		guest := w.Add(screen.User{Handle: "guest", Name: "Guest"})
		typo := w.Config.Org.Teams[0].Channel + "0"
		w.Config.Org.Teams = append(w.Config.Org.Teams, work.Team{Name: "typo", Channel: typo})
		w.OnStart = func() { // before any channel has been tried
			w.Engine(w.Bot)
			_, err := w.Bot.Handle(w.Context(), chat.Event{Kind: chat.Message, From: guest.ID, Text: "early marmalade"})
			require.NoError(w, err)
		}
		w.Start()
		guest.Sees("Noted")
		w.Pass(20 * time.Minute)
		guest.Sees("haven't kept the notes")
		guest.Says("late marmalade")
		guest.Sees("kept nothing")
		require.Empty(w, tablesHolding(w, "marmalade"))
	})
}

func TestARoleEndsWhenItsHolderBecameAGuestWhileTheBotWasDown(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Sources = nil
		mei, sam, lee := w.Person("mei"), w.Person("sam"), w.Person("lee")
		w.Config.Org.Teams[0].Lead, w.Config.Org.Admins = work.Names{"sam@example.com", string(lee.ID)}, work.Names{string(lee.ID)}
		w.Start()
		mei.Notes("blocked: No staging key")
		mei.Says("/report")
		mei.Sees("No staging key")
		confirms(w, mei, "No staging key")
		w.Stop()
		unheard(w, func() {
			w.Screen.AddUser(screen.User{Handle: "sam", Name: "Sam", Email: "sam@example.com", Outsider: true})
			w.Screen.AddUser(screen.User{Handle: "lee", Name: "Lee", Email: "lee@example.com", Outsider: true})
		})
		w.Boot()
		sam.Says("/report team")
		sam.Sees("team").Without("staging")
		lee.Says("/report admin")
		lee.Sees("team").Without("Jobs under way")
		w.Reach("2026-03-16 12:00") // the old blocker goes to no one
	}, scenario.Only("Feishu lists no guests among a group's members", scenario.Terminal, scenario.Slack, scenario.Postgres))
}

func TestARoleOutsideEveryChannelEndsOnlyForAGuest(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Sources = nil
		mei, sam, lee := w.Person("mei"), w.Person("sam"), w.Person("lee")
		w.Config.Org.Teams[0].Lead, w.Config.Org.Admins = work.Names{"sam@example.com", "lee@example.com"}, work.Names{"sam@example.com"}
		w.Start()
		reportsNote(w, mei, "Rotated the staging key")
		w.Stop()
		unheard(w, func() {
			w.Screen.AddUser(screen.User{Handle: "sam", Name: "Sam", Email: "sam@example.com", Outsider: true})
			for _, handle := range []string{"sam", "lee"} {
				_ = w.Screen.Leave("platform", handle) // no bot is there to acknowledge it
			}
		})
		w.Boot()
		w.Settle()
		sam.Says("/report team")
		sam.Sees("team").Without("staging")
		sam.Says("/report admin")
		sam.Sees("team").Without("Jobs under way")
		lee.Says("/report team")
		lee.Sees("staging")
	}, scenario.Only("Feishu's directory lists no guests", scenario.Terminal, scenario.Slack, scenario.Postgres))
}

func TestSomeoneInNoTeamStillHasTheirOwnReports(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Sources = nil
		mei, sam := w.Person("mei"), w.Person("sam")
		w.Start()
		reportsNote(w, mei, "Wrote the runbook")
		reportsNote(w, sam, "Read the runbook")
		require.NoError(w, w.Screen.Leave("platform", "mei"))
		w.Settle()
		mei.Says("/report export")
		own := string(receivesFile(w, mei).Content)
		require.Contains(w, own, "Wrote the runbook")
		require.NotContains(w, own, "Read the runbook")
		mei.Says("/日报 历史 runbook")
		mei.Sees("Wrote the runbook").Without("Read the")
		mei.Says("/report export team")
		mei.Sees("team").Without("runbook")
		mei.Says("/report history team runbook")
		mei.Sees("None of your teams' reports")
	})
}
