package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/e2e/fakemodel"
	"daybook/e2e/fakeslack"
	"daybook/e2e/scenario"
)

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
	}, scenario.Only("not yet tried elsewhere", scenario.Slack))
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
		mei.News()
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestADaysNotesAndADraftAreBounded(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := w.Person("mei")
		w.Start()
		for range 11 {
			mei.Says(strings.Repeat(strings.Repeat("word ", 1100)+"end\n", 6))
			mei.Sees("Noted 6 lines")
		}
		mei.Says(strings.Repeat(strings.Repeat("word ", 1100)+"end\n", 7))
		mei.Sees("A day's notes can hold", "wasn't kept")

		w.Pass(24 * time.Hour)
		for batch := range 4 {
			var lines []string
			for i := range 500 {
				lines = append(lines, fmt.Sprint("n", batch*500+i))
			}
			mei.Says(strings.Join(lines, "\n"))
			mei.Sees("Noted 500 lines")
		}
		mei.Says("One more")
		mei.Sees("A day's notes can hold 2000 lines")
		mei.Says("/report")
		mei.News()
		require.Contains(w, mei.Opens("Edit").Add("Plan", "One more").Save(), "A report can hold 2000 lines")
		mei.News()
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}
