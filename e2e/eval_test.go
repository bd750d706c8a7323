package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/e2e/fakemodel"
	"daybook/e2e/scenario"
	"daybook/flows"
	"daybook/flows/eval"
)

func TestAdminsHearOfDriftFromTheBaseline(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		model, mei := w.UseModel(), w.Person("mei")
		w.Config.Org.Admins = work.Names{mei.Email}
		subjects := []eval.Subject{{Name: "small", Model: w.Config.Model, Cost: func(int, int) float64 { return 0 }}}
		w.OnStart = func() {
			require.NoError(w, eval.NewWatch(w.Bot, flows.New(w.Bot, w.Config), subjects...).Start(w.Context()))
		}
		w.Start()
		mei.SeesNothing()

		model.AnswerWith(fakemodel.Always(fakemodel.Say("I would rather not.")))
		w.Pass(24 * time.Hour)
		mei.Sees("small did worse", "usable first time", "→ 0%")

		subjects = nil
		w.Restart()
		mei.Sees("no longer finds drift in small")
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}
