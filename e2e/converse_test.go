package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot"
	"daybook/bot/trace"
	"daybook/e2e/fakemodel"
	"daybook/e2e/scenario"
)

// conversing is drafted, with a model for conversation only. The draft's lines are 1. login and 2. billing.
func conversing(w *scenario.World) (*scenario.Person, *fakemodel.Server) {
	w.Helper()
	model := w.UseModel()
	w.Config.Drafter.Model = nil
	mei, _ := drafted(w)
	return mei, model
}

func calls(list string) fakemodel.Answer { return fakemodel.Say(`{"calls": [` + list + `]}`) }

func TestEditingByConversationWithUndo(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, model := conversing(w)
		model.Next(calls(`{"tool": "remove_lines", "lines": [2]}`))
		mei.Says("drop the second line")
		mei.Sees("redirect loop").Without("refund")
		mei.Taps("Undo")
		mei.Sees("Undone")
		require.NotContains(w, mei.Sees("redirect loop", "refund webhooks").Labels(), "Undo")

		model.Next(calls(`{"tool": "add_line", "section": "done", "text": "Helped with the release"}`))
		mei.Says("add that I helped with the release")
		mei.Sees("redirect loop", "refund webhooks", "Helped with the release")
		w.Team.SeesNothing()
		confirms(w, mei, "refund webhooks", "Helped with the release")

		var tools []trace.Entry
		require.NoError(w, w.Bot.Update(w.Context(), "test", func(s *bot.Step) {
			tools = nil
			for _, traced := range bot.Traces.All(s) {
				for _, entry := range traced.Entries {
					if entry.Stage == trace.Tool {
						tools = append(tools, entry)
					}
				}
			}
		}))
		require.Len(w, tools, 2)
		require.Equal(w, 1, tools[0].Attempt)
		require.Regexp(w, `(?s)prompt.*assistant.*reply.*assistant.*tool.*remove_lines`, told(runsToday(w, mei)...))
		require.Equal(w, `{"tool":"remove_lines","lines":[2]}`, tools[0].Text)
	})
}

func TestAnInstructionAndANoteInOneMessage(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, model := conversing(w)
		model.Next(calls(`{"tool": "remove_lines", "lines": [2]}`))
		mei.Says("Drop line 2. Interviewed a backend candidate")
		mei.Sees("Noted")
		mei.Sees("redirect loop", "Interviewed a backend candidate").Without("refund", "Drop")
		mei.Taps("Undo")
		mei.Sees("Undone")
		mei.Sees("refund webhooks", "Interviewed a backend candidate")
	})
}

func TestAMessageThatCannotBeHandledIsANote(t *testing.T) {
	for name, answer := range map[string]fakemodel.Answer{
		"down":      fakemodel.Down(),
		"prose":     fakemodel.Say("Sure, done!"),
		"invention": calls(`{"tool": "rewrite_lines", "lines": [1], "text": "Fixed the redirect loop with Priya"}`),
		"posting":   calls(`{"tool": "post_to_team", "text": "hello"}`),
	} {
		t.Run(name, func(t *testing.T) {
			scenario.Run(t, func(w *scenario.World) {
				mei, model := conversing(w)
				model.AnswerWith(fakemodel.Always(answer))
				mei.Says("shorten line 1")
				mei.Sees("treating it as a note")
				mei.Sees("Noted")
				mei.Sees("redirect loop", "refund webhooks", "shorten line 1").Without("Priya")
				require.LessOrEqual(w, len(model.Requests()), 2)
				mei.Says("undo")
				mei.Sees("refund webhooks").Without("shorten")
				mei.Taps("Redraft")
				require.Contains(w, mei.Latest("Confirm").Without("shorten").Text, "refund webhooks")
			})
		})
	}
}

func TestPlainNotesNeverReachTheModel(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		model, mei := w.UseModel(), w.Person("mei")
		w.Start()
		for _, text := range []string{"paired with Li on refunds", "修好了登录页", "/checkin what did I do?", "plan: take Friday off"} {
			mei.Says(text)
			mei.Sees("Noted")
		}
		require.Empty(w, model.Requests())
	})
}

func TestMessagesSurviveARestartAndKeepTheirOrder(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, model := conversing(w)
		model.Next(fakemodel.Hang(), calls(`{"tool": "remove_lines", "lines": [1]}`), calls(`{"tool": "rewrite_lines", "lines": [2], "text": "Added refunds"}`))
		w.While(func() {
			mei.Says("drop line 1")
			scenario.Await(w, model.Hanging)
			mei.Says("shorten line 2") // still the second line of the card that she saw
			mei.Says("plan: write the runbook")
			w.Stop()
		})
		w.Boot()
		w.Pass(time.Minute)
		mei.Sees("Noted")
		mei.Sees("Added refunds", "Plan", "write the runbook").Without("redirect", "webhooks")
	})
}

