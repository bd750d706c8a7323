package e2e

import (
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/e2e/gitrepo"
	"daybook/e2e/scenario"
	"daybook/e2e/screen"
)

// inTwoTeams starts a world in which Mei is looking at a draft with a commit for platform and one for security.
func inTwoTeams(w *scenario.World) (mei *scenario.Person, security *scenario.Viewer) {
	w.Helper()
	vault := gitrepo.Named(w.T, "vault")
	security = w.AddTeam("security", vault)
	mei = w.Add(screen.User{Handle: "mei", Name: "Mei", Email: "mei@example.com"}, "platform", "security")
	mei.Commits("10:00", "login: Fix the redirect loop")
	vault.Commits(gitrepo.Commit{Email: mei.Email, At: w.Time("11:00"), Message: "embargo: Patch the overflow"})
	w.Start()
	mei.Says("/report")
	mei.Sees("redirect loop", "→ platform", "overflow", "→ security")
	return mei, security
}

// showsTo sets who sees the line that holds the text.
func showsTo(w *scenario.World, p *scenario.Person, text, audience string) {
	w.Helper()
	_, number := lineWith(w, p.Latest("Audience"), text)
	p.Opens("Audience").Set(number+".", audience).Save()
	line, _ := lineWith(w, p.Sees(text), text)
	require.Contains(w, line, "→ "+audience)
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
		mei.Opens("Edit").Replace("the overflow", "补上了溢出").Save()
		mei.Sees("补上了溢出", "→ security")
		showsTo(w, mei, "dentist", "only you")
		confirms(w, mei, "redirect loop")
		security.SeesPost(mei, "补上了溢出")
		require.NotContains(w, security.Shown(), "redirect")
		require.NotContains(w, security.Shown(), "dentist")

		li.Says("/report team this week")
		li.Sees("platform", "redirect loop", "Mei")
		li.Says("/report")
		li.Sees("I found no work")
		li.Sees("has a commit by li@example.com")
		for _, secret := range []string{"embargo", "溢出", "vault", "dentist", "team that reads"} {
			require.NotContains(w, w.Team.Shown()+li.Shown(), secret)
		}
	})
}

func TestRewrittenLineKeepsItsTeam(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, security := inTwoTeams(w)
		secret, _ := lineWith(w, mei.Latest("Edit"), "overflow")
		mei.Opens("Edit").Rewrite("overflow", "补上了溢出").Save()
		mei.Sees("redirect loop", "补上了溢出", "→ security").Without(secret)
		confirms(w, mei, "redirect loop")
		security.SeesPost(mei, "补上了溢出").Without("redirect", "overflow")
		require.NotContains(w, w.Team.Shown(), "溢出")
	})
}

func TestALineThatReplacesTwoTeamsLinesGoesToNeither(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, _ := inTwoTeams(w)
		mei.Opens("Edit").Set("Done", "补上了溢出").Save()
		mei.Sees("补上了溢出", "→ only you").Without("redirect", "overflow")
		mei.Taps("Confirm")
		mei.Sees("Confirmed and archived", "补上了溢出")
	})
}

func TestCopiedLineKeepsItsTeam(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, security := inTwoTeams(w)
		mei.Opens("Edit").Add("Plan", "embargo: Patch the overflow in v2 too").Save()
		mei.Sees("Plan", "in v2 too", "→ security")
		confirms(w, mei, "redirect loop")
		security.SeesPost(mei, "Plan", "in v2 too")
		require.NotRegexp(w, "embargo|overflow", w.Team.Shown())
	})
}

func TestRewordedBlockerKeepsItsAudience(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Schedule(work.Morning)
		mei, security := inTwoTeams(w)
		mei.Notes("blocked: Vendor has not signed the embargo")
		mei.Sees("Blockers", "Vendor", "→ platform, security")
		showsTo(w, mei, "has not signed", "security")
		confirms(w, mei, "redirect loop")
		security.SeesPost(mei, "has not signed")

		w.Reach("2026-03-11 09:31")
		mei.Sees("Open blockers", "has not signed")
		mei.Opens("Check in").Replace("has not", "has still not").Save()
		mei.Sees("Checked in", "has still not signed")
		mei.Says("/report")
		mei.Sees("Wed 11 Mar", "has still not signed", "→ security")
		mei.Taps("Confirm")
		mei.Sees("Confirmed and shared with security")
		security.SeesPost(mei, "Wed 11 Mar", "has still not signed")
		require.NotContains(w, w.Team.Shown(), "Vendor")
	})
}

func TestLateOfferLeavesABlockerAsItIsNow(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, security := inTwoTeams(w)
		mei.Notes("blocked: No signing key")
		mei.Sees("Blockers", "No signing key")
		confirms(w, mei, "No signing key")
		security.SeesPost(mei, "No signing key")

		w.Reach("2026-03-11 17:00")
		mei.Notes("Read the audit")
		mei.Says("/report")
		mei.Sees("Read the audit", "No signing key", "→ platform, security")
		showsTo(w, mei, "No signing key", "only you")
		confirms(w, mei, "Read the audit").Without("signing key")
		security.SeesPost(mei, "Read the audit").Without("signing key")

		mei.Commits("2026-03-10 22:00", "search: Index order notes")
		mei.Says("/report yesterday")
		mei.Sees("Tue 10 Mar", "Confirmed and shared")
		mei.Sees("Not yet in your report", "order notes")
		mei.Taps("Add to Tue 10 Mar")
		mei.Sees("Added to your report")
		mei.Sees("revision 2", "order notes")
		w.Team.SeesPost(mei, "Tue 10 Mar", "order notes")
		security.Sees("security · Tue 10 Mar", "overflow").Without("order notes")
		mei.Says("/report team")
		mei.Sees("platform · Wed 11 Mar", "Mei").Without("signing key")
		mei.Sees("security · Wed 11 Mar", "Mei").Without("signing key")
	})
}

func TestANoteWrittenForAFormerTeamGoesToNoOther(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.AddTeam("security")
		w.Config.Sources = nil
		mei := w.Add(screen.User{Handle: "mei", Name: "Mei", Email: "mei@example.com"}, "security")
		w.Start()
		mei.Notes("Patched the embargoed overflow")
		require.NoError(w, w.Screen.Leave("security", "mei"))
		require.NoError(w, w.Screen.Join("platform", "mei"))
		w.Settle()
		mei.Notes("Read the runbook")
		mei.Says("/report")
		mei.Sees("embargoed overflow", "→ only you", "Read the runbook", "→ platform")
		confirms(w, mei, "Read the runbook")
		require.NotContains(w, w.Team.Shown(), "embargoed")
	})
}
