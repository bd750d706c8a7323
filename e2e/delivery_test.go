package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/e2e/fakefeishu"
	"daybook/e2e/fakeslack"
	"daybook/e2e/scenario"
	"daybook/flows/admin"
	"daybook/flows/inspect"
	"daybook/flows/report"
)

func TestSomeoneWhoBlockedTheBotHoldsUpNobody(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Evening)
		gone, mei := w.Person("gone"), w.Person("mei")
		gone.Commits("09:00", "Hand over")
		mei.Commits("10:00", "Fix the redirect loop")
		w.Start()
		w.Screen.Block("gone")
		w.Reach("18:00")
		mei.Sees("redirect loop")
		gone.SeesNothing()
	})
}

func TestASendThatTimesOutIsShownOnce(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, _ := drafted(w)
		switch fake := w.Screen.(type) {
		case *fakeslack.Workspace:
			fake.Fail("chat.postMessage", fakeslack.Fault{Cut: true, TakesEffect: true}, fakeslack.Fault{Status: 503, TakesEffect: true})
		case *fakefeishu.Workspace:
			fake.FailNext(fakefeishu.SendRoute, fakefeishu.TimedOut)
		}
		mei.Taps("Confirm")
		mei.Sees("Confirmed and shared")
		w.Restart()
		w.Pass(time.Minute)
		w.Team.SeesPost(mei, "redirect loop")
		require.Len(w, w.Team.Messages(), 2)
	}, scenario.Only("the terminal has no network to fail", scenario.Slack, scenario.Feishu))
}

func TestFailedDeliveriesAreExplainedAndMended(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		slack := w.Screen.(*fakeslack.Workspace)
		mei, ada := administered(w)
		slack.Fail("chat.postMessage", fakeslack.Fault{Error: "invalid_auth"})
		mei.Says("/report")
		mei.SeesNothing()
		timeline := traceOn(w, ada.Sees("A deliver job failed"))
		require.Regexp(w, `(?s)drafted .*job deliver failed.*invalid_auth`, told(timeline))
		require.Equal(w, inspect.NeedsPerson, timeline.Jobs[0].State)
		require.NoError(w, admin.ActOnJob(w.Context(), w.Flows, admin.RetryJob, timeline.Jobs[0].ID, "operator:root"))
		w.Settle()
		mei.Sees("redirect loop")
		ada.Sees("deliver jobs are running again")

		slack.Fail("chat.postMessage", fakeslack.Fault{Error: "invalid_blocks"})
		mei.Says("/report")
		require.Regexp(w, `delivery draft/2026-03-10 send.*invalid_blocks`, told(traceOn(w, mei.Sees("refused by the platform"))))
		ada.Sees("The platform refused a message")
		_, err := report.Reset(w.Context(), w.Flows, mei.ID, workday.Days{}, "operator:root")
		require.NoError(w, err)
		w.Settle()
		mei.Sees("redirect loop")
		w.Pass(25 * time.Hour)
		require.True(w, statusOf(w).Well())
	}, scenario.Only("it injects Slack's own errors", scenario.Slack))
}

func TestAPostTooOldToWithdrawIsOwnedUpTo(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := startWithoutSources(w)
		reportsNote(w, mei, "Prepared the layoffs")
		w.Reach("2026-03-26 10:01")
		mei.Says("/report 2026-03-10")
		mei.Sees("Confirmed and shared", "layoffs")
		mei.Taps("Withdraw")
		mei.Sees("Withdrawn")
		mei.Sees("too old for me to remove")
	}, scenario.Only("only Feishu lets no old message be changed", scenario.Feishu))
}

func TestSlackHomeAndACardTooOldToUpdate(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		fake := w.Screen.(*fakeslack.Workspace)
		mei, draft := drafted(w)
		require.NoError(w, fake.MakeTooOld(draft.ID))
		confirms(w, mei, "redirect loop")
		require.NotEqual(w, draft.ID, mei.Latest("Amend").ID)
		home, err := fake.OpenHome("mei")
		require.NoError(w, err)
		for _, text := range []string{"Your report is confirmed", "Recent reports", "Your schedule"} {
			require.Contains(w, home.Text, text)
		}
		require.NoError(w, fake.Attach("mei", ""))
		w.Settle()
		mei.Sees("nothing was kept")
	}, scenario.Only("only Slack has a Home tab", scenario.Slack))
}
