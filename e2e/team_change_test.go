package e2e

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot"
	"daybook/bot/work"
	"daybook/e2e/gitrepo"
	"daybook/e2e/scenario"
	"daybook/e2e/screen"
	"daybook/flows"
	"daybook/flows/engine"
	"daybook/flows/team"
)

// renameTeam changes a team's name in the configuration, and in the sources that name it.
func renameTeam(w *scenario.World, from, to string) {
	w.Config.Org.Teams[slices.IndexFunc(w.Config.Org.Teams, func(t work.Team) bool { return t.Name == from })].Name = to
	for i, listing := range w.Config.Sources {
		if listing.Teams.Includes(from) {
			w.Config.Sources[i].Teams = work.Audience{to}
		}
	}
}

func TestARenamedTeamKeepsAllButItsName(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, sam := w.Person("mei"), w.Person("sam")
		mei.Commits("09:00", "Fix the redirect loop")
		sam.Commits("10:00", "Add refund webhooks")
		w.Start()
		reportsNote(w, mei, "Wrote the runbook")
		sam.Notes("Read the runbook")

		renameTeam(w, "platform", "core")
		w.Restart()
		sam.Says("/report history team core runbook")
		sam.Sees("Mei", "Wrote the runbook")
		sam.Says("/report export team")
		file := receivesFile(w, sam)
		require.Equal(w, "daybook-team-core.md", file.Name)
		require.Contains(w, string(file.Content), "Wrote the runbook")
		sam.Says("/report")
		sam.Sees("refund webhooks", "Read the runbook").Without("→")
		sam.Taps("Confirm")
		sam.Sees("shared with core")
		w.Team.SeesPost(sam, "refund webhooks", "Read the runbook")

		mei.Taps("Withdraw")
		mei.Sees("Withdrawn")
		w.Team.Sees("core ·", "Sam").Without("Wrote")
		require.NotRegexp(w, "Wrote the runbook|platform", w.Team.Shown())
	})
}

func TestATeamThatTakesAnOldNameHasItsOwnArchive(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := startWithoutSources(w)
		reportsNote(w, mei, "Patched the embargoed overflow")

		renameTeam(w, "platform", "security")
		w.Restart()
		channel := w.AddTeam("newcomers")
		renameTeam(w, "newcomers", "platform")
		sam := w.Add(screen.User{Handle: "sam", Name: "Sam", Email: "sam@example.com"}, "newcomers")
		w.Restart()
		sam.Sees("Welcome", "platform")
		sam.Says("/report history team embargoed")
		sam.Sees("None of your teams' reports")
		sam.Says("/report export team")
		sam.Sees("platform: there are no confirmed reports")
		sam.Notes("Set up my laptop")
		sam.Says("/report")
		sam.Sees("laptop")
		sam.Taps("Confirm")
		sam.Sees("shared with platform")
		channel.SeesPost(sam, "laptop")
		mei.Says("/report history team today")
		mei.Sees("embargoed").Without("laptop")
	})
}

func TestSwappedTeamsAreRefusedUntilLinked(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.AddTeam("research")
		mei := startWithoutSources(w)
		reportsNote(w, mei, "Wrote the runbook")

		teams := w.Config.Org.Teams
		teams[0].Name, teams[1].Name = teams[1].Name, teams[0].Name
		_, err := flows.New(w.Context(), bot.New(w.Store, w.Now, w.Log), w.Config)
		require.ErrorContains(w, err, `daybook link-team "research" --to "platform"`)
		require.NoError(w, w.Bot.Update(w.Context(), engine.AdminsKey, func(s *bot.Step) { s.Fail(team.Link(s, teams[0], "platform")) }))
		w.Restart()
		mei.Says("/report history team research runbook")
		mei.Sees("Wrote the runbook")
	})
}

