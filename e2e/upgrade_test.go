package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/e2e/scenario"
	"daybook/e2e/screen"
	"daybook/flows/erase"
	rowchanges "daybook/flows/migrate"
	"daybook/store"
	"daybook/store/migrate"
)

// busy is the format 1 fixture of a whole week. Its README tells what happened in it.
const busy fixture = "v1-busy"

type busyOffice struct {
	mei, li, z1, z2, sam, ana, kim *scenario.Person
	research                       *scenario.Viewer
	form                           screen.Form // open on 李雷's screen
}

// newBusyOffice arranges people, configuration and screens as they were when the old bot stopped.
func newBusyOffice(w *scenario.World) (o busyOffice) {
	w.SetClock("2026-03-13 20:00")
	w.Schedule(work.Morning, work.Evening)
	w.Config.Sources, o.research = nil, w.AddTeam("growth")
	renameTeam(w, "growth", "research")
	w.Config.Org.Admins, w.Config.Org.Teams[0].Lead = work.Names{"sam@example.com"}, work.Names{"sam@example.com"}
	w.Config.Org.Teams[0].MorningDigest = work.Settings{}.Effective().Schedule(work.Morning)
	add := func(handle, name, zone string, teams ...string) *scenario.Person {
		return w.Add(screen.User{Handle: handle, Name: name, Email: handle + "@example.com", Zone: zone}, teams...)
	}
	o.mei, o.li = add("mei", "Mei", "", "platform", "growth"), add("li", "李雷", "", "platform")
	o.z1, o.z2 = add("z1", "张伟", "", "platform"), add("z2", "张伟", "", "platform")
	o.sam, o.ana = add("sam", "Sam", "America/New_York", "platform"), add("ana", "Ana de la Cruz", "", "growth")
	o.kim = add("kim", "Kim", "")
	add("q", "Quillon", "", "platform") // erased, and to be sent nothing
	var screens struct {
		Messages []scenario.Sent
		Form     screen.Form
	}
	require.NoError(w, json.Unmarshal(busy.read(w, "screens.json.gz"), &screens))
	w.Inherit(screens.Messages)
	o.form = screens.Form
	return o
}

// seesWhatWasOwed expects what the old bot had acknowledged and not yet done, and nothing else.
func (o busyOffice) seesWhatWasOwed(w *scenario.World) {
	w.Helper()
	o.mei.SeesInParts("first owed", "second owed")
	o.ana.Sees("Confirmed and shared", "Drew the funnel")
	o.research.SeesPost(o.ana, "Drew the funnel")
	o.z1.Sees("Draft.", "Sold the marmalade")
	o.z1.Sees("Noted")
	o.z2.Sees("Weekly report", "No staging key")
	o.z2.Sees("Your reports", "Bottled the quinces")
	require.Contains(w, string(receivesFile(w, o.z2).Content), "Washed the pans")
	for _, notice := range []string{
		"within the hour: disk full", "A late job failed for good: the token was revoked", "the lead bo@example.com", "isn't answering (timeout)",
		"slack reports a problem: missing scope", "slack is working again", "wiki can't be read, and drafts say so: 401", "overdue jobs: 3; unfinished drafts: 2",
		"budget of 50000", "70/100 of this month's feishu calls",
	} {
		o.sam.Sees(notice)
	}
	w.Quiet()
}

// upgraded plays a scenario after an upgrade from the busy store.
func upgraded(t *testing.T, play func(*scenario.World, busyOffice)) {
	scenario.Run(t, func(w *scenario.World) {
		o := newBusyOffice(w)
		busy.install(w)
		w.Boot()
		o.seesWhatWasOwed(w)
		play(w, o)
	}, onTheTerminal)
}

// cardWith finds a message that is on show, however old.
func cardWith(w *scenario.World, v *scenario.Viewer, text string) scenario.Card {
	w.Helper()
	messages := v.Messages()
	i := slices.IndexFunc(messages, func(m screen.Message) bool { return strings.Contains(m.Text, text) })
	require.GreaterOrEqual(w, i, 0, "%q is not in:\n%s", text, v.Shown())
	return scenario.Card{Message: messages[i]}
}

// editionsIn reads a format 1 store's revisions, each of which is a whole report.
func editionsIn(w *scenario.World, db store.Store) (editions []work.Report) {
	require.NoError(w, db.View(w.Context(), func(r store.Reader) error {
		for _, edition := range store.Table[work.Report]("revisions").All(r) {
			editions = append(editions, edition)
		}
		return nil
	}))
	return editions
}

