package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/e2e/scenario"
)

func TestTextTypedIntoAnOlderFormIsKept(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, _ := drafted(w)
		form := mei.Opens("Edit").Add("Done", "Typed slowly")
		mei.Says("/report cancel")
		mei.Sees("Cancelled")
		form.Save()
		require.Contains(w, mei.Sees("Draft.", "Typed slowly").Text, "refund webhooks")
	})
}

func TestRedraftRespectsEditsAndRemovals(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, _ := drafted(w)
		mei.Opens("Edit").Set("Done", "修好了跳转").Save()
		mei.Sees("修好了跳转").Without("billing", "refund")
		mei.Commits("16:30", "search: Index order notes")
		mei.Taps("Redraft")
		mei.Sees("修好了跳转", "order notes").Without("redirect", "billing", "refund")
	})
}

func TestNewLineTakesNothingFromADeletedOne(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := startWithoutSources(w)
		mei.Notes("Interview at Acme 3h #jobhunt")
		mei.Says("/report")
		mei.Sees("Acme", "3h", "#jobhunt")
		mei.Opens("Edit").Set("Done", "Read docs").Save()
		mei.Sees("Read docs")
		confirms(w, mei, "Read docs")
		require.NotRegexp(w, "Acme|jobhunt|3h", w.Team.Shown())
	})
}

func TestLongReportsAreShownEditedAndPostedWhole(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := startWithoutSources(w)
		lines := []string{strings.Repeat("长", 4997) + "到结尾"}
		for i := range 200 {
			lines = append(lines, fmt.Sprintf("第%03d项 %s", i, strings.Repeat("工作内容", 12)))
		}
		mei.Says(strings.Join(lines, "\n"))
		mei.Sees("Noted 201 lines")
		mei.Says("/report")
		mei.SeesInParts(lines...)
		mei.Opens("Edit").Replace("到结尾", "改过了").Save()
		mei.SeesInParts("改过了")
		lines[0] = strings.Replace(lines[0], "到结尾", "改过了", 1)

		var last string
		for _, m := range mei.Messages() {
			for _, b := range m.Buttons {
				if strings.HasPrefix(b.Label, "Edit ") {
					last = b.Label
				}
			}
		}
		mei.Opens(last).Replace("第199项", "最后一项").Save()
		mei.SeesInParts("最后一项")
		lines[200] = strings.Replace(lines[200], "第199项", "最后一项", 1)
		mei.Taps("Confirm")
		mei.SeesInParts(append([]string{"Confirmed and shared"}, lines...)...)
		w.Team.Sees("platform ·", "Mei")
		w.Team.SeesInParts(lines...)
	})
}

func TestReportBringsTheDraftPastAnAbandonedForm(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, _ := drafted(w)
		mei.Opens("Edit")
		mei.Says("/report")
		mei.Sees("Draft.", "redirect loop")
	})
}

func TestADaysNotesAndADraftAreBounded(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := startWithoutSources(w)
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
			w.Pass(time.Second)
		}
		mei.Says("One more")
		mei.Sees("A day's notes can hold 2000 lines")
		mei.Says("/report")
		mei.SeesInParts("Draft.", "n0", "n1999")
		require.Contains(w, mei.Opens("Edit").Add("Plan", "One more").Save(), "A report can hold 2000 lines")
	})
}