func TestATeamThatMovesWhileAnotherTakesItsChannelIsRefusedUntilLinked(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := startWithoutSources(w)
		reportsNote(w, mei, "Patched the embargoed overflow")

		w.AddTeam("moved")
		teams := w.Config.Org.Teams
		teams[0].Name, teams[1].Name = "support", "platform"
		_, err := flows.New(w.Context(), bot.New(w.Store, w.Now, w.Log), w.Config)
		require.ErrorContains(w, err, `daybook link-team "support" --to "platform"`)
		require.ErrorContains(w, err, `daybook link-team "support" --new`)
		require.NoError(w, w.Bot.Update(w.Context(), engine.AdminsKey, func(s *bot.Step) { s.Fail(team.Link(s, teams[0], "")) }))
		w.Restart()
		require.NoError(w, w.Screen.Join("moved", "mei"))
		require.NoError(w, w.Screen.Leave("platform", "mei"))
		sam := w.Person("sam")
		w.Settle()
		sam.Sees("Welcome", "support")
		sam.Says("/report history team embargoed")
		sam.Sees("None of your teams' reports")
		mei.Says("/report history team embargoed")
		mei.Sees("Patched")
	})
}

func TestAPostStaysInTheChannelWhereItWasMade(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Sources = nil
		mei, sam, lee := w.Person("mei"), w.Person("sam"), w.Person("lee")
		w.Start()
		reportsNote(w, mei, "Wrote the runbook")
		reportsNote(w, sam, "Read the runbook")

		moved := w.AddTeam("moved")
		w.Config.Org.Teams = w.Config.Org.Teams[1:]
		w.Config.Org.Teams[0].Name = "platform"
		for _, handle := range []string{"mei", "sam", "lee"} {
			require.NoError(w, w.Screen.Join("moved", handle))
		}
		w.Restart()
		mei.Taps("Withdraw")
		mei.Sees("Withdrawn")
		w.Team.Sees("Sam", "Read the runbook").Without("Wrote")
		require.Len(w, w.Team.Messages(), 2)
		require.Empty(w, moved.Messages())

		sam.Taps("Amend")
		sam.Sees("Read the runbook")
		sam.Opens("Edit").Replace("Read the runbook", "Read the whole runbook").Save()
		sam.Sees("whole runbook")
		confirms(w, sam, "whole runbook")
		require.Empty(w, moved.Messages())

		lee.Notes("Patched the overflow")
		lee.Says("/report")
		lee.Sees("overflow")
		lee.Taps("Confirm")
		lee.Sees("Confirmed and shared")
		moved.SeesPost(lee, "overflow")
		require.NotContains(w, w.Team.Shown(), "overflow")
	})
}

func TestPostsWaitingForAMistypedChannelGoToTheRightOne(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Sources = nil
		mei, sam := w.Person("mei"), w.Person("sam")
		w.Start()
		right := w.Config.Org.Teams[0].Channel
		w.Config.Org.Teams[0].Channel = right + "0"
		w.Restart()
		mei.Notes("Wrote the runbook")
		mei.Says("/report")
		mei.Sees("Wrote the runbook")
		mei.Taps("Confirm")
		mei.Sees("Confirmed")
		w.Team.SeesNothing()

		w.Config.Org.Teams[0].Channel = right
		w.Restart()
		w.Team.SeesPost(mei, "Wrote the runbook")
		reportsNote(w, sam, "Read the runbook")
		require.Len(w, w.Team.Messages(), 3, "one digest and two posts")
	})
}

func TestAReportCanBeWithdrawnFromATeamThatIsGone(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.AddTeam("research")
		mei := startWithoutSources(w)
		reportsNote(w, mei, "Wrote the runbook")
		require.NoError(w, w.Screen.Join("research", "mei"))
		w.Config.Org.Teams = w.Config.Org.Teams[1:]
		w.Restart()
		mei.Taps("Withdraw")
		mei.Sees("Withdrawn")
		w.Team.Sees("platform ·")
		require.NotContains(w, w.Team.Shown(), "runbook")
	})
}

func TestEachTeamSeesOnlyItsOwnForkOfACommit(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		fork := gitrepo.Named(w.T, "skunkworks")
		research := w.AddTeam("research", fork)
		mei := w.Add(screen.User{Handle: "mei", Name: "Mei", Email: "mei@example.com"}, "platform", "research")
		mei.Commits("10:00", "Fix the redirect loop")
		fork.Git("pull", "--quiet", w.Repo.Dir, "HEAD")
		fork.Git("remote", "add", "origin", "https://github.com/acme/skunkworks.git")
		w.Repo.Git("remote", "add", "origin", "https://github.com/acme/shop.git")
		w.Start()
		mei.Says("/report")
		mei.Sees("redirect loop")
		mei.Taps("Confirm")
		mei.Sees("shared with platform, research")
		for own, post := range map[string]scenario.Card{"shop": w.Team.SeesPost(mei, "redirect loop"), "skunkworks": research.SeesPost(mei, "redirect loop")} {
			require.Len(w, post.Links, 1)
			require.Contains(w, post.Links[0], "acme/"+own+"/commit/")
		}
		require.NotContains(w, w.Team.Shown(), "skunkworks")
		require.NotContains(w, research.Shown(), "shop")
	})
}

