package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/e2e/fakemodel"
	"daybook/e2e/scenario"
)

func TestTheCardSaysWhatWasNotCheckedOrTranslated(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		model := w.UseModel()
		mei := w.Person("mei")
		w.Start()
		mei.Commits("2026-03-10 10:00", "修复登录跳转")
		w.Reach("2026-03-10 17:00")
		model.Next(fakemodel.Say(`{"done": [{"text": "Fixed the redirect at login", "refs": ["e1"]}]}`), fakemodel.Say("Looks fine!"))
		mei.Says("/report")
		mei.Sees("Fixed the redirect at login", "could not be checked").Without("original titles")
		confirms(w, mei, "Fixed the redirect at login")

		mei.Commits("2026-03-11 10:00", "新增退款导出")
		w.Reach("2026-03-11 17:00")
		model.AnswerWith(fakemodel.Always(fakemodel.Say("I would rather not.")))
		mei.Says("/report")
		mei.Sees("新增退款导出", "original titles").Without("could not be checked")
		asked := model.Requests()[2].Text()
		require.True(w, strings.Contains(asked, "for tone only") && strings.Contains(asked, "- Fixed the redirect at login"), asked)
	})
}

func TestALineThatTheVerifierRefusesDoesNotComeBackFromAnEarlierDraft(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		model := w.UseModel()
		mei := w.Person("mei")
		mei.Commits("10:00", "Log the redirect loop")
		w.Start()
		lie := fakemodel.Say(`{"done": [{"text": "Cured the redirect loop", "refs": ["e1"]}]}`)
		refusal := fakemodel.Say(`{"reasons": [{"number": 1, "text": "It is only logged"}], "unsupported": [1]}`)
		model.Next(lie, fakemodel.Say("Looks fine!"), lie, refusal, lie, refusal)
		mei.Says("/report")
		mei.Sees("Cured", "could not be checked")
		mei.Says("/report")
		mei.Sees("Log the redirect loop").Without("Cured")
	})
}

func TestARefusedLineGetsNoSecondVerdictWordForWord(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		model := w.UseModel()
		mei := w.Person("mei")
		mei.Commits("10:00", "Log the redirect loop")
		w.Start()
		lie := fakemodel.Say(`{"done": [{"text": "Cured the redirect loop", "refs": ["e1"]}]}`)
		model.Next(lie, fakemodel.Say(`{"reasons": [], "unsupported": [1]}`), lie, fakemodel.Say(`{"reasons": [], "unsupported": []}`))
		mei.Says("/report")
		mei.Sees("Log the redirect loop").Without("Cured")
	})
}

func TestAVerdictOnALineThatDoesNotExistChecksNothing(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		model := w.UseModel()
		mei := w.Person("mei")
		mei.Commits("10:00", "Log the redirect loop")
		w.Start()
		model.Next(fakemodel.Say(`{"done": [{"text": "Cured the redirect loop", "refs": ["e1"]}]}`), fakemodel.Say(`{"reasons": [], "unsupported": [0]}`))
		mei.Says("/report")
		mei.Sees("could not be checked")
	})
}
