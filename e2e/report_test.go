package e2e

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/adapters/git"
	"daybook/bot/work"
	"daybook/e2e/fakemodel"
	"daybook/e2e/scenario"
	"daybook/e2e/screen"
)

func TestDraftEditConfirmAndPost(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, draft := drafted(w)
		require.Equal(w, []string{"Confirm", "Edit", "Add a plan", "Redraft", "Cancel"}, draft.Labels())
		require.Contains(w, draft.Text, "Tue 10 Mar 05:00 to Wed 11 Mar 05:00, Asia/Shanghai")
		w.Team.SeesNothing()

		mei.Opens("Edit").Replace("redirect loop", "endless redirect").Add("Plan", "- Ship refunds").Save()
		mei.Sees("endless redirect", "refund webhooks", "Plan", "Ship refunds").Without("redirect loop", "- Ship")
		w.Restart()
		mei.Taps("Confirm")
		mei.Sees("Confirmed and shared with platform", "endless redirect")
		digest := w.Team.Sees("platform · Tue 10 Mar 2026", "Mei")
		post := w.Team.Sees("Mei", "Daily report", "endless redirect", "Ship refunds")
		require.Equal(w, digest.ID, post.Thread)

		mei.Says("/report history")
		mei.Sees("Your reports", "Tue 10 Mar 2026", "endless redirect")
	})
}

func TestChineseFromStartToFinish(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Org.Defaults.Language = work.Chinese
		li := w.Add(screen.User{Handle: "li", Name: "李雷", Email: "LI@example.com"}, "platform")
		li.Commits("2026-03-09 11:00", "修复登录页跳转")
		w.Start()
		li.Says("／日报昨天")
		draft := li.Sees("日报 · 2026年3月9日 周一", "完成", "登录页跳转")
		require.Equal(w, []string{"确认", "编辑", "写明日计划", "重新生成", "取消"}, draft.Labels())
		li.Taps("确认")
		li.Sees("已确认，已发给 platform")
		w.Team.Sees("platform · 2026年3月9日", "李雷")
		w.Team.Sees("李雷", "登录页跳转")
		li.Says("/日报 历史 登录")
		li.Sees("我的日报", "登录页跳转")
	})
}

func TestNotesAppearInThePersonsWords(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Sources = nil
		mei := w.Person("mei")
		w.Start()
		mei.Says("/checkin Paired with Li on issue #12 2h #support")
		mei.Sees("Noted for Tue 10 Mar")
		mei.Says("PLAN：\r\n1. Write the rollout doc\r\nblocked: No staging access\r\n")
		mei.Sees("Noted 2 lines")
		mei.Says("/report")
		mei.Sees("Done", "Paired with Li on issue #12", "2h", "#support", "Plan", "Write the rollout doc", "Blockers", "No staging access")
		mei.Says("help with the release")
		mei.Sees("Noted")
		mei.Sees("Paired with Li", "help with the release", "Plan")
	})
}

func TestRepeatsActOnce(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, _ := drafted(w)
		mei.Says("/REPORT")
		mei.Sees("redirect loop")
		require.Equal(w, 1, strings.Count(mei.Shown(), "Daily report"))

		mei.Says("Reviewed the design")
		mei.Sees("Noted")
		draft := mei.Sees("Reviewed the design")
		w.Restart()
		require.NoError(w, w.Screen.Redeliver())
		w.Settle()

		confirms(w, mei, "Reviewed the design")
		mei.TapsOn(draft, "Confirm")
		require.Len(w, w.Team.Messages(), 2)
		require.Equal(w, 1, strings.Count(w.Team.Messages()[1].Text, "Reviewed the design"))
	})
}

func TestAnOlderCardChangesNothing(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, old := drafted(w)
		mei.Says("Something she has not reviewed")
		mei.Sees("Noted")
		mei.Sees("not reviewed")
		mei.TapsOn(old, "Confirm")
		mei.Sees("has changed since you saw")
		w.Team.SeesNothing()
	})
}

func TestOnlyTheOwnerActsOnADraft(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		li := w.Person("li")
		li.Commits("11:00", "Rotate the certificates")
		_, meis := drafted(w)
		li.Says("/report")
		li.Sees("certificates").Without("redirect")
		li.TapsOn(meis, "Confirm")
		li.Sees("someone else's")
	})
}

