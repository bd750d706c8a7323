package e2e

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/work"
	"daybook/e2e/fakemodel"
	"daybook/e2e/scenario"
	"daybook/e2e/screen"
	"daybook/flows/eval"
	"daybook/store"
	"daybook/store/retry"
)

func TestASourceOutageCostsAdminsTwoMessages(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		wiki := breaks()
		w.Config.Sources = append(w.Config.Sources, work.Listing{Source: wiki, Teams: work.Audience{"platform"}})
		mei, ada := administered(w)
		mei.Says("/report")
		mei.Sees("redirect loop", "wiki")
		require.Regexp(w, `source wiki .*ERROR: 401 Unauthorized`, told(traceOn(w, ada.Sees("wiki can't be read"))))
		mei.Taps("Redraft")
		require.Contains(w, mei.Latest("Redraft").Text, "wiki couldn't be read")
		ada.SeesNothing()
		wiki.broken.Store(false)
		mei.Taps("Redraft")
		mei.Sees("redirect loop").Without("wiki")
		ada.Sees("wiki can be read again")
	})
}

var chore = bot.NewTask[bool]("chore", bot.Silent)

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
	})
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
	})
}

func TestAdminsHearOfALeadWhoCannotBeFound(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		boss := w.Add(screen.User{Handle: "boss", Name: "Boss", Email: "boss@example.com"})
		w.Config.Org.Teams[0].Lead, w.Config.Org.Admins = work.Names{boss.Email}, work.Names{"mei@example.com"}
		mei := startWithoutSources(w)
		mei.Notes("blocked: No staging access")
		reportsNote(w, mei, "Read the audit")
		w.Reach("2026-03-16 12:00")
		mei.Sees("I can't find the lead boss@example.com")
	})
}

func TestAdminsHearOfAYearWithoutHolidays(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.SetClock("2027-11-18 12:00")
		w.Config.Org.Defaults.Holidays = "CN"
		boss := w.Person("boss")
		w.Config.Org.Admins = work.Names{boss.Email}
		w.Start()
		w.Reach("2027-11-26 12:00")
		boss.Sees("no public holidays for CN 2028")
	})
}

func TestAdminsHearOfDriftFromTheBaseline(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		model, mei := w.UseModel(), w.Person("mei")
		w.Config.Org.Admins = work.Names{mei.Email}
		subjects := []eval.Subject{{Name: "small", Model: w.Config.Model, Cost: func(int, int) float64 { return 0 }}}
		w.OnStart = func() {
			require.NoError(w, eval.NewWatch(w.Bot, w.Engine(w.Bot), subjects...).Start(w.Context()))
		}
		w.Start()
		mei.SeesNothing()

		model.AnswerWith(fakemodel.Always(fakemodel.Say("I would rather not.")))
		w.Pass(24 * time.Hour)
		mei.Sees("small did worse", "usable first time", "→ 0%")

		subjects = nil
		w.Restart()
		mei.Sees("no longer finds drift in small")
	}, scenario.Only("it runs every case several times, and its notices are plain text", scenario.Terminal))
}