func TestAmendingAnOldReportChangesOneDayWithItsOwnMembers(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Sources = nil
		mei, sam := w.Person("mei"), w.Person("sam")
		w.Start()
		for _, day := range []string{"10", "11", "12"} {
			w.SetClock("2026-03-" + day + " 17:00")
			reportsNote(w, mei, "Worked on the "+day+"th")
		}
		w.Reach("2026-03-13 12:00")
		require.NoError(w, w.Screen.Leave("platform", "sam"))
		lee := w.Person("lee")
		w.Settle()
		lee.Sees("Welcome")
		w.Reach("2026-03-20 12:00")

		mei.Says("/report 2026-03-10")
		mei.TapsOn(mei.Sees("the 10th"), "Amend")
		mei.Sees("the 10th")
		mei.Opens("Edit").Replace("Worked on the 10th", "Worked hard on the 10th").Save()
		mei.Sees("Worked hard")
		mei.Taps("Confirm")
		mei.Sees("Confirmed and shared")
		w.Team.Sees("platform · Tue 10 Mar", "Still to come: Sam")
		w.Team.Sees("Worked hard")
		require.NotContains(w, w.Team.Shown(), "Lee")
		sam.SeesNothing()
	})
}

func TestWhatIsOpenFollowsSomeoneToTheirNewTeam(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		research := w.AddTeam("research")
		mei := w.Person("mei")
		mei.Commits("2026-03-11 10:00", "Rotate the zebra certificates")
		w.Start()
		mei.Notes("plan: Ship refunds\nblocked: No staging key")
		mei.Says("/report")
		mei.Sees("Ship refunds", "No staging key")
		confirms(w, mei, "No staging key")
		w.Reach("2026-03-11 15:00")
		mei.Notes("Wrote the runbook")
		mei.Says("/report")
		mei.Sees("zebra")

		require.NoError(w, w.Screen.Leave("platform", "mei"))
		w.Settle()
		require.NoError(w, w.Screen.Join("research", "mei"))
		w.Settle()
		card := mei.Sees("zebra", "→ only you")
		for _, text := range []string{"Wrote the runbook", "Ship refunds", "No staging key"} {
			line, _ := lineWith(w, card, text)
			require.Contains(w, line, "→ research")
		}
		mei.Taps("Redraft")
		mei.Sees("Ship refunds", "No staging key").Without("zebra", "→")
		mei.Taps("Confirm")
		mei.Sees("shared with research")
		research.SeesPost(mei, "Wrote the runbook", "Ship refunds", "No staging key")
		require.Contains(w, research.Messages()[0].Text, "No staging key", "the digest lists the blocker")
		require.NotContains(w, research.Shown(), "zebra")
	})
}

// keepsBlockerFromResearch has Mei join research during the day, and then address a blocker to platform alone.
func keepsBlockerFromResearch(w *scenario.World) (mei, sam *scenario.Person, research *scenario.Viewer) {
	w.Config.Sources = nil
	research = w.AddTeam("research")
	mei, sam = w.Person("mei"), w.Add(screen.User{Handle: "sam", Name: "Sam", Email: "sam@example.com"}, "research")
	w.Start()
	require.NoError(w, w.Screen.Join("research", "mei"))
	w.Settle()
	w.Pass(time.Hour)
	mei.Notes("blocked: Out of quinces")
	mei.Says("/report")
	mei.Sees("quinces")
	mei.Opens("Audience").Set("1. Out of quinces", "platform").Save()
	mei.Sees("quinces", "→ platform")
	return mei, sam, research
}

// reportsTo has a person confirm a note, and expects it in a channel.
func reportsTo(channel *scenario.Viewer, p *scenario.Person, note string) {
	p.Notes(note)
	p.Says("/report")
	p.Sees("Draft.", note)
	p.Taps("Confirm")
	p.Sees("Confirmed and shared")
	channel.SeesPost(p, note)
}