func TestAmendAndWithdrawChangeThePost(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, _ := drafted(w)
		confirms(w, mei, "redirect loop")
		mei.Taps("Amend")
		mei.Sees("Amendment")
		mei.Opens("Edit").Add("Done", "A second thought").Save()
		mei.Sees("A second thought")
		mei.Taps("Cancel")
		mei.Sees("Confirmed and shared").Without("second thought")
		w.Team.SeesNothing()

		mei.Taps("Amend")
		mei.Sees("Amendment")
		mei.Opens("Edit").Add("Done", "A third thought").Save()
		mei.Sees("A third thought")
		mei.Taps("Confirm")
		mei.Sees("revision 2")
		w.Team.SeesPost(mei, "A third thought", "Amended")
		require.Len(w, w.Team.Messages(), 2)

		mei.Taps("Withdraw")
		mei.Sees("Withdrawn")
		w.Team.Sees("None yet", "Still to come: Mei")
		require.NotContains(w, w.Team.Shown(), "redirect")
		mei.Says("/report history")
		mei.Sees("No confirmed reports yet")
		mei.Taps("Start again")
		mei.Sees("Draft.", "A third thought")
	})
}

func TestNoteOutlivesADroppedAmendment(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Morning)
		mei, _ := drafted(w)
		confirms(w, mei, "redirect loop")
		mei.Taps("Amend")
		mei.Sees("Amendment")
		mei.Notes("Restored the backups")
		mei.Sees("Amendment", "Restored the backups")
		mei.Taps("Cancel")
		mei.Sees("Confirmed and shared").Without("backups")
		w.Reach("2026-03-11 09:31")
		mei.Sees("Your day · Wed 11 Mar")
		mei.Sees("Not yet in your report for Tue 10 Mar", "Restored the backups")
	})
}

func TestCancelAbortsTheModelAndReportStartsAfresh(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		model := w.UseModel()
		model.Next(fakemodel.Hang())
		mei := w.Person("mei")
		mei.Commits("10:00", "login: Fix the redirect loop")
		w.Start()
		w.While(func() {
			mei.Says("/report")
			scenario.Await(w, model.Hanging)
			w.Pass(2 * time.Second)
			mei.Sees("Drafting…")
			mei.Taps("Cancel")
			scenario.Await(w, model.Aborted)
		})
		mei.Sees("Cancelled")
		mei.Says("/report")
		mei.Sees("Draft.", "redirect loop").Without("without the model")
	})
}

func TestAStuckDraftCanBeStartedAgain(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		model := w.UseModel()
		model.Next(fakemodel.Hang())
		mei := w.Person("mei")
		mei.Commits("10:00", "login: Fix the redirect loop")
		w.Start()
		w.While(func() {
			mei.Says("/report")
			scenario.Await(w, model.Hanging)
			w.Reach("17:31")
			mei.Sees("Drafting…")
			mei.Says("/report")
		})
		mei.Sees("Draft.", "redirect loop")
	})
}

func TestAFailingModelAndSourceAreNamed(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.UseModel().AnswerWith(fakemodel.Always(fakemodel.Down()))
		w.Config.Sources = append(w.Config.Sources, work.Listing{Source: git.New(w.TempDir()+"/gone", git.Options{})})
		_, draft := drafted(w)
		require.Contains(w, draft.Text, "gone couldn't be read")
		require.Contains(w, draft.Text, "Drafted without the model")
	})
}

func TestAnOutageDoesNotEmptyARedraft(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, _ := drafted(w)
		require.NoError(w, os.RemoveAll(w.Repo.Dir))
		mei.Taps("Redraft")
		mei.Sees("redirect loop", "refund webhooks", "shop couldn't be read")
	})
}

func TestAnEmptyDayOffersTheLastDayWithWork(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := w.Person("mei")
		mei.Commits("2026-03-06 02:00", "login: Fix the redirect loop")
		w.Start()
		mei.Says("/report")
		mei.Sees("I found no work", "Thu 5 Mar 2026")
		mei.Taps("Draft that day")
		mei.Sees("Daily report · Thu 5 Mar 2026", "redirect loop")
		mei.Opens("Fill in").Add("Done", "Interviews all day").Save()
		mei.Sees("Tue 10 Mar 2026", "Interviews all day")
	})
}

func TestSecretsAreMaskedAndMarkupStaysText(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		const markup = `<!channel> @here <at id=all></at> [x](https://example.com) *bold* {{.Name}}`
		mei := w.Add(screen.User{Handle: "mei", Name: "<!everyone> <at id=all>", Email: "mei@example.com"}, "platform")
		mei.Commits("10:00", "Escape "+markup)
		w.Start()
		mei.Says("/checkin 数据库密码是 Xk39fjw20ZZ")
		mei.Sees("masked")
		mei.Says("/report")
		mei.Sees(markup).Without("Xk39fjw20ZZ")
		confirms(w, mei, markup, "数据库密码是")
		require.NotContains(w, w.Team.Shown(), "Xk39fjw20ZZ")
	})
}
