package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/e2e/fakefeishu"
	"daybook/e2e/scenario"
)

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

// connectsFeishu has Mei connect her documents and her calendar.
func connectsFeishu(w *scenario.World, mei *scenario.Person) {
	w.Helper()
	for _, label := range []string{"Connect Feishu documents", "Connect Feishu calendar"} {
		answerInvitation(w, mei, label, "mei", true)
		mei.Sees(": connected")
		mei.Sees("Documents · on")
	}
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

		connectsFeishu(w, mei)
		mei.Says("/report")
		draft := mei.Sees("Sign the contract", "Launch plan", "Pricing review", "Plan", "Send the quote")
		require.Equal(w, 1, strings.Count(draft.Text, "Pricing review"), draft.Text)
		for _, secret := range []string{"u-access", "ur-refresh", "device-code"} {
			require.Empty(w, tablesHolding(w, secret))
		}

		w.Pass(10 * 24 * time.Hour)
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
	}, scenario.Only("only Feishu has documents, tasks and minutes to connect", scenario.Feishu))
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
		mei.Sees("Your sources")
		connectsFeishu(w, mei)
		mei.Says("/report")
		mei.Sees("private event", "Pricing review", "Send the quote")
		require.Empty(w, tablesHolding(w, "Layoff"))
		require.Empty(w, tablesHolding(w, "leavers"))
	}, scenario.Only("only Feishu has documents, tasks and minutes to connect", scenario.Feishu))
}