func TestAnUpgradeKeepsEveryEditionAndDoesOnlyWhatWasOwed(t *testing.T) {
	busy.bothWays(t, func(w *scenario.World, start func()) {
		o := newBusyOffice(w)
		channel := w.Team.Messages()
		start()
		o.seesWhatWasOwed(w)

		old := busy.open(w)
		defer old.Close()
		stored := editionsIn(w, old)
		require.Len(w, stored, 18)
		for _, want := range stored {
			editions := inspected(w, func(r store.Reader) []work.Report { return work.Editions(r, store.Key(want.Person), want.Days) })
			got := editions[want.Edition-1]
			require.ElementsMatch(w, work.Citations(want.Lines, want.Evidence), got.Evidence)
			want.Evidence, got.Evidence = nil, nil
			require.Equal(w, want, got)
		}

		w.Reach("21:00") // Sam's hours begin
		for _, notice := range [][]string{
			{"Mei has been blocked since Tue 10 Mar", "No staging key"}, {"张伟 has been blocked since Tue 10 Mar", "marmalade jars"},
			{"small did worse", "coverage fell"}, {"large did worse", "slower replies"}, {"no longer finds drift in large"},
			{"holidays for CN 2031", "team platform"}, {"misread someone's schedule"},
		} {
			o.sam.Sees(notice...)
		}
		o.sam.Says("/report admin")
		status := o.sam.Sees("needs attention").Text
		for _, incident := range []string{"disk full", "small did worse", "CN 2031", "A late job", "lead bo@example.com"} {
			require.Contains(w, status, incident)
		}
		w.Reach("2026-03-16 09:00")
		o.mei.Sees("张伟 can help with: No staging key")
		for _, p := range []*scenario.Person{o.li, o.z1, o.z2, o.sam, o.ana} {
			p.Skips("Your day", "Daily report", "Weekly report") // routines, and drafts that expire
		}
		require.Equal(w, channel, w.Team.Messages(), "not one message of the channel was touched")
	})
}

func TestButtonsAndAFormFromBeforeAnUpgradeWork(t *testing.T) {
	upgraded(t, func(w *scenario.World, o busyOffice) {
		o.form.Fields[slices.IndexFunc(o.form.Fields, func(f screen.Field) bool { return f.Label == "Done" })].Value += "\n写了周报"
		ack, err := w.Screen.Submit("li", o.form)
		require.NoError(w, err)
		require.Empty(w, ack.Invalid)
		w.Settle()
		o.li.TapsOn(o.li.Sees("部署了网关", "写了周报"), "Confirm")
		o.li.Sees("Confirmed and shared")
		o.li.Sees("changed after you confirmed", "Weekly report")
		w.Team.SeesPost(o.li, "部署了网关", "写了周报")

		o.mei.TapsOn(cardWith(w, o.mei.Viewer, "An open thought"), "Confirm")
		o.mei.Sees("revision 2", "release notes", "An open thought")
		w.Team.SeesPost(o.mei, "release notes", "An open thought", "Amended")
		o.research.SeesPost(o.mei, "An open thought")

		o.z2.TapsOn(cardWith(w, o.z2.Viewer, "Weekly report"), "Confirm")
		o.z2.Sees("Weekly report", "Confirmed and shared")
		require.Equal(w, cardWith(w, w.Team, "in the thread").ID, w.Team.Sees("Weekly report", "Washed the pans").Thread)

		o.z1.TapsOn(cardWith(w, o.z1.Viewer, "Daily report · Wed 11 Mar"), "Confirm") // it had expired
		o.z1.Sees("Confirmed and shared", "Tasted the marmalade")
		w.Team.SeesPost(o.z1, "Tasted the marmalade")

		o.z2.TapsOn(cardWith(w, o.z2.Viewer, "Withdrawn"), "Start again")
		o.z2.Sees("Draft.", "Spilled the quinces")

		o.z2.TapsOn(cardWith(w, w.Team, "platform · Tue 10 Mar"), "I can help")
		o.z2.Sees("I'll tell Mei")
		o.research.Sees("No staging key", "张伟 can help")

		o.sam.TapsOn(cardWith(w, o.sam.Viewer, "Git addresses to approve"), "Approve")
		o.sam.Sees("ana@home.example", "approved")
	})
}