func TestALateReplyOverridesNothing(t *testing.T) {
	for name, meanwhile := range map[string]func(*scenario.Person){
		"confirm": func(p *scenario.Person) { p.Taps("Confirm") },
		"cancel":  func(p *scenario.Person) { p.Taps("Cancel") },
		"edit":    func(p *scenario.Person) { p.Opens("Edit").Replace("redirect loop", "endless redirect").Save() },
	} {
		t.Run(name, func(t *testing.T) {
			scenario.Run(t, func(w *scenario.World) {
				mei, model := conversing(w)
				asked, answer := make(chan bool, 2), make(chan bool)
				model.AnswerWith(func(fakemodel.Request) fakemodel.Answer {
					asked <- true
					<-answer
					return calls(`{"tool": "remove_lines", "lines": [2]}`)
				})
				w.While(func() {
					mei.Says("drop line 2")
					scenario.Await(w, asked)
					meanwhile(mei)
					close(answer)
				})
				late := mei.Sees("The report changed before I got to “drop line 2”")
				require.Equal(w, name == "edit", len(late.Labels()) == 2)
				switch name {
				case "confirm":
					mei.Sees("Confirmed and shared", "refund webhooks")
					w.Team.SeesPost(mei, "refund webhooks")
				case "cancel":
					mei.Sees("Cancelled").Without("refund")
				case "edit":
					mei.Sees("endless redirect", "refund webhooks")
					mei.Taps("Try again")
					mei.Sees("Trying again")
					mei.Sees("endless redirect").Without("refund")
				}
			})
		})
	}
}

func TestQuestionsAreAnsweredFromOnesOwnArchive(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		li := w.Person("li")
		mei, model := conversing(w)
		var notes []string
		for i := range 22 {
			notes = append(notes, fmt.Sprintf("Login test %c", 'A'+i))
		}
		mei.Notes("/checkin " + strings.Join(notes, "\n"))
		mei.Sees("Login test A", "Login test V")
		confirms(w, mei, "redirect loop", "Login test V")
		w.SetClock("2026-04-02 10:00")
		model.AnswerWith(fakemodel.Always(calls(`{"tool": "search_reports", "text": "login", "when": "last month", "person": "mei"}`)))

		mei.Says("what did I do on login last month?")
		mei.Sees("Your reports", "login", "Tue 10 Mar 2026", "redirect loop", "lines 1–20 of 23").Without("refund", "Login test T")
		mei.Taps("Older")
		mei.Sees("Login test T", "lines 21–23 of 23")
		li.Says("what did Mei do on login last month?")
		li.Sees("None of your confirmed reports matches")
		for _, request := range model.Requests() {
			require.NotContains(w, request.Text(), "redirect")
		}
	})
}

func TestLeaveAndSchedulesWaitForATap(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		model, mei := w.UseModel(), w.Person("mei")
		w.Start()
		model.Next(calls(`{"tool": "take_leave", "when": "2026-03-20"}`), calls(`{"tool": "take_leave", "when": "周一"}`))
		mei.Says("下周一到周三请假")
		proposal := mei.Sees("Leave", "Nothing changes until you confirm", "16", "18 Mar")
		mei.Says("/report settings")
		mei.Sees("Settings").Without("Away")
		mei.TapsOn(proposal, "Confirm")
		mei.Sees("Confirmed")
		mei.Sees("You're away", "16", "18 Mar")

		model.Next(calls(`{"tool": "change_schedule", "routine": "evening", "when": "7pm"}`))
		mei.Says("move my report to 7pm")
		mei.Sees("a change to your schedule")
		mei.Sees("Nothing changes until you confirm", "19:00")
		mei.Taps("Confirm")
		mei.Sees("Saved", "19:00")

		model.Next(calls(`{"tool": "take_leave", "when": "Friday"}`))
		mei.Says("signed off the plan for Friday")
		mei.Sees("Leave")
		mei.Taps("Keep as a note")
		mei.Sees("is a note")
		mei.Sees("Noted")
	})
}

func TestPreferencesLastUntilDeleted(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		model, mei := w.UseModel(), w.Person("mei")
		w.Config.Drafter.Model = nil
		mei.Commits("10:00", "login: Fix the redirect loop")
		mei.Commits("11:00", "Bump lodash from 4.17.20 to 4.17.21")
		w.Start()
		model.Next(calls(`{"tool": "remember", "text": "dependency bumps"}`))
		mei.Says("Leave out dependency bumps")
		mei.Sees("I'll remember: “Leave out dependency bumps”")
		w.Restart()
		mei.Says("/report")
		mei.Sees("redirect loop").Without("lodash")
		mei.Says("/report settings")
		mei.Sees("Your preferences", "Leave out dependency bumps")
		mei.Taps("Delete")
		mei.Sees("Settings").Without("dependency")
		mei.Taps("Redraft")
		mei.Sees("lodash")
	})
}
