package e2e

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/e2e/fakemodel"
	"daybook/e2e/fakeslack"
	"daybook/e2e/scenario"
	"daybook/flows"
	"daybook/flows/admin"
	"daybook/flows/engine"
	"daybook/flows/inspect"
	"daybook/flows/report"
	"daybook/flows/words"
	"daybook/prompts"
	"daybook/store"
	"daybook/store/retry"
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

func inspected[T any](w *scenario.World, read func(store.Reader) T) (value T) {
	w.Helper()
	require.NoError(w, w.Store.View(w.Context(), func(r store.Reader) error {
		value = read(r)
		return nil
	}))
	return value
}

func statusOf(w *scenario.World) inspect.Status {
	return inspected(w, func(r store.Reader) inspect.Status { return admin.StatusOf(w.Flows, r, words.In(work.English)) })
}

// traceOn follows the id that a card shows.
func traceOn(w *scenario.World, card scenario.Card) inspect.Timeline {
	w.Helper()
	id := regexp.MustCompile(`Trace id: (\w+)`).FindStringSubmatch(card.Text)
	require.NotNil(w, id, card.Text)
	found := inspected(w, func(r store.Reader) []inspect.Timeline { return inspect.Find(r, w.Now(), id[1]) })
	require.Len(w, found, 1)
	return found[0]
}

func runsToday(w *scenario.World, p *scenario.Person) []inspect.Timeline {
	today := workday.Only(workday.DateOf(w.Now().In(w.Zone)))
	return inspected(w, func(r store.Reader) []inspect.Timeline {
		return inspect.OfDays(r, w.Now(), p.ID, today, w.Flows.SpanOfDays(r, p.ID, today))
	})
}

// told is what the timelines say without --text.
func told(timelines ...inspect.Timeline) string {
	var lines strings.Builder
	for _, t := range timelines {
		for _, e := range t.WithoutText().Events {
			fmt.Fprintln(&lines, e.Stage, e.Name, e.Details(), e.Text)
		}
	}
	return lines.String()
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
		mei.Says("/checkin Interviewed a candidate")
		mei.News()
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

func TestASourceOutageCostsAdminsTwoMessages(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		wiki := breaks()
		w.Config.Sources = append(w.Config.Sources, work.Listing{Source: wiki, Teams: work.Audience{"platform"}})
		mei, ada := administered(w)
		mei.Says("/report")
		mei.Sees("redirect loop", "wiki")
		require.Regexp(w, `source wiki .*ERROR: 401 Unauthorized`, told(traceOn(w, ada.Sees("wiki can't be read"))))
		mei.Taps("Redraft")
		mei.News()
		ada.SeesNothing()
		wiki.broken.Store(false)
		mei.Taps("Redraft")
		mei.News()
		ada.Sees("wiki can be read again")
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestAStuckDraftIsReportedAndResetWithItsText(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		model := w.UseModel()
		model.AnswerWith(fakemodel.Always(fakemodel.Hang()))
		mei, ada := administered(w)
		mei.Says("/checkin Interviewed a candidate")
		mei.News()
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
		confirms(w, mei)
		require.Equal(w, []string{"reset by " + string(ada.ID), "confirm by " + string(mei.ID)}, inspected(w, func(r store.Reader) (log []string) {
			for _, entry := range engine.AuditLog.All(r) {
				log = append(log, entry.Action+" by "+entry.Who)
			}
			return log
		}))
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal, scenario.Postgres))
}

