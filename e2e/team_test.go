package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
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
		mei.Sees("has a commit by mei@example.com")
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
		confirms(w, mei, "redirect loop")
		stranger := w.Add(screen.User{Handle: "eve", Name: "Eve", Email: "eve@example.com"})
		require.NoError(w, w.Screen.Leave("platform", "mei"))
		w.Settle()
		for _, p := range []*scenario.Person{stranger, mei} {
			p.Says("/report team")
			p.Sees("aren't in a team").Without("redirect")
		}
	})
}

func TestOneBadChannelLocksNoObserverOut(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		cto := w.Person("cto")
		team := &w.Config.Org.Teams[0]
		team.Observers = work.Names{cto.Email}
		w.Config.Org.Teams = append(w.Config.Org.Teams, work.Team{Name: "typo", Channel: team.Channel + "0"})
		w.Start()
		w.Reach("2026-03-11 12:00")
		cto.Says("/report team")
		cto.Sees("platform · Wed 11 Mar")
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
