package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/e2e/fakefeishu"
	"daybook/e2e/fakeslack"
	"daybook/e2e/gitrepo"
	"daybook/e2e/scenario"
	"daybook/e2e/screen"
)

func TestOnlyMembersAreWelcomedAndOnlyOnce(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Evening)
		mei, li := w.Person("mei"), w.Person("li")
		w.Person("cto")
		w.Person("later")
		w.Add(screen.User{Handle: "guest", Name: "Guest", Outsider: true}, "platform")
		team := &w.Config.Org.Teams[0]
		team.Observers, team.Pilot = work.Names{"CTO@example.com"}, work.Names{mei.Email, string(li.ID), "new@example.com"}
		w.Boot()
		for _, p := range []*scenario.Person{mei, li} {
			p.Sees("Welcome to Daybook", "platform", "Asia/Shanghai", "18:00", "What I read", "shop", "/report pause")
		}
		w.Restart()
		w.Quiet()

		li.Taps("Pause messages")
		li.Sees("paused")
		w.Reach("22:00")
		mei.Sees("Daily report")
		mei.Skips("repositories")
		newcomer := w.Person("new")
		w.Reach("2026-03-11 08:59")
		newcomer.SeesNothing()
		w.Reach("09:00")
		newcomer.Sees("Welcome to Daybook")
		mei.Sees("only reminder")
	})
}

func TestStrangersAndLeaversGetNoData(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, _ := drafted(w)
		confirms(w, mei)
		stranger := w.Add(screen.User{Handle: "eve", Name: "Eve", Email: "eve@example.com"})
		require.NoError(w, w.Screen.Leave("platform", "mei"))
		w.Settle()
		for _, p := range []*scenario.Person{stranger, mei} {
			p.Says("/report team")
			p.Sees("aren't in a team").Without("redirect")
		}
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

func TestEachTeamSeesOnlyItsOwnLines(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		vault := gitrepo.Named(w.T, "vault")
		security := w.AddTeam("security", vault)
		mei := w.Add(screen.User{Handle: "mei", Name: "Mei", Email: "mei@example.com"}, "platform", "security")
		li := w.Person("li")
		mei.Commits("10:00", "login: Fix the redirect loop")
		vault.Commits(gitrepo.Commit{Email: mei.Email, At: w.Time("11:00"), Message: "embargo: Patch the overflow"},
			gitrepo.Commit{Email: li.Email, At: w.Time("12:00"), Message: "Not in a team that reads this"})
		w.Start()
		mei.Says("Saw the dentist")
		mei.Sees("Noted")
		mei.Says("/report")
		mei.Sees("redirect loop", "→ platform", "overflow", "→ security", "dentist", "→ platform, security")
		mei.Opens("Edit").Replace("patch the overflow", "补上了溢出").Save()
		mei.Sees("补上了溢出", "→ security")
		mei.Opens("Audience").Set("3.", "only you").Save()
		mei.Sees("dentist", "→ only you")
		confirms(w, mei)
		security.News()
		require.Contains(w, w.Team.Shown(), "redirect loop")
		require.Contains(w, security.Shown(), "补上了溢出")
		require.NotContains(w, security.Shown(), "login")

		li.Says("/report team this week")
		li.Sees("platform", "redirect loop", "(Mei)")
		li.Says("/report")
		li.News()
		for _, secret := range []string{"embargo", "溢出", "vault", "dentist", "Not in a team"} {
			require.NotContains(w, w.Team.Shown()+li.Shown(), secret)
		}
	})
}

func TestClaimingAnAddressNeedsAnAdmin(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, boss := w.Person("mei"), w.Person("boss")
		w.Config.Org.Admins = work.Names{boss.Email}
		w.Repo.Commit(gitrepo.Commit{Email: "hacker42@home.example", At: w.Time("10:00"), Message: "Fix the redirect loop"})
		w.Start()
		mei.Says("/report")
		mei.Sees("I found no work")
		mei.Sees("has a commit by mei@example.com")
		form := mei.Opens("Add a git address")
		require.Contains(w, form.Set("Email", "not an address").Save(), "isn't an email address")
		form.Set("Email", " Hacker42@home.example ").Save()
		mei.Sees("asked an admin")
		mei.Says("/report")
		mei.Sees("I found no work")

		boss.Sees("Git addresses to approve", "Mei", "hacker42@home.example")
		boss.Taps("Approve")
		boss.Sees("approved")
		mei.Sees("was approved")
		mei.Says("/report")
		mei.Sees("redirect loop")
	})
}

func TestAdminsGetProposedAuthorMatches(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		wei := w.Add(screen.User{Handle: "wei", Name: "张伟"}, "platform")
		w.Add(screen.User{Handle: "na", Name: "李娜"}, "platform")
		boss := w.Person("boss")
		w.Config.Org.Admins = work.Names{string(boss.ID)}
		w.Repo.Commits(gitrepo.Commit{Name: "Wei Zhang", Email: "wz@example.com", At: w.Time("10:00"), Message: "Fix the redirect loop"},
			gitrepo.Commit{Name: "dev", Email: "li.na@example.com", At: w.Time("10:00"), Message: "Add refunds"})
		w.Start()
		w.Pass(time.Minute)
		card := boss.Sees("Git addresses to approve")
		require.Regexp(w, "张伟.*wz@example.com", card.Text)
		require.Regexp(w, "李娜.*li.na@example.com", card.Text)
		boss.Taps("Approve (2)")
		boss.Sees("approved", "approved")
		wei.Says("/report")
		wei.Sees("redirect loop").Without("refunds")
	})
}

func TestSomeoneWhoBlockedTheBotHoldsUpNobody(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Evening)
		gone, mei := w.Person("gone"), w.Person("mei")
		gone.Commits("09:00", "Hand over")
		mei.Commits("10:00", "Fix the redirect loop")
		w.Start()
		w.Screen.Block("gone")
		w.Reach("18:00")
		mei.Sees("redirect loop")
	})
}

func TestASendThatTimesOutIsShownOnce(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, _ := drafted(w)
		switch fake := w.Screen.(type) {
		case *fakeslack.Workspace:
			fake.Fail("chat.postMessage", fakeslack.Fault{Cut: true, TakesEffect: true}, fakeslack.Fault{Status: 503, TakesEffect: true})
		case *fakefeishu.Workspace:
			fake.FailNext(fakefeishu.SendRoute, fakefeishu.TimedOut)
		}
		mei.Taps("Confirm")
		mei.Sees("Confirmed and shared")
		w.Restart()
		w.Pass(time.Minute)
		require.Len(w, w.Team.News(), 2)
	}, scenario.Only("not yet tried elsewhere", scenario.Slack, scenario.Feishu))
}

func TestSlackHomeAndACardTooOldToUpdate(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		fake := w.Screen.(*fakeslack.Workspace)
		mei, draft := drafted(w)
		require.NoError(w, fake.MakeTooOld(draft.ID))
		confirms(w, mei)
		require.NotEqual(w, draft.ID, mei.Latest("Amend").ID)
		home, err := fake.OpenHome("mei")
		require.NoError(w, err)
		for _, text := range []string{"Your report is confirmed", "Recent reports", "Your schedule"} {
			require.Contains(w, home.Text, text)
		}
		require.NoError(w, fake.Attach("mei", ""))
		w.Settle()
		mei.Sees("nothing was kept")
	}, scenario.Only("not yet tried elsewhere", scenario.Slack))
}
