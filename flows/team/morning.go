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

func registerMorningDigest(e *engine.Engine) { onTeam(e, morningDigestTask, tx.morningDigest) }

func armMorningDigest(e *engine.Engine, s *bot.Step, team work.Team, reset bool) {
	settings := e.Org.SettingsOf(team)
	if next := team.MorningDigest.Upcoming(s.Now, settings.Zone, settings.Calendar, 1); len(next) == 0 {
		morningDigestTask.Cancel(s, s.Key(), "")
	} else if reset || !morningDigestTask.Pending(s, s.Key(), "") {
		morningDigestTask.At(s, s.Key(), "", next[0], next[0])
	}
}

// morningDigest gives the team each person's last confirmed work and the plan in it.
func (t tx) morningDigest(due time.Time) {
	settings := t.Org.SettingsOf(t.team)
	if recent := t.team.MorningDigest.Upcoming(t.step.Now.Add(-engine.OnTime), settings.Zone, settings.Calendar, 1); len(recent) > 0 && recent[0].After(due) {
		due = recent[0] // after downtime
	}
	armMorningDigest(t.Engine, t.step, t.team, true)
	day := settings.DateOf(due)
	if late := t.step.Now.Sub(due); late >= 0 && late < engine.OnTime && !t.step.Has(morningName(day)) {
		t.sendMorning(day, t.step.Now.Add(report.LeastReview))
	}
}

func (t tx) sendMorning(day workday.Date, until time.Time) {
	if message, worthSending := t.morningMessage(day); worthSending {
		message.Card.Priority, message.Until = chat.Routine, until
		t.step.Send(message)
	}
}

const morningPrefix = "morning/"

func morningName(day workday.Date) string { return morningPrefix + string(day) }

func (v *view) morningMessage(day workday.Date) (message bot.Message, hasReports bool) {
	members := v.members(workday.Only(day))
	var items []chat.Item
	var more, away []work.Member
	for _, m := range members {
		if m.IsAway(day) {
			away = append(away, m)
		}
		last := m.NextWorkday(day.Add(-1), -1)
		switch share, shared := v.report(m.ID, workday.Only(last)); {
		case !shared:
		case len(items) == digestLines || v.unverified(m.ID, last):
			more = append(more, m)
		default:
			items = append(items, chat.Item{Lead: textutil.Clip(v.name(m), 40), Text: gist(share), Aside: v.planGist(share)})
		}
	}
	card := chat.Card{Title: v.team.Name + " · " + v.T("morning.title", words.Arg("Day", v.Date(day)))}
	if blocked := v.blockerSection(members, day); len(blocked.Items) > 0 {
		card.Sections = append(card.Sections, blocked)
	}
	card.Sections = append(card.Sections, chat.Section{Heading: v.T("digest.morning"), Items: items})
	card.Notes = append(v.namesNote("digest.also", more), v.namesNote("digest.away", away)...)
	message = v.message(morningName(day), card)
	message.InPlace = true
	return message, len(items) > 0
}

func (v *view) planGist(report work.Report) string {
	var plans []string
	for _, line := range work.In(work.Plan, report.Lines) {
		plans = append(plans, line.Text)
	}
	if len(plans) == 0 {
		return ""
	}
	return v.T("digest.today", words.Arg("Plan", textutil.Clip(strings.Join(plans, "; "), digestText)))
}
