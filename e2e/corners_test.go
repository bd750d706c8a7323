package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/e2e/fakemodel"
	"daybook/e2e/gitrepo"
	"daybook/e2e/scenario"
	"daybook/e2e/screen"
)

// A skimmer passes over every message but those that the scenario asserts on.
type skimmer struct {
	*scenario.Person
	w *scenario.World
}

func loose(w *scenario.World, p *scenario.Person) skimmer {
	w.Team.Ignore()
	p.Ignore()
	return skimmer{p, w}
}
func (p skimmer) say(text string)                  { p.News(); p.Says(text) }
func (p skimmer) tap(label string)                 { p.News(); p.Taps(label) }
func (p skimmer) open(label string) *scenario.Form { p.News(); return p.Opens(label) }
func (p skimmer) save(f *scenario.Form)            { p.News(); require.Empty(p.w, f.Save()) }
func (p skimmer) draft() string                    { return p.Latest("Redraft").Text }

func inTwoTeams(w *scenario.World) skimmer {
	vault := gitrepo.Named(w.T, "vault")
	w.AddTeam("security", vault).Ignore()
	mei := loose(w, w.Add(screen.User{Handle: "mei", Name: "Mei", Email: "mei@example.com"}, "platform", "security"))
	mei.Commits("10:00", "login: Fix the redirect loop")
	vault.Commits(gitrepo.Commit{Email: mei.Email, At: w.Time("11:00"), Message: "embargo: Patch the overflow"})
	w.Start()
	return mei
}

func TestRewrittenLineKeepsItsTeam(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := inTwoTeams(w)
		mei.say("/report")
		mei.save(mei.open("Edit").Set("Done", "补上了溢出"))
		mei.tap("Confirm")
		require.NotContains(w, w.Team.Shown(), "溢出")
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestCopiedLineKeepsItsTeam(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := inTwoTeams(w)
		mei.say("/report")
		mei.save(mei.open("Edit").Add("Plan", "embargo: Patch the overflow in v2 too"))
		mei.tap("Confirm")
		require.NotContains(w, w.Team.Shown(), "embargo")
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestNewLineTakesNothingFromADeletedOne(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Sources = nil
		mei := loose(w, w.Person("mei"))
		w.Start()
		mei.say("Interview at Acme 3h #jobhunt")
		mei.say("/report")
		mei.save(mei.open("Edit").Set("Done", "Read docs"))
		mei.tap("Confirm")
		require.NotRegexp(w, "jobhunt|3h", w.Team.Shown())
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestEveningRunSparesAnOpenForm(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Evening)
		mei := loose(w, w.Person("mei"))
		mei.Commits("10:00", "login: Fix the redirect loop")
		w.Start()
		w.Reach("17:58")
		mei.say("/report")
		id := mei.Latest("Edit").ID
		mei.open("Edit").Add("Done", "Typed slowly")
		w.Reach("18:01")
		var ids []string
		for _, m := range mei.Messages() {
			ids = append(ids, m.ID)
		}
		require.Contains(w, ids, id, "the message holding the form was recalled")
	}, scenario.Only("not yet tried elsewhere", scenario.Feishu))
}