func TestResetKeepsTheTextInEveryState(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, _ := drafted(w)
		mei.Opens("Edit").Add("Plan", "Ship refunds").Save()
		reset := func(was, now work.State) {
			w.Helper()
			mei.News()
			w.Team.News()
			freed, err := report.Reset(w.Context(), w.Flows, mei.ID, workday.Days{}, "operator:root")
			require.NoError(w, err)
			require.Equal(w, []report.Freed{{Days: workday.Only("2026-03-10"), Was: was, State: now, Lines: 3}}, freed)
			w.Settle()
			mei.Sees("redirect loop", "Ship refunds")
			w.Team.SeesNothing()
		}
		reset(work.InReview, work.InReview)
		mei.Taps("Cancel")
		reset(work.Cancelled, work.InReview)
		w.Pass(24 * time.Hour)
		reset(work.Expired, work.Expired)
		mei.Taps("Confirm")
		reset(work.Confirmed, work.Confirmed)
		mei.Taps("Withdraw")
		reset(work.Withdrawn, work.InReview)
		confirms(w, mei)
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestAKindOfJobThatFailsNowAndThenIsOneIncident(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.OnStart = func() {
			chore.Work(w.Bot, bot.Scheduled, func(ctx context.Context, job *bot.Job, fails bool) error {
				if fails {
					return retry.NeedsOperator(errors.New("the token was revoked"))
				}
				return job.Finish(ctx, func(*bot.Step) {})
			})
		}
		w.Schedule(work.Evening)
		_, ada := administered(w)
		do := func(key store.Key, fails bool) {
			require.NoError(w, w.Bot.Update(w.Context(), key, func(s *bot.Step) { chore.Now(s, key, "", fails) }))
			w.Pass(time.Minute)
		}
		for range 8 {
			do("a", true)
			do("b", false)
		}
		ada.Sees("A chore job failed", "revoked")
		ada.SeesNothing()
		w.Pass(10 * time.Minute)
		ada.Sees("chore jobs are running again")

		for typed, answer := range map[string]string{
			"cancel routine/" + string(ada.ID) + "/evening": "is a timer", "retry nothing": "No job called", "reset bob": "don't know anyone",
			"reset ada": "no draft", "cancel chore/a": "is cancelled", "dance": "To mend something",
		} {
			ada.Says("/report admin " + typed)
			ada.Sees(answer)
		}
		require.True(w, statusOf(w).Well())
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestAQuotaWarningEndsWithItsMonth(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		_, ada := administered(w)
		_, err := w.Bot.Handle(w.Context(), chat.Event{Kind: chat.PlatformError, Problem: chat.Problem{Platform: "feishu", Used: 70, Budget: 100}})
		require.NoError(w, err)
		w.Settle()
		ada.Sees("70/100")
		w.SetClock("2026-04-01 09:00")
		w.Settle()
		ada.Sees("has room again")
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestReplayRepeatsADraftAndSendsNothing(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		model := w.UseModel()
		model.Next(fakemodel.Say(`{"summary":"","done":[{"text":"Fixed 47 redirect loops","refs":["e1"]}],"plan":[],"blockers":[]}`))
		mei, _ := administered(w)
		mei.Says("/report")
		mei.Sees("redirect loop").Without("47")
		runs := runsToday(w, mei)
		run := runs[len(runs)-1]
		require.Regexp(w, `(?s)prompt draft.*reply .*verdict .*rejected.*prompt .*verdict .*passed.*drafted 2026-03-10 model`, told(run))

		calls := len(model.Requests())
		replayed, err := run.Replay(w.Context(), w.Config.Drafter, false)
		require.NoError(w, err)
		require.True(w, replayed[0].Same, replayed[0].Lines)
		require.Equal(w, work.ModeModel, replayed[0].Now)
		require.Len(w, model.Requests(), calls)

		model.Next(fakemodel.Say(`{"summary":"","done":[{"text":"Fixed the redirect loop at login","refs":["e1"]}],"plan":[],"blockers":[]}`))
		replayed, err = run.Replay(w.Context(), w.Config.Drafter, true)
		require.NoError(w, err)
		require.False(w, replayed[0].Same)
		require.Contains(w, replayed[0].Lines, "+ done: Fixed the redirect loop at login")
		require.Equal(w, runs, runsToday(w, mei))
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestEachScheduledRunHasItsOwnTraceAndTheTrendOutlivesThem(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Evening)
		mei := w.Person("mei")
		w.Start()
		seen := map[string]bool{}
		for _, day := range []string{"2026-03-10", "2026-03-11"} {
			mei.Commits(day+" 10:00", "login: Fix the redirect loop of "+day)
			w.Reach(day + " 20:00")
			mei.News()
			if day == "2026-03-11" {
				mei.Opens("Edit").Add("Plan", "Ship refunds").Save()
				mei.News()
			}
			confirms(w, mei)
			for _, run := range runsToday(w, mei) {
				require.False(w, seen[run.ID], told(run))
				seen[run.ID] = true
			}
		}
		measure := func() inspect.Stats {
			return inspected(w, func(r store.Reader) inspect.Stats {
				return inspect.Measure(r, workday.Span{From: w.Now().In(w.Zone).AddDate(0, 0, -14), To: w.Now()}, nil)
			})
		}
		before := measure()
		require.Equal(w, []any{2, 2, 0.5, 2}, []any{before.Drafts, before.Confirmed, *before.Unedited, before.Latency.Count})

		// The bot is down for longer than traces last, with the second day not yet tallied.
		w.Stop()
		w.SetClock("2026-04-06 07:00")
		w.Boot()
		mei.News()
		after := measure()
		require.Zero(w, after.Confirmed)
		require.Empty(w, inspected(w, func(r store.Reader) []inspect.Timeline {
			return inspect.OfDays(r, w.Now(), mei.ID, workday.Only("2026-03-11"), workday.Span{To: w.Time("2026-03-12 05:00")})
		}))
		require.Equal(w, before.Weeks[0], after.Weeks[0])
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal, scenario.Postgres))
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
		mei.News()
		require.True(w, statusOf(w).Well())
	}, scenario.Only("not yet tried elsewhere", scenario.Slack))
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
			require.NoError(w, admin.ActOnJob(w.Context(), flows.New(w.Bot, w.Config), admin.CancelJob, "routine/"+string(mei.ID)+"/evening", "operator:root"))
		}
		w.Boot()
		mei.SeesNothing()
		require.Contains(w, told(runsToday(w, mei)...), "skipped: cancelled")
		w.Reach("2026-03-11 19:00")
		mei.Sees("Wed 11 Mar", "redirect loop")
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

var chore = bot.NewTask[bool]("chore", bot.Silent)
