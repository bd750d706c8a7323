package e2e

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/e2e/fakemodel"
	"daybook/e2e/scenario"
	"daybook/flows/admin"
	"daybook/flows/engine"
	"daybook/flows/inspect"
	"daybook/flows/report"
	"daybook/flows/words"
	"daybook/prompts"
	"daybook/store"
)

// administered starts a world in which Mei has worked today and Ada is the admin.
func administered(w *scenario.World) (mei, ada *scenario.Person) {
	w.Helper()
	mei, ada = w.Person("mei"), w.Person("ada")
	w.Config.Org.Admins = work.Names{ada.Email}
	mei.Commits("10:00", "login: Fix the redirect loop")
	w.Start()
	return mei, ada
}

func statusOf(w *scenario.World) inspect.Status {
	return inspected(w, func(r store.Reader) inspect.Status { return admin.StatusOf(w.Flows, r, words.In(work.English)) })
}

// brittle is a model and a source that fail while broken.
type brittle struct{ broken atomic.Bool }

func (b *brittle) Complete(context.Context, prompts.Request) (prompts.Reply, error) {
	if b.broken.Load() {
		panic("a bug in drafting")
	}
	return prompts.Reply{}, prompts.ErrOutage
}

func (*brittle) Name() string { return "wiki" }

func (b *brittle) Evidence(context.Context, work.Query) ([]work.Evidence, error) {
	if b.broken.Load() {
		return nil, errors.New("401 Unauthorized")
	}
	return nil, nil
}

func breaks() *brittle {
	b := new(brittle)
	b.broken.Store(true)
	return b
}

func TestAFailedDraftIsExplainedAndRetriedFromChat(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		model := breaks()
		w.Config.Drafter.Model = model
		mei, ada := administered(w)
		mei.Notes("/checkin Interviewed a candidate")
		mei.Says("/report")
		timeline := traceOn(w, mei.Sees("couldn't draft"))
		require.Regexp(w, `(?s)trigger said.*source .*evidence 1.*job draft failed.*ERROR: panic: a bug in drafting.*state 2026-03-10 failed.*delivery`, told(timeline))
		require.NotContains(w, told(timeline), "redirect")
		require.Equal(w, inspect.Failed, timeline.Jobs[0].State)
		require.Equal(w, timeline.ID, traceOn(w, ada.Sees("A draft job failed")).ID)

		mei.Says("/report admin retry " + timeline.Jobs[0].ID)
		mei.Sees("Only an admin")
		ada.Says("/report admin")
		ada.Sees("needs attention", "a bug in drafting").Without("redirect", "candidate")
		model.broken.Store(false)
		ada.Taps("Retry")
		ada.Sees("will run again")
		ada.Sees("draft jobs are running again")
		require.Regexp(w, `candidate(?s:.*)redirect loop|redirect loop(?s:.*)candidate`, mei.Sees("Draft").Text)
		require.True(w, statusOf(w).Well())
	})
}

func TestAStuckDraftIsReportedAndResetWithItsText(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		model := w.UseModel()
		model.AnswerWith(fakemodel.Always(fakemodel.Hang()))
		mei, ada := administered(w)
		mei.Notes("/checkin Interviewed a candidate")
		w.While(func() {
			mei.Says("/report")
			scenario.Await(w, model.Hanging)
			require.NoError(w, admin.CheckStuck(w.Context(), w.Flows))
			require.True(w, statusOf(w).Well())
			w.SetClock("17:31")
			w.Settle()
			mei.Sees("Daily report")
			for range 2 {
				require.NoError(w, admin.CheckStuck(w.Context(), w.Flows))
			}
			timeline := traceOn(w, ada.Sees("Work is stuck", "unfinished drafts: 1"))
			require.Equal(w, inspect.Stuck, timeline.Jobs[0].State)
			ada.Says("/日报 管理 重置 MEI@example.com")
			ada.Sees("Mei has a fresh card").Without("candidate")
		})
		mei.Sees("Interviewed a candidate")
		require.NoError(w, admin.CheckStuck(w.Context(), w.Flows))
		w.Settle()
		ada.Sees("Nothing is stuck")
		confirms(w, mei, "Interviewed a candidate")
		require.Equal(w, []string{"reset by " + string(ada.ID), "confirm by " + string(mei.ID)}, inspected(w, func(r store.Reader) (log []string) {
			for _, entry := range engine.AuditLog.All(r) {
				log = append(log, entry.Action+" by "+entry.Who)
			}
			return log
		}))
	})
}

func TestResetKeepsTheTextInEveryState(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, _ := drafted(w)
		mei.Opens("Edit").Add("Plan", "Ship refunds").Save()
		mei.Sees("Ship refunds")
		reset := func(was, now work.State) {
			w.Helper()
			w.Quiet()
			freed, err := report.Reset(w.Context(), w.Flows, mei.ID, workday.Days{}, "operator:root")
			require.NoError(w, err)
			require.Equal(w, []report.Freed{{Days: workday.Only("2026-03-10"), Was: was, State: now, Lines: 3}}, freed)
			w.Settle()
			mei.Sees("redirect loop", "Ship refunds")
			w.Team.SeesNothing()
		}
		reset(work.InReview, work.InReview)
		mei.Taps("Cancel")
		mei.Sees("Cancelled")
		reset(work.Cancelled, work.InReview)
		w.Pass(24 * time.Hour)
		reset(work.Expired, work.Expired)
		confirms(w, mei, "redirect loop", "Ship refunds")
		reset(work.Confirmed, work.Confirmed)
		mei.Taps("Withdraw")
		mei.Sees("Withdrawn")
		w.Team.Sees("None yet")
		reset(work.Withdrawn, work.InReview)
		confirms(w, mei, "redirect loop", "Ship refunds")
	})
}

func TestCancellingARoutineSkipsOnlyThatRun(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Evening)
		mei := w.Person("mei")
		mei.Commits("2026-03-11 10:00", "login: Fix the redirect loop")
		w.Start()
		w.Stop()
		w.SetClock("21:00")
		w.OnStart = func() { // as a command would, before the bot runs
			require.NoError(w, admin.ActOnJob(w.Context(), w.Engine(w.Bot), admin.CancelJob, "routine/"+string(mei.ID)+"/evening", "operator:root"))
		}
		w.Boot()
		mei.SeesNothing()
		require.Contains(w, told(runsToday(w, mei)...), "skipped: cancelled")
		w.Reach("2026-03-11 19:00")
		mei.Sees("Wed 11 Mar", "redirect loop")
	})
}