func TestNoteOutlivesADroppedAmendment(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Morning)
		mei := loose(w, w.Person("mei"))
		mei.Commits("10:00", "login: Fix the redirect loop")
		w.Start()
		mei.say("/report")
		mei.tap("Confirm")
		mei.tap("Amend")
		mei.say("Restored the backups")
		mei.tap("Cancel")
		w.Reach("2026-03-11 09:31")
		mei.say("/report yesterday")
		require.Contains(w, mei.Shown(), "Restored the backups")
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestCheckInKeepsTheUnconfirmedPlan(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Morning, work.Evening)
		mei := loose(w, w.Person("mei"))
		w.Start()
		mei.say("plan: Talk to legal")
		w.Reach("2026-03-11 09:31")
		mei.save(mei.open("Check in").Add("Today's plan", "Book the venue"))
		mei.tap("Confirm")
		w.Reach("18:00")
		require.Contains(w, mei.draft(), "Wed 11 Mar 2026")
		require.Contains(w, mei.draft(), "Talk to legal")
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestRewordedBlockerKeepsItsAudience(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Morning)
		mei := inTwoTeams(w)
		mei.say("blocked: Vendor has not signed the embargo")
		mei.say("/report")
		mei.save(mei.open("Audience").Set("3.", "security"))
		mei.tap("Confirm")
		require.NotContains(w, w.Team.Shown(), "Vendor")
		w.Reach("2026-03-11 09:31")
		mei.save(mei.open("Check in").Replace("has not", "has still not"))
		mei.say("/report")
		mei.tap("Confirm")
		require.NotContains(w, w.Team.Shown(), "Vendor")
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestLateOfferLeavesABlockerAsItIsNow(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := inTwoTeams(w)
		mei.say("blocked: Old wording here")
		mei.say("/report")
		mei.tap("Confirm")
		w.Reach("2026-03-11 17:00")
		mei.say("Did things")
		mei.say("/report")
		mei.save(mei.open("Audience").Set("2.", "only you"))
		mei.tap("Confirm")
		mei.Commits("2026-03-10 22:00", "search: Index order notes")
		mei.say("/report yesterday")
		mei.tap("Add to Tue 10 Mar")
		mei.News()
		mei.say("/report team")
		for _, m := range mei.News() {
			require.NotContains(w, m.Text, "Old wording")
		}
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestRollupKeepsEditsThroughAnAmendment(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := loose(w, w.Person("mei"))
		mei.Commits("10:00", "login: Fix the redirect loop")
		w.Start()
		mei.say("/report")
		mei.tap("Confirm")
		mei.say("/report this week")
		mei.save(mei.open("Edit").Replace("redirect loop", "endless bounce"))
		mei.say("Restored the backups")
		mei.tap("Add to Tue 10 Mar")
		require.NotContains(w, mei.draft(), "redirect loop")
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestWithdrawnWorkLeavesAnOpenRollup(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := loose(w, w.Person("mei"))
		mei.Commits("10:00", "login: Fix the redirect loop")
		w.Start()
		mei.say("/report")
		mei.tap("Confirm")
		mei.say("/report 2026-03-09 to 2026-03-10")
		mei.tap("Withdraw")
		require.NotContains(w, mei.draft(), "redirect loop")
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestWithdrawnWorkLeavesTheChannel(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Org.Teams[0].MorningDigest = workday.Daily(workday.ClockAt(10, 0))
		mei := loose(w, w.Person("mei"))
		w.Start()
		mei.say("Prepared the layoffs\nblocked: Legal is slow")
		mei.say("/report")
		mei.tap("Confirm")
		w.Reach("2026-03-11 10:01")
		mei.tap("Withdraw")
		require.NotRegexp(w, "layoffs|Legal", w.Team.Shown())
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestLateWithdrawalOnFeishu(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := loose(w, w.Person("mei"))
		w.Start()
		mei.say("Prepared the layoffs")
		mei.say("/report")
		mei.tap("Confirm")
		w.Reach("2026-03-26 10:01")
		mei.say("/report 2026-03-10")
		mei.tap("Withdraw")
		require.Contains(w, mei.Shown(), "too old for me to remove")
	}, scenario.Only("not yet tried elsewhere", scenario.Feishu))
}

func saturday(w *scenario.World) skimmer {
	w.SetClock("2026-03-07 17:00")
	mei := loose(w, w.Person("mei"))
	mei.Commits("10:00", "login: Fix the redirect loop")
	mei.Commits("11:00", "toy: Try a chess engine")
	w.Start()
	mei.say("/report")
	return mei
}

func TestLineRemovedOnADayOffStaysRemoved(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := saturday(w)
		mei.save(mei.open("Edit").Set("Done", "login: Fix the redirect loop"))
		mei.tap("Confirm")
		w.Reach("2026-03-09 17:00")
		mei.say("/report")
		require.NotContains(w, mei.draft(), "chess")
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestDayOffWorkIsPostedOnce(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := saturday(w)
		w.Reach("2026-03-09 17:00")
		mei.say("/report")
		mei.tap("Confirm")
		require.NotContains(w, mei.draft(), "chess", "Saturday's draft still holds it")
		posts := 0
		for _, m := range w.Team.Messages() {
			if m.Thread != "" && strings.Contains(m.Text, "chess") {
				posts++
			}
		}
		require.Equal(w, 1, posts)
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestANewChannelGetsThePosts(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		fresh := w.AddTeam("fresh")
		fresh.Ignore()
		channel := w.Config.Org.Teams[1].Channel
		w.Config.Org.Teams = w.Config.Org.Teams[:1]
		mei := loose(w, w.Add(screen.User{Handle: "mei", Name: "Mei", Email: "mei@example.com"}, "platform", "fresh"))
		li := loose(w, w.Add(screen.User{Handle: "li", Name: "Li", Email: "li@example.com"}, "platform", "fresh"))
		w.Start()
		mei.say("Did things")
		mei.say("/report")
		mei.tap("Confirm")
		w.Stop()
		w.Config.Org.Teams[0].Channel = channel
		w.Boot()
		li.say("Rotated the keys")
		li.say("/report")
		li.tap("Confirm")
		require.NotContains(w, w.Team.Shown(), "Rotated the keys")
		require.Contains(w, fresh.Shown(), "Rotated the keys")
	}, scenario.Only("not yet tried elsewhere", scenario.Feishu))
}

func TestOneBadChannelLocksNoObserverOut(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		cto := loose(w, w.Person("cto"))
		w.Config.Org.Teams[0].Observers = work.Names{cto.Email}
		w.Config.Org.Teams = append(w.Config.Org.Teams, work.Team{Name: "typo", Channel: "slack:C0NOSUCH"})
		w.Start()
		w.Reach("2026-03-11 12:00")
		cto.say("/report team")
		require.Contains(w, cto.Shown(), "platform ·")
	}, scenario.Only("not yet tried elsewhere", scenario.Slack))
}