func TestWithdrawingAReportFromBeforeAnUpgradeRemovesItsPosts(t *testing.T) {
	upgraded(t, func(w *scenario.World, o busyOffice) {
		o.mei.TapsOn(cardWith(w, o.mei.Viewer, "Daily report · Tue 10 Mar"), "Withdraw")
		o.mei.Sees("Withdrawn")
		w.Team.SeesInParts("platform · Tue 10 Mar", "Polished the marmalade", "today's plans")
		o.research.Sees("Tue 10 Mar", "Counted the signups") // posted under the team's former name
		require.NotRegexp(w, "redirect loop|third thought|Reviewed the runbook", w.Team.Shown()+o.research.Shown())
	})
}

func TestErasureAfterAnUpgradeReachesOldDigestsAndSparesANamesake(t *testing.T) {
	upgraded(t, func(w *scenario.World, o busyOffice) {
		erases(w, o.z1)
		w.Team.SeesInParts("Tue 10 Mar", "张伟", "Stirred the quinces", "Fri 13 Mar")
		require.NotRegexp(w, "marmalade|can help\n", w.Team.Shown())
		require.Empty(w, tablesHolding(w, "marmalade"))
		require.Contains(w, w.Team.Shown(), "Bottled the quinces")

		erases(w, o.ana)
		o.research.SeesInParts("Tue 10 Mar", "Mei", "Fri 13 Mar")
		require.NotRegexp(w, "Ana|signups|customers|funnel", o.research.Shown())
		require.NoError(w, erase.Person(w.Context(), w.Flows, o.kim.ID, "operator:root")) // who had left
		w.Settle()
		w.Team.Sees("platform · Tue 10 Mar", "Stirred the quinces")
		require.NotRegexp(w, "Kim|pager", w.Team.Shown())
		for _, text := range []string{"de la Cruz", "pager"} {
			require.Empty(w, tablesHolding(w, text), text)
		}

		w.Reach("21:00")
		o.sam.SeesInParts("Mei has been blocked")
		require.NotContains(w, o.sam.Shown(), "张伟 has been blocked")
	})
}

func TestTeamsRenamedInTheUpgradeKeepTheirHistory(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		o := newBusyOffice(w)
		renameTeam(w, "platform", "core")
		renameTeam(w, "research", "labs") // its channel has also been growth's
		busy.install(w)
		w.Boot()
		o.seesWhatWasOwed(w)
		o.li.Says("/report history team core quinces")
		o.li.Sees("Stirred the quinces")
		o.mei.Says("/report history team labs customers")
		o.mei.Sees("Interviewed five customers")
	}, onTheTerminal)
}

// contents is every row and job of a store, but for its random id.
func contents(w *scenario.World, db store.Store) (lines []string) {
	require.NoError(w, db.View(w.Context(), func(r store.Reader) error {
		for _, table := range r.Tables() {
			for row := range r.Scan(table, "", store.Range{}) {
				lines = append(lines, strings.ReplaceAll(fmt.Sprintf("%s %s %s %s", table, row.Key, row.ID, row.Value), store.InfoOf(r).ID, ""))
			}
		}
		for job := range r.Jobs() {
			lines = append(lines, fmt.Sprintf("%s %s %s %s", job.ID, job.State, job.At.UTC(), job.Args))
		}
		return nil
	}))
	slices.Sort(lines)
	return lines
}

func TestAnUpgradeKilledAtEachCommitEndsTheSame(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.SetClock("2026-03-13 20:00")
		whole := busy.open(w)
		defer whole.Close()
		w.Migrate(whole)

		busy.install(w)
		db := w.Open()
		defer db.Close()
		// A run first repeats the commits that find nothing left to do, so it is given one more until it gets further.
		kills := 0
		for allowed, before := 1, contents(w, db); ; kills++ {
			err := migrate.Run(w.Context(), &crashing{db, allowed}, rowchanges.Steps())
			if err == nil {
				break
			}
			require.ErrorContains(w, err, "power cut")
			after := contents(w, db)
			if slices.Equal(before, after) {
				allowed++
			} else {
				allowed, before = 1, after
			}
		}
		require.Greater(w, kills, 50)
		require.Equal(w, contents(w, whole), contents(w, db))
	}, scenario.Only("makes hundreds of runs, and store/migrate kills its passes on PostgreSQL too", scenario.Terminal))
}
