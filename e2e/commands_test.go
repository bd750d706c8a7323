package e2e

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot/chat"
	"daybook/e2e/fakemodel"
	"daybook/e2e/fakeslack"
	"daybook/e2e/gitrepo"
	"daybook/e2e/scenario"
)

func TestMistakesGetAnExplanation(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := w.Person("mei")
		w.Start()
		for typed, answer := range map[string]string{
			"/reprot":            "Did you mean /report?",
			"/report histroy":    "Did you mean /report history?",
			"/report 2026-02-30": "no such date",
			"/report tomorrow":   "hasn't begun yet",
			"Confirm":            "no draft with anything in it",
			"/report cancel":     "no open draft",
			"/report help":       "/checkin TEXT",
			"/checkin " + strings.Repeat("long ", 1300): "A line can hold 6000 characters",
		} {
			mei.Says(typed)
			mei.Sees(answer)
		}
	})
}

func TestAFloodIsSlowedWithOneMessage(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, li := w.Person("mei"), w.Person("li")
		w.Start()
		w.Screen.(*fakeslack.Workspace).SettleWith(func() {})
		flood := func(count int) (kept int) {
			for i := range count {
				ack, err := w.Screen.Say("mei", fmt.Sprint("/checkin Note ", i))
				require.NoError(w, err)
				kept += strings.Count(ack.Toast, "Noted")
			}
			w.Settle()
			return kept
		}
		require.Equal(w, 1000, flood(1050))
		mei.Sees("one message or tap every 10 seconds", "not kept", "Wait 5 minutes")
		li.Says("/checkin Reviewed the design")
		li.Sees("Noted")

		w.Pass(20 * time.Second)
		w.Restart()
		require.Equal(w, 2, flood(5))
		mei.SeesNothing()
		w.Pass(5 * time.Minute)
		require.Equal(w, 30, flood(35))
		mei.Sees("every 10 seconds")
	}, scenario.Only("it takes a thousand messages, and counts the answers that Slack gives a command", scenario.Slack))
}

func TestOnePersonsSlowWorkLeavesRoomForOthers(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		model, mei, li := w.UseModel(), w.Person("mei"), w.Person("li")
		const days = 40 // more than there are workers
		for ago := days; ago > 0; ago-- {
			mei.Commits(w.Now().AddDate(0, 0, -ago).Format(time.DateOnly)+" 12:00", fmt.Sprint("Add the stalled page ", ago))
		}
		li.Commits("10:00", "Fix the redirect loop")
		model.AnswerWith(func(r fakemodel.Request) fakemodel.Answer {
			if strings.Contains(r.Text(), "stalled") {
				return fakemodel.Hang()
			}
			return fakemodel.Faithful(r)
		})
		w.Start()
		w.While(func() {
			for _, command := range []string{"/report", "/report cancel"} {
				for ago := range days {
					_, err := w.Screen.Say("mei", fmt.Sprint(command, " ", ago+1, " days ago"))
					require.NoError(w, err)
				}
				if command == "/report" {
					li.Says("/report")
					li.Sees("redirect loop")
				}
			}
		})
		for ago := range days {
			mei.Sees("Daily report · "+w.Now().AddDate(0, 0, -ago-1).Format("Mon 2 Jan"), "Cancelled")
		}
	})
}

func TestAThousandPeopleAtOnceSeeOnlyTheirOwnWork(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.UseModel()
		var people []*scenario.Person
		var commits []gitrepo.Commit
		for i := range 1000 {
			p := w.Person(fmt.Sprintf("p%04d", i))
			people = append(people, p)
			commits = append(commits, gitrepo.Commit{Email: p.Email, At: w.Time("10:00"), Message: fmt.Sprintf("Fix widget w%04d", i), Files: map[string]string{"f": p.Email}})
		}
		w.Repo.Commits(commits...)
		w.Start()
		var all sync.WaitGroup
		for i, p := range people {
			all.Go(func() {
				for _, text := range []string{fmt.Sprintf("/checkin Met about w%04d", i), "/report"} {
					if _, err := w.Bot.Handle(context.Background(), chat.Event{Kind: chat.Message, From: p.ID, Text: text, CanToast: true}); err != nil {
						w.Error(err)
					}
				}
			})
		}
		all.Wait()
		w.Settle()
		marks := regexp.MustCompile(`w\d{4}`)
		for i, p := range people {
			own := fmt.Sprintf("w%04d", i)
			card := p.Sees("widget "+own, "Met about "+own)
			require.Equal(w, []string{own}, slices.Compact(marks.FindAllString(card.Text, -1)))
		}
	}, scenario.Only("a thousand people take seconds, and their events skip the platform", scenario.Terminal))
}