func TestLeaveOnFridayKeepsTheWeekly(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Weekly)
		mei := loose(w, w.Person("mei"))
		w.Start()
		mei.say("Did things")
		mei.say("/report")
		mei.tap("Confirm")
		mei.say("/report away 2026-03-13")
		w.Reach("2026-03-17 12:00")
		require.Contains(w, mei.Shown(), "Weekly report")
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestDigestShowsLeaveTakenLater(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, li := loose(w, w.Person("mei")), loose(w, w.Person("li"))
		w.Start()
		mei.say("Did things")
		mei.say("/report")
		mei.tap("Confirm")
		li.say("/report away today")
		require.Regexp(w, `(?i)away.*Li`, w.Team.Shown())
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestAdminsHearOfALeadWhoCannotBeFound(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := loose(w, w.Person("mei"))
		boss := loose(w, w.Add(screen.User{Handle: "boss", Name: "Boss", Email: "boss@example.com"}))
		w.Config.Org.Teams[0].Lead, w.Config.Org.Admins = work.Names{boss.Email}, work.Names{mei.Email}
		w.Start()
		mei.say("blocked: No staging access")
		mei.say("/report")
		mei.tap("Confirm")
		w.Reach("2026-03-16 12:00")
		require.Contains(w, mei.Shown(), "I can't find the lead boss@example.com")
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestWeeklyConfirmedFirstStillGetsFriday(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Weekly)
		mei := loose(w, w.Person("mei"))
		w.Start()
		mei.say("Did things")
		mei.say("/report")
		mei.tap("Confirm")
		w.Reach("2026-03-13 17:00")
		mei.say("Shipped the launch")
		mei.say("/report")
		w.Reach("18:01")
		mei.tap("Confirm")
		mei.tap("Confirm")
		mei.tap("Update it")
		shown := ""
		for _, m := range mei.News() {
			shown += m.Text
		}
		require.Contains(w, shown, "Shipped the launch")
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestInterruptedDraftWaitsForTheMorning(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.SetClock("2026-03-10 17:57")
		w.Schedule(work.Evening)
		model := w.UseModel()
		model.Next(fakemodel.Hang())
		mei := loose(w, w.Person("mei"))
		mei.Commits("10:00", "login: Fix the redirect loop")
		w.Start()
		w.While(func() {
			w.Reach("18:00")
			scenario.Await(w, model.Hanging)
			w.Stop()
		})
		require.NotContains(w, mei.Shown(), "Daily report ·", "setup")
		w.SetClock("2026-03-11 02:00")
		w.Boot()
		require.NotContains(w, mei.Shown(), "Daily report ·")
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}

func TestNoteStaysWithTheTeamsItWasWrittenFor(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.AddTeam("security").Ignore()
		mei := loose(w, w.Add(screen.User{Handle: "mei", Name: "Mei", Email: "mei@example.com"}, "security"))
		w.Start()
		mei.say("Patched the embargoed overflow")
		require.NoError(w, w.Screen.Leave("security", "mei"))
		require.NoError(w, w.Screen.Join("platform", "mei"))
		w.Settle()
		mei.say("/report")
		mei.tap("Confirm")
		require.NotContains(w, w.Team.Shown(), "embargoed")
	}, scenario.Only("not yet tried elsewhere", scenario.Terminal))
}
