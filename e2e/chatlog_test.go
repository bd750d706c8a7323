package e2e

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"daybook/bot/work"
	"daybook/e2e/fakefeishu"
	"daybook/e2e/fakeslack"
	"daybook/e2e/scenario"
)

// withChat restricts a scenario that reads channels.
var withChat = scenario.Only("nobody writes in the terminal's channels", scenario.Slack, scenario.Feishu)

// listChat makes the platform team list its own channel, and adds one that it does not list.
func listChat(w *scenario.World) {
	team := &w.Config.Org.Teams[0]
	team.Chat = []work.ChannelID{team.Channel}
	w.Screen.AddChannel("random", "mei")
}

// makesPrivate makes the team's channel private, as every Feishu group is.
func makesPrivate(w *scenario.World) {
	if slack, ok := w.Screen.(*fakeslack.Workspace); ok {
		slack.MakePrivate("platform")
	}
}

// unheard plays acts whose events never reach the bot.
func unheard(w *scenario.World, acts func()) {
	if screen, ok := w.Screen.(interface{ LoseEvents(func()) }); ok {
		screen.LoseEvents(acts)
		return
	}
	acts() // the terminal keeps nothing for a bot that is down
}

func writesIn(w *scenario.World, channel, user, thread, text string) (id string) {
	w.Helper()
	w.Pass(time.Minute)
	var err error
	if slack, ok := w.Screen.(*fakeslack.Workspace); ok {
		id, err = slack.Post(channel, user, text, thread)
	} else {
		id, err = w.Screen.(*fakefeishu.Workspace).Post(channel, user, thread, text)
	}
	require.NoError(w, err)
	w.Pass(time.Minute)
	return id
}

func deletesPost(w *scenario.World, id string) {
	w.Helper()
	if slack, ok := w.Screen.(*fakeslack.Workspace); ok {
		require.NoError(w, slack.DeletePost(id))
	} else {
		require.NoError(w, w.Screen.(*fakefeishu.Workspace).Recall(id))
	}
	w.Settle()
}

func turnsOnChat(w *scenario.World, p *scenario.Person) {
	w.Helper()
	p.Says("/report connect")
	p.Sees("Chat · off", "Never direct messages")
	p.Taps("Turn on chat")
	p.Sees("Chat · on")
}

func TestOnlyConsentedMessagesInListedChannelsAreKept(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := w.Person("mei")
		w.Person("li")
		listChat(w)
		startConnected(w)
		thread := writesIn(w, "platform", "mei", "", "Traced the checkout outage to the cache")
		require.Empty(w, tablesHolding(w, "checkout outage"))

		turnsOnChat(w, mei)
		writesIn(w, "platform", "mei", thread, "Rolled the cache back")
		writesIn(w, "platform", "li", thread, "Thanks, confirmed in staging")
		writesIn(w, "random", "mei", "", "Anyone for noodles")
		deletesPost(w, writesIn(w, "platform", "mei", "", "Wrong channel, sorry"))
		for _, text := range []string{"in staging", "noodles", "Wrong channel"} {
			require.Empty(w, tablesHolding(w, text))
		}
		require.Equal(w, []string{"chatlog"}, tablesHolding(w, "Rolled the cache back"))

		mei.Says("/report")
		mei.Sees("checkout outage")
		mei.Taps("Turn off chat")
		mei.Sees("Chat · off")
		writesIn(w, "platform", "mei", "", "Off the record")
		require.Empty(w, tablesHolding(w, "Rolled the cache back"))
		require.Empty(w, tablesHolding(w, "Off the record"))
	}, withChat)
}

func TestChatFollowsEditsAndIsDroppedAfterTwoWeeks(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := w.Person("mei")
		listChat(w)
		startConnected(w)
		turnsOnChat(w, mei)
		thread := writesIn(w, "platform", "mei", "", "Migrated the payroll tables")
		writesIn(w, "platform", "mei", thread, "Row counts match")
		require.NoError(w, w.Screen.(*fakeslack.Workspace).EditPost(thread, "Migrated the billing tables"))
		mei.Says("/report")
		mei.Sees("billing tables").Without("payroll")
		confirms(w, mei, "billing tables").Without("payroll")
		w.Pass(13 * 24 * time.Hour)
		require.Contains(w, tablesHolding(w, "Row counts"), "chatlog")
		w.Pass(2 * 24 * time.Hour)
		require.Empty(w, tablesHolding(w, "Row counts"))
	}, scenario.Only("Feishu sends no event for an edit", scenario.Slack))
}

func TestALineFromAPrivateChannelStaysOutOfThePost(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := w.Person("mei")
		listChat(w)
		makesPrivate(w)
		startConnected(w)
		turnsOnChat(w, mei)
		writesIn(w, "platform", "mei", "", "Agreed the acquisition terms")
		mei.Notes("/checkin Fixed the build")
		mei.Says("/report")
		mei.Sees("acquisition")
		confirms(w, mei, "Fixed the build")
		require.NotContains(w, w.Team.Shown(), "acquisition")
	}, withChat)
}

func TestChatCatchesUpAfterDowntime(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := w.Person("mei")
		listChat(w)
		startConnected(w)
		turnsOnChat(w, mei)
		regretted := writesIn(w, "platform", "mei", "", "Soon regretted")
		writesIn(w, "platform", "mei", "", "Still stands")
		w.Stop()
		unheard(w, func() {
			deletesPost(w, regretted)
			writesIn(w, "platform", "mei", "", "Written meanwhile")
		})
		startConnected(w)
		require.Empty(w, tablesHolding(w, "Soon regretted"))
		for _, text := range []string{"Still stands", "Written meanwhile"} {
			require.Equal(w, []string{"chatlog"}, tablesHolding(w, text))
		}
	}, withChat)
}

func TestADraftFindsMessagesWhoseEventsWereLost(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei := w.Person("mei")
		listChat(w)
		startConnected(w)
		turnsOnChat(w, mei)
		regretted := writesIn(w, "platform", "mei", "", "Soon regretted")
		unheard(w, func() {
			deletesPost(w, regretted)
			writesIn(w, "platform", "mei", "", "Traced the checkout outage")
		})
		w.Pass(time.Hour)
		mei.Says("/report")
		mei.Sees("checkout outage").Without("regretted")
	}, withChat)
}

func TestAModelsSummaryGoesWithThePrivateLineThatItDrewOn(t *testing.T) {
	scenario.Run(t, func(w *scenario.World) {
		mei, model := w.Person("mei"), w.UseModel()
		w.Config.Drafter.Model = nil
		listChat(w)
		makesPrivate(w)
		startConnected(w)
		turnsOnChat(w, mei)
		writesIn(w, "platform", "mei", "", "Agreed the acquisition terms")
		mei.Notes("/checkin Fixed the build")
		mei.Says("/report")
		_, private := lineWith(w, mei.Sees("Draft."), "acquisition")
		model.Next(calls(`{"tool": "rewrite_summary", "text": "Fixed the build and discussed acquisition terms"}`))
		mei.Says("make the summary shorter")
		mei.Sees("Fixed the build and discussed acquisition terms")
		model.Next(calls(`{"tool": "remove_lines", "lines": [` + private + `]}`))
		mei.Says("drop line " + private)
		mei.Sees("Fixed the build").Without("acquisition")
		confirms(w, mei, "Fixed the build")
		require.NotContains(w, w.Team.Shown(), "acquisition")
	}, withChat)
}
