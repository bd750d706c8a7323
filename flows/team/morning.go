package team

import (
	"strings"
	"time"

	"daybook/bot"
	"daybook/bot/chat"
	"daybook/bot/textutil"
	"daybook/bot/work"
	"daybook/bot/workday"
	"daybook/flows/engine"
	"daybook/flows/report"
	"daybook/flows/words"
)

var morningDigestTask = bot.NewTask[time.Time]("team.morning", bot.SendsMessage)

func registerMorningDigest(e *engine.Engine) { onTeam(e, morningDigestTask, (*teamTurn).morningDigest) }

func armMorningDigest(e *engine.Engine, s *bot.Step, team work.Team, anew bool) {
	settings := e.Org.SettingsOf(team)
	if next := team.MorningDigest.Upcoming(s.Now, settings.Zone, settings.Calendar, 1); len(next) == 0 {
		morningDigestTask.Cancel(s, s.Key(), "")
	} else if anew || !morningDigestTask.Pending(s, s.Key(), "") {
		morningDigestTask.At(s, s.Key(), "", next[0], next[0])
	}
}

// morningDigest gives the team each person's last confirmed work and the plan in it.
func (t *teamTurn) morningDigest(due time.Time) {
	settings := t.Org.SettingsOf(t.Team)
	if recent := t.Team.MorningDigest.Upcoming(t.step.Now.Add(-engine.OnTime), settings.Zone, settings.Calendar, 1); len(recent) > 0 && recent[0].After(due) {
		due = recent[0] // after downtime
	}
	armMorningDigest(t.Engine, t.step, t.Team, true)
	day := settings.DateOf(due)
	if late := t.step.Now.Sub(due); late < 0 || late >= engine.OnTime || t.step.Has(morningDigestName(day)) {
		return
	}
	if message, worthSending := t.morningDigestMessage(day); worthSending {
		message.Card.Priority, message.Until = chat.Routine, t.step.Now.Add(report.LeastReview)
		t.step.Send(message)
	}
}

func morningDigestName(day workday.Date) string { return "morning/" + string(day) }

func (t *teamTurn) morningDigestMessage(day workday.Date) (message bot.Message, hasReports bool) {
	members := membersOf(t.Engine, t, t.Team)
	var items []chat.Item
	var more, away []string
	for _, m := range members {
		if m.IsAway(day) {
			away = append(away, m.Name)
		}
		switch report, shared := t.report(m.ID, workday.Only(m.NextWorkday(day.Add(-1), -1))); {
		case !shared:
		case len(items) == digestLines:
			more = append(more, m.Name)
		default:
			items = append(items, chat.Item{Lead: textutil.Clip(m.Name, 40), Text: gist(report), Aside: t.planGist(report)})
		}
	}
	card := chat.Card{Title: t.Team.Name + " · " + t.T("morning.title", words.Arg("Day", t.Date(day)))}
	if blocked := t.blockerSection(members, day); len(blocked.Items) > 0 {
		card.Sections = append(card.Sections, blocked)
	}
	card.Sections = append(card.Sections, chat.Section{Heading: t.T("digest.morning"), Items: items})
	card.Notes = append(t.namesNote("digest.also", more), t.namesNote("digest.away", away)...)
	return bot.Message{Name: morningDigestName(day), Channel: t.Team.Channel, Card: card, InPlace: true}, len(items) > 0
}

func (v TeamView) planGist(report work.Report) string {
	var plans []string
	for _, line := range work.In(work.Plan, report.Lines) {
		plans = append(plans, line.Text)
	}
	if len(plans) == 0 {
		return ""
	}
	return v.T("digest.today", words.Arg("Plan", textutil.Clip(strings.Join(plans, "; "), digestText)))
}
