package e2e

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/e2e/scenario"
	"daybook/e2e/screen"
)

func TestBlockersStayUntilResolved(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		li, lead := w.Person("li"), w.Person("lead")
		w.Config.Org.Teams[0].Lead = work.Names{lead.Email}
		mei, _ := drafted(w)
		lead.Says("/report away today")
		lead.Sees("You're away")
		mei.Opens("Edit").Add("Blockers", "No staging access").Save()
		mei.Sees("No staging access")
		mei.Taps("Confirm")
		mei.Sees("Confirmed")
		digest := w.Team.Sees("Blockers", "Mei", "No staging access", "Reports", "Mei", "Away: Lead", "Still to come: Li")
		w.Team.Sees("Daily report")
		li.TapsOn(digest, "I can help")
		li.Sees("I'll tell Mei")
		mei.Sees("Li can help with: No staging access")
		w.Team.Sees("Li can help")

		w.Reach("2026-03-13 08:59")
		w.Quiet()
		w.Reach("09:00")
		lead.Sees("Mei has been blocked since Tue 10 Mar")
		w.Reach("2026-03-17 10:00")
		mei.Says("/checkin")
		mei.Sees("Open blockers", "No staging access")
		mei.Taps("Resolved")
		mei.Sees("Your day").Without("staging")
		w.Team.Sees("platform ·").Without("staging")
	})
}

func TestWithdrawingARewordedBlockerBringsBackItsEarlierWording(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		sam := w.Person("sam")
		mei := startWithoutSources(w)
		mei.Notes("blocked: No staging key")
		mei.Says("/report")
		mei.Sees("No staging key")
		confirms(w, mei, "No staging key")
		w.Reach("2026-03-11 17:00")
		mei.Says("/report")
		mei.Sees("No staging key")
		mei.Opens("Edit").Replace("No staging key", "No staging key, since Lee lost the quinces").Save()
		mei.Sees("quinces")
		confirms(w, mei, "quinces")
		mei.Taps("Withdraw")
		mei.Sees("Withdrawn")
		w.Team.Sees("Wed 11 Mar", "No staging key").Without("quinces")

		w.Reach("2026-03-12 17:00")
		reportsNote(w, sam, "Read the runbook")
		require.NotContains(w, w.Team.Shown(), "quinces")
	})
}

func TestDigestShowsLeaveTakenLater(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		li := w.Person("li")
		reportsNote(w, startWithoutSources(w), "Read the audit")
		require.Contains(w, w.Team.Shown(), "Still to come: Li")
		li.Says("/report away today")
		li.Sees("You're away")
		w.Team.Sees("Mei", "Away: Li").Without("Still to come")
	})
}

func TestWithdrawnWorkLeavesTheChannel(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		w.Config.Org.Teams[0].MorningDigest = workday.Daily(workday.ClockAt(10, 0))
		mei := startWithoutSources(w)
		mei.Notes("blocked: Legal is slow")
		reportsNote(w, mei, "Prepared the layoffs")
		w.Reach("2026-03-11 10:01")
		w.Team.Sees("Wed 11 Mar", "Legal is slow")
		mei.Taps("Withdraw")
		mei.Sees("Withdrawn")
		w.Team.Sees("Tue 10 Mar", "None yet")
		w.Team.Sees("Wed 11 Mar")
		require.NotRegexp(w, "layoffs|Legal", w.Team.Shown())
	})
}

func TestANewChannelGetsThePosts(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		fresh := w.AddTeam("fresh")
		channel := w.Config.Org.Teams[1].Channel
		w.Config.Org.Teams, w.Config.Sources = w.Config.Org.Teams[:1], nil
		mei := w.Add(screen.User{Handle: "mei", Name: "Mei", Email: "mei@example.com"}, "platform", "fresh")
		li := w.Add(screen.User{Handle: "li", Name: "Li", Email: "li@example.com"}, "platform", "fresh")
		w.Start()
		reportsNote(w, mei, "Read the audit")
		w.Stop()
		w.Config.Org.Teams[0].Channel = channel
		w.Boot()
		li.Notes("Rotated the keys")
		li.Says("/report")
		li.Sees("Rotated the keys")
		li.Taps("Confirm")
		li.Sees("Confirmed and shared")
		fresh.SeesPost(li, "Rotated the keys")
		require.NotContains(w, w.Team.Shown(), "Rotated the keys")
	})
}

func TestTheDigestOfTwoHundredIsOneMessage(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		var people []*scenario.Person
		for i := range 200 {
			handle := fmt.Sprintf("p%03d", i)
			people = append(people, w.Add(screen.User{Handle: handle, Name: "同事" + handle}, "platform"))
		}
		w.Config.Sources = nil
		w.Start()
		for _, p := range people[:40] {
			p.Says("Did a long and carefully described piece of work on the platform\nblocked: Waiting for a review from another team")
			p.Sees("Noted")
			p.Says("/report")
			p.Sees("Draft.")
			p.Taps("Confirm")
			p.Sees("Confirmed and shared")
		}
		w.Pass(time.Minute)
		digest := w.Team.Sees("Blockers", "and 32 more", "Reports", "Also reported", "Still to come", "and 135 more")
		for _, p := range people[:40] {
			require.Equal(w, digest.ID, w.Team.Sees(p.Name, "Daily report", "carefully described").Thread)
		}
	}, scenario.Only("it is slow, and tests the platforms' limits on a card", scenario.Slack, scenario.Feishu))
}