func TestABlockerKeptFromATeamStaysKeptFromIt(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, sam, research := keepsBlockerFromResearch(w)
		confirms(w, mei, "quinces")
		w.Reach("2026-03-11 12:00")
		require.NoError(w, w.Screen.Leave("platform", "mei"))
		w.Settle()
		reportsTo(research, sam, "Read the runbook")
		require.NotContains(w, research.Shown(), "quinces")
	})
}

func TestADraftsLineKeptFromATeamStaysKeptFromIt(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, _, _ := keepsBlockerFromResearch(w)
		require.NoError(w, w.Screen.Leave("platform", "mei"))
		w.Settle()
		mei.Sees("quinces", "→ only you")
	})
}

func TestAWithdrawnBlockerLeavesTheDigestsOfTheTeamItFollowedTo(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		research := w.AddTeam("research")
		sam := w.Add(screen.User{Handle: "sam", Name: "Sam", Email: "sam@example.com"}, "research")
		mei := startWithoutSources(w)
		mei.Notes("blocked: Out of quinces")
		mei.Says("/report")
		mei.Sees("quinces")
		confirms(w, mei, "quinces")
		w.Pass(time.Minute)
		require.NoError(w, w.Screen.Leave("platform", "mei"))
		require.NoError(w, w.Screen.Join("research", "mei"))
		w.Settle()
		for _, day := range []string{"11", "12"} {
			w.Reach("2026-03-" + day + " 17:00")
			reportsTo(research, sam, "Worked on the "+day+"th")
		}
		require.Contains(w, research.Shown(), "quinces")

		mei.Taps("Withdraw")
		mei.Sees("Withdrawn")
		w.Team.Skips("platform ·", "—") // Feishu can only blank a post this old
		research.Sees("research · Wed 11 Mar")
		research.Sees("research · Thu 12 Mar")
		require.NotContains(w, w.Team.Shown()+research.Shown(), "quinces")
	})
}

func TestADraftNamesNoTeamThatItsAuthorHasLeft(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		research := w.AddTeam("research")
		mei := w.Add(screen.User{Handle: "mei", Name: "Mei", Email: "mei@example.com"}, "research")
		mei.Commits("10:00", "Rotate the zebra certificates")
		w.Start()
		require.NoError(w, w.Screen.Join("platform", "mei"))
		w.Settle()
		mei.Notes("Wrote the runbook")
		mei.Says("/report")
		mei.Sees("zebra", "→ platform")

		require.NoError(w, w.Screen.Leave("platform", "mei"))
		w.Settle()
		line, _ := lineWith(w, mei.Sees("zebra").Without("platform"), "zebra")
		require.Contains(w, line, "→ only you")
		mei.Taps("Confirm")
		mei.Sees("shared with research").Without("platform")
		research.SeesPost(mei, "Wrote the runbook")
		require.NotContains(w, research.Shown(), "zebra")
	})
}

func TestANoteFromBeforeLeavingATeamIsNotDraftedForIt(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Sources = nil
		w.AddTeam("research")
		mei := w.Add(screen.User{Handle: "mei", Name: "Mei", Email: "mei@example.com"}, "platform", "research")
		w.Start()
		mei.Notes("Wrote the runbook")
		require.NoError(w, w.Screen.Leave("platform", "mei"))
		w.Settle()
		mei.Says("/report")
		mei.Sees("Wrote the runbook").Without("platform")
	})
}

func TestAnAmendmentForOneTeamIsNoNewsToAnother(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		research := w.AddTeam("research")
		mei := w.Add(screen.User{Handle: "mei", Name: "Mei", Email: "mei@example.com"}, "platform", "research")
		mei.Commits("10:00", "Rotate the zebra certificates")
		w.Start()
		reportsNote(w, mei, "Wrote the runbook")
		research.SeesPost(mei, "Wrote the runbook")
		mei.Taps("Amend")
		mei.Sees("zebra")
		mei.Opens("Edit").Replace("zebra", "quagga").Save()
		mei.Sees("quagga")
		confirms(w, mei, "quagga", "Amended")
		research.SeesNothing()
	})
}
